"""Which pupils have the simple home page, and how their open pages learn of it."""

import pytest

from server.store.audit import Deed, LogEntry
from tests.classes.school import School
from tests.support.programs import PASSWORD
from tests.web.site import HTML, PageSocket


async def simple_ids(school):
    find = school.server.app.accounts.find
    return [name for name in ("ann", "bob", "cy", "dee", "head", "kim") if (await find(name)).has_simple_home]


async def test_a_pupil_has_it_while_any_of_their_classes_does(school):
    head, kim = school.head, school.kim
    await head.do("group 7a add kim head", "group 8b add ann")
    await kim.do("group 7A simple ON")
    assert await simple_ids(school) == ["ann", "bob"]
    await head.do("group 7a add cy", "group 7a remove bob")
    assert await simple_ids(school) == ["ann", "cy"]
    await school.lee.do("group 8b simple on")
    await kim.do("group 7a simple off")
    assert await simple_ids(school) == ["ann", "cy", "dee"]


async def test_it_follows_a_new_name_and_ends_with_the_class(school):
    head = school.head
    await head.do("group 7a simple on", "group 7a rename 8a", "group 7a add cy")
    listed = await head.do("staff")
    assert {each["name"]: each["simple"] for each in listed["classes"]} == {"7a": False, "8a": True, "8b": False}
    assert listed["lines"][-1] == "With the simple home page: 8a"
    assert await simple_ids(school) == ["ann", "bob"]
    await head.do("group 8a delete", "group 8a add ann")
    assert await simple_ids(school) == []
    assert not await school.server.app.store.groups.set_simple("gone", True, LogEntry(None, Deed.SIMPLE_ON))


async def test_only_a_change_is_logged_and_bad_words_change_nothing(school):
    kim = school.kim
    await kim.do("group 7a simple off", "group 7a simple on", "group 7a simple on", "group 7a simple off")
    assert {await kim.refused(f"group 7a simple {word}") for word in ("", "yes", "on off")} == {"usage"}
    assert await kim.refused("group 9z simple on") == "no-such-group"
    assert await kim.refused("group 8b simple on") == "not-their-class"
    assert [each["text"] for each in (await kim.do("log"))["log"] if each["deed"].startswith("simple")] == [
        "kim gave 7a the full home page.",
        "kim gave 7a the simple home page.",
    ]
    assert await simple_ids(school) == []


@pytest.mark.parametrize("servers", [1, 2])
async def test_open_pages_hear_of_each_change(servers, request, start_site, visit):
    if servers == 1:
        here = there = await start_site()
    else:
        db, bus = request.getfixturevalue("mariadb").empty_schema(), request.getfixturevalue("redis")
        here, there = [await start_site(db, redis=bus) for _ in range(2)]
    school, page = await School.open(here), await PageSocket.open(await visit(there, "cy"))
    await page.request("read-home", feed=1)
    assert (page.greeting["simple"], await page.shown(1)) == (False, {"simple": False})
    for line, is_simple in [
        ("group 8b simple on", True),
        ("group 8b remove cy", False),
        ("group 8b add cy", True),
        ("group 8b simple off", False),
        ("group 8b simple on", True),
        ("group 8b delete", False),
    ]:
        await school.head.do(line)
        assert await page.shown(1) == {"simple": is_simple}, line


async def test_the_home_address_gives_each_their_own_page_and_programs_the_same_list(site, visit):
    school = await School.open(site)
    await school.head.do("group 7a add kim", "group 7a simple on")
    ann, cy, kim = await visit(site, "ann"), await visit(site, "cy"), await visit(site, "kim", PASSWORD)
    assert ["simple/main.js" in (await each.get("/", HTML)).text for each in (ann, cy, kim)] == [True, False, False]
    assert (await ann.get("/")).text == (await cy.get("/")).text
    await ann.post("/logout")
    assert "home/main.js" in (await ann.get("/", HTML)).text
