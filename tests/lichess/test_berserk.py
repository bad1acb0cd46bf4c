"""A real client, on each store."""

import asyncio
import re
import sys

import berserk
import pytest

from harness.processes import ROOT
from server.play.tournaments import director
from tests.lichess.client import FOOLS_MATE, blocking
from tests.support.lines import eventually
from tests.support.programs import organiser


def play_out(client, moves):
    """As a bot does: it takes the first challenge that comes, and follows that game's stream to its end."""
    for event in client.bots.stream_incoming_events():
        if event["type"] == "challenge" and event["challenge"]["direction"] == "in":
            client.bots.accept_challenge(event["challenge"]["id"])
        elif event["type"] == "gameStart":
            game, side = event["game"]["id"], event["game"]["color"] == "black"
            for line in client.bots.stream_game_state(game):
                state = line.get("state", line)
                if state.get("status") == "started" and (ply := len(state["moves"].split())) % 2 == side:
                    client.bots.make_move(game, moves.split()[ply])
            return game, state
    raise AssertionError("the event stream ended")


async def test_two_bots_play_a_rated_game_and_export_it(either, connect):
    ann, bob = [(await connect(either, name)).berserk for name in ("Ann", "bob")]
    await blocking(bob.account.upgrade_to_bot)
    challenge = await blocking(ann.challenges.create, "BOB", True, 180, 2, color="white")
    assert challenge["timeControl"] == {"type": "clock", "limit": 180, "increment": 2, "show": "3+2"}
    assert (challenge["speed"], challenge["destUser"]["title"]) == ("blitz", "BOT")
    assert [each["id"] for each in (await blocking(bob.challenges.get_mine))["in"]] == [challenge["id"]]
    for game, state in await asyncio.gather(*(blocking(play_out, each, FOOLS_MATE) for each in (ann, bob))):
        assert (game, state["status"], state["winner"]) == (challenge["id"], "mate", "black")

    record = await blocking(ann.games.export, game)
    assert (record["moves"], record["rated"], record["status"]) == ("f3 e5 g4 Qh4#", True, "mate")
    assert record["clock"] == {"initial": 180, "increment": 2, "totalTime": 260}
    assert record["createdAt"] <= record["lastMoveAt"]
    winner, account = record["players"]["black"], await blocking(bob.account.get)
    assert winner["user"] == {"id": "bob", "name": "bob", "title": "BOT"}
    assert account["perfs"]["blitz"]["rating"] == winner["rating"] + winner["ratingDiff"] > 1500

    second = (await blocking(bob.challenges.create, "ann", False, variant="chess960"))["id"]
    await blocking(ann.challenges.accept, second)
    assert [each["gameId"] for each in await blocking(ann.games.get_ongoing)] == [second]
    await blocking(ann.board.resign_game, second)
    newer, older = await blocking(ann.games.export_by_player, "bob")
    assert (newer["id"], newer["variant"], older["id"]) == (second, "chess960", game) and newer["initialFen"]
    assert len(await blocking(ann.games.export_by_player, "bob", max=1)) == 1
    assert await blocking(ann.games.export_by_player, "bob", until=1000) == []
    pgns = await blocking(ann.games.export_by_player, "bob", as_pgn=True)
    assert len(pgns) == 2 and '[BlackTitle "BOT"]' in pgns[1] and "Qh4#" in pgns[1]
    assert (await blocking(ann.games.export, game, as_pgn=True)).strip() == pgns[1].strip()


async def test_a_bot_plays_someone_on_telnet_and_is_watched(site, bob):
    ann, cat = await site.login("ann"), await site.login("cat")
    await ann.do("challenge bob white")
    playing = asyncio.create_task(blocking(play_out, bob.berserk, FOOLS_MATE))
    await ann.hear("begins")
    await cat.do("watch 1")
    await ann.do("say good luck", "f3")
    await ann.hear("from e7 to e5")
    await ann.do("g4")
    await cat.hear("result: 0-1")
    game, state = await playing
    assert state["status"] == "mate"
    assert await blocking(bob.berserk.board.get_game_chat, game) == [{"text": "good luck", "user": "ann"}]
    with pytest.raises(berserk.exceptions.ResponseError, match="is over"):
        await blocking(bob.berserk.board.claim_victory, game)


async def test_users_and_who_is_online(ann, bob):
    await blocking(bob.berserk.account.upgrade_to_bot)
    assert await blocking(ann.berserk.bots.get_online_bots) == []
    await bob.events()
    assert [each["username"] for each in await blocking(ann.berserk.bots.get_online_bots)] == ["bob"]
    assert await blocking(ann.berserk.users.get_realtime_statuses, "ANN", "nobody", "bob") == [
        {"id": "ann", "name": "Ann", "online": False},
        {"id": "bob", "name": "bob", "title": "BOT", "online": True},
    ]
    assert [each["id"] for each in await blocking(ann.berserk.users.get_by_id, "bob", "Ann")] == ["bob", "ann"]
    assert (await blocking(bob.berserk.users.get_public_data, "aNN"))["perfs"]["rapid"]["games"] == 0


async def test_seeks_are_paired(ann, bob):
    await asyncio.gather(*(blocking(each.berserk.board.seek, 10, 5) for each in (ann, bob)))
    [game] = await ann.playing()
    assert (await bob.sit(game)).full["clock"] == {"initial": 600_000, "increment": 5000}


async def test_the_bot_in_the_manual_plays_a_challenge_through_a_pause_and_in_a_tournament(site, bob, monkeypatch):
    monkeypatch.setattr(director, "LOOK_EVERY_S", 0.03)
    manual = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    code, count = re.subn(r"http://127\.0\.0\.1:8064", bob.origin, code.replace("adj_…", bob.token))
    assert count == 1
    ann, teacher = await site.login("ann"), await organiser(site)
    await teacher.do("pair bob ann", "pause 1")
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env={})
    try:
        await eventually(lambda: site.web.metrics.responses.labels(503)._value.get())  # its move has been refused
        await teacher.do("resume 1")
        await ann.hear("Black to move")
        await ann.do("resign", "challenge bob black 960")
        await ann.hear("Black to move")
        await ann.do("resign")
        await teacher.do("tournament new Cup roundrobin 3+2", "tournament join 1 ann bob", "tournament start 1")
        await ann.hear("You are White")
        await ann.do("e4")
        await eventually(lambda: site.app.live.get(3).match.plies == 2)
    finally:
        bot.kill()
        await bot.wait()
