"""An imported game's notes on the chess page, the list that shows them, and where a game leads."""

import re

import pytest
from playwright.async_api import expect

from tests.club.table import sit_down
from tests.support.studies import STUDY
from tests.web.pages.tab import PHONE

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

CURRENT = "#notes [aria-current]"

# Builds a list of its own beside the page's, and a seeded tree. `deep` makes each variation lie within the last.
WITH_A_TREE = """async ([size, deep]) => {
    const { MoveTree } = await import(new URL("../tree/tree.js", document.querySelector("script[type=module]").src));
    window.newTree = () => {
        const box = document.body.appendChild(document.createElement("div"));
        box.style.height = "300px";
        return [new MoveTree(box, { onPick() {} }), box];
    };
    let seed = 7;
    const below = (most) => (seed = (seed * 16807) % 2147483647) % most;
    const parentOf = (id) => (deep ? id - 2 + (id % 2) : below(4) ? id - 1 : below(id));
    const nodeOf = (id) => (id ? { id, parent: parentOf(id), move: "e2e4", san: "e4" } : { id });
    window.nodes = [...Array(size).keys()].map(nodeOf);
    window.fen = "8/8/8/8/8/8/8/8 w - - 0 1";
}"""


async def open_study(browse, pgn=STUDY, **options):
    ann = await browse("/", "ann", **options)
    assert (await ann.page.request.post("/pgn", data=pgn)).ok
    await ann.page.goto("/chess?game=1")
    return ann


async def is_at(tab, name):
    await expect(tab[CURRENT]).to_have_accessible_name(name)


async def test_a_chapter_is_read_by_clicks_and_keys(browse):
    ann = await open_study(browse)
    await ann.is_titled("^The centre · ")
    await is_at(ann, "First position")
    await expect(ann["#notes .comment"]).to_have_text(
        ["Fight for the <b>centre</b>.", "The Sicilian.", "The threat:", "The Spanish game."]
    )
    await expect(ann[".shapes .good[data-shape=d4]"]).to_be_attached()
    await ann.keys("ArrowRight")
    await is_at(ann, "1. e4, good move")
    await expect(ann[".shapes > .bad[data-shape=d1h5]:only-child"]).to_be_attached()
    await ann.keys("ArrowRight", "ArrowDown")
    await is_at(ann, "Variation: 1… c5")
    await ann.says("#spoken", "The Sicilian.")
    await ann.keys("ArrowDown", "ArrowRight")  # the second variation that begins with c5
    await is_at(ann, "2. d4")
    await ann.press("2… d5, unclear position")
    await ann.shows("d5", "black pawn, last move")
    await ann.keys("ArrowLeft")
    await expect(ann[CURRENT]).to_be_focused()
    await is_at(ann, "Variation: 2. c3")
    await expect(ann["#notes [tabindex='0']"]).to_have_count(1)
    await expect(ann["#variation"]).to_be_hidden()
    await ann.press("Variation: 2… no move")
    await ann.press("Next move")
    await ann.shows("e5", "white knight, last move")
    await ann.keys("End")
    await is_at(ann, "3. Bb5")


async def test_ones_own_moves_follow_a_variation_and_leave_it(browse):
    ann = await open_study(browse, **PHONE)
    await ann.press("1. e4, good move")
    await ann.shows("e4", "white pawn")
    await ann.play("c7c5", "c2c3", "g8f6")
    await is_at(ann, "Variation: 2. c3")
    await expect(ann["#variation p"]).to_have_text("Trying Nf6")
    assert await ann.fits_its_screen()
    await ann.press("Back to the game")
    await is_at(ann, "1. e4, good move")


async def test_a_game_with_no_notes_fetches_nothing_for_them(browse):
    ann = await open_study(browse, "1. e4 { [%clk 0:03:00] } e5 *")
    await ann.press("e4", within="#moves")
    await ann.shows("e4", "white pawn, last move")
    assert "tree.js" not in await ann.page.evaluate("performance.getEntries().map(({ name }) => name).join()")


