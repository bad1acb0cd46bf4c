"""A real Chromium, shared by all the tests of a process. Any error on a page's console fails its test."""

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.programs import require
from tests.support.lines import PATIENCE_S
from tests.support.programs import PASSWORD, appoint
from tests.web.pages.tab import Tab
from tests.web.site import LocalSite

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    program = require("chromium-headless-shell")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def start_site(tmp_path):
    """Each has a database of its own, and stops after the browsers have closed."""
    sites = []

    async def start(**options):
        await (site := LocalSite(str(tmp_path / f"games-{len(sites)}.db"), **options)).start()
        sites.append(site)
        return site

    yield start
    for site in sites:
        await site.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def site(start_site):
    return await start_site()


@pytest_asyncio.fixture(loop_scope="session")
async def browse(chromium, site):
    """Opens an address in a browser of its own, and logs in there if given an id."""
    tabs = []

    async def browse(address, user_id=None, *, server=site, prepare=None, **options):
        context = await chromium.new_context(base_url=f"http://127.0.0.1:{server.http_port}", **options)
        context.set_default_timeout(PATIENCE_S * 1000)
        tabs.append(tab := Tab(await context.new_page()))
        if prepare:
            await prepare(tab.page)
        await tab.page.goto(address)
        if user_id:
            await tab.log_in(user_id)
            await expect(tab["#user"]).to_have_text(user_id)
        return tab

    yield browse
    for tab in tabs:
        await tab.page.context.close()
    assert [error for tab in tabs for error in tab.unexpected_errors()] == []


@pytest_asyncio.fixture(loop_scope="session")
async def organise(browse, site):
    """Opens an address as one of the staff: by default the organiser `teacher`."""

    async def organise(address, user_id="teacher", **options):
        if not await site.app.accounts.find(user_id):  # appointing ends the id's logins
            await appoint(site, user_id)
        tab = await browse(address, **options)
        await tab.log_in(user_id, PASSWORD)
        await expect(tab["#user"]).to_have_text(user_id)
        return tab

    return organise
