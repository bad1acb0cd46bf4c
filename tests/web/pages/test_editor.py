"""The position editor, and choosing a mini-game in each form that begins a game."""

import re

import pytest
from playwright.async_api import expect

from server.games.mini.box import MINIS
from tests.support.made_up import english_in, made_up, made_up_language
from tests.support.programs import programs
from tests.web.pages.tab import LAPTOP, PHONE, SIDEWAYS, UPRIGHT
from tests.web.pages.test_made_up_language import ALL_WORDS, NAMES, STICKING_OUT

pytestmark = pytest.mark.asyncio(loop_scope="session")

LINES_OF_TEXT = "each => { const all = new Range(); all.selectNodeContents(each); return all.getClientRects().length }"

USUAL = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
PASSED = "r3k3/8/8/3pP3/8/8/8/4K2R w Kq d6 0 31"  # a pawn can be taken en passant
TABLET = PHONE | {"viewport": {"width": 768, "height": 950}}


class Editor:
    def __init__(self, tab):
        self.tab, self.dialog = tab, tab["#editor"]
        self.fen, self.verdict = tab["#editor [name=fen]"], tab["#editor .problem"]

    def __getitem__(self, label):
        return self.dialog.get_by_label(label, exact=True)

    @staticmethod
    def place(name):
        """The selector of a square, or of a piece in the tray."""
        return f"#editor [data-square={name}]" if len(name) == 2 else f"#editor .tray [aria-label='{name}']"

    async def click(self, *names):
        for name in names:
            await self.tab[self.place(name)].click()

    async def tap(self, *names):
        for name in names:
            await self.tab[self.place(name)].tap()

    async def ends_of(self, start, end):
        off_the_board = {"x": 2, "y": 2}
        return [await self.tab.middle_of(self.place(name)) if name else off_the_board for name in (start, end)]

    async def drag(self, start, end):
        mouse, (source, target) = self.tab.page.mouse, await self.ends_of(start, end)
        await mouse.move(**source)
        await mouse.down()
        await mouse.move(**target, steps=3)
        await mouse.up()

    async def swipe(self, start, end):
        await self.tab.swipe(*await self.ends_of(start, end))

    async def choose(self, name, label):
        await self.dialog.locator(f"[name={name}]").select_option(label=label)

    async def holds(self, start):
        await expect(self.fen).to_have_value(re.compile(f"^{start}( |$)"))

    async def refuses(self, reason):
        await expect(self.verdict).to_contain_text(reason)

    async def accepts(self):
        await expect(self.verdict).to_have_attribute("data-verdict", "good")

    async def use(self):
        await self.tab.press("Use this position")
        await expect(self.dialog).to_have_count(0)


async def set_up(tab, by="Set up…"):
    await tab.press(by)
    await expect(tab["#editor .board"]).to_be_visible()
    return Editor(tab)


async def alone(browse, **options):
    ann = await browse("/", "ann", **options)
    await ann["[data-starts=solo]"].click()
    return ann, await set_up(ann)


async def choose_game(tab, title):
    await tab["dialog[open] [name=rules]"].select_option(label=title)


async def is_playing(program, fen):
    await program.hear("start")
    assert (await program.do("status"))["fen"] == fen


async def test_a_position_is_set_up_by_mouse_and_played(browse):
    ann, editor = await alone(browse)
    await ann.press("Clear", "#editor")
    await editor.drag("white king", "e1")
    await editor.click("white rook", "a1", "b2", "h1", "b2")  # the same piece again empties the square
    await editor.refuses("each side needs a king")
    await editor.drag("black king", "e8")
    await editor.drag("e8", "d7")
    await editor.drag("a1", None)
    await editor.holds("8/3k4/8/8/8/8/8/4K2R w K - 0 1")
    await editor.use()
    await expect(ann["#solo .position .piece"]).to_have_count(3)
    await ann.press("Start", "#solo")
    await ann.page.wait_for_url("**/chess?game=1")
    await ann.shows("d7", "black king")


