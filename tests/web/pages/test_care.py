"""Pages that a whole class looks at, and dialogs for what cannot be undone."""

import pytest
from playwright.async_api import expect

from tests.club.table import play
from tests.organising.lesson import FOOLS_MATE, paired
from tests.support.lines import eventually
from tests.support.programs import organiser, programs

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


@pytest.mark.parametrize("address", ["/wall", "/projector?number=1"])
async def test_a_screen_shows_nothing_private_stays_put_and_says_when_the_server_is_away(organise, site, address):
    head, (ann, bob) = await organiser(site, "head"), await programs(site, "ann bob")
    await head.do("tournament new Cup swiss 1 manual", "tournament join 1 ann bob", "tournament start 1")
    await ann.hear("start")
    screen = await organise(address)
    await screen.press("Full screen")
    await ann.do("report 1 he is unkind")
    await bob.do("challenge teacher")
    await head.do("pair teacher head")
    await ann.do("e4")
    await expect(screen[".small-board .last"]).to_have_count(2)
    await eventually(lambda: not site.app.games.visits("teacher") and "teacher" in site.app.presence)
    await expect(screen["#toasts"]).to_be_empty()
    assert screen.page.url.endswith(address) and "eport" not in await screen.page.title()
    screen.expected_error = "WebSocket"
    await site.stop()
    await screen.says(":fullscreen #line-state", "server")
    await expect(screen["#line-state"]).to_be_in_viewport()


async def test_a_removal_names_everyone_it_hits(organise, site):
    head, _ = await organiser(site, "head"), await programs(site, "ann bob cy")
    await head.do("name ann Ann Lee", "name bob Bob Roy", "group 7b add ann cy head")
    room = await organise("/room")
    for name in ("ann", "bob"):
        await room["#find"].fill(name)
        await room[f"[data-id={name}] input"].check()
    await room.press("Remove…", "#ticked")
    await expect(room["#leaving li"]).to_have_text(["Ann Lee ann", "Bob Roy bob"])
    await room.press("Cancel", "#leaving")
    await room["#group"].select_option("7b")
    await room.press("Retire this class…")
    await room["#retiring"].get_by_label("Select all").check()
    await room.press("Retire", "#retiring")
    await expect(room["#leaving li"]).to_have_text(["Ann Lee ann", "cy"])
    await room.press("Remove", "#leaving")
    await room.says("#toasts", "The group 7b is gone")
    assert [each["id"] for each in (await head.do("room"))["people"]] == ["bob", "head", "teacher"]


async def test_a_result_entered_over_a_checkmate_shows_what_happened(organise, site):
    _, ann, bob = await paired(site)
    room = await organise("/room")
    await room.press("Result…")
    await play(ann, bob, FOOLS_MATE)
    await room["[name=ruling]"].select_option("1-0")
    await room.press("End the game")
    await room.says("#result", "checkmate")
    assert (await ann.do("status"))["result"] == "0-1"
    await room["[name=ruling]"].select_option("void")
    await room.press("End the game")
    await ann.hear("step", result="*")


async def test_the_room_shows_for_whom_a_game_waits_and_opens_the_server(organise, site):
    head, ann, _ = await paired(site)
    await head.do("name ann Ann Lee", "pause all", "new-ids closed")
    await ann.do("adjourn alone")
    room = await organise("/room")
    await room.press("Resume all")
    await room.says("#games .badge", "Waits for Ann Lee")
    await room.press("Open to new ids…")
    await room.press("Open", "#confirm")
    await room.says("#log", "opened the server")
