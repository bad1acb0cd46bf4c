"""What every player has of a club: kept talk, blocking, a player's page, and the ladder."""

import pytest
from playwright.async_api import expect

from tests.organising.lesson import paired, ratings
from tests.support.programs import organiser, programs
from tests.support.servers import overrule
from tests.web.pages.tab import UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_talk_is_kept_missed_blocked_muted_and_switched_off(browse, site):
    teacher, [bob] = await organiser(site), await programs(site, "bob")
    ann = await browse("/race", "ann")
    await teacher.do("pair ann bob")
    await ann.says("#readers", "Your opponent, teachers and organisers can read what you say. It is kept for 30 days")
    await ann["#talk input"].fill("hello")
    await ann.keys("Enter")
    await bob.hear("talk")
    await ann.page.goto("/race")
    await expect(ann["#page"]).to_be_visible()
    await bob.do("say are you there?")
    await ann.says("#toasts", "In game 1, while you were away: bob: are you there?")
    await teacher.do("pause 1", "resume 1")
    await ann.says("#toasts", "a teacher or organiser lets it go on")
    await ann.press("Open", "#toasts")
    await expect(ann["#said p"]).to_have_text(["ann hello", "bob are you there?"])

    await ann.press("Block")
    await ann.press("Block", "#confirm")
    await ann.says("#toasts", "bob is blocked")
    assert await bob.refused("challenge ann") == "blocked"
    await teacher.do("mute ann")
    await ann.page.reload()
    await ann.says("#silenced", "A teacher or organiser has muted you.")
    await ann.press("Unblock")
    await ann.says("#toasts", "bob is no longer blocked")
    await teacher.do("unmute ann")
    await ann["#talk input"].fill("back")
    await ann.keys("Enter")
    await expect(ann["#silenced"]).to_be_empty()

    await overrule(site, talk=False)
    await ann.says("#readers", "Talk is switched off")
    await expect(ann["#talk input"]).to_be_hidden()


async def test_from_the_ladder_of_a_group_to_a_players_page(browse, site):
    teacher, _, _ = await paired(site, "5+0 rated")
    await programs(site, "eve")
    await teacher.do("result 1 1-0", "pair eve ann 5+0 rated", "result 2 draw", "group 4b add ann bob")
    await teacher.do("name ann Ann Lee")
    bob = await browse("/", "bob", viewport=UPRIGHT)
    await expect(bob["#ladder li"]).to_have_count(3)
    await bob["#ladder-group"].select_option("4b")
    await expect(bob["#ladder li strong"]).to_have_text(["ann", "bob"])
    async with bob.page.expect_download() as download:
        await bob["#ladder-file"].click()
    rows = (await (await download.value).path()).read_text("utf-8-sig").splitlines()
    assert [row.split(",")[1] for row in rows] == ["id", "ann", "bob"]

    await bob["#ladder"].get_by_role("link", name="ann").click()
    [rating] = await ratings(teacher, "ann")
    await expect(bob[".figures dd"]).to_have_text([str(rating), "1", "1", "0"])
    await expect(bob["#chart"]).to_have_accessible_name(f"From 1500 to {rating} in 2 rated games.")
    await bob["#chart"].hover(position={"x": 50, "y": 50})
    await bob.says("#pointed", "Game 1")
    await expect(bob["#games .badge"]).to_have_text(["½–½", "Won"])
    await expect(bob["#page"]).not_to_contain_text("Ann Lee")
    assert await bob.fits_its_screen()
    await bob["#challenge"].click()
    await expect(bob.page.get_by_label("Their id")).to_have_value("ann")
    await bob.page.go_back()
    await bob.press("Block")
    await bob.press("Block", "#confirm")
    await bob.says("#block", "Unblock")
    await bob["#user"].click()
    await bob["#my-page"].click()
    await bob.press("Unblock", "#blocked")
    await expect(bob["#blocked"]).to_be_hidden()
    await bob.page.goto("/player?id=nobody")
    await bob.says("#problem", 'Nobody has the id "nobody"')
