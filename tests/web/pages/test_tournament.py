"""Tournaments in the browser, for the organiser, the players and the room."""

import re

import pytest
from playwright.async_api import expect

from tests.support.programs import PASSWORD, appoint, organiser, programs
from tests.tournaments.event import Event
from tests.web.pages.tab import UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

NAME = '<b>Autumn</b> "Cup"'


async def enter_result(teacher, board, ruling, verb="End the game"):
    button = teacher.page.get_by_role("button", name=f"Result of board {board}", exact=True)
    # The pairings are a feed of their own, so they can be a moment behind the rest of the page.
    await expect(button).to_have_text("Enter" if verb == "End the game" else "Correct")
    await button.click()
    await teacher["#result select"].select_option(ruling)
    await teacher.press(verb)
    await expect(teacher["#result"]).to_have_count(0)


async def test_a_whole_swiss(organise, browse, site):
    _, cat, _, _ = await programs(site, "bob cat dan eve")
    await (await organiser(site)).do("group 4b add bob cat dan eve")
    teacher = await organise("/tournaments", reduced_motion="reduce")
    await teacher.press("New tournament…")
    await teacher["[name=name]"].fill(NAME)
    await teacher.page.get_by_label("Rounds", exact=True).fill("2")
    await teacher["#new-tournament summary"].click()
    for label in ("Break, in seconds", "Seconds for a first move"):
        await teacher.page.get_by_label(label).fill("600")
    await teacher.page.get_by_role("button", name="Create").dblclick()
    await teacher.press("Enter 4b")
    await teacher.says("#about", "Swiss of 2 rounds · 5+3 · 4 players")

    ann = await browse("/", "ann", viewport=UPRIGHT, prepare=lambda page: page.clock.install())
    await expect(ann["#tournaments li"]).to_have_count(1)
    await ann.press(f"Join {NAME}")
    await ann.says("#own", "takes you to your board")
    await expect(ann["#controls"]).to_be_hidden()
    await teacher.press("Start", "#controls")
    await teacher.press("Start", "#confirm")

    await ann.says("#countdown", re.compile(r"You have \d+ seconds for a first move"))
    await expect(ann["#actions button"]).to_have_text(["Draw", "Resign", "Status"])
    await ann.sees("#board", "#countdown", ".clock")
    await expect(ann["#title"]).to_have_text(NAME)
    await ann.play("e2e4")
    await cat.do("e5", "resign")
    await ann.says("#countdown", "Back to the standings in")
    await ann.page.clock.fast_forward(8000)
    await ann.says("#waits", "Round 1 of 2 waits for 1 game")
    assert await ann.fits_its_screen()

    await enter_result(teacher, 2, "+/-")
    await teacher.says("#waits", "Round 2 of 2 begins in")
    await teacher.says("#countdown", re.compile(r"(9|10):\d\d"))
    await enter_result(teacher, 2, "0-1", "Correct the result")
    await teacher.press("Bye or withdrawal for cat")
    await teacher.press("Half-point bye in round 2")
    await teacher.press("Give the bye")
    await teacher.says("#toasts", "cat has a half-point bye")
    await teacher.says("#standings", "bye in round 2")
    await teacher.press("Start the next round")
    await ann.says("#terms", "Round 2, board")

    await teacher.page.get_by_role("link", name="Projector").click()
    await expect(teacher[".small-board"]).to_have_count(2)
    await teacher.says("#pairings tr:has-text('cat')", "½")
    await teacher["#name"].click()
    for board in (1, 2):
        await enter_result(teacher, board, "1/2-1/2")
    await teacher.says("#waits", "The tournament is over")
    await ann.press("Standings")
    await ann.says("#own", re.compile(r"You came \d of 5, with a score of 1½"))
    await ann.page.get_by_role("link", name="Crosstable").click()
    await expect(ann["#crosstable .own .games"]).to_have_text([re.compile(r"\dw 1"), re.compile(r"\db ½")])

    async with teacher.page.expect_download() as download:
        await teacher["#trf"].click()
    assert (await (await download.value).path()).read_text().count("\n001 ") == 5
    await teacher.page.evaluate("window.print = () => {}")
    await teacher.press("Print", "#pairings")
    await teacher.page.emulate_media(media="print")
    printed = await teacher["body"].inner_text()
    assert (printed.startswith(NAME), "round 2" in printed, "standings" in printed) == (True, True, False)


