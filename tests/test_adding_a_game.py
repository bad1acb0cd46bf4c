"""The games in docs/adding-a-game.md are run from that page's own text, and so are their sample sessions."""

import re
from pathlib import Path
from random import Random

import pytest

from server.games.registry import GAMES
from tests.club.table import HandTime, as_json, clocks, sit_down

PAGE = (Path(__file__).parent.parent / "docs" / "adding-a-game.md").read_text(encoding="utf-8")


GUESS, CONNECT_FOUR = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SESSIONS = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)


def game_in(code, name):
    module = {"__name__": name}
    exec(compile(code, "adding-a-game.md", "exec"), module)
    return module[name]


async def follow(player, session):
    _, *exchanges = re.split("(?m)^> ", session)
    assert len(exchanges) > 2
    for exchange in exchanges:
        line, *expected = exchange.splitlines()
        assert (await player.ask(line)).text.splitlines() == expected


async def drop(first, second, columns):
    for ply, column in enumerate(columns):
        reply = await (second if ply % 2 else first).do(f"drop {column}")
    return reply


class LastChoice(Random):
    def randint(self, low, high):
        return high


@pytest.fixture
def time():
    return HandTime()


@pytest.fixture
async def server(start_local, time):
    games = (*GAMES, game_in(GUESS, "GuessGame"), game_in(CONNECT_FOUR, "ConnectFour"))
    return await start_local(games=games, chance=LastChoice(), time=time)


async def test_the_sample_sessions(server):
    ann, bob = await server.login("ann"), await server.login("bob")
    await follow(ann, SESSIONS[0])
    await ann.do("challenge bob connect4 5+0 black")
    await bob.do("accept")
    await follow(bob, SESSIONS[1])


async def test_the_new_game_gets_help_storage_and_replay(server):
    ann = await server.login("ann")
    assert "guess a number" in (await ann.do("help")).text and "guess NUMBER" in (await ann.do("help guess")).text
    await ann.do("start guess", "guess 50", "guess 75")
    await server.restart()
    ann = await server.login("ann")
    assert (await ann.do("history")).body == ["50 is too low", "75 is too low"]
    assert await ann.status("guesses") == "2"
    assert (await ann.do("end")).result == "lost"
    await server.restart()
    assert (await server.login("ann")).welcome.result == "lost"


@pytest.mark.parametrize(
    ("columns", "result"),
    [("1212121", "1-0"), ("11223374", None), ("71726354", "0-1"), ("12233434474", "1-0"), ("76655454414", "1-0")],
)
async def test_a_game_for_two_is_watched_and_ends_by_its_own_rules(server, columns, result):
    ann, bob = await sit_down(server, "connect4")
    eve = await server.login("eve")
    assert "ann - bob, connect4, no clock" in (await eve.do("watch")).text
    await eve.do("watch 1")
    assert (await eve.ask("drop 1")).code == "not-allowed"
    assert (await drop(ann, bob, columns)).result == result
    assert (await eve.do("board")).result == result and len((await as_json(eve, "history"))["moves"]) == len(columns)
    assert any(line.startswith("result: ") for line in eve.events) == bool(result)


async def test_it_gets_clocks_offers_and_resuming(server, time):
    ann, bob = await sit_down(server, "connect4 1+2")
    await drop(ann, bob, "44")
    time.advance(10)
    await ann.do("drop 5", "takeback")
    await bob.do("takeback", "draw")
    await server.restart()
    ann, bob = await server.login("ann"), await server.login("bob")
    state = await as_json(ann, "board")
    assert (state["grid"][-2:], state["turn"], state["offers"]) == (["...b...", "...w..."], "white", {"draw": "black"})
    assert await clocks(bob) == ("0:50.0", "1:00.0")
    time.advance(50)
    await bob.hear("result: 0-1")
    assert (await as_json(bob, "status"))["ending"] == "time"
    await ann.do("rematch")
    assert (await bob.do("rematch", "drop 1", "draw")).last == "ok connect4"
    assert (await ann.do("draw")).result == "1/2-1/2"


async def test_it_is_sought_apart_from_chess_and_stays_off_the_ladder(server):
    ann, bob, eve = [await server.login(name) for name in ("ann", "bob", "eve")]
    for line in ("challenge bob connect4 rated", "challenge bob connect4 960", "start connect4"):
        assert (await ann.ask(line)).code == "bad-argument"
    await ann.do("seek connect4 5+0")
    assert (await eve.do("seek 5+0")).last == "ok"
    assert (await bob.do("seek 5+0 connect4", "resign")).last == "ok connect4"
    assert (await as_json(ann, "top"))["ladder"] == []
    assert "drop COLUMN" in (await ann.do("help connect4")).text
