"""The backups of a running server, and their copies elsewhere."""

import asyncio
import contextlib
import shutil
import sqlite3
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.processes import wait_for
from harness.released import RELEASES
from harness.stores import driver_for
from infra.sql import StorageError
from server.play.organising import backups as service
from server.play.people.owner import Proof
from server.store import backup_folder, second_folder
from server.store.backup_folder import BackupFolder
from server.store.backups import DatabaseDamaged, make_backup
from tests.backup.databases import contents, copy, migrate, sql
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program, organiser, teacher
from tests.web.conftest import start_site, visit  # noqa: F401
from tests.web.site import PageSocket

DAY_MS = 24 * 3600_000


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "games.db-backups").mkdir()
    return BackupFolder(path, "games")


@pytest.fixture
def stick(tmp_path):
    (path := tmp_path / "내 USB 100%").mkdir()
    return path


@pytest.fixture
def wait_days(monkeypatch):
    """Moves the service's clocks on."""
    monkeypatch.setattr(service, "_LOOK_EVERY_S", 0.01)
    monkeypatch.setattr(service, "_AFTER_START_S", 0)

    def wait_days(days):
        for module, clock in ((service, "uptime_ms"), (backup_folder, "calendar_ms")):
            read = getattr(module, clock)
            monkeypatch.setattr(module, clock, lambda read=read: read() + int(days * DAY_MS))

    return wait_days


@pytest.fixture
async def school(start_site, visit, folder, wait_days):  # noqa: F811
    site = await start_site(backups=folder)
    teacher, browser = await organiser(site), await visit(site, "teacher", PASSWORD)
    page, own = await PageSocket.open(browser), site.app.owner.issue(Proof.BROWSER)
    await page.request("show-backups", feed=1)
    await page.shown(1, lambda state: state["last"])

    async def choose(place):
        return await page.send({"request": "choose-second-folder", "token": own, "folder": place and str(place)})

    return SimpleNamespace(site=site, teacher=teacher, browser=browser, page=page, choose=choose)


def leave_no_room(monkeypatch, where):
    usage = shutil.disk_usage
    monkeypatch.setattr(
        shutil, "disk_usage", lambda path: SimpleNamespace(free=0) if Path(path).is_relative_to(where) else usage(path)
    )


async def test_backup_holds_what_was_acknowledged(start_local, db, folder, tmp_path):
    server = await start_local(db, backups=folder)
    teacher, ann = await organiser(server), await Program.log_in(server, "ann")
    fen = (await ann.do("start", "d4"))["fen"]
    assert await ann.refused("backup") == "organisers-only"
    first, second = [Path((await teacher.do("backup"))["file"]) for _ in range(2)]
    assert first < second and {each.stat().st_mode & 0o777 for each in folder.path.iterdir()} == {0o600}
    await copy(str(second), restored := str(tmp_path / "restored.db"))
    assert (await (await Program.log_in(await start_local(restored), "ann")).do("board"))["fen"] == fen


async def test_the_bell_makes_one_unless_there_is_one_from_the_last_hour(school, folder, wait_days):
    kim = await teacher(school.site, "kim")
    await kim.do("lesson end all")
    assert len(folder.backups()) == 1
    wait_days(2 / 24)
    await kim.do("lesson end all", "lesson end all")
    await eventually(lambda: len(folder.backups()) == 2)


async def test_with_no_folder_it_says_so(server):
    head = await organiser(server)
    assert await head.refused("backup") == "backups-off" and await head.do("lesson end all")


