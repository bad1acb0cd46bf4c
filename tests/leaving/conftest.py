from tests.club.conftest import either, server, time  # noqa: F401 (fixtures)
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.web.conftest import site, start_site, visit  # noqa: F401 (fixtures)