@pytest.mark.slow
@pytest.mark.parametrize("device", [PHONE, TABLET], ids=["phone", "tablet"])
async def test_by_touch(browse, device):
    ann, editor = await alone(browse, **device)
    for each in (editor.place("a1"), editor.place("black pawn")):
        assert (await ann[each].bounding_box())["width"] >= 40
    await editor.choose("preset", "Mate with a queen")
    await editor.tap("black pawn", "a7", "b7", "Remove pieces", "a7", "Move pieces", "d1", "d2")
    await editor.holds("8/1p6/8/4k3/8/8/3Q4/4K3")
    await ann.press("Flip")
    await editor.swipe("white knight", "h8")
    await editor.swipe("e5", "e6")
    await editor.swipe("b7", None)
    await editor.swipe("black queen", None)
    await editor.holds("7N/8/4k3/8/8/8/3Q4/4K3")
    await expect(ann["#editor .square"].first).to_have_attribute("data-square", "h1")


@pytest.mark.slow
async def test_by_keyboard_and_escape_closes_only_the_editor(browse):
    ann = await browse("/chess", "ann")
    await ann.press("Play the computer")
    await ann.page.get_by_label("Minutes each").fill("7")
    editor = await set_up(ann)
    await ann.keys("Delete", "ArrowLeft", "Backspace", "ArrowUp", "ArrowRight", "N", "ArrowLeft", "q")
    await ann.keys("Enter", "ArrowUp", "Enter")
    await editor.holds("rnbqkbnr/pppppppp/8/8/3q4/4N3/PPP2PPP/RNBQKBNR")
    await expect(ann["#editor .workbench [role=status]"]).to_have_text("d4, black queen")
    await ann.keys("Tab", "Tab", "Space", "Shift+Tab", "Shift+Tab", "Space")
    await expect(ann["#editor :focus"]).to_have_attribute("aria-label", "d4, white queen")
    await editor.use()
    chosen = await ann["#computer [name=fen]"].input_value()

    await ann.keys("Enter")
    await editor.holds(chosen)
    await ann.keys("Delete", "ArrowDown", "Delete", "Escape")
    await expect(editor.dialog).to_have_count(0)
    await expect(ann["#computer [name=fen]"]).to_have_value(chosen)
    await expect(ann.page.get_by_label("Minutes each")).to_have_value("7")
    await ann.press("Remove", "#computer")
    await expect(ann["#computer [name=fen]"]).to_be_empty()
    await expect(ann["#computer .diagram"]).to_have_count(0)


@pytest.mark.slow
async def test_a_pasted_fen_is_kept_whole_until_it_is_edited_and_castling_follows_the_pieces(browse):
    ann, editor = await alone(browse)
    await editor.fen.fill(PASSED)
    await expect(editor["White, short"]).to_be_checked()
    await expect(editor["White, long"]).to_be_disabled()
    await ann.press("Flip")
    await editor.choose("rules", "Capture the king")
    await editor.use()
    await expect(ann["#solo [name=fen]"]).to_have_value(PASSED)
    await expect(ann["#solo [name=rules]"]).to_have_value("capture")

    await set_up(ann)
    await editor["Black, long"].uncheck()
    await editor.choose("turn", "Black")
    await editor.holds("r3k3/8/8/3pP3/8/8/8/4K2R b K - 0 1")
    await editor.drag("h1", "g1")
    await editor.holds(r"\S+ b -")
    await editor.choose("rules", "Chess960")
    await editor.holds(r"\S+ b K")
    await editor.fen.fill("1r2k3/8/8/8/8/8/8/4K1R1 w Gb - 0 1")
    await expect(editor.dialog.locator("input:checked")).to_have_count(2)
    await editor.fen.fill("rr2k3/8/8/8/8/8/8/4K1RR w Gb - 0 1")
    await editor.choose("turn", "Black")
    await editor.holds(r"\S+ b Gb")
    await editor.drag("h1", "h2")
    await editor.holds(r"\S+ b Kb")
    await editor.drag("b8", "b7")
    await editor.holds(r"\S+ b Kq")
    await editor.choose("rules", "First capture")
    await editor.holds(r"\S+ b -")
    await expect(editor["White, short"]).to_be_hidden()


