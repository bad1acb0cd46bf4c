from tests.club.conftest import time  # noqa: F401 (a fixture)
