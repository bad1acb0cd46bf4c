"""Going through the course: stars, dead ends, hints, replay, and what a teacher sees."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.cli.shelves import load_shelves
from server.games.interface import Material, Origin
from server.games.learn.game import LearnGame
from server.games.refusal import Refusal
from server.games.views import Style
from tests.learn.course import EXERCISES, fields_of, first_of, game_at
from tests.support.programs import Program, organiser, programs
from tests.teaching.packs import EPD, put
from tests.web.site import PageSocket

LAST = len(EXERCISES)


def after_lines(number, lines):
    game = game_at(number)
    for line in lines.split():
        command = game.commands.get(line)
        answer = command.run(game, "") if command else game.move(line)
    return fields_of(answer.views)


def shapes_of(frame):
    return {f"{each['look']} {each['from']}{each['to']}" for each in frame["shapes"]}


@pytest.mark.parametrize(
    ("number", "lines", "earned"),
    [
        (1, "d2d6", 3),
        (1, "d2d3 d3d6", 2),
        (1, "d2d3 d3d4 d4d5 d5d6", 1),
        (1, "hint hint d2d6", 2),
        (1, "d2d3 d3d4 d4d5 again d2d6", 3),
        (first_of("capture"), "c2c3 c2c6", 2),
        (first_of("capture"), "c2c3 c2c4 again hint c2c6", 1),
    ],
)
def test_stars_reward_a_short_way_with_no_help(number, lines, earned):
    assert after_lines(number, lines)["earned"] == earned


@pytest.mark.parametrize(
    ("offset", "lines"), [(0, "d4d5"), (1, "e3e4 e4e5"), (3, "e2e3"), (4, "b2b4"), (7, "g4f5 f5f6 f6f7 f7e8b")]
)
def test_a_pawn_that_can_no_longer_get_a_star_begins_again(offset, lines):
    exercise = EXERCISES[(number := first_of("pawn") + offset) - 1]
    reply = after_lines(number, lines)
    assert (reply["verdict"], reply["fen"], reply["stars"]) == ("wrong", exercise.fen, exercise.stars.split())


def test_a_hint_is_for_the_position_on_the_board_and_grows():
    assert after_lines(2, "b3b7 hint")["hint"] == "b7g7"
    assert [after_lines(first_of("mate"), lines)["hint"] for lines in ("hint", "hint hint")] == ["e1", "e1e8"]
    assert [each["san"] for each in after_lines(2, "b3b7 skip")["solution"]] == ["Rxg7", "Rxg3"]


@pytest.mark.parametrize(
    ("stage", "offset", "move", "shapes"),
    [
        ("safe-capture", 0, "d4d6", {"bad c7d6"}),
        ("out-of-check", 0, "e1e2", {"bad e8e2"}),
        ("mate", 1, "b1e1", {"bad e8d8", "bad e8f8"}),
        ("mate", 8, "d1d8", {"bad b7d8"}),
        ("mate", 8, "a4a8", {"bad b7d8"}),
        ("stalemate", 5, "b1b6", {"bad a7a7", "bad b7b7", "bad b8b8"}),
    ],
)
def test_a_wrong_move_is_answered_on_the_board(stage, offset, move, shapes):
    assert shapes_of(after_lines(first_of(stage) + offset, move)["frames"][0]) == shapes


@pytest.mark.parametrize(
    ("number", "move", "words", "shapes"),
    [
        (first_of("bishop"), "c1c4", "along diagonals", {"bad c4c4", "good c1a3", "good c1g5"}),
        (first_of("bishop"), "c1h6", "The star on g5", {"bad g5g5", "good c1a3", "good c1g5"}),
        (first_of("castling") + 2, "O-O-O", "in the way", {"bad b1b1"}),
        (first_of("castling") + 3, "e1g1", "attacked square", {"bad f8f1"}),
        (first_of("castling") + 4, "e1c1", "attacked square", {"bad g5c1"}),
        (first_of("mate") + 2, "e6e7", "may not step", {"bad e8e7"}),
    ],
)
def test_an_illegal_move_is_refused_with_a_picture(number, move, words, shapes):
    with pytest.raises(Refusal, match=words) as refused:
        game_at(number).move(move)
    assert shapes_of(refused.value.facts["frames"][0]) == shapes


def test_a_terminal_shows_the_wrong_move_with_its_squares_marked():
    lines = game_at(first_of("safe-capture")).move("Rxd6").views[0].lines(Style.PLAIN)
    assert lines[3:5] == ["7 . . P!. . . . .", "6 . . . r!. . . ."]


@given(st.integers(1, LAST), st.lists(st.integers(0, 70), max_size=14))
def test_a_replay_gives_the_same_game(first, choices):
    live, replayed = game_at(first), game_at(first)
    for choice in choices:
        if not live.result:
            moves = [*live._trial.board.pseudo_legal_moves]
            line = {70: "skip", 69: "hint", 68: "again", 67: "exercise"}.get(choice, "move")
            try:
                step = live.commands[line].run(live, moves[choice % len(moves)].uci() if line == "move" else "35").step
            except Refusal:
                continue
            if step:
                replayed.replay(step)
    shown = [[(view.lines(Style.PLAIN), view.page_fields()) for view in game.board()] for game in (live, replayed)]
    assert shown[0] == shown[1] and live.result == replayed.result and live._trial.earned == replayed._trial.earned


def test_a_stored_game_is_replayed_from_its_own_material():
    part = '{"stage":"rook","goal":"stars","fen":"8/8/8/8/8/8/8/R7 w - - 0 1","answer":"a1a8","stars":"a8"}'
    game = LearnGame(Origin({"pack": "Learn", "exercise": 1}, ["ann"], 0, Material.of([part])))
    game.replay("a1a8")
    assert game.result.outcome == "finished"


async def test_the_course_is_homework_and_keeps_the_best_stars_through_a_restart(either):
    teacher, [ann] = await organiser(either), await programs(either, "ann")
    await teacher.do("assign Learn ann")
    shown = await ann.do("homework Learn")
    assert [shown[key] for key in ("exercise", "stage", "stars", "par", "turn")] == [1, "rook", ["d6"], 1, "white"]
    assert (await ann.do("Rd6", "exercise 1", "d2d3", "d3d6"))["earned"] == 2
    assert "stars" not in await ann.do("skip", f"exercise {first_of('mate')}", "Re7")
    [row] = (await teacher.do("progress Learn"))["progress"]
    assert (row["solved"], row["wrong"], row["marks"][:3]) == (1, 1, "+s.")
    tries = await teacher.do("tries Learn ann 2")
    assert tries["stars"] == ["g3", "g7"] and [each["move"] for each in tries["solution"]] == ["b3g3", "g3g7"]
    await ann.do("exercise 3", "g2g6")

    await either.restart()
    ann = await Program.log_in(either, "ann")
    assert (ann.welcome["stars"], ann.welcome["made"]) == (["c3", "c6"], 1)
    assert (await ann.do("stages"))["stages"][0]["earned"][:3] == [3, 0, 0]
    assert (await ann.do(f"exercise {LAST}", EXERCISES[-1].answer))["result"] == "finished"
    for arguments in ("0", str(LAST + 1), "x", "-1", "Learn 0", "Starter 1"):
        assert await ann.refused(f"start learn {arguments}") == "no-such-exercise"
    for arguments, number in [("", 2), ("learn", 2), ("9", 9), ("Learn 9", 9), ('"Learn" 9', 9)]:
        assert (await ann.do(f"start learn {arguments}"))["exercise"] == number
        await ann.do("end")


async def test_a_pack_that_had_the_name_before_keeps_it_and_the_course_still_opens(start_site, visit, tmp_path):
    site = await start_site(str(tmp_path / "games.db"), shelves=load_shelves(None) | {"learn": {}})
    await put(site, "Learn", EPD)
    await programs(site, "ann")
    await (await organiser(site)).do("assign Learn ann")
    await site.stop()

    site = await start_site(str(tmp_path / "games.db"))
    ann = await Program.log_in(site, "ann")
    assert (await ann.do("homework Learn"))["puzzle"] == 1
    assert (await ann.do("adjourn", "start learn", "d2d6"))["exercise"] == 2
    await put(site, "Learn", EPD)
    page = await PageSocket.open(await visit(site, "ann"))
    first, second = await page.request("open-course"), await page.request("open-course", exercise=9)
    assert (first["exercise"], second["exercise"], second["game"]) == (2, 9, first["game"])
    assert (await page.refusal("open-course", exercise=LAST + 1))["reason"] == "no-such-exercise"
    assert (await page.request("read-course-map"))["stages"][0]["earned"][0] == 3


async def test_a_file_of_levels_keeps_the_name_too(start_local, tmp_path):
    (levels := tmp_path / "levels").mkdir()
    (levels / "learn.txt").write_text("#####\n#@$.#\n#####\n")
    server = await start_local(shelves=load_shelves(levels))
    teacher, [ann] = await organiser(server), await programs(server, "ann")
    await teacher.do("assign Learn ann", 'assign "Learn chess" ann')
    assert {each["pack_kind"] for each in (await ann.do("homework"))["homework"]} == {"sokoban", "learn"}
    assert (await ann.do("start learn 2"))["exercise"] == 2
