"""While the server's answer is late, no button acts on what the user has just turned away from."""

import asyncio

import pytest
from playwright.async_api import expect

from server.protocol.feeds import Feeds
from tests.support.programs import organiser, programs
from tests.teaching.packs import STUDY
from tests.tournaments.event import Event
from tests.web.pages.line import Line

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


@pytest.fixture
def answering(monkeypatch):
    """While it is clear, a page that follows a feed waits for its first answer."""
    (answering := asyncio.Event()).set()
    follow = Feeds.follow

    async def follow_late(*arguments):
        await answering.wait()
        await follow(*arguments)

    monkeypatch.setattr(Feeds, "follow", follow_late)
    return answering


async def press_at_once(tab, selector):
    """By mouse and by keyboard. Playwright's own click would wait until it can be pressed."""
    await tab.page.mouse.click(**await tab.middle_of(selector))
    await tab[selector].focus()
    await tab.keys("Enter")


async def homework_of(pupil):
    return [each["pack"] for each in (await pupil.do("homework"))["homework"]]


async def test_assign_means_the_pack_just_added_or_chosen(organise, site, answering, monkeypatch):
    [ann] = await programs(site, "ann")
    await (await organiser(site)).do("group 4b add ann")
    teacher = await organise("/homework?group=4b&pack=Map")
    await teacher.says("#pack", "Map")
    monkeypatch.setattr(Feeds, "refresh_soon", lambda *_: None)
    await teacher.upload_pack(STUDY.encode(), "week")
    await teacher.says("#report", "week has")
    await teacher.press("Assign to 4b")
    await teacher.says("#toasts", "It is homework for")
    assert await homework_of(ann) == ["week"]

    await teacher["#packs"].get_by_text("Map").click()
    await teacher.says("#pack", "Map")
    answering.clear()
    await teacher["#packs"].get_by_text("Starter").click()
    await press_at_once(teacher, "#assign")
    await expect(teacher["#assign"]).not_to_have_attribute("aria-disabled", "true")
    answering.set()
    await teacher.says("#pack", "Starter")
    assert await homework_of(ann) == ["week"]


async def test_an_upload_asks_before_it_replaces_a_pack_that_the_page_has_not_heard_of(organise, monkeypatch):
    first, second = await organise("/homework"), await organise("/homework")
    await second.says("#packs", "Starter")
    monkeypatch.setattr(Feeds, "refresh_soon", lambda *_: None)
    await first.upload_pack(STUDY.encode(), "week")
    await first.says("#report", "week has")
    await second.upload_pack(STUDY.encode(), "Week")
    await second.says("#confirm", "Replace the pack week?")


async def test_a_group_is_not_removed_with_the_members_of_the_one_shown_before(organise, site, answering):
    await programs(site, "ann bob")
    await (await organiser(site)).do("group 4b add ann", "group 5c add bob")
    room = await organise("/room?group=4b")
    await room.says("#people", "ann")
    await room.says("#group", "5c")
    answering.clear()
    await room["#group"].select_option("5c")
    await press_at_once(room, "#remove-group")
    await expect(room["#retiring"]).to_have_count(0)
    answering.set()
    await room.press("Retire this class…")
    await room["#retiring input"].check()
    await room.press("Retire", "#retiring")
    await expect(room["#leaving li"]).to_have_text(["bob"])


async def test_withdraw_asks_first_in_a_tournament_that_has_just_started(organise, site, monkeypatch):
    event = await Event.open(site, "ann bob cat", "roundrobin 5+3")
    teacher = await organise(f"/tournament?number={event.number}")
    await expect(teacher["#start"]).to_be_visible()
    await teacher.press("Bye or withdrawal for ann")
    monkeypatch.setattr(Feeds, "refresh_soon", lambda *_: None)
    await event.do("start")
    await teacher.press("Withdraw", "#entrant")
    await teacher.says("#confirm", "Every further round is forfeited")


async def test_an_upload_that_is_cancelled_before_it_has_begun_is_not_sent(organise):
    teacher = await organise("/homework", prepare=(line := Line()).prepare)
    await teacher.says("#packs", "Starter")
    line.hold()
    await teacher.upload_pack(STUDY.encode(), "cancelled")
    await teacher.press("Cancel", "#uploading")
    line.release()
    await teacher.upload_pack(STUDY.encode(), "week")
    await teacher.says("#packs", "week")
    await expect(teacher["#packs"]).not_to_contain_text("cancelled")
