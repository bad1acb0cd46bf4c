import pytest
from playwright.async_api import expect

from tests.club.table import as_json
from tests.programs import require
from tests.web.pages.tab import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_whole_game_by_clicks_and_back_through_it(browse):
    ann = await browse("/chess", "ann")
    await ann.press("Start")
    await ann.says("#state", "White to move")
    assert '"a"' in await ann.square("a1").evaluate("cell => getComputedStyle(cell, '::after').content")
    await ann.square("g1").click()
    await ann.shows("f3", "empty, legal move")
    await expect(ann["[data-marks~=target]"]).to_have_count(2)
    await ann.play("e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7")
    await ann.says("#state", "1-0 · White wins by checkmate")
    await ann.shows("e8", "black king, in check")
    await ann.says("#moves", "Qxf7#")
    await ann.press("Bc4")
    await ann.shows("c4", "white bishop, last move")
    await ann.keys("ArrowLeft")
    await ann.shows("f1", "white bishop")
    await ann.press("Latest position")
    await ann.shows("f7", "white queen")
    await ann.press("Flip the board")
    await expect(ann[".square"].first).to_have_attribute("data-square", "h1")
    async with ann.page.expect_download() as download:
        await ann.press("PGN")
    assert "4. Qxf7#" in (await (await download.value).path()).read_text()


async def test_status_save_load_and_end(browse, site):
    ann = await browse("/chess", "ann")
    await ann.press("Start")
    await ann.says("#state", "White to move")
    await ann.click_move("a1a5")
    await ann.says("#refusal", "a2")
    await ann.shows("a1", "white rook$")
    await ann.play("e2e4", "d7d5", "e4d5")
    await ann.press("Status")
    await ann.says("#scores", "White 37, Black 37")
    await ann.press("Save")
    await ann.press("Save", "#save")
    await ann.says("#save .problem", "Type a name")
    await ann.page.get_by_label("Name").fill("<i>lesson</i> @1")
    await ann.keys("Enter")
    await ann.says("#toasts", "Saved as")
    await ann.page.goto("/chess?game=0")
    await ann.press("Load")
    await ann.page.get_by_role("link", name="<i>lesson</i> @1").click()
    await ann.shows("d5", "white pawn")
    await (lines := await site.login("ann")).do("Qxd5")
    await ann.shows("d5", "black queen")
    await ann.says("#title", "<i>lesson</i> @1")
    await ann.press("End")
    await ann.says("#confirm", "decided on material. White has 37 and Black 37")
    await ann.press("Cancel", "#confirm")
    assert (await as_json(lines, "board"))["result"] is None
    await ann.press("End")
    await ann.press("End", "#confirm")
    await ann.says("#state", "Draw on points, 37 to 37")
    await ann.press("Load")
    await ann.says("#finished", "<i>lesson</i> @1")
    await ann.says("#unfinished", "You have no unfinished game")


async def test_a_promotion_and_a_drag_by_touch(browse, site):
    await (await site.login("ann")).do("start standard fen 7k/P7/8/8/8/8/7p/K7 w - - 0 1")
    ann = await browse("/chess", "ann", **PHONE)
    await ann.shows("a7", "white pawn")
    for square in ("a7", "a8"):
        await ann.square(square).tap()
    await ann.page.get_by_role("button", name="knight").tap()
    await ann.shows("a8", "white knight, last move")
    for answer in ("Escape", "r"):
        await ann.swipe(await ann.middle_of("[data-square=h2]"), await ann.middle_of("[data-square=h1]"))
        await expect(ann["#promotion"]).to_be_visible()
        await ann.keys(answer)
    await ann.shows("h1", "black rook, last move")
    assert await ann.fits_its_screen()


async def test_by_keyboard_alone_and_by_dragging(browse, site):
    await (await site.login("ann")).do("start standard")
    ann = await browse("/chess", "ann")
    await ann.page.get_by_role("button", name="Another game").focus()
    await ann.keys("Tab", "Tab", "Enter", "ArrowUp", "ArrowUp", "Enter")
    await ann.says("#spoken", "White's pawn moves from e2 to e4.")
    await ann.page.get_by_label("Type a move", exact=True).fill("Nf6")
    await ann.keys("Enter")
    await ann.shows("f6", "black knight, last move")
    await ann.square("e4").drag_to(ann.square("e5"))
    await ann.shows("e5", "white pawn, last move")


async def test_the_computer_answers(browse):
    require("stockfish")
    ann = await browse("/", "ann")
    await ann["[data-starts=computer]"].click()
    await ann["#computer"].get_by_label("My colour").select_option("black")
    await ann["#computer"].get_by_label("Minutes each").fill("5")
    await ann.press("Start", "#computer")
    await ann.says("#terms", "5+0")
    await expect(ann["#moves button"]).to_have_count(1)
    await ann.click_move("g8f6")
    await expect(ann["#moves button"]).to_have_count(3)