async def test_there_is_a_new_one_only_after_a_change_or_if_the_last_is_damaged(start_local, db, folder):
    async def make():
        return await asyncio.to_thread(make_backup, driver_for(db), folder)

    server = await start_local(db)
    await (await Program.log_in(server, "ann")).do("start", "e4")
    await server.stop()
    first = await make()
    await server.start()
    await sql(db, "UPDATE counters SET last_used = 100000 WHERE name = 'beat'")
    await server.stop()
    assert await make() == first
    await sql(db, "UPDATE steps SET step = 'd2d4'")
    second = await make()
    with second.path.open("r+b") as file:
        file.seek(second.size // 2)
        file.write(b"rot")
    assert first < second < await make() and len([*folder.path.iterdir()]) == 3


async def test_one_is_made_daily_and_when_the_folder_is_emptied(school, folder, wait_days):
    made = Path((await school.teacher.do("backup"))["file"])
    await school.teacher.do("name teacher Ms Kim")
    wait_days(1)
    await eventually(lambda: folder.newest().path != made)
    assert "Ms Kim" in str((await contents(str(folder.newest().path)))["profiles"])
    await school.page.shown(1, lambda state: state["last"]["name"] == folder.newest().path.name)
    folder.path.rename(folder.path.with_name("moved"))
    await eventually(lambda: [*folder.path.glob("*.db")])


async def test_a_database_in_the_place_of_a_lost_one_never_pushes_out_its_backups(school, folder, stick, tmp_path):
    there = Path((await school.choose(stick))["reply"]["second_folder"])
    precious = Path((await school.teacher.do("backup"))["file"]).read_bytes()
    await school.site.stop()
    await eventually(lambda: not (tmp_path / "games.db-wal").exists())
    (tmp_path / "games.db").unlink()
    await school.site.start()
    teacher = await organiser(school.site)
    await teacher.do(*["backup"] * 4)
    for each in (folder.path, there):
        assert precious in [file.read_bytes() for file in each.glob("*-earlier-database.db")]


async def test_a_damaged_database_is_named_and_pushes_out_no_backup(folder, tmp_path):
    await RELEASES[-1].load(db := str(tmp_path / "games.db"))
    sound = make_backup(driver_for(db), folder)
    with contextlib.closing(sqlite3.connect(db)) as file:
        file.executescript("""
            CREATE INDEX spoilt ON users (name); PRAGMA writable_schema=ON;
            UPDATE sqlite_master SET sql = 'CREATE INDEX spoilt ON users (created_ms)' WHERE name = 'spoilt'""")
    with pytest.raises(DatabaseDamaged):
        make_backup(driver_for(db), folder, always=True)
    assert [*folder.path.iterdir()] == [sound.path]


async def test_a_failure_warns_the_organisers_until_it_is_mended_and_play_goes_on(
    school, folder, wait_days, monkeypatch
):
    with monkeypatch.context() as full:
        leave_no_room(full, folder.path)
        assert await school.teacher.refused("backup") == "disk-full"
        await school.page.shown(1, lambda state: str(folder.path) in (state["problem"] or ""))
        await school.teacher.do("start", "e4")
    wait_days(0.01)
    await school.page.shown(1, lambda state: not state["problem"])
    assert all(each.suffix == ".db" for each in folder.path.iterdir())


async def test_it_has_no_name_until_it_is_whole_and_writers_do_not_wait_for_it(folder, tmp_path):
    await migrate(db := str(tmp_path / "games.db"))
    await sql(
        db, "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 50000) INSERT INTO settings SELECT i, i FROM n"
    )
    has_begun, gives_up = threading.Event(), threading.Event()

    def is_wanted():
        has_begun.set()
        return not gives_up.wait()

    making = asyncio.create_task(asyncio.to_thread(make_backup, driver_for(db), folder, is_wanted=is_wanted))
    await eventually(has_begun.is_set)
    try:
        assert [*folder.path.iterdir()] and not [*folder.path.glob("*.db")]
        await sql(db, "DELETE FROM settings")
    finally:
        gives_up.set()
    with pytest.raises(StorageError, match="interrupted"):
        await making
    assert [*folder.path.iterdir()] == []


async def test_a_stick_gets_each_backup_and_catches_up_when_it_is_plugged_in_again(school, stick, folder):
    (stick / "holiday.db").write_text("not ours")
    state = (await school.choose(f'"{stick}"'))["reply"]
    there = Path(state["second_folder"])
    assert state["stays_on_this_disk"] and state["copied_ms"] is None  # which this stand-in for a stick does
    assert there.parent == stick and "teacher" in str((await contents(str(there / state["last"]["name"])))["users"])
    pocket = there.rename(stick.with_name("pocket"))  # the mount point stays
    made = await school.teacher.do("backup")
    assert "plug that in" in made["warning"] and [*stick.iterdir()] == [stick / "holiday.db"]
    await school.page.shown(1, lambda state: state["second_problem"])
    pocket.rename(there)
    await school.page.shown(1, lambda state: not state["second_problem"])
    assert (there / Path(made["file"]).name).read_bytes() == Path(made["file"]).read_bytes()
    (copied := there / Path(made["file"]).name).write_bytes(bytes(copied.stat().st_size))
    await eventually(lambda: copied.read_bytes().startswith(b"SQLite"))
    await school.site.stop()
    shutil.rmtree(folder.path)
    await school.site.start()
    await eventually(lambda: folder.path.exists() and (last := folder.newest()) and (there / last.path.name).exists())


async def test_a_stick_is_found_under_another_letter(school, stick, monkeypatch):
    await school.choose(stick)
    moved = stick.rename(stick.with_name("F"))
    monkeypatch.setattr(second_folder, "likely_places", lambda: [stick.parent, moved])
    made = await school.teacher.do("backup")
    assert made["warning"] is None and [*moved.glob(f"*/{Path(made['file']).name}")]


async def test_a_full_stick_keeps_what_it_has(school, stick, monkeypatch):
    there = Path((await school.choose(stick))["reply"]["second_folder"])
    before = [*there.iterdir()]
    leave_no_room(monkeypatch, stick)
    assert "not enough room" in (await school.teacher.do("backup"))["warning"]
    assert (await school.choose(None))["reply"]["second_problem"] is None
    assert [*there.iterdir()] == before


async def test_a_second_folder_that_will_not_do_is_named(school, stick, folder):
    (stick / "file").touch()
    for place, reason in [
        ("stick", "no-full-path"),
        (" ", "no-full-path"),
        (stick / "missing", "folder-missing"),
        (stick / "file", "folder-missing"),
        (folder.path, "same-folder"),
    ]:
        assert (await school.choose(place))["error"]["reason"] == reason
    for request, fields in (("list-places", {}), ("choose-second-folder", {"folder": str(stick)})):
        assert (await school.page.refusal(request, token="", **fields))["reason"] == "own-machine-only"
    assert [*stick.iterdir()] == [stick / "file"]


async def test_a_named_folder_that_has_gone_is_not_made_again_under_its_mount_point(start_local, stick):
    teacher = await organiser(await start_local(backups=BackupFolder(stick / "backups", "games")))
    await teacher.do("backup")
    (stick / "backups").rename(stick.with_name("pocket"))
    assert await teacher.refused("backup") == "folder-missing" and [*stick.iterdir()] == []


async def test_the_last_one_can_be_downloaded_while_nothing_can_be_stored(school, monkeypatch):
    async def fail(_):
        raise StorageError("database or disk is full")

    monkeypatch.setattr(school.site.app.store.audit, "add", fail)
    async with school.browser.session.get(f"{school.browser.origin}/backup.db") as response:
        assert (await response.read()).startswith(b"SQLite")


async def test_a_month_with_no_copy_elsewhere_warns_until_one_is_downloaded(school, wait_days, visit):  # noqa: F811
    assert (await (await visit(school.site, "ann")).get("/backup.db")).status == 403
    wait_days(31)
    await school.page.shown(1, lambda state: state["is_overdue"])
    made = Path((await school.teacher.do("backup"))["file"])
    async with school.browser.session.get(f"{school.browser.origin}/backup.db") as response:
        assert await response.read() == made.read_bytes() and made.name in response.headers["Content-Disposition"]
    await school.page.shown(1, lambda state: state["copied_ms"] and not state["is_overdue"])
    assert "teacher downloaded a backup." in " ".join((await school.teacher.do("log"))["lines"])


def test_two_databases_that_share_a_folder_have_names_of_their_own(start_process, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        start_process(str(tmp_path / name / "games.db"), "--backups", str(tmp_path / "both"))
    wait_for(lambda: len({each.name.split("-")[1] for each in tmp_path.glob("both/*.db")}) == 2)
