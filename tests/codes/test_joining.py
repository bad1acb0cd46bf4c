import asyncio

import pytest

from server.play.organising import class_codes
from server.play.people import browsers
from server.store.cookies import MOST_COOKIES_AN_ID
from tests.codes.school import School, is_in
from tests.support.programs import PASSWORD
from tests.web.site import HTML, PageSocket

MINUTE_MS = 60_000


@pytest.fixture(autouse=True)
def _quick_watch(monkeypatch):
    monkeypatch.setattr(browsers, "_WATCH_EVERY_S", 0.05)


async def test_each_pupils_name_is_offered_once_for_ten_minutes(school):
    await school.site.login("eve")
    await school.head.do("group 7a add head kim eve", "suspend eve", 'name bob "Ábel Ox"', "reset-password ann")
    code, tablet = await school.open(), await school.tablet()
    people = (await tablet.get(f"/join?code={code[:3]}+{code[3:]}"))["people"]
    assert people == [{"id": "bob", "name": "Ábel Ox"}, {"id": "Ann", "name": "Ann"}]
    for user_id in ("head", "kim", "eve", "cy", "nobody", "", "no id!"):
        assert (await tablet.post("/join", code=code, id=user_id)).refusal == (403, "not-allowed")
    assert (await tablet.post("/join", {"Origin": "http://other.example"}, code=code, id="ann")).status == 403
    assert (await tablet.call("POST", "/join", json={"code": int(code), "id": "ANN"}))["id"] == "Ann"
    assert (await tablet.post("/join", code=code, id="ann")).status == 403 and await is_in(tablet)

    await school.site.restart()
    assert await is_in(tablet) and await school.offered(code) == ["bob"]
    await tablet.post("/logout")
    await school.move_back("class_codes", "expires_ms", 9 * MINUTE_MS)
    assert await school.offered(code) == ["bob"]
    await school.move_back("class_codes", "expires_ms", MINUTE_MS)
    assert await school.offered(code) == (await tablet.post("/join", code=code, id="bob")).status == 403
    assert (await tablet.get(f"/join?code={code}", HTML)).status == 200  # the page, which is the same for all


async def test_a_new_code_strands_nobody_and_shows_a_name_that_is_tapped_again(school, visit):
    ann = await school.tablet(first := await school.open(), "ann")
    projector = await PageSocket.open(await visit(school.site, "kim", PASSWORD))
    await projector.request("show-class-code", feed=1, group="7a")
    assert (await projector.request("open-class-code", group="7a", keep=True))["code"] == first
    code = await school.open()
    assert (await school.offered(first), await school.offered(code)) == (403, ["Ann", "bob"])
    names = await ann.get(f"/join?code={code}")
    assert (names["logged_in"], names["you"]["id"]) == (["Ann"], "Ann")
    other = await school.tablet(code, "ann")
    await projector.shown(1, lambda roll: roll["people"][0]["logins"] == 2)
    assert "tapped on another device" in str((await school.kim.do("log"))["lines"])
    assert await is_in(ann)

    page = await PageSocket.open(other)
    await school.kim.do("code free 7a ann")
    await page.event("logout")
    assert [await is_in(each) for each in (ann, other)] == [False, False]
    await school.tablet(code, "ann")
    await school.kim.do("code close 7a", "code close 7a")
    roll = await projector.shown(1, lambda roll: not roll["open"])
    assert [each["logins"] for each in roll["people"]] == [1, 0] and await school.offered(code) == 403


async def test_it_ends_whatever_login_the_tablet_held(school, visit):
    code, tablet = await school.open(), await visit(school.site, "kim", PASSWORD)
    for user_id in ("ann", "bob"):
        held, page = (
            next(each.value for each in tablet.session.cookie_jar if each.key == "adjourn"),
            await PageSocket.open(tablet),
        )
        cookies = (await tablet.post("/join", code=code, id=user_id)).headers.getall("Set-Cookie")
        assert "Max-Age" not in next(each for each in cookies if each.startswith("adjourn="))
        await page.event("logout")
        assert (await (await school.tablet()).get("/", {"Cookie": f"adjourn={held}"})).status == 401


