"""An imported game's notes, as a page asks for them."""

from tests.support.studies import STUDY, imported
from tests.web.site import PageSocket

CLOCKED = "1. e4 { [%clk 0:03:00] [%eval 0.2] } e5 { [%clk 0:02:59] } *"


async def test_a_page_gets_the_tree_and_any_position_in_it(site, ann, visit):
    page = await imported(ann, STUDY)
    assert page.greeting["front"]["has_notes"]
    first, e4, *_ = nodes = (await page.request("read-annotations", game=1))["nodes"]
    assert first == {"id": 0, "comment": "Fight for the <b>centre</b>.", "shapes": ["Gd4"]}
    assert e4 == {"id": 1, "parent": 0, "move": "e2e4", "san": "e4", "marks": [1], "shapes": ["Rd1h5"]}
    assert "0000" in [node.get("move") for node in nodes]
    threat = await page.request("show-position", game=1, ply=3, tried=["0000", "f3e5"])
    assert (threat["tried"], threat["position"]["turn"]) == (["--", "Nxe5"], "black")
    shuffle = ["g1f3", "g8f6", "f3g1", "f6g8"]
    assert len((await page.request("show-position", game=1, ply=0, tried=shuffle * 125))["tried"]) == 500
    assert (await page.refusal("show-position", game=1, ply=0, tried=shuffle * 126))["reason"] == "variation-length"
    stranger = await PageSocket.open(await visit(site, "eve"))
    assert await stranger.refusal("read-annotations", game=1) == await stranger.refusal("read-pgn", game=1)


async def test_nobody_passes_out_of_check(ann):
    page = await imported(ann, "1. e4 f6 2. Qh5+! g6 *")
    assert (await page.refusal("show-position", game=1, ply=3, tried=["0000"]))["reason"] == "no-passing"


async def test_clock_times_are_no_notes(ann):
    page = await imported(ann, CLOCKED)
    assert not page.greeting["front"]["has_notes"]
    assert (await page.refusal("show-position", game=1, ply=0, tried=["0000"]))["reason"] == "no-passing"


async def test_lists_name_a_chapter(ann):
    page = await imported(ann, STUDY)
    listed = str(await page.request("list-games", finished_too=True))
    assert "Openings: The centre" in listed
    assert "? – ?" not in listed
    assert "? - ?" not in listed
