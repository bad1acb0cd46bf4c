"""The room, the wall, and an organiser at someone else's board."""

import re

import pytest
from playwright.async_api import expect

from server.store.audit import Deed, LogEntry
from server.store.users import Role
from tests.club.table import play
from tests.organising.lesson import FOOLS_MATE, paired
from tests.support.programs import organiser, programs
from tests.web.pages.tab import LAPTOP, SIDEWAYS, UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

MARKUP = '<img src=x onerror="alert(1)"> @7'
ENDGAME = "7k/8/8/8/8/8/P7/K7 w - - 0 1"
# Where on the screen each of some pieces of an element's text begins.
LEFT_EDGES = """(root, pieces) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let [node, at] = [walker.nextNode(), 0];
    return pieces.map((piece) => {
        while ((at = node.data.indexOf(piece, at)) < 0) [node, at] = [walker.nextNode(), 0];
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + piece.length);
        return range.getBoundingClientRect().left;
    });
}"""


async def test_pairing_by_hand_and_correcting_a_clock_and_a_result(organise, site):
    await programs(site, "all 12 eve")  # ids that a command could take for something else
    room = await organise("/room")
    for name in ("all", "12"):
        await room[f"[data-id='{name}'] input"].check()
    await programs(site, "bob")
    await room.says("#counts", "4 online")
    await expect(room["[data-id='12'] input"]).to_be_focused()
    await room.press("Pair two…", "#ticked")
    await room.page.get_by_label("From a position").fill(ENDGAME)
    await room.page.get_by_label("Rated").check()
    await room.press("Start", "#pairing")
    await room.says("#pairing", "Only standard games from the usual position can be rated")
    await room.page.get_by_label("Rated").uncheck()
    await room.press("Start", "#pairing")
    await room.says("#games", "all – 12")
    await room.press("Pair two…", "#lesson")
    await room["[name=white]"].select_option("eve")
    await room["[name=black]"].select_option("12")
    await room.press("Start", "#pairing")
    await room.says("#pairing", "12 is playing game 1")
    await room.keys("Escape")

    await room.press("Clock…")
    await room["[name=sign]"].select_option("-")
    await room["#clock"].get_by_role("button", name="Correct the clock").dblclick()
    await room.says("#toasts", "White has 540 seconds left")
    [board] = (await (await organiser(site, "head")).do("wall"))["boards"]
    assert (board["fen"], board["clocks"]) == (ENDGAME, {"white": 540_000, "black": 600_000})
    await room.press("Pause", "#games")
    await room.says("#games .badge", "Paused")
    await room["[data-id='12'] input"].check()
    await room.press("Resume", "#ticked")
    await room.says("#toasts", "Resumed: game 1")
    for ruling, verb, shown in [("0-1", "End the game", "0–1"), ("void", "Correct the result", "No result")]:
        await room.press("Result…")
        await room["[name=ruling]"].select_option(ruling)
        await room.press(verb)
        await room.says("#games .badge", shown)
    await room.says("#log", "teacher took 60 seconds from White's clock in game 1")


async def test_a_group_has_one_spelling_and_an_arabic_id_turns_nothing_round(organise, site):
    head, _ = await organiser(site, "head"), await programs(site, "عمر علي")
    await head.do("group 7b add عمر علي", "name عمر Omar", "pair عمر علي 10+5")
    room = await organise("/room?group=7B")
    await expect(room["#group option"]).to_have_text(["Everyone", "7b"])
    await expect(room["#group"]).to_have_value("7b")
    for selector, pieces in [
        ("#log small:has-text('10+5')", ["عمر", "علي", "10", "+", "5"]),
        ("#games strong", ["عمر", "علي"]),
        ("[data-id='عمر'] small", ["عمر", "1500"]),
    ]:
        lefts = await room[selector].evaluate(LEFT_EDGES, pieces)
        assert lefts == sorted(lefts), selector


