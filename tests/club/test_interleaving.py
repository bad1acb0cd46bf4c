"""Moves, offers, flags, drops and restarts in a seeded order: what is live always equals what replays."""

import asyncio
from random import Random

import pytest

from server.games.registry import GAMES
from server.games.views import Style
from server.play.live.replay import ON_THE_LOOP, Replays
from tests.club.table import leave, sit_down

NAMES = ("ann", "bob")
WORDS = ["draw"] * 3 + ["takeback"] * 8 + ["adjourn"] * 4 + ["decline", "accept", "claim", "abort"]


def facts(game):
    views = [*game.board(), *game.history()]
    lines = [line for view in views for line in view.lines(Style.PLAIN)]
    return lines, game.state(), game.result, game.pgn_lines()


async def assert_live_equals_replayed(server, number):
    live = server.app.live.open(number)
    replays = Replays(server.app.store.games, {game.kind: game for game in GAMES}, materials=None)
    async with server.app.live.reading(live, ON_THE_LOOP) as state:
        replayed = await replays.replay(number, ON_THE_LOOP)
        assert (facts(state), live.ref.step) == (facts(replayed.game), replayed.counted_steps)
        assert live.match == state.state()
    return state.result


async def anything(player, chance, number):
    if chance.random() < 0.3:
        line = chance.choice(WORDS)
    else:
        moves = await player.ask("moves")
        line = chance.choice(" ".join(moves.body).split()) if moves.ok else f"load {number}"
    assert (await player.ask(line)).code != "storage"


@pytest.mark.parametrize("seed", range(3))
async def test_live_and_replayed_games_agree(either, time, seed):
    chance, number, finished = Random(seed), 1, 0
    players = list(await sit_down(either, "0.5+1 rated"))
    for _ in range(150):
        roll, side = chance.random(), chance.randrange(2)
        if roll < 0.03:
            await either.restart()
            players = [await either.login(name) for name in NAMES]
        elif roll < 0.08:
            await leave(either, players[side], NAMES[side])
            time.advance(chance.choice([1, 31]))
            await anything(players[1 - side], chance, number)
            players[side] = await either.login(NAMES[side])
        else:
            time.advance(chance.choice([0, 0.137, 2, 9]), ring=chance.random() < 0.7)
            await asyncio.gather(*(anything(player, Random(chance.random()), number) for player in players))
        if result := await assert_live_equals_replayed(either, number):
            finished += result.outcome != "*"
            await players[0].do("challenge bob 0.5+1 rated")
            number = int((await players[1].do("accept ann", "status"))["game"])
    await players[0].ask("resign")
    rated = [rung.games for rung in await either.app.store.ratings.top(2)]
    assert finished and rated in ([finished] * 2, [finished + 1] * 2)
