import pytest

from tests.cluster.conftest import redis  # noqa: F401 (a fixture)
from tests.codes.school import School
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)


@pytest.fixture
async def school(start_site, visit, db):  # noqa: F811
    return await School.at(await start_site(db), visit)
