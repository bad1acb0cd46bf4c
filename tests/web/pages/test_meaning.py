"""A button acts on what it stands beside."""

import json

import pytest
from playwright.async_api import expect

from server.cli.shelves import load_shelves
from tests.club.table import as_json, play, sit_down

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_each_offer_and_challenge_is_answered_alone(browse, site):
    bob, lines = await sit_down(site, "rated", names=("bob", "ann"))
    await play(bob, lines, "e4 e5")
    ann = await browse("/chess", "ann")
    await ann.says("#terms", "You play Black")
    await bob.do("draw", "takeback", "challenge ann 3+2")
    await ann.press("Decline", "#toasts")
    await bob.hear("declines your challenge")
    await ann.press("Decline", ".offer:has-text('takeback')")
    await expect(ann[".offer"]).to_have_count(1)
    await bob.do("challenge ann 5+0 black")
    await ann.press("Accept", "#toasts")
    await ann.says("#terms", "5+0. You play White")
    first = await as_json(bob, "load 1")
    assert (first["result"], first["offers"]) == (None, {"draw": "white"})


async def test_a_seek_is_played_on_the_terms_shown_and_cancelled_alone(browse, site):
    bob, lines = await site.login("bob"), await site.login("ann")
    await bob.do("seek 30+0")
    await lines.do("seek 10+0", "challenge bob")
    late = []  # the news of the lists does not reach the page while this holds anything

    def stand_between(page_side):
        server_side = page_side.connect_to_server()
        server_side.on_message(lambda text: None if late and text.startswith('{"feed"') else page_side.send(text))

    ann = await browse("/", "ann", prepare=lambda page: page.route_web_socket("**/ws*", stand_between))
    await ann.says("#seeks", "30+0")
    late.append(True)
    await bob.do("seek 1+0 rated")
    await ann.press("Play", "#seeks")
    await ann.says("#toasts", "has changed")
    late.clear()
    await ann.press("Cancel", "#challenges li:has-text('You seek')")
    await expect(ann["#challenges li"]).to_have_count(1)
    assert [each["to"] for each in (await as_json(lines, "lobby"))["sent"]] == ["bob"]
    assert (await as_json(lines, "games"))["games"] == []


async def test_a_premove_is_dropped_by_a_takeback(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5 Nf3")
    ann = await browse("/chess", "ann")
    await ann.shows("f3", "white knight")
    await ann.press("Take back")
    await bob.hear("asks for a takeback")
    await ann.click_move("d2d4")
    await ann.shows("d4", "empty, premove")
    await bob.do("takeback")
    await ann.says("#state", "Your turn")
    await ann.play("b1c3")
    assert (await as_json(bob, "history"))["moves"] == ["e2e4", "e7e5", "b1c3"]


async def test_a_premove_castles_by_dragging_the_king_onto_its_rook(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 e5 Nf3 Nc6 Bc4")
    ann = await browse("/chess", "ann")
    await ann.shows("c4", "white bishop")
    await ann.square("e1").drag_to(ann.square("h1"))
    await ann.shows("h1", "white rook, premove")
    await bob.do("Bc5")
    await bob.hear("White castles kingside")


async def test_premoves_by_clicks_and_by_typing_cost_one_request_each_and_a_draw_is_claimed(browse, site):
    lines, bob = await sit_down(site, "30+0")
    await play(lines, bob, "e4 d5 Nc3")
    sent = []

    async def prepare(page):
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frame and sent.append(frame)))

    ann = await browse("/chess", "ann", prepare=prepare)
    await ann.says("#readers", "can read")
    sent.clear()
    await ann.click_move("d1d2")  # nothing can take that pawn, so the click picks it up
    await expect(ann.square("d2")).to_have_attribute("aria-selected", "true")
    await ann.click_move("c3e4")
    await ann.shows("e4", "white pawn, premove")
    await bob.do("dxe4")
    await bob.hear("c3 to e4")
    await ann.page.get_by_label("Type a move", exact=True).fill("Nf3")
    await ann.keys("Enter")
    await ann.says("#state", "Premove: Nf3")
    await bob.do("Nc6")
    await bob.hear("g1 to f3")
    await ann.press("Status")
    await ann.says("#scores", "White 37, Black 37")
    await ann.press("Draw")
    await play(bob, lines, "Nb8 Ng1 Nc6 Nf3 Nb8 Ng1 Nc6 Nf3")
    await ann.says("#actions", "Claim draw")
    await ann.press("Offer", "#confirm")  # which would now claim, so it asks that
    await ann.says("#confirm", "Claim a draw?")
    await ann.press("Claim", "#confirm")
    await ann.says("#state", "Draw by threefold repetition")
    await ann.says("#moves", "Nxe4")
    assert [json.loads(frame)["request"] for frame in sent if "note-activity" not in frame] == ["play", "play", "act"]


async def test_a_packs_name_may_end_in_a_number(browse, start_site, tmp_path):
    (folder := tmp_path / "levels").mkdir()
    for name in ("Yard", "Yard 2"):
        (folder / f"{name}.xsb").write_text("#####\n#@$.#\n#####\n\n" * 2)
    site = await start_site(shelves=load_shelves(folder))
    ann = await browse("/sokoban", "ann", server=site)
    await ann["#choice select"].select_option("Yard")
    await ann.page.get_by_label("Level").fill("2")
    await ann.press("Start")
    await expect(ann["#whereabouts"]).to_have_text("Level 2 of 2 in Yard")
