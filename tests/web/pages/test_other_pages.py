import pytest
from playwright.async_api import expect

from tests.web.pages.tab import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_sokoban_by_keys_swipes_and_buttons(browse, site):
    await (await site.login("ann")).do("start")  # a running game of another kind is not in the way
    ann = await browse("/sokoban", "ann", **PHONE)
    await ann.says("#choice", "Map (")
    await ann.press("Start")
    await ann.says("#title", "Stage 1")
    await ann.keys("d")
    await ann.says("#news", "Cannot move right")
    await ann.keys("ArrowLeft")
    await ann.says("#news", "You cleared Stage 1 in 1 turn")
    await ann.says("#title", "Stage 2")
    await ann.says("#bests", "Map 1 (Stage 1)")
    middle = await ann.middle_of("#yard")
    await ann.swipe(middle, middle | {"x": middle["x"] + 80})
    await ann.says("#counts", "1 turn")
    for name, turns in [("Right", "2 turns"), ("Undo", "1 turn,"), ("Redo", "2 turns"), ("Reset", "0 turns")]:
        await ann.press(name)
        await ann.says("#counts", turns)
    await (await site.login("ann")).do("w")
    await ann.says("#counts", "1 turn,")
    await ann.page.get_by_label("Level").fill("99")
    await ann.press("Start")
    await ann.says("#choice", "no level 99")
    assert await ann.fits_its_screen()


async def test_a_race_plays_out_and_is_the_same_after_a_reload(browse, site):
    ann = await browse("/race", "ann", prepare=lambda page: page.clock.install(), **PHONE)
    await ann["[name=names]"].fill("pobi, toolong")
    await ann.press("Start the race")
    await ann.says("#entries", "too long")
    await ann["[name=names]"].fill("pobi, woni, jun")
    await ann["[name=rounds]"].fill("200")
    await ann.press("Start the race")
    await ann.says("#round", "of 200")
    await ann.page.clock.run_for(21_000)
    await ann.says("#round", "After 200 rounds")
    winners = (await site.login("ann")).welcome["winners"]
    await ann.says("#verdict", winners)
    await ann.page.reload()
    await ann.press("Skip to the finish")
    await ann.says("#verdict", winners)
    assert await ann.fits_its_screen()


async def test_home_lists_my_turn_first_and_takes_up_a_seek(browse, site):
    lines, bob = await site.login("ann"), await site.login("b" * 32)
    await lines.do(f"challenge {'b' * 32} white")
    await bob.do("accept", "seek 30+0")
    await lines.do("adjourn alone", *["start", "adjourn"] * 200, "start sokoban")
    ann = await browse("/", "ann", **PHONE)
    await expect(ann["#mine li"]).to_contain_text(["Your turn", "Sokoban", "Chess"])
    await ann.says("#running", "ann – bbb")
    assert await ann.fits_its_screen()
    await ann.press("Delete game 202")
    await ann.press("Delete", "#confirm")
    await expect(ann["#mine"]).not_to_contain_text("Sokoban")
    await ann.press("Seek 5+3, Blitz")
    await ann.press("Cancel", "#challenges")
    await expect(ann["#challenges"]).to_be_hidden()
    await ann.press("Play", "#seeks")
    await ann.says("#terms", "30+0")


async def test_an_uploads_tags_stay_text(browse):
    game = b'[White "<img src=x>"]\n[Event "<b>Open</b>"]\n\n1. e4 1-0\n'
    ann = await browse("/", "ann")
    await ann["#pgn-file"].set_input_files({"name": "club.pgn", "mimeType": "text/plain", "buffer": game})
    await ann.says("#finished", "<img src=x>")
    await ann["#finished a"].click()
    await ann.says("#near", "<img src=x>")
    await ann.says("#terms", "<b>Open</b>")


async def test_a_password_is_set_and_then_needed(browse):
    ann, other = await browse("/", "ann"), await browse("/race", "ann")
    await ann["#user"].click()
    await ann.press("Password…")
    for label in ("New password", "The same again"):
        await ann.page.get_by_label(label).fill("Correct horse 9")
    await ann.press("Set password")
    await ann.says("#toasts", "Your password is set")
    other.expected_error = "401"
    await other.log_in("ann", "guess")
    await other.says("#login", "That password is wrong")
    await other.log_in("ann", "Correct horse 9")
    await expect(other["#entries"]).to_be_visible()
    await ann.page.reload()
    await ann.says("#user", "ann")
    await ann["#user"].click()
    await ann.press("Log out")
    await expect(ann["#login"]).to_be_visible()
