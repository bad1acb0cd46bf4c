"""The MySQL and MariaDB driver, over plain aiomysql connections."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar, cast

import aiomysql

from infra.database import Dialect
from infra.sql import Conflict, Connection, Interrupted, Rejected, Row, Sql, StorageError, Transaction, bursts

T = TypeVar("T")

_SESSION = (
    # Strict, so that nothing is cut to fit. A lock wait ends within the deadline of a transaction.
    "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', sql_notes = 0, innodb_lock_wait_timeout = 2",
    # No gap locks, so writers of different games do not wait for each other.
    "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
)
# A client that vanishes with no word keeps its locks, and its games unsettled, for hours. MariaDB can end that sooner.
ABANDONED_AFTER_S = 30

_ACCESS_DENIED = (1045, 1698)
_NO_SCHEMA_ACCESS = (1044, 1049)
_DEADLOCK = 1213
_CLIENT_ERRORS = range(2000, 3000)
_CONNECTION_ENDED = (1053, 1153, 1317, 1927, 4031)  # shutdown, oversized packet, killed (twice), idle too long

_FAILURES = (aiomysql.MySQLError, OSError)


@dataclass(frozen=True)
class MysqlSchema:
    host: str
    port: int
    user: str
    schema: str
    password: str = field(repr=False)

    @property
    def dialect(self) -> Dialect:
        return "mysql"

    async def connect(self) -> Connection:
        link = None
        try:
            link = await aiomysql.connect(
                host=self.host,
                port=self.port,
                user=self.user,
                db=self.schema,
                # aiomysql sends a password as Latin-1. This makes those bytes the ones that the mysql program sends.
                password=os.fsencode(self.password).decode("latin-1"),
                charset="utf8mb4",
                autocommit=True,
            )
            for statement in _SESSION:
                await link.query(statement)
            if "MariaDB" in link.get_server_info():
                await link.query(f"SET SESSION idle_write_transaction_timeout = {ABANDONED_AFTER_S}")
        except BaseException as error:
            if link:
                link.close()
            if isinstance(error, Exception):  # a port that speaks another protocol can raise anything
                raise StorageError(self._why_no_connection(error)) from None
            raise
        return _MysqlConnection(link)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"mysql://{self.user}@{host}:{self.port}/{self.schema}"

    def _why_no_connection(self, error: Exception) -> str:
        code = _code(error)
        if code in _ACCESS_DENIED:
            state = "is wrong for" if self.password else "is not set, and no empty one works for"
            return f"access denied: the variable `password` (or ADJOURN_DB_PASSWORD) {state} the user {self.user}"
        if code in _NO_SCHEMA_ACCESS:
            return f"there is no schema {self.schema} that {self.user} may use: create it with script.sql, and grant it"
        if code is None or code in _CLIENT_ERRORS:
            return f"no MySQL server answers at {self.host}:{self.port}"
        return _message(error)


class _MysqlConnection:
    def __init__(self, link: aiomysql.Connection) -> None:
        self._link = link

    @property
    def usable(self) -> bool:
        return not self._link.closed

    async def run(self, transaction: Transaction[T], *, write: bool) -> T:
        try:
            result = await self._drive(transaction, write)
        except _FAILURES as error:
            raise await self._undo(error) from error
        except BaseException:
            self.close()  # the server rolls back
            raise
        if write:
            # COMMIT travels alone, after every row is locked: a locking read then waits for its outcome.
            try:
                await self._link.commit()
            except BaseException as error:
                self.close()
                if isinstance(error, _FAILURES):
                    raise StorageError(f"the commit was not confirmed: {_message(error)}") from error
                raise
        return result

    def close(self) -> None:
        self._link.close()

    async def _drive(self, transaction: Transaction[T], write: bool) -> T:
        cursor = await self._link.cursor()
        runs = bursts(transaction)
        try:
            burst = [Sql("BEGIN"), *next(runs)] if write else next(runs)
            while True:
                await cursor.execute(";".join([statement.spelled(self._link.escape) for statement in burst]))
                for _ in burst[1:]:
                    await cursor.nextset()
                rows: Sequence[Row] = await cursor.fetchall()
                burst = runs.send(rows)
        except StopIteration as end:
            return cast(T, end.value)

    async def _undo(self, error: Exception) -> StorageError:
        """Roll back, and say what kind of failure this was."""
        code = _code(error)
        if code is None or code in _CLIENT_ERRORS or code in _CONNECTION_ENDED:
            self.close()
            return Interrupted(_message(error))
        try:
            await self._link.rollback()
        except _FAILURES:
            self.close()
        if code == _DEADLOCK:
            return Interrupted(_message(error))
        return (Conflict if isinstance(error, aiomysql.IntegrityError) else Rejected)(_message(error))


def _code(error: Exception) -> int | None:
    """The server's or the driver's error number, where there is one."""
    first = error.args[0] if isinstance(error, aiomysql.MySQLError) and error.args else None
    return first if isinstance(first, int) and first else None


def _message(error: Exception) -> str:
    return str(error.args[-1] if error.args else "") or "the connection was lost"
