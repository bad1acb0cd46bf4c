import pytest

from tests.club.table import HandTime


@pytest.fixture
def time():
    return HandTime()


@pytest.fixture
async def server(start_local, time):
    return await start_local(time=time)


@pytest.fixture
async def either(start_local, db, time):
    return await start_local(db, time=time)
