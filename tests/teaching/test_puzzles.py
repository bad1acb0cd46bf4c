"""Solving puzzles, and homework."""

import csv
import io
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from server.cli.shelves import load_shelves
from server.games.interface import Origin, Supplies
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.mates import forces_mate_in_two, mates_in_one
from server.games.puzzle.puzzle import Puzzle
from server.games.puzzle.solving import Solving
from server.games.views import Style
from tests.support.programs import PASSWORD, Program, organiser, programs
from tests.teaching.packs import BACK_RANK, CSV, EPD, PGN, put

SHELF = load_shelves(None)["puzzle"]


async def test_the_answer_stays_on_the_server_until_it_is_earned(either):
    await put(either, "a", PGN)
    ann = await Program.log_in(either, "ann")
    replies = [await ann.ask(line) for line in ("start puzzle a", "Kf1", "Qh5", "board", "status", "history", "pgn")]
    assert replies[1]["verdict"] == "wrong" and replies[1]["fen"] == replies[0]["fen"] and replies[0]["mate_in"] == 2
    assert not any(word in str(replies) for word in ("a2a7", "Ra7"))
    assert (await ann.do("hint"))["hint"] == {"square": "a2", "piece": "rook"}
    other = await ann.do("Rb7")  # which forces the mate too
    assert (other["verdict"], other["answer"]) == ("right", "h8g8")
    await either.restart()
    ann = await Program.log_in(either, "ann")
    assert (ann.welcome["fen"], ann.welcome["tries"]) == (other["fen"], 1)
    assert (await ann.do("Ra8"))["verdict"] == "solved"
    skipped = await ann.do("Nc7", "skip")
    assert [each["san"] for each in skipped["solution"]] == ["Nxa8"] and skipped["result"] == "finished"
    assert (await ann.do("start puzzle a"))["puzzle"] == 2
    await ann.do("end")
    assert await ann.refused("start puzzle a 3") == "no-such-puzzle"


def test_each_puzzle_in_the_box_is_solved_by_its_solution_and_a_mate_has_no_other():
    puzzles = [*map(Puzzle.from_part, SHELF["Starter"].parts)]
    assert len({each.fingerprint for each in puzzles}) == 200
    for number, puzzle in enumerate(puzzles):
        solving, board = Solving(puzzle), puzzle.board()
        if solving.mate_in == 1:
            assert [*mates_in_one(board)] == solving.solution
        elif solving.mate_in and not number % 10:
            assert [move for move in board.legal_moves if forces_mate_in_two(board, move)] == solving.solution[:1]
        assert [solving.play(move) for move in solving.solution[::2]][-1] == "solved"


@given(st.integers(1, 200), st.lists(st.integers(0, 60), max_size=12))
def test_a_replay_gives_the_same_game(first, choices):
    setup = PuzzleGame.prepare(f"starter {first}", Supplies(Random(0), SHELF))
    live, replayed = (PuzzleGame(Origin(setup.facts, ["ann"], 0, setup.material)) for _ in range(2))
    for choice in choices:
        if not live.result:
            moves = [*live._solving.solution[:1] * 10, *live._solving.board.legal_moves]
            answer = (
                live.skip("")
                if choice == 60
                else live.hint("")
                if choice > 55
                else live.move(moves[choice % len(moves)].uci())
            )
            if answer.step:
                replayed.replay(answer.step)
    shown = [[(view.lines(Style.PLAIN), view.fields()) for view in game.board()] for game in (live, replayed)]
    assert shown[0] == shown[1] and live.result == replayed.result


async def test_a_teacher_sees_the_work_on_homework_and_on_nothing_else(start_site, visit, db):
    site = await start_site(db)
    await put(site, "week", EPD)
    teacher, (ann, bob, cy) = await organiser(site), await programs(site, "ann bob cy")
    assert (await teacher.do(f"pack add week Rd8 fen {BACK_RANK.replace('R3R1', '3R2')}"))["added"]["number"] == 3
    await teacher.do("group 4b add ann bob cy", "assign week ann bob", "name ann =Ann")
    assert (await ann.hear("homework"))["assigned"]["pack"] == "week"
    await ann.do("homework week", "Ra2", "Ra3", "hint", "Re8", "Nc7", "adjourn")
    await bob.do("homework week", "skip", "Ke2")
    await cy.do("start puzzle week", "Ra8")
    for line in ("progress week", "tries week ann 1", "assign week cy", "pack list", "pack remove week"):
        assert await ann.refused(line) == "organisers-only"

    await site.restart()
    teacher, ann = await Program.log_in(site, "teacher", PASSWORD), await Program.log_in(site, "ann")
    [own] = ann.welcome["homework"]
    assert own.items() >= {"pack": "week", "pack_kind": "puzzle", "solved": 2, "total": 3, "next": 3}.items()
    grid = await teacher.do("progress week group:4b")
    assert [(row["id"], row["solved"], row["wrong"], row["marks"]) for row in grid["progress"]] == [
        ("ann", 2, 2, "o+"),
        ("bob", 0, 1, "s?"),
    ]
    assert grid["unassigned"] == ["cy"] and await teacher.refused("tries week cy 1") == "not-assigned"
    assert (await ann.do("homework week"))["game"] == 1
    await ann.do("Rd8", "start puzzle week 1", "Ra4")
    tried = (await teacher.do("tries week ann 1"))["tried"]
    assert [" ".join(each.values()).strip() for each in tried] == ["wrong Ra2", "wrong Ra3", "hint", "solved Re8#"]
    assert "homework" not in (await Program.log_in(site, "ann")).welcome
    sheet = await (await visit(site, "teacher", PASSWORD)).get("/progress.csv?pack=week")
    assert [*csv.reader(io.StringIO(sheet.text))][1] == [
        "ann", "'=Ann", "3", "2", "3", "1", "0", "solved after tries or a hint", "solved", "solved"
    ]  # fmt: skip

    await put(site, "week", CSV)
    assert (await ann.do("homework"))["homework"][0]["solved"] == 0
    await put(site, "week", "".join(reversed(EPD.splitlines(keepends=True))))
    assert (await teacher.do("progress week ann"))["progress"][0]["marks"] == "+o"
    assert (await teacher.do("unassign week group:4b", "progress week"))["progress"] == []