async def test_that_login_cannot_be_made_to_last(school, visit):
    for _ in range(MOST_COOKIES_AN_ID):
        await visit(school.site, "ann")
    tablet = await school.tablet(await school.open(), "ann")
    at_home, page, lines = await visit(school.site, "ann"), await PageSocket.open(tablet), await tablet.connect()
    for request, fields in [("set-password", {"new": "x"}), ("check-password", {"password": "x"}), ("make-token", {})]:
        assert (await page.refusal(request, **fields))["reason"] == "in-by-code"
    for line in ("password", "token"):
        assert (await lines.ask(line))["error"]["code"] == "not-allowed"
    await school.move_back("cookies", "expires_ms", 179 * MINUTE_MS)
    assert await is_in(tablet)
    await school.move_back("cookies", "expires_ms", MINUTE_MS)
    await page.event("logout")
    await lines.hear("logout")
    assert not await is_in(tablet) and await is_in(at_home)


async def test_it_follows_a_renamed_class_and_goes_with_a_membership(school):
    code = await school.open()
    ann = await school.tablet(code, "ann")
    await school.kim.do("group 7a rename 8a")
    assert await is_in(ann) and await school.offered(code) == ["bob"]
    bob, page = await school.tablet(code, "bob"), await PageSocket.open(ann)
    await school.head.do("group 8a remove ann", "group 8a add ann")
    await page.event("logout")
    assert (await is_in(ann), await is_in(bob)) == (False, True)

    await school.head.do("group 8a unshare kim")
    assert await school.offered(code) == 403 and await is_in(bob)
    code = (await school.head.do("code open 8a"))["code"]
    await school.head.do("group 8a delete", "group 8a add bob")
    assert await school.offered(code) == 403 and not await is_in(bob)

    cy = await school.tablet(code := await school.open("8b"), "cy")
    await school.head.do("remove cy", "suspend lee")
    assert await school.offered(code) == 403 and not await is_in(cy)


async def test_only_the_classs_teachers_work_its_code(school):
    code = await school.open()
    cy = await school.tablet(await school.open("8b"), "cy")
    for line in ("code open 7a", "code close 7a", "code free 7a ann"):
        assert (await school.lee.refused(line), await school.ann.refused(line)) == (
            "not-their-class",
            "organisers-only",
        )
    assert await school.kim.refused("code free 7a cy") == "not-in-group"
    assert [await school.kim.refused(line) for line in ("code", "code open", "code open a b")] == ["usage"] * 3
    assert await school.offered(code) == ["Ann", "bob"] and await is_in(cy)


async def test_two_classes_never_share_a_code(school, monkeypatch):
    draws = iter([111111, 111111, 222222, 222222, 111111, 333333])
    monkeypatch.setattr(class_codes.secrets, "choice", lambda _: next(draws))
    assert [await school.open(group) for group in ("7a", "8b", "8b")] == ["111111", "222222", "333333"]


async def test_a_server_for_members_offers_nobody_else(start_site, visit):
    school = await School.at(await start_site(), visit)
    code, school.site.app.accounts.members_only = await school.open(), True
    assert await school.offered(code) == []
    assert (await (await school.tablet()).post("/join", code=code, id="ann")).status == 403


async def test_on_two_servers_a_name_has_one_winner_and_the_bell_reaches_both(
    start_site, visit, mariadb, redis, monkeypatch
):
    monkeypatch.setattr(browsers, "_WATCH_EVERY_S", 3600)
    db = mariadb.empty_schema()
    here, there = [await start_site(db, redis=redis) for _ in range(2)]
    school = await School.at(here, visit)
    code, other_code = await school.open(), await school.open("8b")
    tablets = [await school.tablet(site=site) for site in (here, there) * 4]
    answers = await asyncio.gather(*(each.post("/join", code=code, id="ann") for each in tablets))
    assert sorted(each.status for each in answers) == [200] + [403] * 7

    bob, cy = await school.tablet(code, "bob", there), await school.tablet(other_code, "cy", there)
    page, at_home = await PageSocket.open(bob), await visit(there, "bob")
    assert [await here.app.class_codes.end_lesson(keys) for keys in ([], ["7a"], ["7a"])] == [0, 2, 0]
    await page.event("logout")
    assert [await is_in(each) for each in (bob, at_home, cy)] == [False, True, True]
    assert (await school.offered(code), await school.offered(other_code)) == (403, [])
    assert await there.app.class_codes.end_lesson(None) == 1 and await school.offered(other_code) == 403
