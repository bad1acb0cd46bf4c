import asyncio
import logging
import time

import pytest
import redis.asyncio as redis_py

from harness.processes import Redis
from server.cluster import heartbeat, node
from server.store.cluster import ClusterDao
from server.store.migrations import MIGRATIONS
from tests.club.table import as_json, play
from tests.cluster.test_playing import sit_apart
from tests.support.lines import eventually
from tests.support.programs import Program, organiser
from tests.support.servers import run_adjourn


async def bus_topics(redis):
    async with redis_py.Redis(port=redis.port) as client:
        return [topic.decode() for topic in await client.pubsub_channels()]


async def until_subscribed(redis, ending, servers):
    async def subscribed():
        async with redis_py.Redis(port=redis.port) as client:
            topics = [topic for topic in await bus_topics(redis) if topic.endswith(ending)]
            return [topic for topic in topics if (await client.pubsub_numsub(topic))[0][1] == servers]

    return (await eventually(subscribed))[0]


async def test_news_goes_by_the_bus_again_once_redis_is_back(start_node, redis, monkeypatch):
    monkeypatch.setattr(node, "POLL_WITH_THE_BUS_S", 3600)
    ann, bob = await sit_apart(await start_node(), await start_node())
    redis.kill()
    await ann.do("e4")
    await bob.hear("e2 to e4")
    redis.start()
    await until_subscribed(redis, "game:1", servers=2)
    await bob.do("e5")
    await ann.hear("e7 to e5")
    redis.freeze()
    await ann.do("Nf3")
    await bob.hear("g1 to f3")


async def test_lost_late_repeated_and_unreadable_messages_change_nothing(start_node, redis, caplog):
    first, second = await start_node(), await start_node()
    ann, twin = await first.login("ann"), await second.login("ann")
    await ann.do("start")
    await twin.do("load 1")
    topic = await until_subscribed(redis, "game:1", servers=2)
    first.node.stepped = lambda game, stored_steps: None
    await ann.do("e4", "e5", "Nf3")
    await twin.hear("e2 to e4")
    async with redis_py.Redis(port=redis.port) as client:
        for message in (b"1", b"3", b"3", b"99", b"9" * 5000, b"\xff\x1b[2J"):
            await client.publish(topic, message)
    await eventually(lambda: r"\xff\x1b[2J" in caplog.text)
    await twin.do("Nc6")
    assert [line.split()[-1] for line in twin.events if " moves from " in line] == ["e5.", "f3."]
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


@pytest.mark.parametrize("line", ["pair teacher bob 5+0", "accept bob"])
async def test_a_game_reaches_its_players_though_its_server_dies_at_the_commit(start_node, monkeypatch, line):
    monkeypatch.setattr(node, "POLL_WITH_THE_BUS_S", 0.25)
    dying, other = await start_node(), await start_node()
    teacher, bob = await organiser(dying), await Program.log_in(other, "bob")
    await bob.do("challenge teacher 5+0")

    def die_after(commit):
        async def commit_and_die(*arguments):
            await commit(*arguments)
            raise RuntimeError("nothing more happens here")

        return commit_and_die

    games = dying.app.store.games
    games.create_from, games.create_together = die_after(games.create_from), die_after(games.create_together)
    await teacher.refused(line)
    assert set((await bob.hear("start"))["players"].values()) == {"teacher", "bob"}


async def test_a_new_game_does_not_overtake_the_end_of_the_last(start_node, redis, monkeypatch):
    monkeypatch.setattr(node, "POLL_WITH_THE_BUS_S", 3600)
    first, second = await start_node(), await start_node()
    teacher, _ = await organiser(first), await first.login("eve")
    ann, bob = await sit_apart(first, second, "5+0")
    await play(ann, bob, "e4 e5")
    await ann.hear("e7 to e5")
    await until_subscribed(redis, "server:all", servers=2)
    first.node.stepped = lambda game, stored_steps: None
    await ann.do("resign")
    await teacher.do("pair bob eve 5+0")
    await bob.hear("result: 0-1")
    await bob.hear("begins")
    assert "White's pawn" in (await bob.do("d4")).text


async def test_a_server_hears_only_of_its_own_installation_and_open_games(start_node, start_local, mariadb, redis):
    other = await start_local(mariadb.empty_schema("chess_other"), redis=redis)
    players = [await server.login("ann") for server in (await start_node(), other)]
    for player in players:
        await player.do("start")

    async def game_topics(count):
        return len([topic for topic in await bus_topics(redis) if topic.endswith("game:1")]) == count

    await eventually(lambda: game_topics(2))
    players[0].close()
    await eventually(lambda: game_topics(1))