async def test_names_groups_and_talk_stay_text_while_order_is_kept(organise, browse, site):
    head, ann, _ = await paired(site)
    bob = await browse("/chess", "bob")
    bob.expected_error = "403"
    room = await organise("/room")
    await room.press("Edit ann")
    await room.page.get_by_label("Real name").fill(MARKUP)
    await room.press("Save")
    await room.says("#person", "ann is called")
    await room.keys("Escape")
    await room.says("[data-id=ann] strong", MARKUP)
    for name in ("ann", "bob"):
        await room[f"[data-id={name}] input"].check()
    await room.press("Add to group…")
    await room["#add-to-group input"].fill(group := '<b>"4" @7')
    await room.press("Add")
    await room["#group"].select_option(group)
    await expect(room["#people li"]).to_have_count(2)

    await ann.do(f"say {MARKUP}")
    await bob.says("#said", MARKUP)
    await bob.press("Report")
    await bob["#reporting input"].fill(MARKUP)
    await bob.press("Report", "#reporting")
    await room.says("#reports", MARKUP)
    await room.is_titled("report")
    await room.press("Talk", "#reports")
    await room.says("#transcript", f"ann {MARKUP}")
    await room.press("Mute or suspend ann…")
    await room.press("Mute")
    await room.says("#person", "Muted until")
    assert await ann.refused("say again") == "muted"
    await room.press("Unmute")
    await room.says("#person", "ann may talk")
    await room.keys("Escape", "Escape")
    await room.says("#toasts", "bob reports game 1")
    await head.do("reports close 1")
    await expect(room["#toasts"]).not_to_contain_text("reports game")
    await ann.do("report 1")
    await room.press("Close report")
    await expect(room["#reports"]).to_be_hidden()
    await room.press("Announce…")
    await room["#announcement input"].fill(MARKUP)
    await room.keys("Enter")
    await bob.says("#toasts", f"teacher: {MARKUP}")
    await room.says("#log", f'announced "{MARKUP}"')
    for tab in (room, bob):
        await expect(tab["body img, body b"]).to_have_count(0)
    await room.page.set_viewport_size(UPRIGHT)
    assert await room.fits_its_screen()

    await room.press("Edit bob")
    await room.press("Suspend")
    await bob.says("#login", "A teacher or organiser has suspended this id")
    await bob.log_in("bob")
    await bob.says("#login", "A teacher or organiser has suspended this id. That lasts until")
    await room["#person"].get_by_label(group).uncheck()
    await expect(room["#people li"]).to_have_count(1)
    await room.press("Remove…", "#person")
    await room.press("Remove", "#leaving")
    await room.says("#toasts", "Forgotten for good: bob")
    await room.press("Retire this class…")
    await room["#retiring input"].check()
    await room.press("Retire", "#retiring")
    await room.press("Remove", "#leaving")
    await expect(room["#people li strong"]).to_have_text(["teacher"])
    assert (await head.do("groups"))["groups"] == []


async def test_the_organisers_pages_are_closed_to_a_player_and_to_one_who_loses_the_role(organise, browse, site):
    ann = await browse("/wall", "ann")
    for address in ("/wall", "/room", "/class"):
        await ann.page.goto(address)
        await expect(ann["#page > :visible"]).to_have_text([re.compile("This page is for teachers")])
    await expect(ann["#to-room"]).to_be_hidden()
    room = await organise("/room?group=nobody")
    await room.says("#toasts", 'There is no group "nobody"')
    await room.says("#people", "ann")
    await site.app.store.people.set_role("teacher", Role.PLAYER)
    await expect(room["#barred"]).to_be_visible()


