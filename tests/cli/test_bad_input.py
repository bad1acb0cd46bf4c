"""Whatever stops the server from starting is one clear line."""

import contextlib
import os
import socket
import sqlite3

import pytest

from harness.ports import free_port
from harness.processes import DB_PASSWORD
from infra.sql import StorageError
from tests.support.servers import run_adjourn

SECRET = "hunter2"


@pytest.fixture
def refused(tmp_path):
    def refused(*flags, **variables):
        defaults = {"ADJOURN_DB": str(tmp_path / "games.db"), "ADJOURN_PORT": "0", "ADJOURN_HTTP_PORT": "0"}
        run = run_adjourn("serve", *flags, environment=defaults | variables, cwd=tmp_path)
        assert (run.returncode > 0, run.stdout) == (True, "")
        [line] = run.stderr.splitlines()
        assert line.startswith("adjourn: ")
        assert SECRET not in line and DB_PASSWORD not in line
        return line

    return refused


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--port 70000", "--port"),
        ("--workers 0", "--workers"),
        ("--workers 8 --max-workers 6", "less than --workers"),
        ("--connections many", "--connections"),
        ("--colour", "--colour"),
        ("--levels nowhere", "nowhere"),
        ("--db :memory:", "outlive"),
        ("--db nowhere/games.db", "no folder"),
        ("--db .", "a folder"),
        (f"--db postgres://ann:{SECRET}@127.0.0.1/chess", "mysql://USER"),
        (f"--db mysql://ann:{SECRET}@127.0.0.1:1/chess", "variable `password`"),
        (f"--db mysql://ann@127.0.0.1:1/chess?password={SECRET}", "nothing may follow"),
        ("--db mysql://ann@127.0.0.1:port/chess", "host and port"),
        (f"mysql://ann:{SECRET}@127.0.0.1:1/chess", "unexpected"),
    ],
)
def test_a_bad_setting(refused, flags, words):
    assert words in refused(*flags.split())


def test_a_bad_variable_is_named(refused):
    assert "ADJOURN_WORKERS" in refused(ADJOURN_WORKERS="five")


def test_a_port_in_use(refused):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refused("--port", taken.getsockname()[1])


def test_an_unreachable_database(refused):
    assert "no MySQL server answers" in refused("--db", f"mysql://ann@127.0.0.1:{free_port()}/chess")


def test_a_database_that_never_answers(refused):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "no answer" in refused("--db", f"mysql://ann@127.0.0.1:{silent.getsockname()[1]}/chess")


@pytest.mark.parametrize(("password", "words"), [(SECRET, "is wrong"), ("", "is not set")])
def test_a_wrong_password(refused, mariadb, password, words):
    assert words in refused("--db", mariadb.url(), password=password)


def test_a_missing_schema(refused, mariadb):
    assert "script.sql" in refused("--db", mariadb.url("nowhere"))


def test_a_file_that_is_no_database(refused, tmp_path):
    (tmp_path / "games.db").write_text("1. e4 e5\n" * 100)
    assert "not a database" in refused()
    assert (tmp_path / "games.db").read_text() == "1. e4 e5\n" * 100


def test_another_programs_database(refused, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "games.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    assert "another program's" in refused()


def test_a_file_that_cannot_be_created(refused):
    assert "cannot be created" in refused("--db", "x" * 300)


async def test_an_unwritable_file(start_local, tmp_path, monkeypatch):
    (tmp_path / "games.db").touch(0o400)
    if os.geteuid() == 0:  # whom no mode stops
        monkeypatch.setattr(os, "access", lambda path, _: os.stat(path).st_mode & 0o200)  # noqa: PTH116
    with pytest.raises(StorageError, match="writable"):
        await start_local()