async def test_a_flag_falls_after_its_server_and_players_have_all_gone(start_node, start_process, redis):
    survivor = await start_node()
    doomed = await asyncio.to_thread(start_process, survivor.db, "--bus", redis.url)
    ann, bob = await sit_apart(doomed, doomed, "0.05+0 rated")
    await play(ann, bob, "e4 e5")
    doomed.kill()
    [winner, _] = await eventually(lambda: survivor.app.store.ratings.top(2))
    assert (winner.name, winner.games) == ("bob", 1)
    assert (await (await survivor.login("eve")).do("who")).body[1:] == ["  eve"]


async def test_a_clock_runs_on_through_the_loss_of_one_server_and_waits_after_the_loss_of_all(start_node):
    first, second = await start_node(), await start_node()
    await play(*await sit_apart(first, first, "5+0"), "e4 e5")
    await first.stop()
    status = await as_json(await second.login("ann"), "status")
    assert (status["running"], status["paused"]) == ("white", None)
    await second.stop()
    await asyncio.gather(first.start(), second.start())
    ann = await first.login("ann")
    status = await as_json(ann, "status")
    assert (status["clocks"]["white"], status["paused"]) == (300_000, "restart")
    await second.login("bob")
    await ann.hear("running again")


async def test_servers_whose_own_clocks_differ_agree_on_play_time(start_node, monkeypatch):
    first = await start_node()
    ann, bob = await sit_apart(first, first, "1440+0")
    await play(ann, bob, "e4 e5")
    an_hour_fast = lambda: time.monotonic_ns() // 10**6 + 3_600_000  # noqa: E731
    monkeypatch.setattr(heartbeat.HeartbeatTime.__init__, "__defaults__", (an_hour_fast,))
    monkeypatch.setattr(time, "time_ns", lambda real=time.time_ns: real() + 3600 * 10**9)
    twin = await (await start_node()).login("ann")
    assert (await twin.do("Nf3"))["white clock"].startswith(("1440:", "1439:"))
    assert (await bob.do("Nc6"))["black clock"].startswith(("1440:", "1439:"))


async def test_a_server_that_is_frozen_within_a_beat_does_not_go_by_its_answer(start_node, mariadb):
    server = await start_node()
    frozen_ms, beats, heard = [], [], []

    class Frozen(ClusterDao):
        async def beat(self, gap_ms):
            beats.append(await super().beat(gap_ms))
            if not frozen_ms:
                frozen_ms.append(3000)
                mariadb.sql("UPDATE chess_test.cluster SET play_ms = play_ms + 3000")  # as the others beat on
            return beats[-1]

    dao = Frozen(server.app.store.database, server.app.store.commits, 1)
    play_time = heartbeat.ClusterPlayTime(dao, lambda: asyncio.sleep(0), heard.append)
    play_time._monotonic_ms = lambda: sum(frozen_ms)
    await play_time.confirm()
    assert play_time.now_ms() == beats[-1].play_ms > beats[0].play_ms + 2000
    assert heard == beats


async def test_servers_that_start_together_migrate_once(start_node, mariadb):
    await asyncio.gather(*(start_node() for _ in range(3)))
    assert mariadb.sql("SELECT COUNT(*) FROM chess_test.adjourn_migrations") == [str(len(MIGRATIONS))]
    # Each may find no other beating and take the rest for dead. They are back with their next beat.
    await eventually(lambda: mariadb.sql("SELECT COUNT(*) FROM chess_test.servers") == ["3"])


@pytest.mark.parametrize("password", ["s3cret", "wr0ng"])
async def test_the_password_of_redis_is_never_printed(start_process, mariadb, redis, tmp_path, password):
    with Redis(tmp_path, "--requirepass", "s3cret") as guarded:
        server = start_process(mariadb.empty_schema(), "--bus", guarded.url.replace("//", f"//:{password}@"))
        await eventually(
            lambda: ("is connected" if password == "s3cret" else "refuses the password") in server.output()
        )
        await (await server.login("ann")).do("start", "e4")
    assert password not in server.output()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--bus", "redis://127.0.0.1:1"], "mysql://"),
        (["--bus", "redis://:s3cret@127.0.0.1:port"], "host and port"),
        (["--bus", "amqp://:s3cret@127.0.0.1"], "redis://HOST:PORT"),
        (["--bus", "redis://"], "redis://HOST:PORT"),
    ],
)
def test_a_bad_bus_gets_one_clear_line(tmp_path, flags, cause):
    run = run_adjourn("serve", "--db", tmp_path / "games.db", *flags)
    [line] = run.stderr.splitlines()
    assert run.returncode and cause in line and "s3cret" not in line


def test_a_missing_extra_is_named(tmp_path):
    (tmp_path / "redis.py").write_text("raise ImportError")
    flags = ["--db", tmp_path / "games.db", "--bus", "redis://127.0.0.1:1"]
    [line] = run_adjourn("serve", *flags, environment={"PYTHONPATH": str(tmp_path)}).stderr.splitlines()
    assert "[redis]" in line
