"""What the room and the wall follow, and what a page can ask of an organiser's requests."""

import asyncio
import re

import pytest

from infra.sql import query
from server.play import wall
from server.play.organising import room_monitor
from server.play.organising.class_importer import admit, new_member
from server.play.people import accounts
from server.protocol.log_words import log_words
from server.store.audit import Deed, LogLine
from server.store.users import FOR_GOOD_MS, Role
from tests.club.table import play
from tests.organising.lesson import FOOLS_MATE, paired
from tests.support.lines import PATIENCE_S
from tests.support.programs import PASSWORD, organiser, programs
from tests.web.site import PageSocket

# What the server reads every few seconds for itself, in one query however many pages are open.
WATCHES = re.compile("FROM (counters|settings|vacated_seats|cookies)")


@pytest.fixture
def follow(visit):
    async def follow(server, request, name="teacher", **fields):
        page = await PageSocket.open(await visit(server, name, PASSWORD))
        await page.request(request, feed=1, **fields)
        return page

    return follow


def person(shown, name):
    return next(each for each in shown["people"] if each["id"] == name)


async def test_the_room_and_the_wall_show_a_result_that_is_corrected_elsewhere(site, follow, monkeypatch):
    teacher, ann, bob = await paired(site)
    desk, screen = [await follow(site, name, ended_too=True) for name in ("show-room", "show-wall")]
    await play(ann, bob, FOOLS_MATE)
    for result in ("0-1", "1-0"):
        await teacher.do(f"result 1 {result}")
        await desk.shown(1, lambda shown, result=result: [each["result"] for each in shown["ended"]] == [result])
        await screen.shown(1, lambda shown, result=result: [each["result"] for each in shown["boards"]] == [result])
    assert (await teacher.do("wall"))["boards"] == []
    monkeypatch.setattr(room_monitor, "ENDED_ON_THE_WALL_MS", 700)
    await teacher.do("result 1 void")
    await screen.shown(1, lambda shown: not shown["boards"])


async def test_the_wall_follows_a_game_on_another_server_however_long_it_stands_still(
    start_site, mariadb, redis, follow, monkeypatch
):
    monkeypatch.setattr(wall, "_KEPT_S", 0.01)
    db = mariadb.empty_schema()
    here, there = await start_site(db, redis=redis), await start_site(db, redis=redis)
    teacher, ann, bob = await paired(there, "")
    await teacher.do("group 7b add ann")
    screen = await follow(here, "show-wall", group="7b", ended_too=True)
    await asyncio.sleep(0.5)  # for the readings that follow a subscription, and many periods of forgetting
    await ann.do("e4")
    await screen.shown(1, lambda shown: shown["boards"][0].get("last_move") == "e2e4")
    await bob.do("resign")
    await screen.shown(1, lambda shown: shown["boards"][0]["result"])
    assert [each["game"] for each in (await screen.request("show-room", ended_too=True))["ended"]] == [1]


async def test_a_move_on_another_server_in_a_game_that_has_long_stood_still_shows_in_the_room(
    start_site, mariadb, redis, follow
):
    db = mariadb.empty_schema()
    here, there = await start_site(db, redis=redis), await start_site(db, redis=redis)
    _, ann, _ = await paired(there, "")
    await there.app.store.database.write(lambda: query("UPDATE games SET started_ms = 1"))
    desk = await follow(here, "show-room", ended_too=True)
    await desk.shown(1, lambda shown: person(shown, "ann")["doing"] == "free")
    assert here.app.games.is_in_memory(1)
    await ann.do("e4")
    await desk.shown(1, lambda shown: person(shown, "ann")["doing"] == "playing")


async def test_games_that_have_ended_are_listed_by_when_they_did(start_site, follow, db, monkeypatch):
    monkeypatch.setattr(room_monitor, "_MOST_ENDED_IN_THE_ROOM", 2)
    site = await start_site(db)
    teacher, _, _ = await paired(site, "")
    await programs(site, "cy di")
    await teacher.do("group 7b add ann", "pair cy di", "pair di cy", "result 2 1-0", "result 3 1-0")
    await site.app.store.database.write(lambda: query("UPDATE game_facts SET ended_ms = ended_ms - 1000 * game"))
    await teacher.do("result 1 0-1")
    page = await follow(site, "list-groups")
    for group, games, more in (None, [1, 2], True), ("7B", [1], False):
        shown = await page.request("show-room", group=group, ended_too=True)
        assert ([each["game"] for each in shown["ended"]], shown["more_ended"]) == (games, more)


