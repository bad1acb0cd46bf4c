"""Nobody commits to a SQLite file while another of Adjourn's connections may be making a checkpoint."""

import asyncio
import contextlib
import functools
import os
import signal
import sqlite3
import subprocess
import sys
import threading

import pytest

from harness.processes import ROOT, clean_environment
from infra import write_turns
from infra.database import Database
from infra.sql import StorageError, query
from infra.sqlite import SqliteFile
from tests.infra.notes import notes, write_notes
from tests.support.lines import PATIENCE_S, eventually
from tests.support.servers import run_adjourn

# The real command. After each commit, where a checkpoint would be, it says so and waits for a line.
SLOW_COMMAND = """
import functools, sqlite3, sys
from infra import sqlite
from server.cli.main import main
class SlowCheckpoint(sqlite3.Connection):
    def commit(self):
        super().commit()
        print("checkpoint", flush=True)
        sys.stdin.readline()
sqlite3.connect = functools.partial(sqlite3.connect, factory=SlowCheckpoint)
sqlite.BUSY_TIMEOUT_S = 0.5
main()
"""
CTRL_Z_IN_A_WRITE = """
import functools, signal, sqlite3, threading
from server.cli.main import main
class Interrupted(sqlite3.Connection):
    def commit(self):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGTSTP)
        threading.Event().wait(0.1)
        super().commit()
sqlite3.connect = functools.partial(sqlite3.connect, factory=Interrupted)
main()
"""
TWO_TURNS = """
import pathlib, sys
from infra import write_turns
write_turns._NEXT_WAIT_S = 60
turns = write_turns.write_turns(path := pathlib.Path(sys.argv[1]))
with turns.turn(60):
    print("first", flush=True)
    input()
with turns.turn(60):
    print(path.read_text())
"""
SUSPENDED_WAITER = """
import os, sys
from infra import write_turns
write_turns._lock(os.open(f"{sys.argv[1]}-wal", os.O_RDWR), write_turns._NEXT)
print("waiting", flush=True)
input()
"""


@contextlib.contextmanager
def python(script, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # In a group of its own, as a shell starts it. The system drops Ctrl-Z in a group that no shell could continue.
    options = {"cwd": ROOT, "env": clean_environment(), "text": True, "bufsize": 1, "process_group": 0}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    with subprocess.Popen(command, **options, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


async def next_line(process):
    return (await asyncio.to_thread(process.stdout.readline)).strip()


@pytest.fixture
def with_a_log(tmp_path):
    (tmp_path / "games.db-wal").touch()
    return tmp_path / "games.db"


@pytest.fixture
async def in_a_checkpoint(tmp_path, monkeypatch):
    """A database whose first commit is followed by a checkpoint, and the call that ends that."""
    checkpointing, over = threading.Event(), threading.Event()

    class SlowCheckpoint(sqlite3.Connection):
        def commit(self):
            super().commit()  # SQLite's write lock is free from here on, as it is during a checkpoint
            if not checkpointing.is_set():
                checkpointing.set()
                over.wait(PATIENCE_S)

    async def end():
        over.set()
        await first

    monkeypatch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, factory=SlowCheckpoint))
    with contextlib.closing(Database(SqliteFile(tmp_path / "games.db"), deadline_s=PATIENCE_S)) as database:
        await database.connect()
        first = asyncio.create_task(database.write(lambda: query("CREATE TABLE notes (number, note)")))
        await eventually(checkpointing.is_set)
        yield database, end
        await end()


async def test_a_move_waits_for_a_shell_commands_checkpoint_until_that_command_is_killed(server, monkeypatch):
    ann = await server.login("ann")
    await ann.do("start")
    with python(SLOW_COMMAND, "token", "add", "ann", "--db", server.db) as command, monkeypatch.context() as patch:
        assert await next_line(command) == "checkpoint"
        patch.setattr("infra.sqlite.BUSY_TIMEOUT_S", 0.05)
        assert (await ann.ask("e4")).code == "storage"
    await ann.do("e4")
    assert (await asyncio.to_thread(run_adjourn, "token", "add", "ann", "--db", server.db)).returncode == 0


async def test_a_shell_command_gives_up_on_a_checkpoint_that_never_ends_by_whichever_path(in_a_checkpoint, tmp_path):
    database, _ = in_a_checkpoint
    (link := tmp_path / "link.db").symlink_to(database.driver.path)
    (await SqliteFile(link).snapshot()).close()  # which must not free this process's locks
    with python(SLOW_COMMAND, "user", "add", "ann", "--db", link) as command:
        assert await next_line(command) == ""
        assert "another Adjourn program is in the middle of a write" in command.stderr.read()


async def test_the_connections_of_one_program_take_turns_too(in_a_checkpoint, monkeypatch):
    database, end = in_a_checkpoint
    with monkeypatch.context() as patch, pytest.raises(StorageError, match="locked"):
        patch.setattr("infra.sqlite.BUSY_TIMEOUT_S", 0.05)
        await database.write(lambda: write_notes([(1, "too early")]))
    assert await notes(database) == {}  # and reads go on
    await end()
    await database.write(lambda: write_notes([(2, "in turn")]))
    assert await notes(database) == {2: "in turn"}


def test_a_program_that_writes_without_a_pause_lets_a_waiter_in_between(with_a_log, monkeypatch):
    with_a_log.write_text("the waiter has starved")
    with python(TWO_TURNS, with_a_log) as busy:
        assert busy.stdout.readline() == "first\n"
        monkeypatch.setattr(write_turns.time, "sleep", functools.cache(lambda _: busy.stdin.write("\n")))  # once
        with write_turns.write_turns(with_a_log).turn(PATIENCE_S):
            with_a_log.write_text("the waiter has written")
        monkeypatch.undo()
        assert busy.stdout.readline() == "the waiter has written\n"


async def test_a_waiter_that_is_suspended_is_passed_over(server):
    ann = await server.login("ann")
    with python(SUSPENDED_WAITER, server.db) as waiter:
        assert await next_line(waiter) == "waiting"
        assert (await ann.do("start", "e4")).ok


async def test_ctrl_z_suspends_a_shell_command_only_once_its_write_is_over(server):
    ann = await server.login("ann")
    with python(CTRL_Z_IN_A_WRITE, "user", "list", "--db", server.db) as command:
        await asyncio.to_thread(os.waitpid, command.pid, os.WUNTRACED)
        assert (await ann.do("start", "e4")).ok
        command.send_signal(signal.SIGCONT)
        assert "ann" in await asyncio.to_thread(command.stdout.read)


async def test_a_reader_that_is_closing_does_not_wait_for_a_writer_that_waits_for_it(tmp_path):
    (path := tmp_path / "games.db").touch()  # with no log yet, so a reader keeps writers out
    reader = await SqliteFile(path).snapshot()
    opening = asyncio.create_task(SqliteFile(path).connect())
    await eventually(lambda: (tmp_path / "games.db-journal").exists())
    reader.close()
    with contextlib.closing(await opening) as writer:
        assert await writer.run(query("SELECT * FROM pragma_journal_mode"), write=False) == [("wal",)]
