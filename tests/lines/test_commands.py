"""The commands that every game shares."""

import re

import pytest

from server.play import library
from tests.support.boards import FIRST_BOARD


@pytest.fixture
async def ann(server):
    return await server.login("ann")


def listed(reply):
    return re.findall(r"^  (\d+)  ", reply.text, re.MULTILINE)


async def start(player, *lines):
    return (await player.do("start", *lines, "status"))["game"]


async def test_a_game_from_start_to_goodbye(ann):
    started = await ann.do("start")
    assert (started.board, started.last) == (FIRST_BOARD, "ok chess")
    assert (await ann.ask("start")).code == "game-running"
    moved = await ann.do("  MOVE   E2  e4 ", "d5", "e4d5")
    assert moved.board == (await ann.do("board")).board != FIRST_BOARD
    assert (await ann.do("history")).body == ["1. e4 d5", "2. exd5"]
    assert (await ann.do("moves G8")).body == ["g8f6 g8h6"]
    status = await ann.do("status")
    assert [status[key] for key in ("step", "turn", "white", "black")] == ["3", "black", "37", "37"]
    assert status.result is None
    assert (await ann.do("Qxd5", "end")).result == (await ann.do("status")).result == "1/2-1/2"
    assert [(await ann.ask(line)).code for line in ("Nc3", "move b1 c3", "draw")] == ["no-game"] * 3
    assert (await ann.do("end")).last == "ok bye"
    assert await ann.closed() == b""


async def test_a_result_is_in_the_reply_that_ends_the_game_and_outlives_a_restart(either):
    player = await either.login("ann")
    ended = await player.do("start standard", "f3", "e5", "g4", "Qh4")
    assert (ended["result"], len(ended.board)) == ("0-1 Black wins by checkmate", 8)
    await either.restart()
    player = await either.login("ann")
    assert player.welcome["result"] == ended["result"]
    assert listed(await player.do("games")) == []
    await player.do("start")


@pytest.mark.parametrize("line", ["quit", "q", "QUIT", "end"])
async def test_leaving_drops_the_lines_that_follow(server, ann, line):
    ann.send(line, "start")
    assert (await ann.read()).last == "ok bye"
    assert await ann.closed() == b""
    assert listed(await (await server.login("ann")).do("games all")) == []


async def test_what_needs_a_game_says_so(ann):
    for line in ("board", "history", "status", "adjourn", "save", "save x", "move e2 e4", "e4", "fen", "pgn", "moves"):
        assert (await ann.ask(line)).code == "no-game", line


async def test_adjourn_games_save_load_and_delete(either):
    player = await either.login("ann")
    first = await start(player, "e4", "save Émile's  100% \\ 😀?")
    assert (await player.do("adjourn")).last == "ok"
    second = await start(player, "end")
    third = await start(player, "d4", "save")
    assert (await player.ask("save ÉMILE'S 100% \\ 😀?")).code == "bad-argument"
    await player.do("save Émile's 100% \\ 😁?")
    await either.restart()
    player = await either.login("ann")
    assert await player.status("game") == third
    assert listed(await player.do("games")) == [third, first]
    assert listed(await player.do("games all")) == [third, second, first]
    assert (await player.do(f"load {second}")).result == "1/2-1/2"
    assert (await player.do("load e\u0301mile's 100% \\ 😀?")).board[6] == "pppp.ppp"
    await player.do(f"delete {second}")
    assert await (await either.login("ann")).status("game") == first
    assert (await player.do(f"delete {first}")).last == "ok"
    assert (await player.ask(f"load {first}")).code == "no-game"
    welcome = (await either.login("ann")).welcome
    assert (welcome.board, listed(welcome)) == ([], [third])


async def test_the_longest_name_fits_however_it_folds(either):
    player = await either.login("ﬃ" * 32)
    number = await start(player, "save " + "ﬃ" * 60)
    await player.do("adjourn")
    assert (await player.do("load " + "FFI" * 60, "status"))["game"] == number


