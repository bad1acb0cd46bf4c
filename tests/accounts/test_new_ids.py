"""A server that is closed to new ids, and finding a member without the accents and dots of their id."""

import contextlib
import re
from collections import defaultdict

import pytest

from harness.stores import driver_for
from infra.database import Database
from infra.sql import query
from server.play.people.accounts import read_user
from server.store.plain_ids import plain_id
from server.store.settings import close_unless_chosen
from server.store.store import Store
from server.store.users import add_users
from tests.accounts.logins import log_in, refusal_of, set_password
from tests.store.test_rows_read import counted
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program, appoint, organiser


async def close_as_a_class_list_does(server):
    database = server.app.store.database
    await database.write(lambda: close_unless_chosen(database.dialect))


async def greeting(server):
    return (await server.connect()).greeting.text


async def test_a_closed_server_refuses_a_new_id_at_once_and_lets_the_others_in(start_site, db, visit):
    site = await start_site(db)
    await site.login("earlier")
    waiting = await site.connect()
    await close_as_a_class_list_does(site)
    refusal = await waiting.ask("stranger")
    assert refusal.code == "not-allowed" and "ask your teacher" in refusal.last
    assert (await (await visit(site)).post("/login", id="stranger", password="x")).refusal == (403, "not-allowed")
    assert (await (await (await visit(site)).connect()).ask("stranger"))["error"]["reason"] == "no-new-ids"
    assert await site.app.accounts.find("stranger") is None
    await waiting.do("earlier")

    async def promises_nothing():
        return "any user id" not in await greeting(site)

    await eventually(promises_nothing)


async def test_an_organisers_choice_is_stored_and_logged_and_no_list_overrules_it(either):
    teacher = await organiser(either)
    assert (await teacher.do("new-ids"))["new_ids"] == "open"
    assert await (await Program.log_in(either, "ann")).refused("new-ids closed") == "organisers-only"
    assert await teacher.refused("new-ids shut") == "usage"
    assert (await teacher.do("new-ids Closed"))["new_ids"] == "closed"
    await either.restart()
    assert "any user id" not in await greeting(either)
    teacher = await Program.log_in(either, "teacher", PASSWORD)
    await teacher.do("new-ids open")
    await close_as_a_class_list_does(either)
    assert "any user id" in await greeting(either)
    await either.login("stranger")
    assert re.findall(r"(open|closed)\w* the server", "\n".join((await teacher.do("log"))["lines"])) == [
        "open",
        "closed",
    ]


async def test_opening_a_server_for_members_only_says_that_it_changes_nothing(start_local):
    server = await start_local(members_only=True)
    assert "--members-only" in (await (await organiser(server)).do("new-ids open"))["lines"][0]
    assert (await (await server.connect()).ask("stranger")).code == "not-allowed"


async def test_a_stranger_reads_nothing_about_anyone_on_any_route(start_site, visit):
    site = await start_site()
    await site.login("pupilone"), await site.login("pupiltwo")
    teacher = await organiser(site)
    await teacher.do("pair pupilone pupiltwo", "tournament new Cup swiss 3", "tournament join 1 pupilone")
    await teacher.do("new-ids closed")
    stranger, router = await visit(site), site.web._runner.app.router
    open_to_all = {"/login", "/logout", "/ws", "/healthz", "/metrics", "/api/token/test", "/static/{release}/{name}"}
    fields = "?game=1&number=1&tournament=1&id=pupilone&ids=pupilone&pack=Starter"
    places = defaultdict(lambda: "00000001", name="pupilone", colour="white", offer="draw", action="abort")
    places.update(slash="", verb="accept")
    for route in router.routes():
        pattern = route.resource.canonical
        path = pattern.format_map(places) + ("" if pattern == "/login" else fields)
        answer = await stranger.call(route.method, path, json={"people": []} if route.method == "POST" else None)
        assert "pupilone" not in answer.text and "pupiltwo" not in answer.text, pattern
        is_page = "text/html" in answer.headers.get("Content-Type", "")
        status = 403 if pattern.startswith(("/join", "/open", "/setup", "/stop")) else 401  # those want no login
        assert answer.status == status or is_page or pattern in open_to_all or route.method == "OPTIONS", pattern
    socket = await stranger.connect("?game=1")
    await teacher.do("announce hello pupilone")
    replies = [socket.greeting, *[await socket.ask(line) for line in ("who", "watch 1", "help")]]
    assert {reply.get("question") for reply in replies} == {"user id"}
    assert "pupil" not in str([replies, socket.events])


@pytest.mark.parametrize(
    ("user_id", "plain"),
    [("zoë.m", "zoem"), ("łukasz.ø", "lukaszo"), ("nguyễn", "nguyen"), ("민수.김", "민수김"), ("a_b-c", "a_b-c")],
)
def test_a_plain_id_has_no_accent_and_no_dot(user_id, plain):
    assert plain_id(user_id) == plain


async def test_a_member_is_found_without_accents_and_dots_and_named_only_after_the_password(start_site, db, visit):
    site = await start_site(db)
    await appoint(site, "Zoë.M")
    for typed in "Zoe.M", "zoem":
        question = await (zoe := await site.connect()).ask(typed)
        assert question.last == "? password" and "Zoë" not in question.text
        assert (await zoe.ask("wrong")).code == "bad-password"
        assert "Welcome back, Zoë.M." in (await zoe.do(PASSWORD)).text
        await close_as_a_class_list_does(site)
    browser = await visit(site)
    assert (await browser.post("/login", id="zoem", password="wrong")).refusal == (401, "bad-password")
    assert (await browser.post("/login", id="ZOE.M", password=PASSWORD))["user"] == "Zoë.M"
    assert [each.id async for each in site.app.store.members.everyone()] == ["zoë.m"]


async def test_nobody_is_found_if_two_members_fit_or_the_one_is_no_member(either):
    await set_password(await either.login("Noé"), PASSWORD)
    for name in "Zoë.M", "Zoé.M":
        await appoint(either, name)
    await close_as_a_class_list_does(either)
    assert [(await (await either.connect()).ask(typed)).code for typed in ("zoem", "noe")] == ["not-allowed"] * 2
    assert await refusal_of(either, "Zoé.M", PASSWORD) is None


async def test_finding_a_member_reads_no_other_users(mariadb):
    with contextlib.closing(await Store.open(Database(driver_for(mariadb.empty_schema()), 1, deadline_s=60))) as store:
        await store.database.write(lambda: add_users("mysql", [read_user(f"Zoë.{number}") for number in range(2000)]))
        await store.database.write(lambda: query("UPDATE users SET is_member = 1, password_hash = 'x'"))
        found, rows = await counted(store, store.users.find_for_login, "zoe7")
    assert found.lookalike == "zoë.7" and rows < 100


async def test_a_member_from_before_the_upgrade_is_found_too(either):
    await appoint(either, "Zoë.M")
    await either.app.store.database.write(lambda: query("UPDATE account_keys SET plain_id = NULL"))
    await either.restart()
    assert "Zoë.M" in (await log_in(either, "zoem", PASSWORD)).welcome.text