async def test_the_room_shows_for_whom_a_game_waits(site, follow):
    teacher, ann, bob = await paired(site)
    await teacher.do("pause all")
    for each in (ann, bob):
        await each.do("adjourn alone")
    await teacher.do("resume all")
    page = await follow(site, "show-room")
    await page.shown(1, lambda shown: person(shown, "ann")["games"][0]["waits_for"] == ["ann", "bob"])
    await ann.do("load 1")
    await page.shown(1, lambda shown: person(shown, "ann")["games"][0]["waits_for"] == ["bob"])


async def test_a_change_that_only_the_database_knows_of_is_shown(start_site, follow, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 0.05)
    site = await start_site()
    teacher, _ = await organiser(site), await site.app.store.users.add(accounts.read_user("ann"))
    desk, log = await follow(site, "show-room"), await follow(site, "read-log")
    await site.app.store.members.remove("ann")
    await desk.shown(1, lambda shown: len(shown["people"]) == 1)
    await teacher.do("announce hi")
    await log.shown(1, lambda shown: [each["text"] for each in shown["log"]] == ['teacher announced "hi"'])
    await site.app.store.people.set_role("teacher", Role.PLAYER)
    assert (await desk.hear(lambda message: "error" in message))["error"]["reason"] == "organisers-only"


async def test_a_pupils_own_lists_follow_a_shells_groups_and_a_suspension(start_site, visit, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 0.05)
    site = await start_site()
    teacher, (_, bob) = await organiser(site), await programs(site, "ann bob")
    password = (await teacher.do("reset-password ann"))["logins"][0]["password"]
    await bob.do("challenge ann 5+0")
    page = await PageSocket.open(await visit(site, "ann", password))
    await page.request("list-challenges", feed=1)
    await page.request("list-ladder-groups", feed=2)
    await page.shown(1, lambda shown: shown["challenges"])
    member = new_member("ann", "", "7b", None, account=(await site.app.accounts.find("ann")).credential_version)
    await admit(site.app.store.members, [(member, None)], None, is_class_list=False)
    await page.shown(2, lambda shown: shown["groups"] == ["7b"])
    await teacher.do("suspend bob")
    await page.shown(1, lambda shown: not shown["challenges"])


@pytest.mark.parametrize("fate", ["demoted", "suspended", "removed"])
async def test_one_who_is_no_longer_an_organiser_gets_nothing_more_of_the_room(site, follow, fate):
    await organiser(site)
    store, desk = site.app.store, await follow(site, "show-room")
    await desk.shown(1)
    if fate == "removed":
        await store.members.remove("teacher")
    else:
        await store.people.set_role("teacher", Role.PLAYER)
    if fate == "suspended":
        await store.people.suspend(["teacher"], FOR_GOOD_MS, [])
    await programs(site, "newcomer")
    last = await desk.hear(lambda message: "reply" not in message or "newcomer" in str(message))
    assert last.get("event") == "dismissed" or last["error"]["reason"] == "organisers-only"


async def test_an_organisers_page_on_which_nothing_happens_costs_no_query(site, follow, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 0.05)
    teacher, ann, _ = await paired(site, "90+30")
    await teacher.do("group 7b add ann bob", "assign Starter group:7b", "mute bob 1h")
    await ann.do("e4", "report 1")
    page, shown = await follow(site, "list-groups"), {"group": "7b", "ended_too": True}
    feeds = {"show-room": shown, "show-wall": shown, "read-progress": {"pack": "Starter"}}
    feeds |= {name: {} for name in ("read-log", "list-reports", "show-new-ids", "list-all-packs")}
    for number, (name, fields) in enumerate(feeds.items(), 2):
        await page.request(name, feed=number, **fields)

    database, statements = site.app.store.database, []
    read = database.read

    def counted(begin):
        transaction, rows = begin(), None
        try:
            while True:
                statements.append((statement := transaction.send(rows)).text)
                rows = yield statement
        except StopIteration as done:
            return done.value

    monkeypatch.setattr(database, "read", lambda begin: read(lambda: counted(begin)))
    async with asyncio.timeout(PATIENCE_S):  # until the last news has been served, and two quiet seconds have followed
        while sum("FROM counters" in each for each in statements) < 40:
            await page.send("")
            await asyncio.sleep(0.1)
            if not all(map(WATCHES.search, statements)):
                statements.clear()
    assert not [each for each in page.unasked if "error" in each]


async def test_a_report_comes_and_goes(site, follow):
    teacher, ann, _ = await paired(site)
    page = await follow(site, "list-reports")
    await ann.do("report 1 rude")
    await page.shown(1, lambda shown: [each["text"] for each in shown["reports"]] == ["rude"])
    await teacher.do("reports close 1")
    await page.shown(1, lambda shown: not shown["reports"])


