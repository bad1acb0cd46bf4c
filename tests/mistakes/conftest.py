import pytest

from infra import yielding
from server.play.engines import BUILT_IN
from server.play.teaching import scout
from tests.classes.school import School
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def _never_starved(monkeypatch):
    monkeypatch.setattr(yielding, "LOWEST", 0)
    monkeypatch.setattr(scout, "LOWEST", 0)


@pytest.fixture
async def school(start_local):
    return await School.open(await start_local(engine=BUILT_IN))


@pytest.fixture
async def either_school(start_local, db):
    return await School.open(await start_local(db, engine=BUILT_IN))
