"""The game in docs/adding-a-game.md is run from that page's own text, and so is its sample session."""

import re
from pathlib import Path
from random import Random

import pytest

from server.games.registry import GAMES

PAGE = (Path(__file__).parent.parent / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


def first_block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


class LastChoice(Random):
    def randint(self, low, high):
        return high


@pytest.fixture
async def server(start_local):
    module = {"__name__": "guess"}
    exec(compile(first_block("python"), "adding-a-game.md", "exec"), module)
    return await start_local(games=(*GAMES, module["GuessGame"]), chance=LastChoice())


async def test_the_sample_session(server):
    ann = await server.login("ann")
    _, *exchanges = re.split("(?m)^> ", first_block("text"))
    assert len(exchanges) > 3
    for exchange in exchanges:
        line, *expected = exchange.splitlines()
        assert (await ann.ask(line)).text.splitlines() == expected


async def test_the_new_game_gets_help_storage_and_replay(server):
    ann = await server.login("ann")
    assert "guess NUMBER" in (await ann.do("help")).text
    await ann.do("start guess", "guess 50", "guess 75")
    await server.restart()
    ann = await server.login("ann")
    assert (await ann.do("history")).body == ["50 is too low", "75 is too low"]
    assert await ann.status("guesses") == "2"
    assert (await ann.do("end")).result == "lost"
    await server.restart()
    assert (await server.login("ann")).welcome.result == "lost"
