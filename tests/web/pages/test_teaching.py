"""Homework from the teacher's file to the teacher's grid, and a look back at a game."""

import pytest
from playwright.async_api import expect

from tests.club.table import as_json, play, sit_down
from tests.programs import require
from tests.support.programs import organiser
from tests.teaching.packs import STUDY
from tests.web.pages.tab import UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

PACK = '<i>Week</i> "1"'
PUZZLES = b"""PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes
a,6k1/1p3ppp/8/8/8/8/8/R3K3 b - - 0 1,b7b6 a1a8,600,,,,mate
b,6k1/1p3ppp/8/8/8/8/8/R3K3 b - - 0 1,b7b5 a1a8,600,,,,fork
c,2r3k1/1p3ppp/8/8/8/8/3R4/3RK3 b - - 0 1,b7b6 d2d8 c8d8 d1d8,700,,,,mate
d,6k1/1p3ppp/8/8/8/8/8/R3K3 b - - 0 1,b7b6 a1h8,600,,,,mate
e,r3k3/8/8/8/8/8/1P3PPP/6K1 w - - 0 1,b2b3 a8a1,600,,,,mate
"""


async def test_a_pack_is_uploaded_assigned_solved_and_read_in_the_grid(organise, browse, site):
    ann = await browse("/", "ann", viewport=UPRIGHT, reduced_motion="reduce")
    await site.login("bob")
    await (await organiser(site)).do("group 4b add ann bob")
    teacher = await organise("/homework?group=4b")
    await teacher.upload_pack(PUZZLES, PACK, "mate")
    await teacher.says("#report", f"{PACK} has 3 puzzles")
    await teacher.says("#report li", "Line 5")
    await teacher.press("Assign to 4b")

    await ann.says("#homework", "0 of 3 solved")
    await ann["#homework .button"].click()
    await ann.says("#goal", "White mates in 1")
    await ann.sees("#board", "#goal", "#state", "#actions button")
    await ann.click_move("a1a8")
    await ann.says("#goal", "White mates in 2")
    await ann.click_move("d2d7")
    await ann.says("#state", "That is not it")
    await ann.shows("d2", "white rook")
    await ann.press("Hint")
    await ann.shows("d2", "white rook, hint")
    await ann.click_move("d2d8")
    await ann.shows("d8", "black rook")
    await ann.page.reload()
    await ann.shows("d8", "black rook")
    await ann.click_move("d1d8")
    await ann.says("#goal", "Black mates in 1")
    await ann.press("Show the solution")
    await ann.press("Skip", "#confirm")
    await ann.shows("a1", "black rook")
    await ann.press("Finish")
    await ann.says("#state", "You solved 2, and skipped 1")
    await ann["#choice select"].select_option("Starter")
    await ann.page.get_by_label("Puzzle number").fill("7")
    await ann.press("Open", "#choice")
    await ann.says("#whereabouts", "Puzzle 7 of")

    await expect(teacher["#grid tbody tr"]).to_have_text(["ann21✓○»", "bob00"])
    await teacher.press("ann, exercise 2: solved after tries or a hint")
    await expect(teacher["#tries li"]).to_have_text(["Wrong: Rd7", "Asked for a hint", "Right: Rd8+", "Solved: Rxd8#"])
    await teacher.press("Close", "#tries")
    async with teacher.page.expect_download() as download:
        await teacher["#file"].click()
    assert (
        "ann,,2,1,3,1,1,solved,solved after tries or a hint,skipped"
        in (await (await download.value).path()).read_text()
    )

    await teacher.upload_pack(b"#######\n#     #\n#  $ .#\n#  @  #\n#######\n", "Yard")
    await teacher.says("#pack", "Yard")
    await teacher.press("Assign to 4b")
    await ann.press("Open", "#toasts")
    await ann.says("#whereabouts", "Level 1 of 1 in Yard")
    await ann.keys("w")  # against a wall, but in no corner
    await ann.says("#news", "can no longer reach any hole")
    await expect(ann[".ball.stuck"]).to_have_count(1)


