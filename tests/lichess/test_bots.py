"""Bots among the other players."""

import asyncio

import pytest

from server.play.tournaments import director
from tests.lichess.client import FOOLS_MATE, begin, play
from tests.support.programs import Program, organiser
from tests.support.servers import run_adjourn


async def test_a_bot_is_marked_everywhere_until_the_operator_undoes_it(either, connect):
    ann, bob, cat = await connect(either, "ann"), await connect(either, "bob"), await either.login("cat")
    await bob.post("/api/bot/account/upgrade")
    assert "No bot" in (await cat.do("bots")).text
    await bob.events()
    assert "bob" in (await cat.do("bots")).text and "bob (bot)" in (await cat.do("who")).text
    game = await begin(ann, bob, rated="true", **{"clock.limit": 60})
    assert "ann (1500?) has White and bob (bot, 1500?) has Black" in (await cat.do("watch 1")).text
    await play(ann, bob, game, FOOLS_MATE)
    pgn = (await cat.do("pgn")).text
    assert '[BlackTitle "BOT"]' in pgn and "WhiteTitle" not in pgn
    program = await Program.log_in(either, "cat")
    for line, places in ("ladder", [(1, "bob", True), (2, "ann", False)]), ("ladder -bots", [(1, "ann", False)]):
        assert [(each["place"], each["name"], each["bot"]) for each in (await program.do(line))["ladder"]] == places

    await asyncio.to_thread(run_adjourn, "user", "role", "bob", "player", "--db", either.db)
    assert "title" not in await bob.get("/api/account") and "(bot)" not in (await cat.do("who")).text


async def test_ids_that_would_break_a_client_cannot_become_bots(site, connect):
    for name in "김철수", "AI", "open":
        assert (await (await connect(site, name)).refusal("POST", "/api/bot/account/upgrade"))[0] == 400
    await (await connect(site, "Zoë")).post("/api/bot/account/upgrade")


@pytest.mark.parametrize("form", ["roundrobin", "swiss 1", "arena 5"])
async def test_a_tournaments_games_come_to_its_bots(site, ann, bob, form, monkeypatch):
    monkeypatch.setattr(director, "LOOK_EVERY_S", 0.03)
    for bot in ann, bob:
        await bot.post("/api/bot/account/upgrade")
    streams, teacher = {bot: await bot.events() for bot in (ann, bob)}, await organiser(site)
    await teacher.do(f"tournament new Cup {form} 3+2", "tournament join 1 ann bob", "tournament start 1")
    told = {bot: (await events.hear("gameStart"))["game"] for bot, events in streams.items()}
    black, white = sorted(told, key=lambda bot: told[bot]["color"])
    game = told[white]["id"]
    assert (told[black]["id"], told[black]["source"]) == (game, "tournament")
    assert (await white.refusal("POST", f"/api/bot/game/{game}/abort"))[0] == 400
    await play(white, black, game, FOOLS_MATE)
    await streams[white].hear("gameFinish")
    assert (await teacher.do("tournament pairings 1 1"))["pairings"][0]["result"] == "0-1"
    assert [row["bot"] for row in (await teacher.do("tournament standings 1"))["standings"]] == [True, True]
