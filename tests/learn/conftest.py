from tests.teaching.conftest import either, server, start_site, visit  # noqa: F401 (fixtures)
