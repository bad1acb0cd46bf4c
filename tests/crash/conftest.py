"""Each module that uses these has a fixture `played`: a database, and the ledger of those who played on it."""

import contextlib
import copy
import sqlite3

import pytest

from bench.crash.audit import Audit


@pytest.fixture
def ledger(played):
    return copy.deepcopy(played[1])


@pytest.fixture
def breaches_after(played, ledger, tmp_path):
    async def audit(script=""):
        db = tmp_path / "falsified.db"
        with contextlib.closing(sqlite3.connect(played[0])) as true, contextlib.closing(sqlite3.connect(db)) as false:
            true.backup(false)
            false.executescript(f"PRAGMA foreign_keys = ON; {script}")
        await Audit(ledger, str(db)).check(everything=True)
        return {finding.breach for finding in ledger.findings}

    return audit
