import logging

import pytest

from tests.web.site import Caller, LocalSite


@pytest.fixture
async def start_site(tmp_path, caplog):
    sites = []

    async def start(db=None, **options):
        await (site := LocalSite(db or str(tmp_path / "games.db"), **options)).start()
        sites.append(site)
        return site

    yield start
    for site in sites:
        await site.stop()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR and record.exc_info]


@pytest.fixture
async def site(start_site):
    return await start_site()


@pytest.fixture
async def visit(start_site):
    """Gives a new caller of a server, logged in if it has an id."""
    callers = []

    async def visit(server, user_id=None, password=""):
        callers.append(caller := Caller(server.http_port))
        if user_id:
            assert (await caller.post("/login", id=user_id, password=password)).status == 200
        return caller

    yield visit
    for caller in callers:
        await caller.session.close()


@pytest.fixture
async def ann(site, visit):
    return await visit(site, "ann")
