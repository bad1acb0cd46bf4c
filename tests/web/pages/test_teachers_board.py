"""The teacher's board: as its teacher, the projector and the class see it."""

import re

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser, programs, teacher
from tests.web.pages.line import Line
from tests.web.pages.tab import LAPTOP, PHONE, TABLET, Tab

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

STUDY = b"""[Event "Forks: The knight"]
[StudyName "Forks"]
[ChapterName "The knight"]
[FEN "r3k3/7p/8/8/8/2N5/6PP/6K1 w - - 0 1"]

{ Where is the <b>knight</b> going? [%cal Gc3d5] } 1. Nd5 (1. Ne4 { A side line. } Ke7) 1... h6
2. Nc7+ { The royal fork. } Kd7 3. Nxa8 *

[Event "Forks: The pawn"]
[StudyName "Forks"]
[ChapterName "The pawn"]
[FEN "4k3/8/2n1b3/8/3PP3/8/8/4K3 w - - 0 1"]

1. d5 *

[Event "Forks: Broken"]
[ChapterName "Broken"]

1. e5 *
"""
LIES_AHEAD = re.compile("Nxa8|c7a8|Kd7|royal fork|side line|The pawn")
PUPILS = {"ann": "Ann Lee", "bob": "Bob Ray", "cyd": "Cyd Fox", "dee": "Dee Orr"}
PAWNS = "8/ppp5/8/8/8/8/PPP5/8 w - - 0 1"
BOARD = re.compile(r"/demo\?game=\d+")


async def school(site):
    """Kim teaches 4b. Returns the organiser's connection, and hers."""
    head, kim = await organiser(site, "head"), await teacher(site, "kim")
    for pupil in await programs(site, " ".join(PUPILS)):
        pupil.close()
    await head.do(f"group 4b add {' '.join(PUPILS)}", "group 4b share kim")
    await head.do(*(f"name {each} {name}" for each, name in PUPILS.items()))
    return head, kim


def overhear(heard):
    async def prepare(page):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))

    return prepare


async def has_shape(tab, squares):
    await expect(tab[f"#board [data-shape={squares}]"]).to_have_count(1)


async def answers(pupil, move):
    await pupil.says("#lesson:not([data-mood=watching]) #prompt", re.compile("What would you play|Your answer"))
    await pupil.click_move(move)
    await pupil.says("#prompt", f"Your answer: {move[:2]} to {move[2:]}")


async def is_at(tab, address):
    await expect(tab.page).to_have_url(re.compile(f":\\d+{address}$"))


async def test_a_lesson_from_a_study_to_homework(site, organise, browse):
    await school(site)
    heard = []
    ann = await browse("/", "ann", prepare=overhear(heard), **PHONE)
    bob, cyd = await browse("/tournaments", "bob", **TABLET), await browse("/", "cyd")
    kim = await organise("/demo", "kim", viewport=LAPTOP)
    await kim.choose_file("#from-file", "forks.pgn", STUDY)
    await kim.says("#upload-report", "the chapter “Broken” is left out")
    await kim["#upload-report a"].click()
    await kim.says("#title", "Forks")
    await kim.says("#tree", "The royal fork.")
    async with kim.page.expect_popup() as opening:
        await kim["#to-projector"].click()
    screen = Tab(await opening.value)

    await kim.press("Show")
    for each in (ann, bob, cyd, screen):
        await each.says("#comment", "Where is the <b>knight</b> going?")
        await has_shape(each, "c3d5")
    await kim.says("[data-where=here]", "3 are here")
    await kim.says("[data-where=away]", "Dee Orr")
    await kim.sees("#board", "#bar button:visible", "#next-act", "#from-here button", "#edit-comment", "#typed")
    await ann.click_move("c3e4")
    await ann.says("#prompt", "You can move when the teacher asks.")
    await kim.keys("ArrowRight")
    await screen.shows("d5", "white knight")
    await screen.keys("PageDown")
    await kim.says("#tree [aria-current]", "h6")

    await kim.press("Ask for a move")
    for pupil, move in [(ann, "d5f6"), (ann, "d5c7"), (bob, "d5c7"), (cyd, "d5f6")]:
        await answers(pupil, move)
    await ann.shows("d5", "white knight")
    await ann.sees("#board", "#prompt")
    await screen.says("#prompt", "3 of 3 have answered")
    dee = await browse("/")
    await dee.log_in("dee")
    await kim.says("#answered", "3 of 4 have answered")
    await answers(dee, "d5c7")
    await kim.says("#answered", "4 of 4 have answered")
    await expect(kim["#board [data-weight]"]).to_have_count(0)

    await kim.press("Reveal the answers")
    for each in (kim, screen, cyd):
        await expect(each["#board [data-label=d5c7]"]).to_have_text("3")
    await cyd.says("#revealed [aria-current]", "Nf6+: 1 answer")
    await expect(kim["#who li"].first).to_be_hidden()
    await kim["#who summary"].click()
    await expect(kim["#who li"]).to_have_text(["Nc7+ Ann Lee, Bob Ray, Dee Orr", "Nf6+ Cyd Fox"])
    for seen in (await screen["#page"].inner_html(), await ann["#page"].inner_html(), "".join(heard)):
        assert not LIES_AHEAD.search(seen)
    for seen in (await screen["#page"].inner_html(), await ann["#page"].inner_html()):
        assert not re.search("bob|cyd", seen, re.IGNORECASE)
    assert not re.search("bob|cyd", "".join(each for each in heard if "d5f6" in each), re.IGNORECASE)
    await kim.press("Play the class's move, Nc7+")
    await dee.shows("c7", "white knight")
    await dee.says("#comment", "The royal fork.")

    await kim.press("Previous move")
    await kim.shows("d5", "white knight")
    await kim.press("Make a puzzle…")
    for square in ("d5", "c7"):
        await kim[f"#making [data-square={square}]"].click()
    await kim.says("#making .solutions", "Nc7+")
    await kim["#making [name=pack]"].fill("Week 3")
    await kim.press("Add to the pack")
    await kim.says("#toasts", "It is puzzle 1 of Week 3.")
    await kim.press("Stop showing")
    await is_at(bob, "/tournaments")
    await is_at(ann, "/")
    await kim.page.goto("/homework?group=4b&pack=Week 3")
    await kim.says("#pack", "Week 3")
    await kim.press("Assign to 4b")
    await ann.says("#homework", "Week 3")
    assert screen.unexpected_errors() == []


