"""What a page costs a browser that has never been here, in each language."""

import re
from importlib import resources

import pytest
from playwright.async_api import expect

from server.languages import shipped
from server.web.assets import stripped
from tests.support.programs import PASSWORD, organiser, programs

# The address, who opens it, and the last thing to be drawn.
VISITS = [
    ("/demo?game={board}", "kim", "#tree button"),
    ("/demo?game={board}", "ann", "#prompt strong"),
    ("/simul", "kim", "#boards a"),
    ("/pack?name=Starter", "kim", ".diagram"),
    ("/chess", "bob", "#board .piece"),
]


async def bytes_received(browse, address, user, last, language):
    requests = []

    async def prepare(page):
        page.on("requestfinished", lambda request: requests.append(request))

    tab = await browse(address, prepare=prepare, locale=language)
    await tab["#login [name=id]"].fill(user)
    await tab["#login [name=password]"].fill(PASSWORD if user == "kim" else "")
    await tab.keys("Enter")
    await expect(tab[last].first).to_be_visible()
    await expect(tab["html"]).to_have_attribute("lang", language)
    await tab.page.wait_for_load_state("networkidle")
    sizes = [await request.sizes() for request in requests]
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)


@pytest.mark.slow
@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize("language", [each.code for each in shipped()])
async def test_a_first_visit_is_under_100_kb(site, browse, language):
    kim, _ = await organiser(site, "kim"), await programs(site, "ann bob")
    board = (await kim.do("simul bob", "start demo", "show ann"))["game"]
    for address, user, last in VISITS:
        received = await bytes_received(browse, address.format(board=board), user, last, language)
        assert received < 100_000, (address, user)


def test_a_script_is_served_without_comments_and_keeps_its_lines():
    source = '// Why.\n/**\n * What.\n */\nf(/** @type {X} */ x, {\n  accept: "image/*",\n  at: "ws://a", /** b */\n});'
    assert stripped(source) == '\n\n\n\nf( x, {\naccept: "image/*",\nat: "ws://a", \n});'


def test_no_script_has_a_string_that_stripping_would_change():
    for folder in (each for each in resources.files("server.web").joinpath("static").iterdir() if each.is_dir()):
        for script in (each for each in folder.iterdir() if each.name.endswith(".js")):
            for line in stripped(script.read_text("utf-8")).splitlines():
                assert line.count("`") % 2 == 0, f"{script.name} has a template of several lines: {line}"
            assert not re.search(r"""[=(,:] *["`][^"`\n]*[\s(\[]/\*""", script.read_text("utf-8")), script.name
