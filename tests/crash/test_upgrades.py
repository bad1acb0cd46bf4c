"""The check after kills in migrations can fail. test_rig.py has it pass, on both stores."""

import contextlib
import sqlite3
from random import Random

from bench.crash.ledger import Ledger
from bench.crash.site import Site
from bench.crash.upgrades import Upgrades


async def test_an_upgrade_that_loses_a_move_is_caught(tmp_path):
    class Careless(Upgrades):
        def kill_in(self, db, version):
            with contextlib.closing(sqlite3.connect(db)) as link, link:
                link.execute("DELETE FROM steps WHERE game = 74")

    await Careless(Site(tmp_path, ""), ledger := Ledger(), Random(1)).of_format_1()
    table, game = (finding.detail for finding in ledger.findings)
    assert "the table `steps`" in table and "is not as format 1 showed it" in game
