import pytest

from harness.processes import Redis
from tests.programs import require


@pytest.fixture
def redis(tmp_path):
    require("redis-server")
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture
async def start_node(start_local, mariadb, redis):
    db = mariadb.empty_schema()
    return lambda **options: start_local(db, redis=redis, **options)


@pytest.fixture(params=["with Redis", "without Redis"])
async def two(request, start_node, redis):
    if request.param == "without Redis":
        redis.kill()
    return await start_node(), await start_node()
