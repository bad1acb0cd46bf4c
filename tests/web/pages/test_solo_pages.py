"""Sokoban and the race: playing, coming back to a game, bests, and doing a thing once."""

import json
from importlib import resources

import pytest
from playwright.async_api import expect

from tests.club.table import as_json
from tests.web.pages.tab import LAPTOP, PHONE, SIDEWAYS, UPRIGHT

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def numbers(player, filters):
    return [game["number"] for game in (await as_json(player, f"games {filters}"))["games"]]


async def start_level(tab, level):
    await tab.page.get_by_label("Level", exact=True).fill(level)
    await tab.press("Start", "#choice")


async def test_an_unfinished_sokoban_game_comes_back_and_starting_adds_no_other(browse, site):
    lines = await site.login("ann")
    await lines.do("start sokoban Map 2", "d", "adjourn", "start race a,b 1", "start")
    ann = await browse("/sokoban", "ann")
    await ann.says("#title", "Stage 2")
    await ann.says("#counts", "1 turn,")
    await ann.press("Continue")
    await expect(ann["#yard"]).to_be_focused()
    await start_level(ann, "3")
    await ann.says("#confirm", "End your game at level 2 of Map?")
    await ann.press("Cancel", "#confirm")
    assert await numbers(lines, "kind:sokoban") == [1]
    await start_level(ann, "3")
    await ann.press("End it and start")
    await ann.says("#title", "Stage 3")
    await expect(ann["#choice button"]).to_have_text("Continue")
    await start_level(ann, "1")  # nothing was played, so nothing is asked or kept
    await ann.says("#title", "Stage 1")
    await expect(ann["#choice button"]).to_have_text("Continue")
    on_show = int(ann.page.url.rpartition("=")[2])
    assert await numbers(lines, "kind:sokoban") == [on_show, 1]
    assert await numbers(lines, "kind:sokoban result:unfinished") == [on_show]

    await lines.do("adjourn", "start sokoban Map 4")
    await ann.page.reload()
    await ann["#unfinished a"].click()
    await ann.says("#title", "Stage 4")

    await lines.do("end")
    await ann.says("#news", "This game has ended.")
    await ann.page.goto("/sokoban")
    await ann.says("#title", "Stage 1")
    await lines.do(f"load {on_show}", "end")
    await ann.page.goto("/sokoban")
    await ann.says("#news", "Choose a pack, and start.")


async def test_the_levels_best_is_shown_and_caps_lock_changes_no_key(browse, site):
    await (await site.login("ann")).do("start sokoban Map 2", "adjourn", "start sokoban", "a", "end", "start sokoban")
    sent = []

    async def record(page):
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))

    ann = await browse("/sokoban", "ann", prepare=record)
    await expect(ann["#best"]).to_have_text("Best: 1 turn, 1 push")
    sent.clear()
    await ann.keys("a")
    await ann.says("#title", "Stage 2")
    await expect(ann["#best"]).to_be_empty()
    assert [json.loads(frame)["request"] for frame in sent if frame and "note-activity" not in frame] == ["play"]
    # With Caps Lock on, a letter is a capital, and with Shift as well it is small again.
    for key, shift, turns in [("D", False, "1 turn,"), ("U", False, "0 turns"), ("u", True, "1 turn,")]:
        await ann["#yard"].dispatch_event("keydown", {"key": key, "shiftKey": shift, "modifierCapsLock": True})
        await ann.says("#counts", turns)
    await ann.keys("u")
    await ann.says("#counts", "0 turns")
    await ann.keys("Shift+U")
    await ann.says("#counts", "1 turn,")
    for size in (LAPTOP, UPRIGHT, SIDEWAYS):
        await ann.page.set_viewport_size(size)
        for part in ("#title", "#map", "#news", ".pad", ".edits"):
            await expect(ann[part]).to_be_in_viewport(ratio=1)
        for name in ("Up", "Left", "Down", "Right"):  # none lies under another
            await ann[".pad"].get_by_label(name).click(trial=True)


async def test_the_map_fills_its_yard_in_a_browser_with_no_container_units(browse, site):
    async def as_safari_15(page):
        css = resources.files("server.web").joinpath("static/sokoban/map.css").read_text().replace("cq", "unknown")
        await page.route("**/map.css*", lambda route: route.fulfill(body=css, content_type="text/css"))

    ann = await browse("/sokoban", "ann", prepare=as_safari_15, **PHONE)
    await ann.says("#news", "Choose a pack")
    for size in (UPRIGHT, SIDEWAYS):
        await ann.page.set_viewport_size(size)
        yard, drawn, ball = [await ann[part].bounding_box() for part in ("#yard", "#map", ".ball")]
        assert max(drawn[side] / yard[side] for side in ("width", "height")) == pytest.approx(1, abs=0.01)
        assert [ball["width"], ball["height"]] == pytest.approx([drawn["width"] / 7] * 2, abs=0.1)


async def test_a_race_is_stored_once_clears_its_error_and_is_found_again(browse, site):
    lines, ann = await site.login("ann"), await browse("/race", "ann")
    await ann["[name=names]"].fill("pobi, pobi")
    await ann.press("Start the race")
    await expect(ann["#entries .problem"]).to_have_text('Two cars are called "pobi".')
    await ann["[name=names]"].fill("pobi, woni")
    await expect(ann["#entries .problem"]).to_be_empty()
    await ann["#entries button"].dblclick(delay=50)
    await expect(ann["#past li"]).to_have_count(1)
    await ann["[name=names]"].fill("quit")  # a name, and no command
    await ann.keys("Enter")
    await expect(ann["#past strong"]).to_have_text(["Race: quit", "Race: pobi, woni"])
    assert len(await numbers(lines, "kind:race")) == 2
    await ann["#past a"].last.click()
    await expect(ann["#track strong"]).to_have_text(["pobi", "woni"])
    await ann.press("Delete game 1")
    await ann.press("Delete", "#confirm")
    await expect(ann["#race"]).to_be_hidden()
    await expect(ann["#past strong"]).to_have_text(["Race: quit"])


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
    await ann.says("#choice .problem", "99")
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
