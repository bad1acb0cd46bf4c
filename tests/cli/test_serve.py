import asyncio
import contextlib
import itertools
import socket
import subprocess
import sys
import sysconfig

from harness.ports import free_port
from harness.processes import ADJOURN, DB_PASSWORD, Daemon
from server.cli import network
from tests.support.lines import PATIENCE_S, eventually


async def test_a_variable_sets_a_setting_and_a_flag_beats_it(start_process, tmp_path):
    variables = {"ADJOURN_WORKERS": "2", "ADJOURN_CONNECTIONS": "3", "ADJOURN_DB": str(tmp_path / "unused.db")}
    server = start_process(None, "--connections", "4", environment=variables)
    stats = await (await server.login("ann")).do("stats")
    assert (stats["workers"], stats["connections"]) == ("2", "4")
    assert not (tmp_path / "unused.db").exists()


def test_games_are_kept_in_the_users_data_folder_unless_told_otherwise(tmp_path):
    port = free_port()
    variables = {"HOME": str(tmp_path), "XDG_DATA_HOME": "", "ADJOURN_PORT": str(port), "ADJOURN_HTTP_PORT": "0"}
    with Daemon([ADJOURN, "serve"], port, tmp_path / "log", "Games are stored in", variables) as server:
        [file] = tmp_path.rglob("adjourn.db")
        assert f"127.0.0.1:{port}" in server.output() and str(file) in server.output()
    assert file.stat().st_mode & 0o077 == 0


def test_the_password_may_come_from_adjourn_db_password_and_is_never_printed(start_process, mariadb):
    server = start_process(mariadb.empty_schema(), environment={"password": "no", "ADJOURN_DB_PASSWORD": DB_PASSWORD})
    assert mariadb.url() in server.output()
    assert DB_PASSWORD not in server.output()


async def test_sigterm_tells_every_connection_and_exits_0(start_process, db):
    server = start_process(db)
    player, stranger = await server.login("ann"), await server.connect()
    played = await player.do("start", "e4")
    server.process.terminate()
    for each in (player, stranger):
        await each.hear("stopping")
        assert await each.closed() == b""
    assert server.process.wait(PATIENCE_S) == 0
    assert "Traceback" not in server.output()
    server.start()
    assert (await server.login("ann")).welcome.board == played.board


async def test_after_sigkill_in_the_midst_of_play_every_acknowledged_move_is_there(start_process, db):
    server = start_process(db, environment={"ADJOURN_RATE_LIMIT": "0"})
    acknowledged = dict.fromkeys([f"id{number}" for number in range(20)], 0)
    cycle = ["Nf3", "Nf6", "Ng1", "Ng8"]

    async def play_until_cut_off(user_id, player):
        with contextlib.suppress(ConnectionError):
            for step in itertools.islice(itertools.count(acknowledged[user_id]), 5000):
                await player.do(cycle[step % 4])
                acknowledged[user_id] += 1

    players = {user_id: await server.login(user_id) for user_id in acknowledged}
    await asyncio.gather(*(player.do("start") for player in players.values()))
    for goal in (10, 30):
        playing = asyncio.gather(*itertools.starmap(play_until_cut_off, players.items()))
        await eventually(lambda goal=goal: min(acknowledged.values()) >= goal)
        server.kill()
        await playing
        server.start()
        for user_id, count in acknowledged.items():
            player = players[user_id] = await server.login(user_id)
            stored = acknowledged[user_id] = int(await player.status("step"))
            assert stored in (count, count + 1)  # a move may be stored, and its reply lost
            assert player.welcome.board[7] == ("rnbqkb.r" if stored % 4 in (1, 2) else "rnbqkbnr")


def test_a_stop_that_hangs_is_cut_short_and_exits_0(tmp_path):
    launcher = """
import asyncio
from server.cli import main, wiring
wiring._LATEST_EXIT_S = 0.1
wiring.LineServer.close = lambda self: asyncio.Event().wait()
main.main()
"""
    flags = ["--port", "0", "--http-port", "0", "--db", str(tmp_path / "games.db")]
    with Daemon([sys.executable, "-c", launcher, "serve", *flags], 0, tmp_path / "log", "Games are stored") as server:
        server.process.terminate()
        assert server.process.wait(PATIENCE_S) == 0
        assert "the rest of it is skipped" in server.output()


def test_a_server_for_everyone_prints_ways_in_from_other_machines(capsys):
    network.announce("0.0.0.0", 7064, 8064, tls=False)
    printed, name = capsys.readouterr().out, socket.gethostname()
    assert f"telnet {name} 7064 from other machines" in printed
    assert f"http://{name}:8064/ from other machines" in printed


def test_it_says_which_python_it_is_on_and_nothing_that_it_imports_brings_the_gil_back(start_process):
    is_free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    assert ("free-threaded" in start_process().output()) == is_free_threaded
    everything = """if True:
        import importlib, pkgutil, chardet, uvloop, server
        from infra.gil import gil_is_on
        for module in pkgutil.walk_packages(server.__path__, "server."):
            importlib.import_module(module.name)
        chardet.detect("Zoë".encode("cp1252"))
        print(gil_is_on())"""
    said = subprocess.run([sys.executable, "-c", everything], capture_output=True, text=True, check=True).stdout
    assert said.strip() == str(not is_free_threaded)
