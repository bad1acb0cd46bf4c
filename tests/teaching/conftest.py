import pytest

from server.cli.shelves import load_shelves
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)


@pytest.fixture
async def server(start_local):
    return await start_local(shelves=load_shelves(None))


@pytest.fixture
async def either(start_local, db):
    return await start_local(db, shelves=load_shelves(None))
