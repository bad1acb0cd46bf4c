import pytest

from tests.club.conftest import time  # noqa: F401 (a fixture)
from tests.cluster.conftest import redis  # noqa: F401 (a fixture)
from tests.lichess.client import Client
from tests.support.lines import eventually
from tests.support.programs import Program
from tests.web.conftest import start_site  # noqa: F401 (a fixture)


@pytest.fixture
async def site(start_site, time):  # noqa: F811
    return await start_site(time=time)


@pytest.fixture
async def either(start_site, db, time):  # noqa: F811
    return await start_site(db, time=time)


@pytest.fixture
async def connect(start_site):  # noqa: F811
    """Gives a client of a site. Unless it brings a token, its id makes one and logs out again."""
    clients = []

    async def connect(site, name, token=None):
        if token is None:
            was_online, program = name.lower() in site.app.presence, await Program.log_in(site, name)
            token = (await program.do("token"))["token"]
            program.close()
            await eventually(lambda: was_online or name.lower() not in site.app.presence)
        clients.append(client := Client(site, name, token))
        return client

    yield connect
    for client in clients:
        await client.close()


@pytest.fixture
async def ann(site, connect):
    return await connect(site, "Ann")


@pytest.fixture
async def bob(site, connect):
    return await connect(site, "bob")
