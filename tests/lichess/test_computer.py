"""The computer on a clock."""

import asyncio

import pytest

from server.play.levels import Choice, Levels
from tests.club.table import clocks
from tests.lichess.client import CLOCK, blocking
from tests.programs import require
from tests.support.lines import eventually


class HandEngine:
    """It moves when the test says, and claims to have thought for two seconds."""

    def __init__(self):
        self.moves, self.budgets_s = asyncio.Queue(), []

    async def choose(self, board, search, level, user, wanted, most_s):
        self.budgets_s.append(most_s)
        return Choice(await self.moves.get(), 2)

    async def answer(self, player, move):
        self.moves.put_nowait(move)
        await player.hear(f"from {move[:2]} to {move[2:]}")


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setattr(Levels, "choose", (engine := HandEngine()).choose)
    return engine


async def test_stockfish_mates_a_client_on_a_clock(ann):
    require("stockfish")
    events, fen = await ann.events(), "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
    made = await blocking(ann.berserk.challenges.create_ai, 8, 60, 1, color="black", position=fen)
    assert (await events.hear("gameStart"))["game"]["opponent"]["ai"] == 8
    assert (await events.hear("gameFinish"))["game"]["id"] == made["id"]
    full = (await ann.sit(made["id"])).full
    assert (full["white"], full["state"]["moves"], full["state"]["status"]) == ({"aiLevel": 8}, "a1a8", "mate")
    assert (await ann.get(f"/game/export/{made['id']}"))["players"]["white"] == {"aiLevel": 8}


async def test_it_is_charged_only_its_thinking_also_across_an_adjournment_and_a_restart(engine, either, time):
    ann = await either.login("ann")
    await ann.do("start computer 1 5+3", "e4")
    await engine.answer(ann, "e7e5")
    time.advance(10)
    await ann.do("Nf3")
    await eventually(lambda: len(engine.budgets_s) == 2)
    assert 0 < engine.budgets_s[-1] < 30
    time.advance(1000)  # a long wait for an engine
    await engine.answer(ann, "b8c6")
    assert await clocks(ann) == ("4:53.0", "5:01.0")

    await ann.do("adjourn")
    time.advance(1000)
    await ann.do("load 1")
    await ann.hear("The game goes on")
    await ann.do("Bb5")
    await either.restart()
    time.advance(1000)
    await engine.answer(ann := await either.login("ann"), "a7a6")
    assert await clocks(ann) == ("4:56.0", "5:02.0")
    time.advance(296)
    await ann.hear("result: 0-1")


async def test_a_client_takes_back_and_resigns_but_is_given_no_draw(engine, ann):
    game = (await ann.post("/api/challenge/ai", level=3, color="white", **CLOCK))["id"]
    stream = await ann.sit(game)
    engine.moves.put_nowait("e7e5")
    await ann.act(game, "move/e2e4?offeringDraw=true")
    await stream.hear("gameState", moves="e2e4 e7e5")
    await ann.act(game, "chat", room="player", text="Good luck!")
    assert (await ann.refusal("POST", f"/api/bot/game/{game}/draw/yes"))[0] == 400
    await ann.act(game, "takeback/yes")
    await ann.act(game, "resign")
    assert [(each["moves"], each["status"]) for each in await stream.rest()] == [("", "started"), ("", "resign")]
