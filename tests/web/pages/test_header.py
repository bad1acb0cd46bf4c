"""What calls for the user on every page, and which tabs a new game takes over."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.club.table import HandTime, play, sit_down
from tests.support.lines import eventually
from tests.support.programs import organiser, programs

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_a_waiting_opponent_hides_no_challenge_and_is_announced_only_while_waiting(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5 adjourn adjourn")
    [eve], ann = await programs(site, "eve"), await browse("/", "ann")
    on_show = ann[".question:visible"]
    await bob.do("load 1")
    await expect(on_show).to_contain_text("bob is waiting")
    await eve.do("challenge ann")
    await expect(on_show).to_contain_text("eve challenges you")
    await eve.do("cancel")
    await expect(on_show).to_contain_text("bob is waiting")
    await lines.do("load 1")
    await expect(ann["#toasts"]).to_be_empty()
    assert "waiting" not in await ann.page.title()


async def test_the_time_to_return_counts_down_until_the_game_is_paused(browse, start_site):
    site = await start_site(time=(time := HandTime()))
    teacher, (lines, bob) = await organiser(site), await sit_down(site, "5+0")
    await play(lines, bob, "e4 e5")
    ann = await browse("/", "ann", server=site, prepare=lambda page: page.clock.install())
    lines.close()
    await eventually(lambda: not site.app.games.visits("ann"))
    time.advance(5)
    await ann.says("#toasts", re.compile(r"return within \d+ seconds"))
    for _ in range(5):  # in steps that the page does not take for a dead line
        await ann.page.clock.fast_forward(5000)
    await ann.says("#toasts", "return now")
    await teacher.do("pause 1")
    await expect(ann["#toasts"]).not_to_contain_text("return")


async def test_a_new_game_takes_over_only_the_tabs_that_are_at_rest(browse, site):
    teacher, _ = await organiser(site), await programs(site, "bob")
    at_rest, tokens, typing, asked = [await browse(address, "ann") for address in ("/race", "/tokens", "/", "/")]
    await typing["input[type=search]"].first.fill("pet")
    await asked["#user"].click()
    await asked.press("Password…")
    await expect(asked["#password"]).to_be_visible()
    await at_rest.page.route("**/chess?game=1", lambda route: route.fulfill(body=""))  # so that she is not there yet
    await teacher.do("pair ann bob")
    await expect(at_rest.page).to_have_url(re.compile(r"/chess\?game=1"))
    for tab in tokens, typing, asked:
        await tab.says("#toasts", "A game of yours has begun: game 1")
    await tokens.press("Open", "#toasts")
    for tab in typing, asked:
        await expect(tab["#toasts"]).to_be_empty()
        assert "chess" not in tab.page.url


async def test_every_link_is_in_the_header_or_else_in_the_menu(organise):
    tab = await organise("/")
    for width in (1366, 1024, 900, 840, 768, 360):
        await tab.page.set_viewport_size({"width": width, "height": 700})
        await tab.sees(".top nav a:visible", "#user")
        await tab["#user"].click()
        for name in ("Learn", "Puzzles", "Tournaments", "Room"):
            await expect(tab[".top"].get_by_role("link", name=name)).to_have_count(1)
        await tab.keys("Escape")


async def test_a_page_of_another_release_reloads_once(browse):
    greetings = []

    def upgraded(page_end):
        def pass_on(text):
            if greeting := (message := json.loads(text)).get("greeting"):
                greetings.append(greeting)
                greeting["release"] = "another"
            page_end.send(json.dumps(message))

        page_end.connect_to_server().on_message(pass_on)

    await browse("/race", "ann", prepare=lambda page: page.route_web_socket(re.compile("/ws"), upgraded))
    assert len(greetings) == 2
