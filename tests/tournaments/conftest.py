import pytest

from server.play.tournaments import director
from tests.club.conftest import either, server, time  # noqa: F401 (fixtures)
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.web.conftest import site, start_site, visit  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def quick_directors(monkeypatch):
    monkeypatch.setattr(director, "LOOK_EVERY_S", 0.03)
