import signal

import pytest
from hypothesis import HealthCheck, settings

from harness.processes import MYSQL_PROGRAMS, MariaDB, MySQL
from harness.stores import driver_for
from infra import processes
from infra.database import Database
from server.play import analysis
from server.play.tournaments import director
from server.store import numbers
from server.store.store import Store
from tests.programs import require
from tests.support.lines import PATIENCE_S
from tests.support.servers import LocalServer, ServerProcess

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell starts background jobs with SIGINT ignored, and the programs that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    text = f"use MySQL itself in MariaDB's place, from the folder that the variable {MYSQL_PROGRAMS} names"
    parser.addoption("--real-mysql", action="store_true", help=text)


@pytest.fixture(autouse=True)
def _alike_under_any_load(monkeypatch):
    """For local servers. A pause after a rush would skip game numbers, and load would starve children and pairing."""
    monkeypatch.setattr(numbers, "_AHEAD", 0)
    monkeypatch.setattr(analysis, "LOWEST", 0)
    monkeypatch.setattr(processes, "NICENESS", 0)
    monkeypatch.setattr(director, "_PATIENCE_S", PATIENCE_S)


@pytest.fixture(scope="session")
def start_sql_server(request):
    if request.config.getoption("--real-mysql"):
        return MySQL
    require("mariadbd")
    return MariaDB


@pytest.fixture(scope="session")
def mariadb(start_sql_server, tmp_path_factory):
    """Or MySQL, under --real-mysql. A test must pass on both."""
    with start_sql_server(tmp_path_factory.mktemp("mariadb")) as server:
        yield server


@pytest.fixture(params=["sqlite", "mysql"])
def db(request, tmp_path):
    """An empty database of each kind, as `--db` names it."""
    if request.param == "mysql":
        return request.getfixturevalue("mariadb").empty_schema()
    return str(tmp_path / "games.db")


@pytest.fixture
async def store(db):
    store = await Store.open(Database(driver_for(db)))
    yield store
    store.close()


@pytest.fixture
async def start_local(tmp_path):
    servers = []

    async def start(db=None, **options):
        server = LocalServer(db or str(tmp_path / "games.db"), **options)
        await server.start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        await server.stop()


@pytest.fixture
async def server(start_local):
    """A local server on SQLite."""
    return await start_local()


@pytest.fixture
async def either(start_local, db):
    """A local server on each store."""
    return await start_local(db)


@pytest.fixture
async def start_process(tmp_path):
    servers = []

    def start(db=None, *flags, environment=None):
        servers.append(ServerProcess(tmp_path, db or str(tmp_path / "games.db"), *flags, environment=environment))
        return servers[-1]

    yield start
    for server in servers:
        server.close_players()
        server.kill()