async def test_sokoban_is_homework_too(server):
    await put(server, "s", "######\n#@$ .#\n######\n\n######\n#.$@ #\n######\n")
    teacher, ann = await organiser(server), await Program.log_in(server, "ann")
    await teacher.do("assign s ann")
    await ann.do("homework s", "d", "r", "r", "drdrr", "hint", "drdd", "end")
    assert (await ann.do("homework s"))["level"] == 2
    await server.restart()
    teacher = await Program.log_in(server, "teacher", PASSWORD)
    assert (await teacher.do("tries s ann 1"))["work"] == {"solved": 1, "wrong": 4, "hints": 1, "skips": 0}
    assert (await (await Program.log_in(server, "ann")).do("load 1"))["result"] == "ended"


async def test_the_position_in_front_becomes_a_puzzle(server):
    teacher = await organiser(server)
    await teacher.do("start standard", "f3", "e5", "g4")
    assert await teacher.refused('pack add "My own" Qh5') == "bad-move"
    assert await teacher.refused("pack add Map Qh4") == "other-kind-of-pack"
    await teacher.do('pack add "My own" Qh4', 'pack add "my own" Qh4', "adjourn")
    assert (await teacher.do('start puzzle "my own"', "Qh4"))["result"] == "finished"
    assert await teacher.refused("pack remove starter") == "pack-not-stored"


async def test_a_position_of_chess960_and_numbered_moves_make_a_puzzle(server):
    teacher, name = await organiser(server), '"5 ""A"""'
    await teacher.do("start 960 fen 1rk5/8/8/8/8/8/7P/1RK4R w KQq - 0 1", f"pack add {name} 1. O-O Ra8 2.h3", "h3")
    await teacher.do(f"pack add {name} 1... Ra8", "adjourn", f"start puzzle {name}", "O-O", "h3")
    assert (await teacher.do("Ra8"))["solved"] == 2


async def test_homework_ends_with_its_pack(either):
    teacher, ann = await organiser(either), await Program.log_in(either, "ann")
    add = f"pack add week Ra8 fen {BACK_RANK}"
    await teacher.do(add, "assign week ann", "assign Map ann", "pack remove week", add)
    assert [each["pack"] for each in (await ann.do("homework"))["homework"]] == ["Map"]


async def test_each_kind_of_work_is_shown_for_what_it_is(start_site, visit):
    site = await start_site()
    await put(site, 'Zoë "1"', PGN)
    await put(site, "yard", "######\n#@$ .#\n######\n")
    teacher, (ann, bob, cy), pack = await organiser(site), await programs(site, "ann bob cy"), '"Zoë ""1"""'
    await teacher.do("group 4b add ann bob cy", f"assign {pack} group:4b", "assign yard cy")
    await ann.do(f"homework {pack}", "skip", "end", f"homework {pack}", "Ra7", "Rb8")
    await bob.do(f"homework {pack}", "Ra7")
    await cy.do(f"homework {pack}", "hint", "homework yard", "d")
    assert [row["marks"] for row in (await teacher.do(f"progress {pack}"))["progress"]] == ["c", "b", "h"]
    assert (await teacher.do("progress yard"))["progress"][0]["marks"] == "b"
    assert (await teacher.do(f"tries {pack} bob 1"))["tried"] == [{"outcome": "right", "what": "Ra7"}]
    sheet = await (await visit(site, "teacher", PASSWORD)).get('/progress.csv?pack=Zoë "1"&group=4b')
    assert [row[5:] for row in csv.reader(io.StringIO(sheet.text))] == [
        ["hints", "skips", "1"],
        ["0", "1", "solved after seeing the solution"],
        ["0", "0", "begun"],
        ["1", "0", "only took a hint"],
    ]
    assert sheet.headers["Content-Disposition"].endswith("progress-Zo%C3%AB_1_-4b.csv")

    await bob.do(*["Kf1"] * 110)
    tries = await teacher.do(f"tries {pack} bob 1")
    assert tries["unlisted"] == 111 - len(tries["tried"]) > 0