async def test_a_player_who_comes_late_is_told_where_to_go_and_may_withdraw(browse, site):
    await Event.start(site, "ann bob cat dan", "roundrobin manual")
    ann = await browse("/sokoban", "ann", reduced_motion="reduce")
    await ann.says("#toasts", "Your game in Autumn")
    await ann.press("Open", "#toasts")
    await ann.press("Standings")
    await ann.press("Withdraw")
    await ann.says("#confirm", "unless an organiser brings the player back")
    await ann.press("Withdraw", "#confirm")
    await ann.says("#standings .own", "withdrawn")
    await ann.page.goto("/tournament?number=9")
    await ann.says("#problem", "There is no tournament 9")


async def test_starting_with_nobody_online_asks_first_and_the_paused_event_is_resumed(organise, site):
    event = await Event.open(site, "ann bob", "swiss 1 noshow 1 5+0")
    await event.all_leave()
    teacher = await organise("/tournament?number=1")
    await teacher.press("Start", "#controls")
    await teacher.says("#confirm", "No player is online")
    await teacher.press("Start", "#confirm")
    await teacher.says("#waits", "Paused, as no player was online")
    await teacher.page.goto("/tournaments")
    await teacher.says("#current", "Paused, as no player was online")
    await teacher.says("#toasts", "is paused, as no player was online")
    await event.teacher.do("resume all")
    await expect(teacher["#toasts"]).to_be_empty()
    await event.teacher.do("pause all")
    await teacher.page.go_back()
    await teacher.press("Resume")
    await teacher.says("#waits", "waits for 1 game")


async def test_a_dropout_is_brought_back_and_a_board_with_no_game_is_corrected(organise, site):
    event = await Event.start(site, "ann bob cat dan", "roundrobin double manual")
    for _ in range(2):
        await event.forfeit("dan")
        await event.paired("next")
    teacher = await organise("/tournament?number=1")
    await teacher.says("#warning", "two forfeits in a row: dan")
    await teacher.press("Bring them back")
    await expect(teacher["#warning"]).to_be_empty()
    await teacher.press("Result of board 1")
    await event.do("result", "3 1 1/2-1/2")
    await teacher["#result select"].select_option("1-0")
    await teacher.press("Correct the result")
    await teacher.says("#result", "now has the result 1/2-1/2")
    await teacher["#result select"].select_option("1-0")
    await teacher.press("Correct the result")
    await teacher.says("#pairings tr:has-text('dan')", "1–0")
    await event.teacher.do('name bob "Bob Roy"')
    await teacher.press("Stop…")
    await teacher.says("#confirm-people", "Bob Roy bob")


async def test_the_tables_tell_a_removed_id_from_its_next_owner(browse, site):
    event = await Event.start(site, "ann bob cat", "swiss 3 manual")
    await event.rule("1-0")
    await event.teacher.do("remove ann")
    ann = await browse("/tournament?number=1", "ann")
    await ann.press("Join")
    await expect(ann["#standings .who:has-text('ann')"]).to_have_text(["ann removed", "ann"])
    await expect(ann[".own .who"]).to_have_text(["ann"])
    await ann.page.get_by_role("link", name="Crosstable").click()
    await expect(ann["#crosstable tr:has-text('bob') .games"]).to_have_text(["2b 0"])


async def test_the_list_shows_older_tournaments_on_request(browse, site):
    teacher = await organiser(site)
    for number in range(1, 23):
        await teacher.do("tournament new Old swiss 1", f"tournament stop {number}")
    ann = await browse("/tournaments", "ann")
    await ann.press("Show more")
    await expect(ann["#past li"]).to_have_count(22)


async def test_someone_who_is_made_an_organiser_on_its_page_can_enter_groups(browse, site):
    event = await Event.open(site, "ann bob", "swiss 3 5+3")
    await event.teacher.do("group 4b add ann")
    tab = await browse(f"/tournament?number={event.number}", "miss")
    await expect(tab["#join"]).to_be_visible()
    await appoint(site, "miss")
    await tab.log_in("miss", PASSWORD)
    await tab.says("#groups", "Enter 4b")
