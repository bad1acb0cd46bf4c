"""A teacher's class list, through the routes, as a page or any program may send it."""

import re

import pytest

from server.play.people.accounts import read_user
from server.play.people.passwords import hash_password
from server.store.audit import Deed, LogEntry
from server.store.groups import Group
from server.store.users import Role
from tests.support.programs import PASSWORD, Program

LOG = LogEntry(None, Deed.SHARE)
NOT_ALLOWED = (403, "not-allowed")


class Teacher:
    def __init__(self, browser):
        self.call = browser.call

    async def preview(self, rows, query=""):
        return await self.call("POST", f"/class-list?{query}", data=rows.replace(", ", "\n").encode())

    async def send(self, people):
        return await self.call("POST", "/members", json={"people": people})

    async def add(self, rows, query=""):
        return await self.send((await self.preview(rows, query))["people"])


class School:
    """Kim teaches 7a, with alee and broy. Lee has no class yet."""

    async def open(self, site, visit):
        self.site, self.store, password_hash = site, site.app.store, hash_password(PASSWORD)
        for name in "kim", "lee":
            await self.store.people.appoint(read_user(name), password_hash, Role.TEACHER)
        self.kim, self.lee = [Teacher(await visit(site, name, PASSWORD)) for name in ("kim", "lee")]
        await visit(site, "guest")
        self.first = await self.kim.add("username;name, alee;Ann Lee, broy;Bob Roy", "group=7a")
        return self

    async def everyone(self):
        return await self.store.members.holders([each.id async for each in self.store.members.everyone()])

    async def classes(self, teacher):
        return {group.name: size for group, size in (await self.store.groups.sizes(teacher)).items()}


@pytest.fixture
async def school(start_site, visit, db):
    return await School().open(await start_site(db), visit)


def shown(preview):
    rows = sorted([*preview["people"], *preview["problems"]], key=lambda each: each["line"])
    return " ".join(f"?{each['why']}" if "why" in each else "=" * each["known"] + each["id"] for each in rows)


async def test_a_teachers_list_makes_their_classes_and_knows_only_their_pupils(school):
    kim, lee = school.kim, school.lee
    assert school.first["closed"] and await school.classes("kim") == {"7a": 2}
    assert (await kim.call("GET", "/no-password")).refusal == NOT_ALLOWED
    assert [(await kim.call("GET", path)).status for path in ("/login-address", "/qr.svg?address=x")] == [200, 200]
    await kim.add("Cy Do, Di Ek", "group=7a")
    assert shown(await kim.preview("Ann Lee, Bob Roy, Cy Do, Di Ek", "group=8a")) == "=alee =broy =Cy.D =Di.E"
    preview = await lee.preview("Ann Lee, Bob Roy, Cy Do, Di Ek", "group=8b")
    assert shown(preview) == "Ann.L Bob.R Cy.D2 Di.E2" and not any(each["matches"] for each in preview["people"])

    rows = "username, alee, kim, guest, newt"
    for answers, expected in {
        "": "?id-taken ?id-taken ?id-taken newt",
        "same=rest": "?id-taken ?id-taken ?id-taken newt",
        "same=2,3=kim,5=nobody&new=4=broy": "?no-match ?no-match ?id-taken ?no-match",
        "new=rest": "alee-2 kim-2 guest-2 newt",
    }.items():
        preview = await lee.preview(rows, f"group=8b&also=Chess&{answers}")
        assert shown(preview) == expected
        assert not re.search(r"\b(Ann|Bob|7a|teacher|logging)\b", str(preview["problems"]))
    for passwords in 4, 0:  # Add is pressed twice
        assert sum(bool(each["password"]) for each in (await lee.send(preview["people"]))["logins"]) == passwords
    assert await school.classes("lee") == {"8b": 4, "Chess": 4}
    assert shown(await lee.preview(rows, "group=8b")) == "=alee-2 =kim-2 =guest-2 =newt"

    await school.store.groups.add(Group("8b", "8b"), ["alee"])  # who now has both teachers
    [ann] = (await lee.preview("username;name, alee;Ann Lee", "group=Team"))["people"]
    assert (ann["known"], ann["matches"][0]["groups"]) == (True, ["8b"])
    assert (await lee.send([ann]))["logins"][0]["password"] is None and (await school.classes("lee"))["Team"] == 1


async def test_a_teacher_stores_nothing_outside_their_classes(school):
    lee = school.lee
    await lee.add("Cy Do", "group=8b")
    await school.store.groups.add(Group("8b", "8b"), ["kim", "lee"])
    before = await school.everyone()
    for name in "alee", "guest", "kim", "lee":
        version, stamp = before[name].version, before[name].listed_as or "x"
        for claim in {}, {"account": version}, {"account": version, "listed_as": stamp}, {"account": version + 1}:
            people = [{"id": "newt", "group": "8b"}, {"id": name, "group": "8b", "real_name": "Ann Lee", **claim}]
            assert (await lee.send(people)).refusal == NOT_ALLOWED, (name, claim)
        assert (await lee.send([{"id": name, "group": "8b", "listed_as": stamp}])).refusal == (409, "stale")
    for groups in {"group": "7A"}, {"group": "New", "more_groups": ["7a"]}:
        assert (await lee.send([{"id": "newt", **groups}]))["error"]["reason"] == "colleagues-class"
    assert (await lee.send([{"id": "newt"}]))["error"]["reason"] == "class-needed"
    assert (await lee.send([{"id": "newt", "more_groups": "8b"}]))["error"]["reason"] == "malformed-request"
    assert await school.everyone() == before and await school.classes(None) == {"7a": 2, "8b": 3}

    refused = (await lee.preview("Name;Class, Ed Fo;7a, Fay Go;8b"))["error"]
    assert "group 7a, and it is not yours" in refused["message"] and refused["class_columns"] == [2]
    assert (await lee.preview("Ed Fo"))["error"]["reason"] == "class-needed"
    assert shown(await lee.preview("Name;Class, Ed Fo;, Fay Go;8b")) == "?no-class Fay.G"


async def test_a_pupil_whom_a_list_puts_in_a_class_hears_of_its_homework(school):
    await school.kim.add("Cy Do", "group=Club")
    await (await Program.log_in(school.site, "kim", PASSWORD)).do("assign Starter group:Club")
    ann = await Program.log_in(school.site, "alee", school.first["logins"][0]["password"])
    await school.kim.add("username, alee", "group=7a&also=Club")
    assert (await ann.hear("homework"))["assigned"]["pack"] == "Starter"


@pytest.mark.parametrize("loses", ["the class", "the role"])
async def test_what_is_taken_away_while_passwords_are_made_stops_the_batch(school, monkeypatch, loses):
    people = (await school.kim.preview("Cy Do", "group=7a"))["people"]
    members, before = school.store.members, await school.everyone()
    admit = members.admit

    async def lose_and_admit(*arguments, **options):
        if loses == "the class":
            await school.store.groups.unshare("7a", *(await school.store.groups.shares())["7a"], LOG)
        else:
            await school.store.people.set_role("kim", Role.PLAYER)
        return await admit(*arguments, **options)

    monkeypatch.setattr(members, "admit", lose_and_admit)
    assert (await school.kim.send(people)).refusal == NOT_ALLOWED
    assert (await school.everyone()).keys() == before.keys()
