"""How long backups hold a forgotten child."""

import asyncio
import contextlib

from harness.stores import driver_for
from server.play.people.accounts import read_user
from server.store.backups import make_backup
from tests.backup.databases import migrate
from tests.backup.test_serving import folder, school, stick, wait_days  # noqa: F401 (fixtures)
from tests.support.lines import eventually
from tests.support.programs import organiser


def holding(*folders):
    found = []
    for file in (file for each in folders for file in each.rglob("*.db")):
        with contextlib.suppress(FileNotFoundError):
            found += [file] * (b"zebedee" in file.read_bytes())
    return found


async def test_the_newest_soon_lacks_them_and_after_eight_quiet_weeks_all_do(school, folder, stick, wait_days):  # noqa: F811
    await school.site.app.store.users.add(read_user("zebedee"))
    await school.choose(stick)
    await school.teacher.do("backup", "forget zebedee")

    async def is_the_newest_without():
        return folder.newest().path not in holding(folder.path)

    async def are_all_without():
        return not holding(folder.path, stick)

    await eventually(is_the_newest_without)
    assert holding(folder.path) and holding(stick)
    wait_days(57)
    await eventually(are_all_without)
    assert len(folder.backups()) >= 3


async def test_those_that_were_set_aside_are_pruned_again_once_their_database_is_restored(store, db, folder, tmp_path):  # noqa: F811
    await store.users.add(read_user("zebedee"))
    first = await asyncio.to_thread(make_backup, driver_for(db), folder)
    await migrate(empty := str(tmp_path / "begun anew.db"))
    await asyncio.to_thread(make_backup, driver_for(empty), folder)
    assert first not in folder.backups()
    await asyncio.to_thread(make_backup, driver_for(db), folder)
    assert first in folder.backups()


async def test_a_database_that_has_forgotten_everyone_is_still_the_same_one(server, folder):  # noqa: F811
    await server.app.store.users.add(read_user("zebedee"))
    first = await asyncio.to_thread(make_backup, driver_for(server.db), folder)
    await (await organiser(server)).do("forget zebedee")
    await asyncio.to_thread(make_backup, driver_for(server.db), folder)
    assert first in folder.backups()