@pytest.mark.slow
async def test_it_says_why_a_position_will_not_do_for_the_chosen_game(browse):
    ann = await browse("/", "ann")
    await ann["#open-challenge"].click()
    editor = await set_up(ann)
    for game, fen, reason in [
        ("Standard", "8/p7/8/8/8/8/P7/8 w", "each side needs a king"),
        ("Standard", "k6R/8/K7/8/8/8/8/8 w", "the side that has just moved is in check"),
        ("Standard", "k6R/8/K7/8/8/8/8/8 b", "already decided"),
        ("Race to the far side", "P7/p7/8/8/8/8/8/8 w", "a8"),
        ("Race to the far side", "8/8/8/p7/P7/8/8/8 w", "has no move"),
        ("Take them all", "8/8/8/8/P7/8/8/8 w", "Black has no pieces"),
        ("Take them all", "8/8/8/8/P7/8/8 w", "cannot be read"),
    ]:
        await editor.choose("rules", game)
        await editor.fen.fill(fen)
        await editor.refuses(reason)
    await expect(ann["#editor .board .piece"]).to_have_count(1)  # the last that could be read
    await ann.press("Use this position")
    await editor.refuses("cannot be read")
    await editor.fen.fill("8/p7/8/8/8/8/P7/8")
    await editor.accepts()
    await editor.use()
    await expect(ann["#challenge [name=fen]"]).to_have_value("8/p7/8/8/8/8/P7/8 w - - 0 1")


@pytest.mark.slow
async def test_every_preset_can_be_played_and_brings_its_game(browse):
    ann = await browse("/", "ann")
    await ann["#open-challenge"].click()
    editor = await set_up(ann)
    presets = await ann["#editor [name=preset] option"].evaluate_all("all => all.slice(1).map((each) => each.value)")
    assert {USUAL, *MINIS} < set(presets)
    for preset in presets:
        await ann["#editor [name=preset]"].select_option(preset)
        await editor.holds(MINIS[preset].fen if preset in MINIS else preset)
        await expect(ann["#editor [name=rules]"]).to_have_value(MINIS[preset].goal if preset in MINIS else "standard")
        await editor.accepts()
    await editor.choose("preset", "Rook against pawns")
    await editor.use()
    await expect(ann["#challenge [name=rules]"]).to_have_value("rook-pawns")


@pytest.mark.slow
async def test_mini_games_against_the_computer_and_alone(browse):
    ann = await browse("/", "ann")
    await ann["#open-minis"].click()
    await ann.says("#computer .goal", str(MINIS["pawns"].sentence))
    await expect(ann["#computer [name=level]"]).to_have_value("1")
    await ann.press("Start", "#computer")
    await ann.says("#far", "level 1")
    await expect(ann["#board .pawn"]).to_have_count(16)

    await ann.page.goto("/")
    await ann["[data-starts=solo]"].click()
    await ann.page.get_by_label("From a position").fill(USUAL)  # which a mini-game in the box overrules
    await choose_game(ann, "Bishops against rooks")
    await ann.press("Start", "#solo")
    await expect(ann["#board .piece"]).to_have_count(4)


@pytest.mark.slow
async def test_a_challenge_to_a_changed_mini_game_is_unrated(browse, site):
    [bob], ann = await programs(site, "bob"), await browse("/", "ann")
    await ann.press("Challenge bob")
    rated = ann["#challenge"].get_by_label("Rated")
    await rated.check()
    await choose_game(ann, "Queen against pawns")
    await expect(rated).to_be_disabled()
    await expect(rated).not_to_be_checked()
    await choose_game(ann, "Chess960")
    await expect(rated).to_be_enabled()
    await expect(ann["#challenge .goal"]).to_have_count(0)
    await choose_game(ann, "Queen against pawns")
    editor = await set_up(ann, "Change the position…")
    await editor.drag("a7", None)
    await editor.use()
    await ann.press("Send challenge")
    await ann.says("#challenges", "Race to the far side")
    assert (await bob.do("accept"))["fen"] == "8/1ppppppp/8/8/8/8/8/3Q4 w - - 0 1"


