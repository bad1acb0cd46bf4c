"""The installed server and its commands, as a school uses them."""

import io
import signal
import socket
import struct
import subprocess
import zipfile
from importlib import resources
from pathlib import PureWindowsPath

import pytest

from tests.club.test_computer import ENGINE
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program, programs
from tests.web.site import HTML

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


async def test_a_class_list_is_read_by_the_server_and_by_the_shell(windows, browser, teacher):
    names = "Name\r\n김민준\r\nZoë Roy\r\n".encode("utf-8-sig")
    assert "김민준" in str((await browser.call("POST", "/class-list", data=io.BytesIO(names)))["people"])
    (windows.desk / "1 반.csv").write_bytes(names)
    cards = [line.split("\t") for line in windows.adjourn("user", "add", "1 반.csv").splitlines() if "\t" in line]
    assert [user_id for user_id, *_ in cards] == ["김민준", "Zoë.R"]
    assert (await Program.log_in(windows, *cards[0][:2])).welcome["user"] == "김민준"


async def test_a_swiss_round_is_paired_and_ranked(windows, teacher):
    await programs(windows, "cy di 박지호 zoë")
    number = (await teacher.do('tournament new "가을 Cup" swiss 1 10+5'))["tournament"]
    await teacher.do(f"tournament join {number} cy di 박지호 zoë", f"tournament start {number}")

    async def is_paired():
        return (await teacher.do(f"tournament show {number}"))["waits_for"] != "pairing"

    await eventually(is_paired)
    for board in (await teacher.do(f"tournament pairings {number}"))["pairings"]:
        await teacher.do(f"result {board['game']} 1-0")
    standings = (await teacher.do(f"tournament standings {number}"))["standings"]
    assert [row["points"] for row in standings] == [1, 1, 0, 0]
    assert "박지호" in windows.adjourn("tournament", "export", number, "--format", "csv")


async def test_the_piped_client_plays_in_utf_8(windows, teacher):
    said = windows.adjourn("play", "--id", "이서연", text="start\r\ne4\r\nquit\r\n")
    assert "이서연" in said and "....p..." in said and said.endswith("ok bye\n")


async def test_our_own_search_plays_until_a_stockfish_is_unpacked_into_the_data_folder(windows, teacher):
    eve = await windows.login("eve")
    await eve.do("start computer 3 black fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    await eve.hear("White wins by checkmate")
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        source = ENGINE.format(python="", faults=0, fault="pass")
        archive.writestr("__main__.py", source.replace("Path(__file__)", "Path(sys.argv[0])"))
    python = f'#!"{windows.name_of(windows.folder / "program/python.exe")}"\r\n'.encode()
    engine = windows.data / "stockfish-windows-x86-64-avx2/stockfish/stockfish-windows-x86-64-avx2.exe"
    engine.parent.mkdir(parents=True)
    engine.write_bytes(resources.files("distlib").joinpath("t64.exe").read_bytes() + python + script.getvalue())
    await eve.do("start computer 5 black")
    await eve.hear("e2 to e4")


async def test_clients_that_reset_before_they_are_accepted_close_no_port(windows, browser, teacher):
    for port in [windows.port, windows.http_port] * 20:
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    await windows.login("flo")
    assert (await browser.get("/", HTML)).status == 200
    assert "Traceback" not in windows.log()


def test_children_give_way_to_the_moves(windows):
    assert windows.script("priorities") == [True, True]


async def test_a_game_over_lines_and_a_websocket_outlives_a_kill(windows, browser, teacher):
    await browser.post("/logout")
    ann, bob = await Program.log_in(windows, "ann"), await browser.connect()
    await bob.do("bob")
    await ann.do("challenge bob 5+3 white")
    await bob.do("accept ann")
    await ann.do("e4")
    fen = (await bob.do("e5"))["fen"]
    windows.signal_server(signal.SIGKILL)
    windows.open()
    ann, bob = await Program.log_in(windows, "ann"), await browser.connect()
    assert (await bob.do("bob", "board"))["fen"] == fen
    fen = (await ann.do("Nf3"))["fen"]
    assert (await bob.do("board"))["fen"] == fen


async def test_a_backup_is_restored_into_an_empty_data_folder(windows, browser, teacher):
    fen = (await teacher.do("start", "d4"))["fen"]
    name = PureWindowsPath((await teacher.do("backup"))["file"]).name
    backup = (windows.data / "adjourn.db-backups" / name).read_bytes()
    windows.adjourn("stop")
    assert "Traceback" not in windows.log()
    windows.start_afresh()
    proof = {"Authorization": f"Bearer {windows.open()}"}
    assert (await browser.call("POST", "/setup/restore", proof, data=io.BytesIO(backup))).status == 200
    await eventually(lambda: "stopping" in windows.log())
    windows.open()
    assert (await (await Program.log_in(windows, "teacher", PASSWORD)).do("board"))["fen"] == fen


def test_ctrl_c_stops_the_server_in_order(windows, afresh):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    server = windows.start(windows.folder / "adjourn.exe", "serve", **pipes)
    assert any(line.startswith("Games are stored in") for line in server.stdout)
    windows.signal_server(signal.SIGINT)
    assert "stopping: commands in flight are finished" in server.communicate()[0] and server.returncode == 0


def test_the_shell_expands_no_argument_and_a_preview_leaves_nothing(windows, afresh):
    assert "*.py" in windows.adjourn("user", "add", "*.py", status=1)
    assert "ann" in windows.adjourn("user", "add", "ann", "--preview")
    assert not [*windows.home.glob("**/Temp/tmp*"), *windows.data.glob("*")]
