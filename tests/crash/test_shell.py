"""The checks of what shell commands have written can each fail: some run beside a server, and are then undone."""

import asyncio
from random import Random

import pytest

from bench.crash import shell
from bench.crash.bot import Table
from bench.crash.ledger import Breach, Ledger
from bench.crash.site import Server

pytestmark = pytest.mark.slow


async def work(db, folder, ledger):
    operator = shell.Operator(Table("shell", ledger, Random(1), 0), db, folder)
    await operator.do_the_chores("kept", undo=False)
    await operator.do_the_chores("gone", undo=True)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, ledger = tmp_path_factory.mktemp("shell"), Ledger()
    with Server(folder, db := str(folder / "games.db")), pytest.MonkeyPatch.context() as patch:
        patch.setattr(shell, "_SHARE_KILLED", 0)
        asyncio.run(work(db, folder, ledger))
    return db, ledger


async def test_the_true_database_passes(breaches_after, ledger):
    assert await breaches_after() == set() and ledger.commands.total() == 11 and not ledger.commands["failed"]


@pytest.mark.parametrize(
    ("script", "breach"),
    [
        ("PRAGMA foreign_keys = OFF; DELETE FROM users WHERE id = 'kept'", Breach.LOST),
        ("UPDATE users SET password_hash = NULL", Breach.LOST),
        ("DELETE FROM tokens", Breach.LOST),
        ("DELETE FROM packs", Breach.LOST),
        ("DELETE FROM materials WHERE number = 1", Breach.LOST),
        ("DELETE FROM games WHERE number = (SELECT MAX(number) FROM games)", Breach.LOST),
        ("DELETE FROM steps WHERE number > 1", Breach.PART),
        ("INSERT INTO users (id, name, created_ms, stamp) VALUES ('gone', 'gone', 0, 0)", Breach.KEPT),
        ("INSERT INTO packs SELECT 'gone', 'gone', kind, digest, size FROM packs", Breach.KEPT),
    ],
)
async def test_a_falsified_database_is_caught(breaches_after, script, breach):
    assert breach in await breaches_after(script)
