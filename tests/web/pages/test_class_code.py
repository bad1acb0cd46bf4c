import re

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser, programs
from tests.support.servers import overrule
from tests.web.pages.tab import PHONE

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

AT_JOIN = re.compile(r"/join$")


async def test_children_tap_their_names_and_the_teacher_frees_a_wrong_one(site, browse, organise):
    teacher, _ = await organiser(site), await programs(site, "ann bob sam1 sam2")
    await teacher.do("group 2a add ann bob sam1 sam2", 'name ann "Ann <b>Ash"', "name sam1 Sam", "name sam2 Sam")
    await overrule(site, address="http://school.example/")
    projector = await organise("/room?group=2a")
    await projector.press("Class code")
    await projector.says("#count", "2a: 0 of 4 are in")
    await projector.says("#join-address", "school.example/join")
    await expect(projector["#qr"]).to_have_attribute("src", re.compile("join%3Fcode%3D.*key"))
    code = await projector["#code"].text_content()

    tablet = await browse("/", **PHONE)
    tablet.expected_error = "403"
    await tablet.page.get_by_role("link", name="I have a class code").click()
    await tablet.tap_code("000000")
    await tablet.says("#trouble", "That code is wrong")
    await tablet.join(code, "bob")
    await projector.says("#pupils .in", "bob")
    await projector.press("Free")
    await projector.press("Free", "#confirm")
    await expect(tablet.page).to_have_url(AT_JOIN)

    await tablet.page.keyboard.type(code)
    await expect(tablet["#names li"]).to_have_text(["Ann <b>Ash", "bob", "Samsam1", "Samsam2"])
    assert await tablet.fits_its_screen()
    await tablet.press("Ann <b>Ash")
    quicker = await browse(f"/join?code={code}")
    await quicker.press("Ann <b>Ash")
    await quicker.press("Yes, it is me")
    await expect(quicker["#user"]).to_have_text("ann")
    await tablet.press("Yes, it is me")
    await tablet.says("#trouble", "That name is taken")
    await expect(tablet["#names li"]).to_have_count(3)

    await projector.press("New code")
    await expect(projector["#code"]).not_to_have_text(code)
    await tablet.press("Look again")
    await tablet.join(await projector["#code"].text_content(), "Ann <b>Ash")
    await projector.says("#pupils .twice", "On 2 devices")
    await projector.press("Close the code")
    await expect(projector["#no-code"]).to_be_visible()


async def test_the_next_class_finds_nothing_of_the_last_child(site, browse):
    teacher, _ = await organiser(site), await programs(site, "ann bob")
    await teacher.do("group 2a add ann", "group 3b add bob")
    first, second = [(await teacher.do(f"code open {group}"))["code"] for group in ("2a", "3b")]
    tablet = await browse("/join")
    await tablet.join(first, "ann")
    await tablet["#user"].click()
    await expect(tablet["#log-out"]).to_be_visible()
    await expect(tablet["#open-password"]).to_be_hidden()

    await tablet.page.goto(f"/join?code={first}")
    await tablet.says("#go-on", "Go on as ann")
    await tablet.page.goto(f"/join?code={second}")  # the teacher has forgotten to end the lesson
    await tablet.says("#names", "bob")
    await tablet.page.goto("/chess")
    await expect(tablet.page).to_have_url(AT_JOIN)

    await tablet.join(second, "bob")
    await tablet.page.evaluate("localStorage['later bob x'] = sessionStorage.x = 'yes'")
    await site.app.class_codes.end_lesson(None)
    await expect(tablet.page).to_have_url(AT_JOIN)
    assert await tablet.page.evaluate("localStorage['later bob x'] ?? sessionStorage.x") is None
    await tablet["#by-id"].click()
    await tablet.log_in("ann")
    await expect(tablet["#user"]).to_have_text("ann")