async def test_an_answer_outlasts_a_reload_but_not_a_change_of_position(site, browse):
    _, kim = await school(site)
    ann = await browse("/", "ann", prepare=(line := Line()).prepare)
    await kim.do("start demo", "show group:4b", "ask")
    await answers(ann, "e2e4")
    await ann.page.reload()
    await ann.says("#prompt", "Your answer: e2 to e4")
    await has_shape(ann, "e2e4")
    await ann.click_move("e2e5")
    await expect(ann["#refusal"]).not_to_be_empty()
    await has_shape(ann, "e2e4")

    line.hold()
    await kim.do("d4", "ask")
    await ann.click_move("g1f3")
    line.release()
    await ann.says("#refusal", "that answer was not counted")
    await ann.says("#prompt", "What would you play?")
    await ann["#typed input"].fill("Nf6")
    await ann.keys("Enter")
    await ann.says("#prompt", "Your answer: g8 to f6")
    await kim.do("goto 0", "reveal")
    await ann.says("#revealed [aria-current]", "e4: 1 answer")
    await kim.do("ask")
    await ann.says("#prompt", "What would you play?")


async def test_a_pupil_comes_when_they_can_and_goes_back_when_the_show_is_over(site, browse):
    head, kim = await school(site)
    ann = await browse("/tournaments", "ann", prepare=(line := Line()).prepare)
    bob = await browse("/", "bob")
    await bob["#open-challenge"].click()
    await expect(bob["dialog[open]"]).to_be_visible()
    first = (await kim.do("start demo", "e4", "show group:4b"))["game"]
    await ann.shows("e4", "white pawn")
    await bob.says("#toasts", "Your teacher is showing a board.")
    await bob.keys("Escape")
    await bob.press("Open", "#toasts")
    await bob.shows("e4", "white pawn")

    await head.do("start demo", "d4", "show ann")
    await ann.shows("d4", "white pawn")
    await head.do("unshow")
    await ann.shows("e4", "white pawn")
    await kim.do(f"delete {first}")
    await is_at(ann, "/tournaments")
    await is_at(bob, "/")

    await kim.do("start demo", "show group:4b")
    await ann.says("#prompt", "Watch the board")
    await bob.says("#prompt", "Watch the board")
    await line.drop(ann)
    await kim.do("unshow")
    await expect(bob["#open-challenge"]).to_be_visible()
    await kim.do("pair ann bob")
    line.is_down = False
    for each in (ann, bob):
        await is_at(each, r"/chess\?game=\d+")


