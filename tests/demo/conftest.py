from tests.cluster.conftest import redis, start_node, two
from tests.web.conftest import site, start_site, visit

__all__ = ["redis", "site", "start_node", "start_site", "two", "visit"]