async def test_a_group_has_one_spelling(site, visit):
    teacher, _ = await organiser(site), await programs(site, "ann bob")
    assert (await teacher.do("group 7b add ann", "group 7B add bob"))["lines"] == ["In the group 7b: bob."]
    log = await teacher.do("pair ann bob", "pause group:7B", "assign starter group:7B", "log")
    assert {each["detail"] for each in log["log"]} == {"", "7b", "group:7b", "Starter, group:7b"}
    browser = await visit(site, "teacher", PASSWORD)
    preview = await browser.call("POST", "/class-list", data=b"Name,Class\nCy Do,7B\nDi Ek,8a\nEd Fo,8A\n")
    assert [each["group"] for each in preview["people"]] == ["7b", "8a", "8a"]


async def test_a_group_goes_with_its_members_or_not_at_all(site, follow):
    teacher, ann, _ = await paired(site)
    await teacher.do("group 7b add ann bob teacher")
    await ann.do("report 1")
    page, both = await follow(site, "list-groups"), {"group": "7b", "removing": {"ids": ["ann", "bob"]}}
    assert (await page.refusal("delete-group", **both))["reason"] == "still-reported"
    assert (await page.request("list-groups"))["groups"] == [{"name": "7b", "members": 3}]
    await page.request("close-reports", game=1)
    await page.request("delete-group", **both)
    await page.shown(1, lambda shown: not shown["groups"])
    assert [each["id"] for each in (await teacher.do("room"))["people"]] == ["teacher"]


async def test_values_that_no_line_can_spell_are_refused(site, follow):
    await paired(site)
    page = await follow(site, "list-groups")
    for request, fields, reason in [
        ("rule-game", {"game": 1, "ruling": "2-0"}, "no-such-result"),
        ("rule-game", {"game": 1, "ruling": "1-0", "was": ""}, "no-such-result"),
        ("correct-clock", {"game": 1, "side": 2, "seconds": 1}, "unreadable-request"),
        ("correct-clock", {"game": 1, "side": 0, "seconds": 0}, "no-seconds"),
        ("correct-clock", {"game": 1, "side": 0, "seconds": 2**53}, "clock-range"),
        ("pause-games", {}, "unreadable-request"),
        ("pause-games", {"which": {}}, "nobody-named"),
        ("pair-all", {"group": None, "terms": {"kind": "race"}}, "no-such-terms"),
        ("mute", {"id": "ann", "minutes": -1}, "unreadable-request"),
        ("add-to-group", {"group": "", "people": {"ids": ["ann"]}}, "group-name-length"),
        ("announce", {"text": " "}, "talk-empty"),
        ("preview-class-list", {"data": "QW5u", "encoding": "rot13"}, "encoding"),
        ("compose-exercise", {"pack": "p", "solution": "", "position": "", "add": "always"}, "unreadable-fen"),
        ("read-member", {"id": "a b"}, "id-character"),
    ]:
        assert (await page.refusal(request, **fields))["reason"] == reason, (request, fields)


def test_every_deed_in_the_log_has_a_sentence():
    def worded(deed, detail="", subject="ann", game=None):
        return str(log_words(LogLine(1, 0, "head", deed, subject, game, None, detail)))

    details = {Deed.CLOCK: "black -1", Deed.MUTE: "2h", Deed.SUSPEND: "", Deed.TOURNAMENT: "result 4 2 3 1-0"}
    details[Deed.SETTING] = "school Oak Lane"
    said = {deed: worded(deed, details.get(deed, "x"), game=9) for deed in Deed}
    assert said.pop(Deed.OWNER_RESET) == "Someone at the server's own computer gave ann a new password."
    assert said.pop(Deed.CODE_AGAIN).startswith("The name of ann")
    assert all(each.startswith("head ") and each[-1] in '."' for each in said.values())
    assert said[Deed.CLOCK] == "head took 1 second from Black's clock in game 9."
    assert said[Deed.MUTE] == "head muted ann. That was for 2 hours."
    assert said[Deed.TOURNAMENT] == "head gave board 3 in round 2 of tournament 4 the result 1-0."
    assert worded(Deed.PAUSE, "group:all", None) == "head paused the games of all."
    assert worded(Deed.RESUME, subject=None) == "head resumed the games of (removed)."
    assert worded(Deed.ASSIGN, "Mates, group:7b", None) == "head set Mates as homework for 7b."
