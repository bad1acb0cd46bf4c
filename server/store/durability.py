"""Settings of MySQL under which a commit that was confirmed can still be lost, or under which none can be made."""

from collections.abc import Iterator, Mapping

from infra.database import Database, Dialect
from infra.sql import Rejected, Sql, StorageError, Transaction, marks
from server.store import migrations
from server.store.tables import tables_at

_VARIABLES = ("innodb_flush_log_at_trx_commit", "innodb_flush_method", "innodb_doublewrite", "log_bin", "sync_binlog")
_LOSES_MOVES = "so a power cut can lose acknowledged moves"


async def durability_warnings(database: Database) -> list[str]:
    """One sentence for each such setting. SQLite has none, since we set its pragmas ourselves."""
    if database.dialect != "mysql":
        return []
    try:
        settings = await database.read(_settings)
        engines = await database.read(tables_without_transactions)
    except Rejected as error:
        return [f"MySQL would not show whether its settings keep commits durable: {error}"]
    return [*warnings_for(settings), *(_engine_warning(table, engine) for table, engine in engines.items())]


def warnings_for(settings: Mapping[str, str]) -> Iterator[str]:
    """MySQL and MariaDB each lack some of these, and one that is missing gives nothing up."""
    # 3 is MariaDB's, and syncs more than 1.
    if (value := settings.get("innodb_flush_log_at_trx_commit", "1")) not in ("1", "3"):
        cause = "a power cut or a crash of MySQL" if value == "0" else "a power cut"
        yield f"MySQL has innodb_flush_log_at_trx_commit={value}, so {cause} can lose acknowledged moves: set it to 1"
    if settings.get("log_bin") == "ON" and (value := settings.get("sync_binlog", "1")) != "1":
        yield (
            f"MySQL has sync_binlog={value} with the binary log on, "
            "so after a power cut that log and its replicas can lack acknowledged moves: set it to 1"
        )
    if (value := settings.get("innodb_flush_method", "")) in ("nosync", "littlesync"):
        yield f"MySQL has innodb_flush_method={value}, {_LOSES_MOVES}: set it to O_DIRECT or fsync"
    if (value := settings.get("innodb_doublewrite", "")) in ("OFF", "DETECT_ONLY"):
        yield (
            f"MySQL has innodb_doublewrite={value}, so a power cut can tear a page beyond repair: "
            "set it to ON, unless the disk writes whole pages atomically"
        )
    if settings.get("innodb_redo_log_enabled") == "OFF":
        yield "MySQL's redo log is off, so a crash can lose everything: run ALTER INSTANCE ENABLE INNODB REDO_LOG"


def refuse_statement_log(dialect: Dialect) -> Transaction[None]:
    """InnoDB refuses every write at READ COMMITTED, which our connections use, if it must be logged as a statement."""
    if dialect != "mysql":
        return
    rows = yield Sql("SHOW SESSION VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format')")
    if set(rows) == {("log_bin", "ON"), ("binlog_format", "STATEMENT")}:
        raise StorageError("MySQL has binlog_format=STATEMENT, under which it refuses Adjourn's writes: set it to ROW")


def tables_without_transactions() -> Transaction[dict[str, str]]:
    """Those of our tables on MySQL that are not InnoDB's, each with its engine."""
    rows = yield Sql(
        "SELECT table_name, engine FROM information_schema.tables"
        " WHERE table_schema = DATABASE() AND engine != 'InnoDB' ORDER BY table_name"
    )
    ours = tables_at(len(migrations.MIGRATIONS))
    return {table: engine for table, engine in rows if table in ours}


def _settings() -> Transaction[dict[str, str]]:
    variables = yield Sql(f"SHOW GLOBAL VARIABLES WHERE Variable_name IN {marks(len(_VARIABLES))}", _VARIABLES)
    status = yield Sql("SHOW GLOBAL STATUS LIKE 'Innodb_redo_log_enabled'")
    return {name.lower(): value for name, value in (*variables, *status)}


def _engine_warning(table: str, engine: str) -> str:
    return (
        f"MySQL keeps the table {table} in {engine}, so a crash can lose moves or store half of one: "
        f"run ALTER TABLE {table} ENGINE=InnoDB"
    )
