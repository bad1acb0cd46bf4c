"""Mini-games on the chess page, and drawing on any board."""

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser
from tests.web.pages.tab import TABLET

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def tap_move(tab, move):
    await tab.square(move[:2]).tap()
    await tab.shows(move[2:], ".*legal move")
    await tab.square(move[2:]).tap()


async def drawn(tab, *shapes):
    await expect(tab["#board .pen"]).to_have_count(len(shapes))
    for shape in shapes:
        await expect(tab[f"#board .pen[data-shape={shape}]"]).to_be_attached()


async def test_a_pawn_game_is_won_by_touch_on_a_tablet(browse, site):
    ann, bob = await browse("/", "ann", **TABLET), await site.login("bob")
    await bob.do("challenge ann black mini pawns")
    await ann.says("#challenges", "Pawn game")
    await ann.page.get_by_role("button", name="Accept").first.tap()
    await ann.says("#goal", "Get a pawn to the far side to win.")
    await ann.shows("b8", "empty, finish line")
    await ann.sees("#board", "#state", "#goal")
    await bob.hear("begins")
    for own, answer in ("b2b4", "a5"), ("b4a5", "h6"), ("a5a6", "h5"), ("a6b7", "h4"):
        await tap_move(ann, own)
        await bob.hear(f"to {own[2:]}")
        await bob.do(answer)
        await ann.shows(answer, "black pawn.*last move")
    await ann.page.goto("/chess")  # which finds the game in front
    await tap_move(ann, "b7b8")
    await ann.says("#state", "You win! White wins as a pawn has reached the far side")
    await expect(ann.page.get_by_role("button", name="Analyse")).to_have_count(0)


async def test_a_mini_game_of_ones_own_begins_again_from_its_position(browse, site):
    await (await site.login("ann")).do("start mini first fen r7/8/8/8/8/8/8/R7 w - - 0 1")
    ann = await browse("/mini?game=1", "ann")
    await ann.says("#terms", "First capture")
    await ann.play("a1a8")
    await ann.says("#state", "White wins by the first capture")
    await ann.press("New game")
    await ann.shows("a8", "black rook")
    await ann.press("End")
    await ann.says("#confirm", "Nobody wins.")
    await ann.press("End", "#confirm")
    await ann.says("#state", "Ended before either side had won")


async def test_the_right_button_draws_and_rubs_out(browse):
    ann = await browse("/chess", "ann")
    await ann.press("Start")
    await ann.says("#state", "White to move")
    for source, target, shapes in ("e2", "e4", ["e2e4"]), ("d5", "d5", ["e2e4", "d5"]), ("e2", "e4", ["d5"]):
        await ann.square(source).hover()
        await ann.page.mouse.down(button="right")
        await ann.square(target).hover()
        await ann.page.mouse.up(button="right")
        await drawn(ann, *shapes)
    await ann.press("Flip the board")
    await expect(ann["#board .pen"]).to_have_attribute("cx", "4.5")
    await ann.play("e2e4")
    await drawn(ann)


async def test_the_pen_draws_by_touch_and_keys_and_goes_off_when_the_position_changes(browse, site):
    ann, bob = await browse("/", "ann", **TABLET), await site.login("bob")
    await bob.do("challenge ann white")
    await ann.page.get_by_role("button", name="Accept").first.tap()
    await ann[".pen-switch"].tap()
    await ann.swipe(await ann.middle_of("[data-square=e7]"), await ann.middle_of("[data-square=e5]"))
    await ann.square("g8").tap()
    await ann.square("d7").focus()
    await ann.keys("Enter", "ArrowUp", "Enter")
    await drawn(ann, "e7e5", "g8", "d7d6")
    await ann.shows("e7", "black pawn$")
    await bob.hear("begins")
    await bob.do("e4")
    await drawn(ann)
    await tap_move(ann, "e7e5")
    await ann.shows("e5", "black pawn, last move")
    await ann.page.goto("/puzzle")
    await ann.says("#whereabouts", "Puzzle 1")
    await ann[".pen-switch"].tap()
    await ann.square("c3").tap()
    await drawn(ann, "c3")


async def test_a_young_pupil_is_fetched_from_the_map_told_their_own_goal_and_keeps_their_colour(browse, site):
    ann, teacher = await browse("/learn", "ann", **TABLET), await organiser(site)
    await site.login("bob")
    await teacher.do("group 4b add ann", "group 4b simple on")
    await ann.press("Map")
    await teacher.do("pair bob ann mini queen-pawns")
    await ann.says("#goal", "Get a pawn to the far side to win.")
    await expect(ann["#goal [data-square=b7] .black.pawn"]).to_be_attached()
    await ann[".pen-switch"].tap()
    await ann.square("a5").tap()
    await expect(ann[".pen-switch"]).to_have_attribute("aria-pressed", "false")
    await teacher.do("result ann void")
    await (await site.login("ann")).do("start computer 1 mini promote fen 8/p7/8/8/8/8/8/R7 w - - 0 1")
    await ann.page.goto("/chess?game=3")
    await ann.says("#goal", "Take every pawn")
    await tap_move(ann, "a1a7")
    await expect(ann["#state"]).to_have_attribute("data-outcome", "won")
    await ann.press("Play again")
    await ann.says("#state", "Your turn")
    await ann.says("#terms", "You play White")
