"""Players on different servers. Each test runs with Redis and without."""

import asyncio

from tests.club.table import as_json, play
from tests.programs import require
from tests.support.lines import eventually


async def sit_apart(first, second, terms=""):
    ann, bob = await first.login("ann"), await second.login("bob")
    await ann.do(f"challenge bob white {terms}")
    await bob.hear("ann challenges you")
    await bob.do("accept")
    await ann.hear("You are White")
    return ann, bob


async def test_a_whole_rated_game_with_offers_talk_and_a_spectator(two):
    ann, bob = await sit_apart(*two, "5+0 rated")
    eve, ida = await two[0].login("eve"), await two[1].login("ida")
    await asyncio.gather(eve.do("watch 1"), ida.do("watch 1"))
    assert (await ida.do("who")).body[1:] == ["  ann, playing game 1", "  bob, playing game 1", "  eve", "  ida"]
    await eve.do("say a blunder")
    await ida.hear("eve says: a blunder")
    await ann.do("say hello", "draw")
    await bob.hear("ann says: hello")
    assert (await bob.do("decline")).result is None
    await play(ann, bob, "f3 e5 g4 Qh4")
    for player in (ann, eve, ida):
        for news in ("f2 to f3", "e7 to e5", "g2 to g4", "d8 to h4")[player is ann :: 1 + (player is ann)]:
            await player.hear(news)
        await player.hear("ann is now rated 1338")
    assert not any("blunder" in line for line in bob.events)
    await asyncio.gather(ann.do("rematch"), bob.do("rematch"))
    assert [(game["number"] > 1) for game in (await as_json(ann, "games"))["games"]] == [True]


async def test_the_loser_of_a_race_gets_the_true_answer(two):
    first, second = [await server.login("ann") for server in two]
    for _ in range(5):
        await second.do(f"load {(await first.do('start', 'status'))['game']}")
        replies = await asyncio.gather(first.ask("e2e4"), second.ask("d2d4"))
        assert sorted(str(reply.code) for reply in replies) == ["None", "not-your-turn"]
        assert await first.fen() == await second.fen()
        await second.do("e5 @1")
        await first.do("end @2")
        assert (await second.ask("a3")).code == "no-game"
    await second.do(f"delete {await second.status('game')}")
    await first.hear("deleted")


async def test_each_seek_is_matched_once(two):
    players = [await two[number % 2].login(f"p{number}") for number in range(8)]
    await asyncio.gather(*(player.do("seek 5+0") for player in players))
    lists = [(await as_json(player, "games"))["games"] for player in players]
    games = [game["number"] for (game,) in lists]
    assert sorted(map(games.count, games)) == [2] * 8


async def test_declining_and_a_new_password_reach_the_other_server(two):
    ann, twin, bob = await two[0].login("ann"), await two[1].login("ann"), await two[1].login("bob")
    await ann.do("challenge bob")
    await bob.do("decline")
    await ann.hear("bob declines")
    await ann.ask("password")
    await ann.do("open sesame")
    await twin.hear("This login has ended")
    guessers = [await server.connect() for server in two]
    await asyncio.gather(*(guesser.ask("ann") for guesser in guessers))
    codes = [(await guessers[number % 2].ask("guess")).code for number in range(6)]
    assert codes[:3] == ["bad-password"] * 3 and "too-fast" in codes


async def test_a_flag_falls_once(two):
    ann, bob = await sit_apart(*two, "0.03+0 rated")
    await play(ann, bob, "e4 e5")
    for player in (ann, bob):
        await player.hear("result: 0-1 Black wins on time")
        assert await player.status("step") == "3"
        assert not any("result" in line for line in player.events)
    assert [rung.games for rung in await two[0].app.store.ratings.top(2)] == [1, 1]


async def test_an_opponent_on_another_server_has_not_left_and_an_adjournment_waits_for_both(two):
    ann, bob = await sit_apart(*two, "5+0")
    await play(ann, bob, "e4 e5")
    assert "still here" in (await ann.ask("claim")).last
    await bob.do("adjourn")
    await ann.do("adjourn", "load 1")
    await bob.hear("set aside")
    assert (await ann.ask("Nf3")).code == "not-allowed"
    await bob.do("load 1")
    await ann.hear("goes on")
    await ann.do("Nf3")


async def test_the_computer_moves_once(two):
    require("stockfish")
    first, second = [await server.login("ann") for server in two]
    await first.do("start computer 4")
    await second.do("load 1", "e4")
    for player in (first, second):
        await player.hear("White to move.")
    await eventually(lambda: not any(server.app.live.open(1).lock.locked for server in two))
    assert await first.status("step") == await second.status("step") == "2"
