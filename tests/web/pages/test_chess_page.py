"""What the chess page says and asks, and what it still knows after a reload."""

import re

import pytest
from playwright.async_api import expect

from infra.sql import StorageError
from tests.club.table import as_json, play, sit_down
from tests.club.test_computer import fake_engine
from tests.programs import require
from tests.web.pages.tab import Tab

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Notes the pitch of each tone as it starts.
LISTEN = """window.tones = [];
    window.OscillatorNode = class extends OscillatorNode {
        constructor(audio, options) { super(audio, options); tones.push(options.frequency); }
    };"""


async def test_a_reload_keeps_the_name_the_rating_change_and_a_rematch_offer(browse, site):
    lines, bob = await sit_down(site, "30+0 rated")
    await play(lines, bob, "e4 e5 resign")
    await lines.do("save club final")
    ann = await browse("/chess", "ann")
    await ann.press("Rematch")
    await bob.hear("offers a rematch")
    await ann.page.reload()
    await ann.says("#title", "club final")
    await ann.says("#near", "1338 (−162)")
    await ann.says("#offers", "You offer a rematch")
    await ann.press("Cancel", "#offers")
    await bob.hear("withdraws")
    await bob.do("rematch")
    await ann.page.reload()
    await ann.is_titled("^Your opponent offers a rematch")
    await expect(ann[".toast"]).to_have_count(0)
    await ann.press("Accept", "#offers")
    await ann.says("#terms", "You play Black")


async def test_the_computers_level_is_chosen_and_a_double_click_acts_once(browse, site):
    require("stockfish")
    ann = await browse("/chess", "ann", has_touch=True, prepare=lambda page: page.clock.install())
    await ann.press("Play the computer")
    await ann.page.get_by_label("Level").select_option("1")
    await ann["#computer"].get_by_role("button", name="Start").dblclick()
    await ann.says("#far", "Computer level 1")
    lines = await site.login("ann")
    assert len((await as_json(lines, "games"))["games"]) == 1
    for count, move in [(2, "g1f3"), (4, "f3g1"), (6, "b1a3")]:
        await ann.click_move(move)
        await expect(ann["#moves button"]).to_have_count(count)
    take_back = await ann.middle_of("#actions button:first-child")
    await ann.stop_clock()  # so the taps come at one moment
    await ann.page.touchscreen.tap(**take_back)
    await ann.shows("b1", "white knight")
    await ann.page.touchscreen.tap(**take_back)
    await ann.press("Status")
    await ann.says("#scores", "Material")
    assert len((await as_json(lines, "history"))["moves"]) == 4
    await ann.page.clock.resume()
    await ann.press("Another game")
    await ann.press("Play the computer")
    await expect(ann.page.get_by_label("Level")).to_have_value("1")


async def test_a_question_or_a_promotion_goes_when_the_game_ends(browse, site):
    lines, bob = await sit_down(site, "fen 7k/P6p/8/8/8/8/8/K7 w - - 0 1")
    ann = await browse("/chess", "ann")
    await ann.click_move("a7a8")
    await expect(ann["#promotion"]).to_be_visible()
    await bob.do("abort", "rematch")
    await expect(ann["#promotion"]).to_be_hidden()
    await ann.press("Accept", "#offers")
    await ann.says("#terms", "You play Black")
    for label, question in [("Draw", "Offer a draw?"), ("Abort", "Call this game off?")]:
        await ann.keys("Escape")
        await ann.page.get_by_role("button", name=label).dblclick()
        await expect(ann["#confirm:visible"]).to_contain_text(question)
    assert (await as_json(lines, "board"))["offers"] == {}
    await bob.do("resign")
    await expect(ann["#confirm"]).to_be_hidden()