async def test_the_class_is_paired_from_a_position_with_no_kings(site, organise, browse):
    await school(site)
    ann, bob = await browse("/", "ann"), await browse("/", "bob")
    kim = await organise("/demo", "kim")
    await kim.press("Set up a position…")
    await kim["#editor [name=fen]"].fill("no position")
    await kim.press("Use this position")
    await expect(kim["#editor .problem"]).not_to_be_empty()
    await kim["#editor [name=fen]"].fill(PAWNS)
    await kim.press("Use this position")
    await expect(kim.page).to_have_url(BOARD)
    await kim.play("a2a4", "b2b4")  # with no kings, nobody waits for their turn
    await kim.press("Show")
    await kim.says("#roster", "2 are here")
    await bob.shows("b4", "white pawn")
    await expect(kim["#to-simul"]).to_have_attribute("href", re.compile(r"group=4b&fen=8%2Fppp5%2F8%2F8%2FPP6"))
    await kim.press("Pair all…")
    await expect(kim["#pairing [name=rules]"]).to_have_value("promote")
    await kim["#pairing [name=minutes]"].fill("")
    await kim["#pairing [name=added]"].fill("")
    await kim.press("Start")
    await expect(kim["#show"]).to_be_visible()
    for each in (ann, bob):
        await is_at(each, r"/chess\?game=\d+")
        await each.shows("b4", "white pawn")

    # A game with no clock waits for a show, but whoever opens it during one stays at it.
    game = ann.page.url
    await ann.page.clock.install()
    await ann.page.clock.fast_forward(11_000)
    await kim.press("Show")
    await ann.says("#prompt", "Watch the board")
    await ann.page.goto(game)
    await ann.says("#toasts", "Your teacher is showing a board.")
    assert ann.page.url == game


async def test_a_pupil_whose_clock_runs_comes_when_it_stops(site, organise, browse):
    head, kim = await school(site)
    ann, (bob,) = await browse("/", "ann"), await programs(site, "bob")
    await expect(ann["#open-challenge"]).to_be_visible()
    await head.do("pair ann bob 10+0")
    await is_at(ann, r"/chess\?game=1")
    await ann.play("e2e4")
    await bob.do("e5")
    await ann.page.clock.install()
    await ann.page.clock.fast_forward(11_000)
    game = (await kim.do("start demo", "show all"))["game"]
    front = await organise(f"/demo?game={game}", "kim")
    await front.says("[data-where=playing]", "Ann Lee")
    await is_at(ann, r"/chess\?game=1")
    await head.do("pause all")
    await ann.says("#prompt", "Watch the board")
    await front.press("Stop showing")
    await is_at(ann, r"/chess\?game=1")


async def test_a_board_is_prepared_named_and_exported(site, organise):
    await school(site)
    kim = await organise("/demo", "kim", viewport=LAPTOP)
    await kim.press("Paste PGN…")
    await kim["#pasting textarea"].fill("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 *")
    await kim.press("Open")
    await kim.says("#tree", "Re1")
    await kim.keys(*["ArrowRight"] * 11, *["PageUp"] * 5)
    await kim["[data-goto=back]"].dblclick()
    await kim.says("#tree [aria-current]", "Nc6")
    await kim.play("f1c4")
    await kim.says("#tree .side-line", "Bc4")
    await kim.press("Comment…")
    await kim["#commenting textarea"].fill("Aim at\nf7.")
    await kim.press("Save")
    await kim.press("Arrows and circles")
    await kim.press("Red")
    await kim.square("c4").drag_to(kim.square("f7"))
    await has_shape(kim, "c4f7")
    await kim.sees("#board", ".stepper button")
    await kim["#editing summary"].click()
    await kim.press("Make this the main line")
    await kim["#tree .side-line button"].filter(has_text="a6").click()
    await kim.shows("a6", "black pawn")
    await kim.press("Delete from here…")
    await kim.press("Delete", "#confirm")
    await expect(kim["#tree"]).not_to_contain_text("Re1")

    for name in ("Pawns", "Spare"):
        await kim.press("Add a chapter…")
        await kim["#editor [name=fen]"].fill(PAWNS)
        await kim.press("Use this position")
        await kim.press("Name the chapter…")
        await kim["#naming input"].fill(name)
        await kim.press("Save")
        await kim.says("#chapter", name)
    await kim.play("a2a4")
    await kim.press("Delete the chapter…")
    await kim.press("Delete", "#confirm")
    await expect(kim["#chapter option"]).to_have_text(["Chapter 1", "2. Pawns"])
    await kim["#chapter"].select_option(index=0)
    await kim.says("#tree", "Aim at f7.")
    await kim.press("Rename…")
    await kim["#renaming input"].fill("Monday")
    await kim.press("Save")
    await kim.says("#title", "Monday")
    async with kim.page.expect_download() as download:
        await kim["#export"].click()
    pgn = " ".join((await (await download.value).path()).read_text().split())
    assert re.search(r"3\. Bc4 \{.*Aim at f7\..*\} \( ?3\. Bb5 ?\)", pgn)
    assert "[%cal Rc4f7]" in pgn

    await kim.page.goto("/")
    await kim["#mine a"].filter(has_text="Monday").click()
    await kim.says("#tree", "Bc4")
    await (other := Tab(await kim.page.context.new_page())).page.goto("/demo")
    await other["#my-boards"].get_by_role("button", name="Delete").click()
    await other.press("Delete", "#confirm")
    await kim.says("#missing", "no longer there")


