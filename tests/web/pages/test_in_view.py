"""What needs an answer is in view and in the tab's title, and covers neither the board nor a clock."""

import pytest
from playwright.async_api import expect

from tests.club.table import as_json, play, sit_down
from tests.organising.lesson import paired
from tests.support.lines import eventually
from tests.web.pages.tab import LAPTOP, SIDEWAYS, UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

LONG_ID = "W" * 32


async def test_on_a_laptop_and_on_a_phone_either_way_up(browse, site):
    lines, bob = await sit_down(site, "30+0 rated", names=("ann", LONG_ID))
    await play(lines, bob, "e4 e5")
    ann = await browse("/chess", "ann", reduced_motion="reduce")
    await ann.is_titled("^Your turn")
    await bob.do("draw")
    await ann.is_titled("^Your opponent offers a draw")
    await (await site.login("eve")).do("challenge ann 15+10 white 960")
    await ann.says("#toasts", "eve challenges you: 15+10, Chess960, you play Black")
    await ann.is_titled("^You are challenged")
    for size in (LAPTOP, UPRIGHT, SIDEWAYS):
        await ann.page.set_viewport_size(size)
        await ann.page.evaluate("scrollTo(0, 0)")
        await ann.sees("#board", ".clock", ".player .rating", ".offer", ".toast")
        assert await ann.fits_its_screen()
        await ann.press("Resign")
        await ann.page.evaluate("scrollTo(0, 0)")
        question = await ann["#confirm"].bounding_box()
        for each in await ann["#board, .clock"].all():
            assert not overlap(question, await each.bounding_box()), size
        await ann.keys("Escape")
        await ann["#talk input"].scroll_into_view_if_needed()
        await ann.sees(".offer", ".toast")
    await ann.press("Decline", "#toasts")
    await ann.press("Decline", "#offers")
    await ann.play("g1f3")
    await ann.is_titled("^ann – ")


async def test_a_passing_message_leaves_a_question_in_view(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5")
    eve = await site.login("eve")
    ann = await browse("/chess", "ann", reduced_motion="reduce", prepare=lambda page: page.clock.install())
    await eve.do("challenge ann 15+10")
    await ann.says(".question", "eve challenges you")
    await ann.stop_clock()  # so that the message stays
    await lines.do("challenge eve")
    await eve.do("decline")
    await ann.says(".passing", "eve")
    for size in (LAPTOP, {"width": 768, "height": 950}, UPRIGHT, SIDEWAYS, {"width": 568, "height": 320}):
        await ann.page.set_viewport_size(size)
        await ann.sees(".question")
        await expect(ann[".passing"]).to_be_in_viewport(ratio=1)
        message = await ann[".passing"].bounding_box()
        for each in await ann[".question, #board, .clock"].all():
            assert not overlap(message, await each.bounding_box()), size


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


async def test_challenges_queue_on_every_page_and_wait_for_a_page_that_opens_later(browse, site):
    await site.login("ann")
    bob, eve = await site.login("bob"), await site.login("eve")
    await bob.do("challenge ann 5+0")
    ann = await browse("/race", "ann", viewport=SIDEWAYS)
    for address in ("/", "/sokoban", "/chess"):
        await ann.page.goto(address)
        await ann.is_titled("^You are challenged")
        await ann.page.evaluate("scrollTo(0, 9999)")
        await ann.sees(".toast")
    await eve.do("challenge ann 1+0")
    await expect(ann[".toast"]).to_have_count(2)
    await expect(ann[".toast:visible"]).to_contain_text("bob")  # Accept still means what it meant
    await bob.do("challenge ann 3+0")
    await expect(ann["#toasts"]).not_to_contain_text("5+0")
    await ann.press("Later")
    await ann.page.reload()
    await expect(ann[".toast"]).to_have_text(["bob challenges you: 3+0.AcceptDecline×"])
    await bob.do("cancel")
    await ann.is_titled("^Chess")


async def test_whose_login_it_is_comes_first_and_an_announcement_hides_nothing_that_needs_an_answer(browse, site):
    teacher, at_the_board, _ = await paired(site)
    await teacher.do("pause 1")
    await at_the_board.do("quit")
    ann = await browse("/", "ann", viewport=UPRIGHT)
    await ann.page.goto("/?id=cat")  # someone else's login card
    await ann.says("#toasts", "Log out")
    await teacher.do("assign Starter ann", "announce Pens down")
    await (await site.login("eve")).do("challenge ann")
    await teacher.do("resume 1", "announce Eyes front")
    await expect(ann[".toast"]).to_have_count(6)
    await ann.sees(".toast:visible")
    for text in ("Log out", "Game 1 against bob", "eve challenges you", "Eyes front", "Pens down", "Starter"):
        await ann.says(".toast:visible", text)
        await ann.press("Later")


async def test_an_adjourned_game_is_nobodys_turn_and_its_waiting_player_is_announced(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5 adjourn adjourn")
    ann = await browse("/chess?game=1", "ann")
    await ann.says("#state", "Adjourned")
    await ann.is_titled("^ann – bob")
    await ann.page.goto("/race")
    await expect(ann["#page"]).to_be_visible()
    await eventually(lambda: not site.app.games.visits("ann"))
    await bob.do("load 1")
    await ann.says("#toasts", "bob is waiting to go on with your adjourned game 1")
    await ann.is_titled("^bob is waiting")
    await ann.press("Open", "#toasts")
    await expect(ann["#near .clock.running"]).to_be_visible()


async def test_another_games_page_is_not_the_board_of_the_browsers_last_game(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5 adjourn adjourn")
    ann = await browse("/chess?game=1", "ann")
    await ann.says("#state", "Adjourned")
    await ann.page.goto("/")
    await eventually(lambda: not site.app.games.visits("ann"))
    await bob.do("load 1")
    for address in ("/race", "/sokoban"):
        await ann.page.goto(address)
        await expect(ann["#page"]).to_be_visible()
        assert (await as_json(bob, "board"))["running"] is None
    await ann.page.goto("/chess")
    await expect(ann["#near .clock.running"]).to_be_visible()
