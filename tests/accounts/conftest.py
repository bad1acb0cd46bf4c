import asyncio

import pytest

from tests.support.servers import run_adjourn
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)


@pytest.fixture
def operator(db):
    """Runs `adjourn user` on a thread, so that a server in the test's loop goes on serving."""

    async def run(*arguments, status=0, **options):
        done = await asyncio.to_thread(run_adjourn, "user", *arguments, "--db", db, **options)
        assert done.returncode == status, done.stderr
        done.passwords = dict(line.split("\t")[:2] for line in done.stdout.splitlines() if "\t" in line)
        return done

    return run
