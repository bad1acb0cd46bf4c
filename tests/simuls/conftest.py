from tests.club.conftest import either, server, time  # noqa: F401 (fixtures)
from tests.cluster.conftest import redis, start_node, two  # noqa: F401 (fixtures)
