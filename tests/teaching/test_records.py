"""A pupil's record, the days on which they were here, and a class's marks."""

import csv
import io
from datetime import UTC, datetime

from harness.released import FORMAT_7
from server.play.teaching import days
from tests.backup.databases import sql
from tests.classes.school import School
from tests.programs import require
from tests.store.test_migrations import migrate
from tests.support.programs import PASSWORD, teacher
from tests.teaching.packs import EPD, put
from tests.web.site import PageSocket


def at(day, hour):
    return int(1000 * datetime(2027, 3, day, hour, tzinfo=UTC).timestamp())


async def test_a_record_is_for_its_pupil_and_their_staff(either):
    school = await School.open(either)
    kim, ann = school.kim, school.ann
    await put(either, "week", EPD)
    await school.head.do("group Club add ann")
    await kim.do("pair ann bob rated", "result 1 1-0", "pair ann bob", "result 2 void", "assign week group:7a")
    await ann.do("homework week", "Ra8")
    for reader, line, groups in [(kim, "record Ann", ["7a"]), (ann, "record", ["7a", "Club"])]:
        record = await reader.do(line)
        assert (record["games"], record["groups"], len(record["days"])) == (1, groups, 1)
        assert record["rating"] == (await ann.do("player ann"))["rating"] > 1500 and record["last_seen_ms"]
        assert [(each["pack"], each["solved"], each["total"]) for each in record["homework"]] == [("week", 1, 2)]
        assert "bob" not in str(record)
    assert await school.bob.refused("record ann") == await school.bob.refused("record nobody") == "private-record"
    assert await school.lee.refused("record ann") == "not-their-pupil"


async def test_a_day_here_takes_something_done_and_is_in_the_readers_zone(start_site, db, visit, monkeypatch):
    site = await start_site(db)
    browser = await visit(site, "ann")
    for day, hour, acts in [(1, 9, True), (1, 12, True), (1, 23, True), (3, 9, False), (5, 2, True)]:
        monkeypatch.setattr(days, "calendar_ms", lambda day=day, hour=hour: at(day, hour))
        page = await PageSocket.open(browser)
        await page.request("list-homework", feed=1)
        if acts:
            await page.request("note-activity")
        if day < 5:
            await site.app.days_here.store()
    await site.restart()  # which stores the last
    page = await PageSocket.open(await visit(site, "ann"))
    for minutes, expected in [(0, "01 05"), (540, "01 02 05"), (-480, "01 04")]:
        record = await page.request("read-record", zone_minutes=minutes)
        assert record["days"] == [f"2027-03-{day}" for day in expected.split()]
    assert record["last_seen_ms"] == at(5, 2)


async def test_someone_who_is_removed_meanwhile_costs_nobody_their_day(either):
    school = await School.open(either)
    await school.head.do("remove bob")
    await either.app.days_here.store()
    assert sorted({*await sql(either.db, "SELECT user_id FROM days_here")}) == [("ann",), ("cy",), ("dee",)]


async def test_the_upgrade_keeps_homework_finds_earlier_days_and_can_run_again(db):
    await FORMAT_7.load(db)
    homework = await sql(db, "SELECT user_id, pack FROM assignments ORDER BY user_id, pack")
    [(game, white, black)] = await sql(
        db,
        "SELECT game, w.user_id, b.user_id FROM seats AS w JOIN seats AS b USING (game) JOIN steps USING (game)"
        " WHERE w.side = 0 AND b.side = 1 AND number = 1 AND step LIKE 'e2e4%' ORDER BY game LIMIT 1",
    )
    await sql(db, f"UPDATE steps SET at_ms = {at(9, 10)} WHERE game = {game} AND number = 1")
    for _ in range(2):
        await migrate(db)
        assert await sql(db, "SELECT user_id, pack FROM pupil_assignments ORDER BY user_id, pack") == homework != []
        moved = await sql(db, f"SELECT user_id, first_ms, last_ms FROM days_here WHERE day_ms = {at(9, 0)}")
        assert moved == [(white, at(9, 10), at(9, 10))] and white != black
        await sql(db, "DELETE FROM adjourn_migrations WHERE version = 10")


async def test_only_games_against_the_computer_are_listed_as_such(start_site, visit):
    school = await School.open(site := await start_site(engine=require("stockfish")))
    await school.ann.do("start standard", "end", "start computer 1", "resign", "start computer 2", "adjourn")
    await school.kim.do("pair ann bob")
    kim = await PageSocket.open(await visit(site, "kim", PASSWORD))
    listed = await kim.request("list-computer-games", id="ann")
    assert [(each["game"], each["result"] is None) for each in listed["games"]] == [(3, True), (2, False)]


async def test_a_classs_marks_are_one_file_for_its_teachers_alone(start_site, visit):
    school = await School.open(site := await start_site())
    await put(site, "=week", EPD)
    await teacher(site, "max")
    await school.head.do("group 7a share max", "group 7a add head", "name ann @Ann", "name bob Zed")
    await school.kim.do("assign =week group:7a due 2020-01-01", "assign Starter bob", "pair ann bob", "result 1 0-1")
    await school.ann.do("homework =week", "Ra8", "Nc7")
    kim, *others = [await visit(site, name, PASSWORD) for name in ("kim", "lee", "max")]
    await school.head.do("group 7a unshare max")
    marks = await kim.get("/marks.csv?group=7A&zone_minutes=-60")
    headings, ann, bob = csv.reader(io.StringIO(marks.text))
    assert headings[9:14] == ["'=week: solved", "'=week: total", "'=week: due", "'=week: status", "Starter: solved"]
    assert ann[:8] + ann[9:] == [
        *["ann", "'@Ann", "1500", "1", "0", "0", "1", "1", "2", "2", "2020-01-01", "late"],
        "",
        "",
        "",
        "",
    ]
    assert bob[9:] == ["0", "2", "2020-01-01", "overdue", "0", "200", "", "open"]
    grid = (await kim.get("/progress.csv?pack==week&group=7a")).text
    assert "solved (late),solved (late),2020-01-01,late" in grid

    for query in ("", "group=9z", "group=7a&zone_minutes=1440", "group=7a&zone_minutes=x"):
        assert (await kim.get(f"/marks.csv?{query}")).status == 400
    for other in (*others, await visit(site, "ann")):
        for path in ("/marks.csv?group=7a", "/progress.csv?pack==week&group=7a"):
            assert (await other.get(path)).refusal == (403, "not-allowed")


async def test_only_a_classs_homework_has_a_date_to_move(start_site, visit):
    await School.open(site := await start_site())
    kim = await PageSocket.open(await visit(site, "kim", PASSWORD))
    refusal = await kim.refusal("move-due-date", pack="Starter", group="7a", due="2099-01-15")
    assert refusal["reason"] == "not-assigned-to-class"


async def test_an_upload_replaces_only_a_teachers_own_pack(start_site, visit):
    await School.open(site := await start_site())
    kim, lee, head = [await visit(site, name, PASSWORD) for name in ("kim", "lee", "head")]
    ann = await visit(site, "ann")
    tries = [(kim, "week", 200), (lee, "WEEK", 403), (ann, "new", 403), (kim, "Starter", 403), (head, "week", 200)]
    for caller, name, status in [*tries, (kim, "week", 200)]:
        sent = await caller.call("POST", f"/pack?name={name}", {"Origin": caller.origin}, data=EPD.encode())
        assert sent.status == status, (name, sent.text)