async def test_a_long_list_of_games_comes_in_pages(ann, monkeypatch):
    monkeypatch.setattr(library, "GAMES_A_PAGE", 2)
    numbers = [await start(ann, "end") for _ in range(3)]
    page = await ann.do("games all")
    rest = await ann.do(page.body[-1].split("`")[1])
    assert listed(page) + listed(rest) == numbers[::-1]


async def test_another_ids_game_looks_like_a_missing_one(server, ann):
    number = await start(ann, "save mine")
    bob = await server.login("bob")
    for line in (f"load {number}", f"delete {number}", "load mine", "load 999", "delete 999"):
        assert (await bob.ask(line)).code == "no-game", line
    assert listed(await bob.do("games all")) == []
    await ann.do("e4")


async def test_a_guard_refuses_a_command_aimed_at_another_step_or_game(ann):
    number = int(await start(ann))
    await ann.do("e4 @0", f"move e7 e5 @{number}:1")
    for line in ("Nf3 @1", "Nf3 @3", f"Nf3 @{number + 1}:2", "end @1", "adjourn @1", "save x @1", "draw @1"):
        assert (await ann.ask(line)).code == "stale", line
    assert await ann.status("step") == "2"
    await ann.do("end @2")
    assert (await ann.ask("end @2")).code == "stale"  # sent again, it must not close the connection
    await ann.do(f"start @{number}:3")
    assert (await ann.ask(f"start @{number}:3")).code == "stale"


async def test_styles_belong_to_the_connection(server, ann):
    labelled = await ann.do("start", "style LABELS", "board")
    assert {"8 R N B Q K B N R", "1 r n b q k b n r", "  a b c d e f g h"} <= set(labelled.body)
    assert "1 ♖ ♘ ♗ ♕ ♔ ♗ ♘ ♖" in (await ann.do("style unicode", "board")).body
    assert (await server.login("ann")).welcome.board == FIRST_BOARD
    assert (await ann.do("style plain", "board")).board == FIRST_BOARD


async def test_bad_input_gets_its_code_and_changes_nothing(either):
    player = await either.login("ann")
    await start(player, "e4")
    before = await player.do("status"), await player.do("games all")
    refused = {
        "unknown-command": ["dance", "stat", "'; DROP TABLE games; --", "한글", "x" * 60_000],
        "bad-argument": [
            *("move", "move e9 e5", "e7e9", "--", "0000", "Z0", "moves z1", "e5 @", "move e5 @" + "9" * 30),
            *("help zzz", "style", "style bold", "format xml", "games some", "end of story", "quit now"),
            *("save 12", "save ١٢", "save " + "x" * 61, "load", "delete", "delete -1", "delete x"),
        ],
        "no-game": ["load 0", "load " + "9" * 30, "delete " + "9" * 30, "delete ١", "load %"],
        "not-your-turn": ["d2d4"],
        "illegal-move": ["e7e4", "Ke7"],
        "not-allowed": ["draw"],
        "too-long": ["x" * 70_000],
    }
    for code, lines in refused.items():
        for line in lines:
            reply = await player.ask(line)
            assert (reply.code, len(reply.text) < 300) == (code, True), line[:40]
    assert (await player.do("status"), await player.do("games all")) == before


@pytest.mark.parametrize("words", ["draughts", "standard 960", "fen", "fen 8/8/8/8/8/8/8/8 w - - 0 1"])
async def test_a_bad_start_stores_no_game(ann, words):
    assert (await ann.ask(f"start {words}")).code == "bad-argument"
    assert listed(await ann.do("games all")) == []


@pytest.mark.parametrize("name", ["ok", "ok bye", "error: no (stale)", "? user id", "* moved", "a\x1b[2Jb\x07\u2028ok"])
async def test_no_name_can_pass_for_a_last_line_or_act_on_a_terminal(ann, name):
    await ann.do("start")
    for line in (f"save {name}", "games", f"load {name}", "status"):
        reply = await ann.ask(line)
        assert reply.last == "ok chess"
        assert all(line.isprintable() for line in reply.body)
    assert reply["step"] == "0"
    assert ann.events == []