async def test_a_study_sets_its_tasks_and_a_pupil_goes_on_in_the_pack_that_replaces_it(organise, browse, site):
    ann, _ = await browse("/", "ann", reduced_motion="reduce"), await site.login("bob")
    await (await organiser(site)).do("group 4b add ann bob", "name ann Ann Lee")
    teacher = await organise("/homework?group=4b")
    await teacher.upload_pack(STUDY.encode(), "week")
    await teacher.says("#report li", "Variations that are not marked ! are left out")
    await teacher.press("Assign to 4b")
    await ann.press("Open", "#toasts")
    await ann.says("#task", "Win the <b>rook</b>.")
    await ann.click_move("d5f6")
    await ann.says("#feedback", "That wins nothing.")
    await ann.shows("d5", "white knight")
    await ann.click_move("d5c7")
    await ann.says("#comment", "And now?")

    await teacher.upload_pack(PUZZLES, "WEEK", "mate")
    await expect(teacher["#confirm-people li"]).to_have_text(["Ann Lee ann", "bob"])
    await teacher.press("Replace", "#confirm")
    await teacher.says("#report", "now has 3 puzzles")
    await ann.click_move("c7a8")
    await ann.says("#feedback", "Well done.")
    await ann.press("Next puzzle")
    await ann.says("#toasts", "WEEK has changed")
    await ann.says("#whereabouts", "Puzzle 1 of 3")
    await ann.click_move("a1a8")
    await expect(teacher["#grid tbody tr"]).to_have_text(["Ann Lee10✓", "bob00"])

    await teacher.press("Unassign…")
    await teacher["#naming [name=ids]"].fill("bob")
    await teacher.press("Unassign", "#naming")
    await expect(teacher["#grid tbody tr"]).to_have_text(["Ann Lee10✓"])
    await teacher.press("Remove…")
    await teacher.says("#confirm", "It will no longer be homework for:")
    await expect(teacher["#confirm-people li"]).to_have_text(["Ann Lee ann"])
    await teacher.press("Remove", "#confirm")
    await expect(teacher["#pack"]).not_to_have_text("WEEK")


async def test_a_game_is_analysed_other_moves_are_tried_and_one_becomes_a_puzzle(organise, site):
    require("stockfish")
    ann, bob = await sit_down(site)
    await play(ann, bob, "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#")
    tab = await organise("/chess?game=1")
    await tab.press("Analyse")
    await tab.press("Black's next blunder, of 1")
    await expect(tab["#moves [aria-current][data-judgement=blunder]"]).to_have_text("Nf6")
    await tab.says(".verdict", "Blunder: White mates in 1")
    better = await tab["#board [data-shape]"].get_attribute("data-shape")
    await tab[".verdict button"].click()
    await tab.shows(better[2:], r"black \w+, last move")
    await tab.play("d2d3")
    await tab.says("#variation", " d3")
    await tab.keys("ArrowLeft")
    await tab.shows("d2", "white pawn")
    await tab.press("Back to the game")
    await expect(tab["#variation"]).to_be_hidden()
    await tab.play("g8f6")
    await expect(tab["#variation"]).to_be_hidden()
    assert len((await as_json(ann, "history"))["san"]) == 7

    await tab.play("h5f7")  # the game's own moves, so the puzzle begins before Nf6
    await tab.says("#moves [aria-current]", "Qxf7")
    await tab.press("Make a puzzle…")
    await expect(tab["#composing [name=moves]"]).to_have_value("Nf6 Qxf7#")
    await tab.press("Cancel", "#composing")
    await tab["#moves button"].nth(5).click()
    await tab.shows("h5", "white queen")
    await tab.press("Make a puzzle…")
    await expect(tab["#composing [name=moves]"]).to_have_value("")
    await tab["#composing [name=moves]"].fill("Qxe5")
    await tab["#composing [name=pack]"].fill("Our games")
    await tab.press("Add to the pack")
    await tab.says("#confirm", "calls 4. Qxe5+ a blunder: Qxf7# is better")
    await tab.press("Cancel", "#confirm")
    await tab["#composing [name=moves]"].fill("Qxf7")
    await tab.press("Add to the pack")
    await tab.says("#toasts", "It is puzzle 1 of Our games")
    assert (await as_json(bob, 'start puzzle "Our games"'))["mate_in"] == 1

    await tab.page.goto("/chess?game=0")
    await tab.press("Start")
    await tab.says("#state", "White to move")
    await tab.play("e2e4", "e7e5")
    await tab["#actions"].get_by_role("button", name="Undo").dblclick()
    await expect(tab["#moves button"]).to_have_text(["e4"])