async def test_a_link_begins_one_board_and_another_sites_link_asks_first(site, organise):
    await school(site)
    ann, bob = await programs(site, "ann bob")
    kim = await organise("/wall", "kim")
    await (await organiser(site, "deputy")).do("pair ann bob")
    await ann.hear("start")
    await bob.hear("start")
    await ann.do("e4")
    await bob.do("c5")
    await expect(kim[".teach"]).to_have_attribute("href", re.compile("ply=2"))
    await kim[".teach"].click()
    await kim.says("#tree [aria-current]", "c5")
    await kim.page.reload()
    await kim.shows("c5", "black pawn")
    await kim.page.go_back()
    await is_at(kim, r"/wall\?group=4b")

    await kim.page.goto("/demo?pack=Starter&exercise=2")
    await kim.says("#confirm", "Begin a board from puzzle 2 of Starter?")
    await kim.press("Cancel", "#confirm")
    await is_at(kim, "/demo")
    await expect(kim["#my-boards li"]).to_have_count(1)


async def test_the_projector_follows_the_show_and_says_when_the_server_is_away(site, organise):
    head, kim = await school(site)
    first = (await kim.do("start demo", "e4", "comment Hidden", "comments off", "show all"))["game"]
    screen = await organise(f"/demo?game={first}&projector", "kim", prepare=(line := Line()).prepare)
    await screen.shows("e4", "white pawn")
    await screen.says("#played", "1. e4")
    await head.do("announce For the staff")
    await kim.do("ask")
    await screen.says("#prompt", "0 of 0")
    assert not re.search("Hidden|For the staff", await screen["body"].inner_html())
    await kim.do("start demo", "d4", "show all")
    await screen.shows("d4", "white pawn")
    await kim.do("comment " + "This pawn takes the centre. " * 30)
    await screen.says("#comment", "centre")
    await screen.sees("#comment")
    await line.drop(screen)
    await expect(screen["#line-state"]).to_be_in_viewport()
    await screen.sees("#full-screen")


async def test_a_board_is_shown_to_a_few_pupils_and_then_to_a_class(site, organise):
    head, _ = await school(site)
    await programs(site, "ann bob eve fay gus")
    await head.do("group 5a add eve fay gus", "group 5a share kim")
    kim = await organise("/demo", "kim", viewport=LAPTOP)
    await kim.press("The usual start")
    await kim.press("Show to…")
    await kim["#naming [name=ids]"].fill("eve, fay")
    await kim.press("Show", "#naming")
    await kim.says("[data-where=here]", "2 are here")
    await kim.press("Pair all…")
    await expect(kim["#pairing fieldset :checked"]).to_have_count(2)
    await expect(kim["#pairing [value=ann]"]).not_to_be_checked()
    await kim.press("Cancel", "#pairing")

    for group, shown in [("4b", "On show to 4b"), ("5a", "On show to 4b and 5a")]:
        await kim.press("Show to…")
        await kim["#naming [name=group]"].select_option(group)
        await kim.press("Show", "#naming")
        await kim.says("#shown-to", shown)
    await kim.says("[data-where=here]", "5 are here")


async def test_an_organisers_board_keeps_to_the_class_that_they_chose(site, organise):
    """Or else Show would take the whole school from what it is doing."""
    await school(site)
    head = await organise("/homework?group=4b&pack=Starter", viewport=LAPTOP)
    await head.page.get_by_role("link", name="Look through…").click()
    await head.page.get_by_role("link", name="Teach", exact=True).first.click()
    await expect(head.page).to_have_url(BOARD)
    await expect(head["#group"]).to_have_value("4b")
    await head["#group"].select_option("")
    await head["#to-shelf"].click()
    await is_at(head, "/demo")


async def test_an_answer_names_the_piece_that_the_pawn_becomes(site, browse):
    _, kim = await school(site)
    await kim.do("start demo fen 8/5P1k/5K2/8/8/8/8/8 w - - 0 1", "show all", "ask")
    ann = await browse("/", "ann")
    await ann.says("#prompt", "What would you play")
    await ann.click_move("f7f8")
    await ann["#promotion"].get_by_role("button", name="rook").click()
    await ann.says("#prompt", "Your answer: f7 to f8=R")
