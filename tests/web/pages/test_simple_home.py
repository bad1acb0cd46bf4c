"""The simple home page, on a tablet and by touch."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.classes.school import School
from tests.support.made_up import english_in, made_up, made_up_language
from tests.support.programs import organiser, programs
from tests.web.pages.tab import PHONE
from tests.web.pages.test_made_up_language import ALL_WORDS, NAMES

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

TABLET = {"viewport": {"width": 768, "height": 954}, "has_touch": True, "is_mobile": True}
FULL_PAGES_FEEDS = {"list-seeks", "list-online", "read-ladder", "list-running-games", "read-tournaments"}


async def infants(site):
    """Ann and Bob are in 2a, which has the simple home page."""
    head, (ann, bob) = await organiser(site, "head"), await programs(site, "ann bob")
    await head.do("group 2a add ann bob", "group 2a simple on")
    return head, ann, bob


async def tap(tab, name, role="link"):
    await tab.page.get_by_role(role, name=name).tap()


async def sees(tab, *selectors):
    """As `Tab.sees`, for things whose corners are too round for that."""
    for selector in selectors:
        await expect(tab[selector].last).to_be_in_viewport(ratio=1)


async def is_at(tab, address):
    await expect(tab.page).to_have_url(re.compile(f"{re.escape(address)}$"))


async def test_a_pupil_logs_in_plays_the_pawn_game_and_finds_it_again(browse, site):
    _, lines, _ = await infants(site)
    asked = set()

    async def listen(page):
        def note(text):
            asked.add(json.loads(text or "{}").get("request"))

        page.on("websocket", lambda socket: socket.on("framesent", note))

    ann = await browse("/", "ann", prepare=listen, **TABLET)
    await sees(ann, ".doors .tile", "#to-home")
    assert "list-homework" in asked and not asked & FULL_PAGES_FEEDS
    await tap(ann, "Play")
    await expect(ann["#games .tile"]).to_have_count(7)
    await sees(ann, "#games .tile")
    await tap(ann, "Medium", "radio")
    # Two fingers, before the server has answered either.
    await ann["#games"].evaluate("games => [...games.children].slice(0, 2).forEach((tile) => tile.click())")
    await is_at(ann, "?game=1")
    await ann.shows("e2", "white pawn")
    await tap(ann, "Home")
    await ann.says("#waiting", "Go on with your game")
    await tap(ann, "Play")
    await ann.says("[data-game=pawns]", "Go on")
    await ann["[data-game=pawns]"].tap()
    await is_at(ann, "?game=1")
    assert [game["setup"]["computer"] for game in (await lines.do("games"))["games"]] == [2]


async def test_the_teachers_tick_changes_open_pages_and_never_their_own(browse, organise, site):
    school = await School.open(site)
    await school.head.do("group 7a add kim")
    home, racing = await browse("/", "ann", **TABLET), await browse("/race", "bob", **TABLET)
    kim = await organise("/classes", "kim")
    await kim.page.get_by_label("Simple home page").check()
    await sees(home, ".doors")
    await sees(racing, "#to-home")
    await racing["#user"].tap()
    controls = racing[".top :is(a, button):not(.languages *):visible"]
    await expect(controls).to_have_text(["Home", "Light or dark", "Password…", "Log out"])

    await kim.page.get_by_role("link", name="Preview it").click()
    await sees(kim, "#preview", ".doors", "#to-home")
    await kim.page.get_by_role("link", name="Back to the classes").click()
    await sees(kim, "#to-room")
    await kim.page.get_by_label("Simple home page").uncheck()
    await expect(home["#ladder"]).to_be_visible()
    await expect(racing["#to-home"]).to_be_hidden()
    await school.head.do("group 8b simple on", "group 8b add ann")
    await sees(home, ".doors")


async def test_challenges_paired_games_and_tournaments_come_first(browse, site):
    head, lines, bob = await infants(site)
    ann = await browse("/", "ann", **TABLET)
    await tap(ann, "Play")
    await bob.do("challenge ann")
    await tap(ann, "No", "button")
    await expect(ann["#waiting li"]).to_have_count(0)
    await bob.do("challenge ann mini rook-pawns black")
    await ann.says("#waiting", "Play with bob?")
    await tap(ann, "Yes", "button")
    await is_at(ann, "?game=1")
    await tap(ann, "Home")
    await ann.says("#waiting .urgent", "Your turn with bob")
    await head.do("pause 1")
    await ann.says("#waiting", "Paused")
    await head.do("result 1 void")
    await expect(ann["#waiting li"]).to_have_count(0)

    await head.do("tournament new Cup swiss 2 manual", "tournament join 1 group:2a", "tournament start 1")
    await is_at(ann, "?game=2")
    await ann.shows("e2", "white pawn")
    await tap(ann, "Home")
    await sees(ann, "#waiting .urgent .cup")
    await head.do("result 2 1-0")
    await expect(ann["#waiting .urgent"]).to_have_count(0)
    await ann.page.goto("about:blank")  # an open page would go to each game as it begins
    for _ in range(4):
        await lines.do("challenge bob")
        await bob.do("accept ann")
    await ann.page.goto("/")
    await expect(ann["#waiting li"]).to_have_count(3)
    await tap(ann, "More", "button")
    await expect(ann["#waiting .urgent"]).to_have_count(4)


async def test_a_lesson_by_class_code_with_homework_a_restart_and_the_bell(browse, site):
    head, _, _ = await infants(site)
    await head.do("assign Starter group:2a due 2099-01-01", "assign Map group:2a")
    ann = await browse("/join", **TABLET)
    ann.expected_error = "WebSocket"
    await ann.join((await head.do("code open 2a"))["code"], "ann")
    await expect(ann["#packs bdi"]).to_have_text(["Starter", "Map"])
    await ann["#homework"].tap()
    await expect(ann["#board .piece"].first).to_be_visible()
    await tap(ann, "Home")
    await sees(ann, ".doors")

    await site.stop()
    await ann.says("#line-state", "Reconnecting")
    await site.start()
    await expect(ann["#line-state"]).to_be_empty()
    await sees(ann, ".doors")
    await site.app.class_codes.end_lesson(None)
    await is_at(ann, "/join")
    await expect(ann["#to-home"]).to_be_hidden()


async def test_a_removed_pupil_leaves_the_next_one_their_own_home_page(browse, site):
    head, _, _ = await infants(site)
    await programs(site, "cy")
    tablet = await browse("/", "ann", **TABLET)
    await head.do("remove ann")
    await tablet.log_in("cy")
    await expect(tablet["#ladder"]).to_be_visible()
    await expect(tablet["#to-home"]).to_be_hidden()


async def test_it_is_translated_and_fits_a_phone(browse, start_site, tmp_path):
    site = await start_site(language=made_up_language(tmp_path / "locale"))
    head, (_, b) = await organiser(site, "T"), await programs(site, "A B")
    await head.do("group 2a add A B", "group 2a simple on", "assign Starter A", "assign Map A", "pair A B")
    await b.do("challenge A mini pawns")
    tab = await browse("/", server=site, **PHONE)
    await tab["#login [name=id]"].fill("A")
    await tab.press(made_up("Log in"))
    for selector, count in {"#waiting li": 2, "#packs li": 2, "#games .tile": 7}.items():
        await expect(tab[selector]).to_have_count(count)
    assert english_in(await tab.page.evaluate(ALL_WORDS)) <= NAMES
    assert await tab.fits_its_screen()
    await tab[".tile.play"].tap()
    await expect(tab["#games"]).to_be_visible()
    assert await tab.fits_its_screen()

    await head.do("start demo", "e4", "show A", "ask")
    await expect(tab["[data-mood=asked] #prompt"]).to_be_visible()
    await tab.sees("#turn", "#board", "#prompt")
    await tab.click_move("e7e5")
    await expect(tab["[data-mood=answered]"]).to_be_visible()
    await head.do("reveal")
    await expect(tab["#revealed .badge"]).to_be_visible()
    assert english_in(await tab.page.evaluate(ALL_WORDS)) <= NAMES
    assert await tab.fits_its_screen()
    await head.do("unshow")
    await expect(tab["#games"]).to_be_visible()
