"""The course in a browser, as a child on a tablet does it."""

import re

import pytest
from playwright.async_api import expect

from tests.learn.course import EXERCISES, first_of
from tests.support.lines import eventually
from tests.support.programs import organiser, programs
from tests.web.pages.tab import LAPTOP, PHONE, SIDEWAYS, UPRIGHT, Tab

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

TABLET = {"viewport": {"width": 1024, "height": 768}, "has_touch": True, "is_mobile": True}
TABLET_UPRIGHT = {"width": 768, "height": 1024}


async def with_a_clock(page):
    await page.clock.install()


async def is_in(tab, mood):
    await expect(tab["#page"]).to_have_attribute("data-mood", mood)


async def watch(tab, mood):
    """To the end of a film. The clock must stand still, or a slow machine could miss it."""
    await is_in(tab, mood)
    await tab.page.clock.run_for(3200)
    await expect(tab["#page"]).not_to_have_attribute("data-mood", mood)


async def is_at(tab, number):
    await expect(tab["#row [aria-current]"]).to_have_text(str(number))


async def has_shapes(tab, look, *shapes):
    for shape in shapes:
        await expect(tab[f"#board .{look}[data-shape={shape}]"]).to_be_attached()


async def choose(tab, number):
    await tab.press("Map")
    await tab["#stages .exercises button"].nth(number - 1).click()
    await is_at(tab, number)


async def test_a_child_does_the_first_stage_on_a_tablet_by_tapping_stars(browse):
    requests = []

    async def prepare(page):
        await with_a_clock(page)
        page.on("requestfinished", lambda request: requests.append(request))

    ann = await browse("/learn", "ann", prepare=prepare, **TABLET)
    await ann.says("#say", "The rook moves in straight lines.")
    await has_shapes(ann, "good", "d4a4", "d4d7")
    await eventually(lambda: any(request.url.endswith("icon.svg") for request in requests))
    sizes = [await request.sizes() for request in requests]
    assert sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) < 100_000

    await ann.stop_clock()
    await ann["#start"].tap()
    await watch(ann, "opening")
    await ann.square("f4").tap()
    await has_shapes(ann, "bad", "f4")
    await has_shapes(ann, "good", "d2a2", "d2d6")
    for exercise in EXERCISES[: first_of("bishop") - 1]:
        for move in exercise.answer.split():
            await expect(ann.square(move[:2])).to_have_attribute("aria-selected", "true")
            await ann.square(move[2:]).tap()
        await expect(ann["#prize .star:not(.missed)"]).to_have_count(3)
        await watch(ann, "solved")
    await ann.says("#say", "The bishop moves along diagonals.")
    await ann["#show-map"].tap()
    await ann.says("#total", "21 of")
    await ann.says("#stages .done", "The rook")


async def test_the_map_makes_way_for_an_announcement(browse, site):
    head, ann = await organiser(site, "head"), await browse("/learn?pack=Learn", "ann", **TABLET)
    await ann.says("#say", "The rook")
    await ann["#show-map"].tap()
    await expect(ann["#map"]).to_be_visible()
    await head.do("announce Eyes to the front")
    await expect(ann["#map"]).to_be_hidden()
    await ann.says("#toasts", "Eyes to the front")


async def test_a_wrong_move_is_shown_and_the_page_fits_every_screen(browse, site):
    await (await site.login("ann")).do(f"start learn {first_of('safe-capture') + 1}")
    ann = await browse("/learn?game=1", "ann", prepare=with_a_clock, **TABLET)
    await is_in(ann, "open")
    await ann.stop_clock()
    await ann.swipe(await ann.middle_of("[data-square=d4]"), await ann.middle_of("[data-square=b6]"))
    await has_shapes(ann, "bad", "a7b6")
    await ann.page.clock.run_for(1400)
    await ann.shows("b6", "black pawn")
    await watch(ann, "wrong")
    await ann.shows("d4", "white bishop")
    await ann.says("#remark", "Black takes back on b6")
    for size in (TABLET["viewport"], TABLET_UPRIGHT, PHONE["viewport"], UPRIGHT, SIDEWAYS, LAPTOP):
        await ann.page.set_viewport_size(size)
        await ann.sees("#board", "#say", "#remark")
        for each in await ann["#actions button:visible"].all():
            await expect(each).to_be_in_viewport(ratio=1)
        assert await ann.fits_its_screen()


async def test_the_keyboard_does_it_with_no_motion_and_the_last_exercise_leads_to_the_map(browse):
    ann = await browse("/learn", "ann", prepare=with_a_clock, reduced_motion="reduce")
    await is_in(ann, "example")
    await ann.stop_clock()
    await ann["#start"].focus()
    await ann.keys("Enter")
    await watch(ann, "opening")
    await ann.says("#whereabouts", "The stars are on d6.")
    await ann.keys(*["ArrowUp"] * 4, "Enter")
    await ann.says("#say", "You earn 3 stars.")
    assert await ann.page.evaluate("document.getAnimations().length") == 0

    await choose(ann, len(EXERCISES))
    await ann.press("Hint")
    await has_shapes(ann, "hint", "h5")
    await ann.press("Skip")
    await watch(ann, "answer")
    await expect(ann["#map"]).to_be_visible()
    await ann.press("Close", "#map")
    await ann.press("Start")
    await is_at(ann, 2)


async def test_it_goes_on_after_a_double_tap_a_reload_a_restart_and_a_second_tab(browse, site):
    ann = await browse("/learn", "ann", prepare=with_a_clock, **TABLET)
    await is_in(ann, "example")
    await ann.stop_clock()
    await ann.square("d4").dblclick()
    await watch(ann, "opening")
    await ann.shows("d2", "white rook")
    await ann["#skip"].dblclick()
    await watch(ann, "answer")
    await is_at(ann, 2)
    await ann.square("g3").dblclick()
    await ann.says("#moves", "Moves: 1")
    await ann.page.clock.resume()
    await ann.page.reload()
    await ann.shows("g3", "white rook")

    ann.expected_error = "WebSocket"
    await site.restart()
    await (other := Tab(await ann.page.context.new_page())).page.goto("/learn?pack=Learn")
    await other.shows("g3", "white rook")
    await other.square("g7").tap()
    await is_at(ann, 3)

    await choose(ann, first_of("pawn") + 6)
    await is_at(other, first_of("pawn") + 6)
    for source, target in [("e5", "e6"), ("e6", "e7"), ("e7", "e8")]:
        await expect(ann.square(source)).to_have_attribute("aria-selected", "true")
        await ann.square(target).tap()
    await ann.press("queen")
    await other.shows("e8", "white queen")
    await ann.press("Again")
    await other.shows("e5", "white pawn")


async def test_the_teachers_grid_shows_the_stars_and_the_answer(organise, site):
    teacher, [ann] = await organiser(site), await programs(site, "ann")
    await teacher.do("assign Learn ann")
    await ann.do("start learn 2", "b3b7")
    tab = await organise("/homework?pack=Learn")
    await tab.page.get_by_role("button", name=re.compile("ann, exercise 2")).click()
    await expect(tab["#tries [data-marks~=star]"]).to_have_count(2)
    await expect(tab["#tries [data-shape]"]).to_have_count(2)
    await tab.says("#tries", "The solution: Rxg3 Rxg7")
