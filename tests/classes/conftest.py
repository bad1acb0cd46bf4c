import pytest

from tests.classes.school import School
from tests.club.conftest import either, server, time  # noqa: F401 (fixtures)
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.web.conftest import site, start_site, visit  # noqa: F401 (fixtures)


@pytest.fixture
async def school(either):  # noqa: F811
    return await School.open(either)
