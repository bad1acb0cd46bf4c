"""The check after kills in migrations can fail. test_rig.py has it pass, on both stores."""

import contextlib
import sqlite3
from random import Random

import pytest

from bench.crash.ledger import Ledger
from bench.crash.site import Site
from bench.crash.upgrades import Upgrades
from harness.released import FORMAT_7


@pytest.mark.slow
async def test_an_upgrade_that_loses_a_move_is_caught(tmp_path):
    class Careless(Upgrades):
        def kill_in(self, db, version):
            with contextlib.closing(sqlite3.connect(db)) as link, link:
                link.execute("DELETE FROM steps WHERE game = 81 AND number = 2")

    await Careless(Site(tmp_path, ""), ledger := Ledger(), Random(1)).of(FORMAT_7)
    days, steps, *answers = (finding.detail for finding in ledger.findings)
    assert "the table `days_here`" in days  # a migration works those out from first moves
    assert "the table `steps`" in steps
    assert any("`arena, running`.fen was" in answer for answer in answers)