async def test_the_wall_fills_the_window_and_keeps_a_finished_board_for_a_while(organise, site, monkeypatch):
    teacher, ann, bob = await paired(site)
    await programs(site, " ".join(f"{'W' * 30}{number}" for number in range(22)))
    await teacher.do("pair all 5+0", "group 4b add ann bob")
    wall = await organise("/wall")
    await expect(wall[".small-board"]).to_have_count(12)
    for size in (UPRIGHT, SIDEWAYS, LAPTOP):
        await wall.page.set_viewport_size(size)
        await expect(wall[".small-board"].last).to_be_in_viewport(ratio=1)
    await wall.sees(".teachable")
    assert (await wall[".squares"].first.bounding_box())["width"] > 190

    await wall["#group"].select_option("4b")
    await expect(wall[".small-board"]).to_have_text(["bob5:00ann5:00"])
    await teacher.do("pause 1")
    await wall.says(".banner", "Paused")
    await teacher.do("resume 1")
    await play(ann, bob, FOOLS_MATE)
    await wall.says(".banner", "0–1")
    await expect(wall[".black.queen"]).to_have_attribute("data-square", "h4")
    monkeypatch.setattr("server.play.organising.room_monitor.ENDED_ON_THE_WALL_MS", 500)
    await teacher.do("result 1 void")
    await expect(wall["#no-boards"]).to_be_visible()
    await wall["#group"].select_option("")
    await expect(wall[".small-board"]).to_have_count(11)
    await wall[".small-board"].first.click()
    await wall.says("#title", "Game 2")


async def test_an_organiser_at_the_board_reads_the_talk_pauses_and_rules(organise, browse, site):
    _, lines, bob = await paired(site, "5+0 rated")
    await play(lines, bob, "e4 e5")
    ann, teacher = await browse("/chess", "ann"), await organise("/chess?game=1")
    await bob.do("say psst")
    await teacher.says("#said", "bob psst")
    await expect(ann.page.get_by_role("button", name="Result…")).to_have_count(0)
    await teacher.press("Pause")
    await ann.says("#state", "A teacher or organiser has paused the game")
    await teacher.press("Clock…")
    await teacher.press("Correct the clock")
    await ann.says("#toasts", "A teacher or organiser adds 60 seconds to White's clock")
    await teacher.press("Resume")
    await ann.says("#state", "Your turn")
    await ann.play("g1f3")
    for ruling, verb, state, rating in [
        ("1-0", "End the game", "White wins by an organiser's ruling", r"\(\+[1-9]"),
        ("0-1", "Correct the result", "Black wins by an organiser's ruling", r"\(−"),
        ("void", "Correct the result", "Void by an organiser's ruling", r"^1500\??( \(\+0\))?$"),
    ]:
        await teacher.press("Result…")
        await teacher["[name=ruling]"].select_option(ruling)
        await teacher.press(verb)
        await ann.says("#state", state)
        await ann.says("#near .rating", re.compile(rating))
    await teacher["#near .name"].click()
    await teacher.press("Edit")
    await teacher.page.get_by_label("Real name").fill(MARKUP)
    await teacher.keys("Enter")
    await expect(teacher["#name"]).to_have_text(MARKUP)


async def test_the_log_unfolds_past_its_first_page(organise, site, monkeypatch):
    monkeypatch.setattr("server.play.organising.moderation.LINES_A_PAGE", 5)
    room = await organise("/room")
    await site.app.store.audit.add([LogEntry("teacher", Deed.ANNOUNCE, detail=str(each)) for each in range(12)])
    await expect(room["#log li"]).to_have_count(8)
    await room.press("Show more", "#log")
    await expect(room["#log strong"]).to_have_text([f'teacher announced "{11 - each}"' for each in range(12)])


async def test_a_refusal_shows_in_the_dialog_that_hides_the_header(organise, site):
    teacher, [ann, _] = await organiser(site), await programs(site, "ann bob")
    await teacher.do("pair ann bob")
    await ann.do(f"report {(await ann.hear('start'))['game']} rude")
    room = await organise("/room")
    await room.press("Edit bob")
    await room.press("Remove…", "#person")
    await room.press("Remove", "#leaving")
    await room.says("#leaving [role=alert]", "report")