async def test_a_tree_that_grows_move_by_move_reads_as_one_shown_whole(browse):
    ann = await browse("/chess", "ann")
    await ann.page.evaluate(WITH_A_TREE, [400, False])
    grown, whole = await ann.page.evaluate("""() => [1, nodes.length].map((shown) => {
        const [tree, box] = newTree();
        tree.show(nodes.slice(0, shown), fen);
        for (const node of nodes.slice(shown)) tree.put(node);
        for (const { id } of nodes) tree.select(id);
        tree.put({ ...nodes[5], marks: [4] });
        return [...box.querySelectorAll("button")].map((each) => `${each.dataset.node} ${each.ariaLabel}`);
    })""")
    assert len(whole) == 400
    assert grown == whole
    assert len([name for name in whole if name.endswith("blunder")]) == 1


async def test_only_what_is_near_the_view_of_a_huge_and_deep_tree_is_drawn(browse):
    ann = await browse("/chess", "ann")
    await ann.page.evaluate(WITH_A_TREE, [30_000, True])
    await ann.page.evaluate("() => { const [tree] = newTree(); tree.show(nodes, fen); tree.select(20000) }")
    await ann[".tree"].scroll_into_view_if_needed()
    await expect(ann["[data-node='20000']"]).to_be_in_viewport()
    await ann[".tree"].evaluate("box => box.scrollTo(0, box.scrollHeight * 0.3)")
    await expect(ann["[data-node='20000']"]).not_to_be_in_viewport()
    assert await ann[".tree button"].count() < 500


async def test_a_page_is_told_what_is_drawn_and_in_which_colour(browse):
    ann = await browse("/chess", "ann")
    await ann.page.evaluate("""async () => {
        const fetched = (name) => import(new URL(`../board/${name}.js`, document.querySelector("[type=module]").src));
        const [{ Board }, { addDrawing, weighted }] = await Promise.all(["board", "drawing"].map(fetched));
        const root = document.querySelector("#board").cloneNode();
        document.querySelector("#board").replaceWith(root);
        const board = new Board(root);
        const tally = [{ move: "f2f3", weight: 0.1, label: 1 }, { move: "g1f3", weight: 1, label: 12 }];
        board.draw({ pieces: new Map(), bottom: "white", marks: {}, shapes: weighted(tally) });
        window.drawn = [];
        addDrawing(board, document.querySelector("header"), (code) => drawn.push(code));
    }""")
    await expect(ann[".shapes .label"]).to_have_text(["12", "1"])
    for keys in ([], ["Shift"], ["Alt"], ["Control", "Alt"]):
        await ann.square("a4").click(button="right", modifiers=keys)
    await ann.press("Arrows and circles", within="body > header")
    await ann.press("Blue")
    for square in ("e2", "e4"):
        await ann.square(square).press("Enter")
    assert await ann.page.evaluate("drawn") == ["Ga4", "Ra4", "Ba4", "Ya4", "Be2e4"]
    await expect(ann[".shapes [data-shape]"]).to_have_count(2)


async def test_mate_is_announced_and_the_game_leads_on(browse, organise, site):
    _, bob = await sit_down(site, "30+0")
    ann = await browse("/chess", "ann")
    await ann.says("#state", "Your turn")
    await ann.play("f2f3")
    await expect(ann["#onward"]).to_have_count(0)
    await bob.do("e5")
    await ann.shows("e5", "black pawn")
    await ann.play("g2g4")
    await bob.do("Qh4")
    await expect(ann["#spoken p"].filter(has_text="h4")).to_have_text(re.compile("Checkmate$"))
    await expect(ann["#onward > :visible"]).to_have_text(["Practise my mistakes"])
    await ann.press("Practise my mistakes")
    await expect(ann["#practice, body[data-page=puzzle]"]).to_be_visible()
    teacher = await organise("/chess?game=1")
    await teacher.press("e5", within="#moves")
    await expect(teacher["#onward > :visible"]).to_have_attribute("href", "/demo?from=1&ply=2")