@pytest.mark.slow
async def test_a_class_is_paired_for_a_mini_game_which_is_offered_again(organise, site):
    ann, _ = await programs(site, "ann bob")
    room = await organise("/room")
    await room.says("#counts", "2 online")
    await room.press("Pair all…")
    await choose_game(room, "Take them all")
    editor = await set_up(room)
    await editor.use()
    await room.press("Start", "#pairing")
    await is_playing(ann, fen := USUAL.replace("KQkq", "-"))
    await room.page.reload()
    await room.press("Pair two…", "#lesson")
    await room.says("#pairing .goal", "Take all")
    await expect(room["#pairing [name=fen]"]).to_have_value(fen)
    await expect(room.page.get_by_label("Rated")).to_be_disabled()


@pytest.mark.slow
async def test_a_tournament_of_a_mini_game(organise, site):
    ann, bob = await programs(site, "ann bob")
    teacher = await organise("/tournaments")
    await teacher.press("New tournament…")
    await choose_game(teacher, "Pawn game")
    await teacher["[name=format]"].select_option("roundrobin")
    await teacher.press("Create")
    await teacher.says("#about", "Pawn game")
    for each in (ann, bob):
        await each.do("tournament join 1")
    await teacher.says("#about", "2 players")
    await teacher.press("Start")
    await teacher.press("Start", "#confirm")
    await is_playing(ann, MINIS["pawns"].fen)


@pytest.mark.slow
async def test_the_board_the_reason_and_the_buttons_are_in_view_on_every_screen(browse):
    ann = await browse("/", "ann")
    await ann["#open-challenge"].click()
    await choose_game(ann, "Take them all")
    editor = await set_up(ann)
    await editor.use()
    await ann.page.get_by_label("Their id").fill("nobody")
    await ann.press("Send challenge")
    await ann.says("#challenge .problem", "nobody")
    for size in (LAPTOP, {"width": 1024, "height": 700}, UPRIGHT, SIDEWAYS):
        await ann.page.set_viewport_size(size)
        await ann.sees("#challenge .problem", "#challenge .foot button")
        await set_up(ann)
        await ann.keys("ArrowDown", "P")
        await editor.refuses("e1")
        await ann.sees("#editor .board", "#editor .tray", "#editor .problem", "#editor .foot button")
        for word in ("Clear", "Flip"):
            assert await editor.dialog.get_by_role("button", name=word).evaluate(LINES_OF_TEXT) == 1
        await ann.keys("Escape")
        await expect(editor.dialog).to_have_count(0)


@pytest.mark.slow
async def test_it_is_fetched_on_demand_and_translated(start_site, browse, tmp_path):
    site, fetched = await start_site(language=made_up_language(tmp_path / "locale")), []
    ann = await browse("/", server=site, locale="ko", **PHONE)
    ann.page.on("request", lambda request: fetched.append(request.url))
    await ann["#login [name=id]"].fill("A")
    await ann.press(made_up("Log in"))
    await expect(ann["#user"]).to_have_text("A")
    await ann.page.reload()
    await ann["[data-starts=solo]"].click()
    await expect(ann["#solo option[value=pawns]"]).to_be_attached()
    assert fetched and not [address for address in fetched if "/editor/" in address]
    await ann["#solo [name=rules]"].select_option("pawns")
    await ann.press(made_up("Change the position…"))
    await Editor(ann).accepts()
    assert english_in(await ann.page.evaluate(ALL_WORDS)) <= NAMES | {"pppppppp"}
    assert await ann.page.evaluate(STICKING_OUT.replace("dialog[open]", "#editor")) == []