async def test_the_clocks_stand_still_through_an_outage(browse, site, monkeypatch):
    lines, bob = await sit_down(site, "5+0")
    await play(lines, bob, "e4 e5")
    ann = await browse("/chess", "ann", prepare=lambda page: page.clock.install())
    await expect(ann["#near .clock.running"]).to_be_visible()

    async def fail():
        raise StorageError("away")

    with monkeypatch.context() as outage:
        outage.setattr(site.app.referee._time, "_beat", fail)
        await ann.says("#state", "The clocks stand still")
        await ann.page.clock.fast_forward("10:00")
    await expect(ann["#near .clock.running"]).to_have_text(re.compile(r"^4:\d\d$"))
    await expect(ann["#state"]).to_have_text("Your turn.")


async def test_a_dead_engine_is_not_thinking(browse, start_site, tmp_path):
    engine = fake_engine(tmp_path, faults=99, fault="sys.exit()")
    site = await start_site(engine=engine)
    await (await site.login("ann")).do("start computer 5")
    ann = await browse("/chess", "ann", server=site)
    await ann.play("e2e4")
    await ann.says("#state", "is not answering")
    await ann.page.reload()
    await ann.says("#state", "is not answering")


async def test_sounds_and_their_switch(browse, site):
    async def prepare(page):
        await page.add_init_script(LISTEN)
        await page.clock.install()

    async def heard():
        await ann.page.wait_for_function("() => tones.length")
        return await ann.page.evaluate("tones.splice(0).join()")

    lines, bob = await sit_down(site, "1+0")
    ann = await browse("/chess", "ann", prepare=prepare)
    await ann.play("e2e4")
    move = await heard()
    await bob.do("d5")
    assert await heard() == move
    await ann.page.clock.fast_forward(41_000)
    low_time = await heard()
    await lines.do("exd5")
    capture = await heard()
    await bob.do("resign")
    assert len({move, low_time, capture, await heard()}) == 4

    await ann.press("Sound")
    await lines.do("start")
    await ann.page.goto("/chess?game=2")
    await expect(ann["#sound"]).to_have_attribute("aria-pressed", "false")
    await ann.play("e2e4", "e7e5")
    assert await ann.page.evaluate("tones") == []


async def test_the_page_shows_why_something_is_refused(browse, site):
    ann = await browse("/chess?game=abc", "ann")
    await ann.says("#toasts", "“abc” is not a game's number")
    await ann.press("Other rules…")
    await ann.page.get_by_label("From a position").fill("8/8/8/8/8/8/8/K7 w - - 0 1")
    await ann.press("Start", "#solo")
    await ann.says("#solo", "each side needs a king")
    await ann.page.get_by_label("From a position").fill("7k/P7/8/8/8/8/8/K7 w - - 0 1")
    await ann.press("Start", "#solo")
    for typed, refusal in [("a8", "add Q, R, B or N"), ("hello", "is not a move"), ("Ka3", "A king moves one square")]:
        await ann.page.get_by_label("Type a move", exact=True).fill(typed)
        await ann.keys("Enter")
        await ann.says("#refusal", refusal)
    await ann.press("Claim draw")
    await ann.press("Claim", "#confirm")
    await ann.says("#toasts", "There is no draw to claim")

    ann.expected_error = "status of 4"
    for address, text in [("/save?name=x", "Game 1 is saved."), ("/load?game=y", 'You have no game "y". (no-game)')]:
        await ann.page.goto(address)
        await expect(ann["pre"]).to_have_text(text)


async def test_a_game_is_deleted_while_an_earlier_move_is_on_show(browse, site):
    await (await site.login("ann")).do("start", "e4", "e5")
    ann = await browse("/chess", "ann")
    await ann.shows("e5", "black pawn")
    await ann["#back"].click()
    await ann.shows("e5", "empty")
    await (home := Tab(await ann.page.context.new_page())).page.goto("/")
    await home["#mine"].get_by_role("button", name="Delete game").click()
    await home.press("Delete", "#confirm")
    await ann.says("#actions", "Start")
