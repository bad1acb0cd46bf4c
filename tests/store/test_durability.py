import contextlib

import pytest

from harness.stores import driver_for
from infra.database import Database
from server.store.durability import durability_warnings, warnings_for
from server.store.store import Store


async def test_default_settings_give_up_nothing(store):
    assert await durability_warnings(store.database) == []


async def test_a_lax_setting_and_a_table_without_transactions_are_named(mariadb):
    with contextlib.closing(await Store.open(Database(driver_for(mariadb.empty_schema())))) as store:
        mariadb.sql("USE chess_test; ALTER TABLE counters ENGINE=MyISAM; CREATE TABLE theirs (a INT) ENGINE=MyISAM")
        mariadb.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 2")
        try:
            setting, table = await durability_warnings(store.database)
        finally:
            mariadb.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 1")
    assert "innodb_flush_log_at_trx_commit=2" in setting and "counters in MyISAM" in table


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"innodb_flush_log_at_trx_commit": "0"}, "a crash of MySQL"),
        ({"log_bin": "ON", "sync_binlog": "0"}, "sync_binlog=0"),
        ({"log_bin": "ON", "sync_binlog": "100"}, "sync_binlog=100"),
        ({"innodb_flush_method": "nosync"}, "innodb_flush_method=nosync"),
        ({"innodb_doublewrite": "OFF"}, "innodb_doublewrite=OFF"),
        ({"innodb_redo_log_enabled": "OFF"}, "redo log"),
    ],
)
def test_each_setting_that_gives_up_durability(settings, words):
    [warning] = warnings_for(settings)
    assert words in warning


@pytest.mark.parametrize(
    "settings",
    [
        {"innodb_flush_log_at_trx_commit": "3"},
        {"log_bin": "OFF", "sync_binlog": "0"},
        {"log_bin": "ON", "sync_binlog": "1"},
    ],
)
def test_settings_that_only_look_lax(settings):
    assert list(warnings_for(settings)) == []
