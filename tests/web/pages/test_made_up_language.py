"""Every page in a made-up language, which is longer. A plain English word on one was not translated."""

import re

import pytest
from playwright.async_api import expect

from tests.support.made_up import english_in, made_up, made_up_language
from tests.support.programs import PASSWORD, organiser, programs
from tests.web.pages.tab import PHONE

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

# The product, the names in the files that come with it, and a theme as Lichess's files spell it.
NAMES = {"Adjourn", "Learn", "Map", "Stage", "Starter", "fork"}
DIALOGS = [
    "Challenge someone", "Play the computer", "Move both sides", "Other rules…", "Load", "Report", "Add a pack…",
    "Assign…", "Announce…", "Pair all…", "Pair two…", "Clock…", "Result…", "Edit", "Talk", "New tournament…",
    "Enter players…", "Map", "Set up a position…", "Paste PGN…", "Rename…", "Comment…",
]  # fmt: skip
OPENS_A_DIALOG = re.compile("|".join(f"^{made_up(label)}" for label in DIALOGS))
# All that is shown or read out, and what is hidden for now.
ALL_WORDS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const words = [document.title];
    while (walker.nextNode())
        if (!walker.currentNode.parentElement.closest("noscript")) words.push(walker.currentNode.data);
    for (const name of ["aria-label", "title", "placeholder", "alt"])
        for (const each of document.querySelectorAll(`[${name}]`)) words.push(each.getAttribute(name));
    return words.join("\\n");
}"""
# What sticks out on the right, of a page or a dialog that would scroll sideways.
STICKING_OUT = """() => {
    const frame = document.querySelector("dialog[open]") ?? document.documentElement;
    const edge = frame.getBoundingClientRect().right;
    if (frame.scrollWidth <= frame.clientWidth) return [];
    const beyond = [...frame.querySelectorAll("*")].filter((each) => each.getBoundingClientRect().right > edge);
    return ["too wide", ...beyond.slice(0, 8).map((each) => each.outerHTML.slice(0, 80))];
}"""
# Each address, with something that is there once the page has all its data.
PLAYERS_PAGES = {
    "/": "#ladder a",
    "/chess?game=1": "#moves button",
    "/chess?game=2": "#offers button",
    "/chess?game=0": "#actions button",
    "/puzzle?pack=Starter": "#board .piece",
    "/learn?pack=Learn": "#row button",
    "/sokoban?pack=Map": "#map *",
    "/join": "#keys button",
    "/race": "#page button",
    "/player?id=B": "#page a[href*=game]",
    "/tokens": "#tokens button.small:visible",
    "/tournaments": "#page a[href*=number]",
    "/tournament?number=1": "#page td",
}
ORGANISERS_PAGES = {
    "/room": "#page a[href*=game]",
    "/code?group=7b": "#pupils li",
    "/wall": "#page .piece",
    "/demo": "#my-boards li",
    "/demo?game=3": "#lesson:has(#tree button):has(#who li) #tally button",
    "/demo?game=3&projector": "#revealed li",
    "/homework?group=7b": "#page td",
    "/class": "#page textarea",
    "/settings": "#new-ids button:visible",
    "/address": "#no-address:not(:empty)",
    "/setup": "#notice:visible",
    "/chess?game=2": "#actions button",
    "/tournaments": "#page a[href*=number]",
    "/tournament?number=1": "#page td",
    "/projector?number=1": "#page td",
}


@pytest.mark.parametrize(
    ("user", "pages"), [("A", PLAYERS_PAGES), ("T", ORGANISERS_PAGES)], ids=["player", "organiser"]
)
async def test_every_page_and_dialog_is_translated_and_fits_a_phone(start_site, browse, tmp_path, user, pages):
    site = await start_site(language=made_up_language(tmp_path / "locale"))
    teacher, (a, b, c) = await organiser(site, "T"), await programs(site, "A B C")
    await teacher.do("group 7b add A B", "assign Starter group:7b", "pair A B 5+3 rated", "code open 7b")
    for program, line in [(a, "e4"), (b, "e5"), (a, "say x1"), (b, "resign"), (teacher, "pair B A"), (b, "d4")]:
        await program.do(line)
    await b.do("draw", "report 1 x2")
    await c.do("challenge A 3+2", "seek 9+1")
    await a.do("token x3")
    await teacher.do("tournament new X4 swiss 3 5+0", "tournament join 1 A B C")
    await teacher.do("start demo", "e4", "arrow e7e5", "show C", "ask")
    await c.do("e5")
    await teacher.do("reveal")

    tab, faults = await browse("/", server=site, locale="ko", **PHONE), {}  # the browser words the dates

    async def look(where):
        english = english_in(await tab.page.evaluate(ALL_WORDS)) - NAMES
        if found := [*english, *await tab.page.evaluate(STICKING_OUT)]:
            faults[where] = found

    await expect(tab["html"]).to_have_attribute("lang", "xx")
    await tab["#login [name=id]"].fill(user)
    await look("the login")
    await tab["#login [name=password]"].fill(PASSWORD * (user == "T"))
    await tab.press(made_up("Log in"))
    await expect(tab["#user"]).to_have_text(user)
    for address, last in pages.items():
        await tab.page.goto(address)
        await expect(tab[last].first).to_be_attached()
        await look(address)
        for button in await tab["#page button:visible:enabled"].filter(has_text=OPENS_A_DIALOG).all():
            await button.click()
            await expect(tab["dialog[open]"]).to_be_visible()
            await look(f"{address} {await button.text_content()}")
            await tab.keys("Escape")
            await expect(tab["dialog[open]"]).to_have_count(0)
    assert faults == {}
