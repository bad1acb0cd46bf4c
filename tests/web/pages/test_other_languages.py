"""What a language needs beyond its sentences: formats, input methods and figures."""

import pytest
from playwright.async_api import expect

from tests.support.programs import programs

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

FORMATS = """async () => {
    const common = document.querySelector("script[src$='theme.js']").src;
    const [format, { trn }] = await Promise.all(["format.js", "words.js"].map((name) => import(new URL(name, common))));
    return [
        format.dayOf(new Date(2027, 2, 9, 12).getTime()),
        format.numberText(1.5),
        trn("{n} in {game}", "{n} in {game}", { n: 12345, game: 12345 }),
        format.listed(["Ana", "Luis", "Irene"]),
        ["ña", "10a", "nz", "7b", "김"].sort(format.alphabetically).join(" "),
    ];
}"""


class Keyboard:
    """A Korean one, as the system's input method tells Chromium of it."""

    def __init__(self, device):
        self._device = device

    @classmethod
    async def of(cls, tab):
        return cls(await tab.page.context.new_cdp_session(tab.page))

    async def compose(self, syllable):
        await self._device.send("Input.imeSetComposition", {"text": syllable, "selectionStart": 1, "selectionEnd": 1})

    async def commit(self, text):
        await self._device.send("Input.insertText", {"text": text})

    async def press(self, key, code, **more):
        down = {"type": "keyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
        await self._device.send("Input.dispatchKeyEvent", down | more)


@pytest.fixture
def visit(browse):
    """As `browse`, in any language."""

    async def visit(address, user_id, **options):
        tab = await browse(address, **options)
        await tab["#login [name=id]"].fill(user_id)
        await tab.keys("Enter")
        await expect(tab["#user"]).to_have_text(user_id)
        return tab

    return visit


@pytest.fixture
def talking(browse, site):
    async def talking():
        ann, bob = await programs(site, "ann bob")
        await ann.do("challenge bob")
        await bob.do("accept ann")
        tab = await browse("/chess?game=1", "ann")
        await expect(tab["#readers"]).not_to_be_empty()
        await tab["#talk input"].focus()
        return tab, await Keyboard.of(tab)

    return talking


@pytest.mark.parametrize(
    ("locale", "shown"),
    [
        ("en-GB", ["9 Mar 2027", "1.5", "12,345 in 12345", "Ana, Luis and Irene", "7b 10a ña nz 김"]),
        ("es-ES", ["9 mar 2027", "1,5", "12.345 in 12345", "Ana, Luis e Irene", "7b 10a nz ña 김"]),
        ("es-MX", ["9 mar 2027", "1.5", "12,345 in 12345", "Ana, Luis e Irene", "7b 10a nz ña 김"]),
        ("ko-KR", ["2027.\xa03.\xa09.", "1.5", "12,345 in 12345", "Ana, Luis 및 Irene", "7b 10a 김 ña nz"]),
        ("fi-FI", ["Mar 9, 2027", "1.5", "12,345 in 12345", "Ana, Luis, and Irene", "7b 10a ña nz 김"]),
    ],
)
async def test_formats_follow_the_pages_language_and_the_browsers_region(browse, locale, shown):
    tab = await browse("/", locale=locale)
    assert await tab.page.evaluate(FORMATS) == shown


async def test_the_enter_that_ends_a_syllable_sends_nothing(talking):
    ann, keyboard = await talking()
    await keyboard.commit("안")
    await keyboard.compose("녀")
    await keyboard.press("Enter", "Enter", text="\r")
    await keyboard.commit("녕")
    await keyboard.press("Enter", "Enter", text="\r")  # as Safari has it, after the syllable
    await expect(ann["#talk input"]).to_have_value("안녕")
    await ann.keys("Enter", "Enter")
    await expect(ann["#said p"]).to_have_text(["ann 안녕"])
    await expect(ann["#talk input"]).to_have_value("")


async def test_a_syllable_that_is_open_when_its_line_is_sent_is_ended_first(talking):
    ann, keyboard = await talking()
    await ann.page.evaluate("addEventListener('compositionend', ({ data }) => { window.ended = data })")
    await keyboard.commit("안")
    await keyboard.compose("녕")
    await ann["#talk form"].evaluate("form => form.requestSubmit()")  # on iOS a button leaves the focus in the field
    await keyboard.compose("ㅈ")
    await expect(ann["#said p"]).to_have_text(["ann 안녕"])
    assert await ann.page.evaluate("window.ended") == "녕"
    await keyboard.compose("잘")
    await expect(ann["#talk input"]).to_have_value("잘")


async def test_the_escape_that_ends_a_syllable_leaves_the_dialog_open(talking):
    ann, keyboard = await talking()
    await ann.press("Report")
    await ann["#reporting input"].focus()
    await keyboard.compose("욕")
    await keyboard.press("Escape", "Escape", windowsVirtualKeyCode=27)
    await keyboard.commit("욕")
    await expect(ann["#reporting input"]).to_have_value("욕")
    await ann.keys("Escape")
    await expect(ann["#reporting"]).to_have_count(0)


async def test_a_search_waits_for_a_whole_syllable(browse):
    ann = await browse("/", "ann", prepare=lambda page: page.clock.install())
    keyboard = await Keyboard.of(ann)
    await ann["#search [name=opponent]"].focus()
    await keyboard.compose("ㄱ")
    await ann.page.clock.run_for(1000)
    assert await ann.page.evaluate("location.search") == ""
    await keyboard.compose("김")
    await ann.page.clock.run_for(1000)
    assert await ann.page.evaluate("decodeURI(location.search)") == "?opponent=김"


async def test_shortcuts_work_with_a_korean_layout(browse, site):
    await (await site.login("ann")).do("start")
    ann = await browse("/chess", "ann")
    keyboard = await Keyboard.of(ann)
    await ann.says("#state", "White to move")
    for key, corner in [("ㄹ", "h1"), ("Process", "a8")]:
        await keyboard.press(key, "KeyF")
        await expect(ann["#board .square"].first).to_have_attribute("data-square", corner)

    await ann.page.goto("/sokoban?pack=Map")
    await expect(ann["#map-text"]).not_to_be_empty()
    await keyboard.press("ㅁ", "KeyA")
    await ann.says("h1:visible", "Stage 2")


@pytest.mark.parametrize("address", ["/chess", "/puzzle?pack=Starter"])
async def test_a_move_in_hangul_is_answered_with_the_layout(browse, site, address):
    await (await site.login("ann")).do("start")
    ann = await browse(address, "ann")
    await ann["#typed input"].fill("ㄷ4")
    await ann.keys("Enter")
    await ann.says("#refusal", "The keyboard is set to Korean.")
    await expect(ann["#typed input"]).to_have_value("")


async def test_a_pasted_figure_is_its_piece(browse, site):
    await (await site.login("ann")).do("start")
    ann = await browse("/chess", "ann")
    for move, square, piece in [("♘f3", "f3", "white knight"), ("♟\ufe0ef6", "f6", "black pawn")]:
        await ann["#typed input"].fill(move)
        await ann.keys("Enter")
        await ann.shows(square, f"{piece}, last move")


@pytest.mark.parametrize(("locale", "at_first"), [("en-US", False), ("es-ES", True)])
async def test_figures_are_on_but_in_english_and_the_switch_is_remembered(visit, site, locale, at_first):
    moves = ["e4", "d5", "exd5", "c6", "dxc6", "Nf6", "cxb7", "Nbd7", "bxa8=Q"]
    await (await site.login("ann")).do("start", *moves)
    ann = await visit("/chess", "ann", locale=locale)

    async def has_figures(is_on):
        await expect(ann["#moves button"]).to_have_text(moves)  # for a screen reader
        await expect(ann["#moves .piece"]).to_have_text(["N", "N", "Q"])
        await expect(ann["#moves .queen"]).to_have_css("display", "inline-block" if is_on else "inline")
        await expect(ann["#figures"]).to_have_attribute("aria-pressed", str(is_on).lower())

    await has_figures(at_first)
    await ann["#figures"].click()
    await has_figures(not at_first)
    await ann.page.reload()
    await has_figures(not at_first)
