import asyncio

import pytest
from playwright.async_api import expect

from tests.support.servers import ServerProcess
from tests.web.pages.line import Line

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_against_a_line_client_across_a_kill(browse, tmp_path):
    with ServerProcess(tmp_path, str(tmp_path / "killed.db")) as server:
        ann, bob = await browse("/", "ann", server=server), await server.login("bob")
        await bob.do("challenge ann 30+0 white")
        await ann.press("Accept", "#toasts")
        await ann.says("#terms", "You play Black")
        await bob.do("f3")
        await ann.says("#state", "Your turn")
        await ann.play("e7e5")
        await expect(ann["#far .clock.running"]).to_be_visible()
        ann.expected_error = "WebSocket connection"
        server.kill()
        await ann.says("#line-state", "Reconnecting")
        await asyncio.to_thread(server.start)
        bob = await server.login("bob")
        await bob.do("g4")
        await ann.shows("g4", "white pawn")
        await expect(ann["#line-state"]).to_be_empty()
        await ann.play("d8h4")
        await bob.hear("result: 0-1")
        await ann.says("#state", "Black wins by checkmate")
        server.close_players()


@pytest.mark.parametrize("lost", ["the move", "its reply"])
async def test_a_move_on_a_line_that_drops_is_pending_and_then_played_once(browse, site, lost):
    held = asyncio.Queue()
    first = [True]

    def stand_between(page_side):
        server_side = page_side.connect_to_server()

        def from_the_page(message):
            if '"play"' in message and first and first.pop():
                held.put_nowait(page_side)
                server_side.on_message(lambda _: None)
                if lost == "the move":
                    return
            server_side.send(message)

        page_side.on_message(from_the_page)

    lines = await site.login("ann")
    await lines.do("start")
    ann = await browse("/chess", "ann", prepare=lambda page: page.route_web_socket("**/ws*", stand_between))
    await ann.click_move("g1f3")
    await ann.shows("f3", "white knight, pending")
    if lost == "its reply":
        await lines.hear("g1 to f3")
        await lines.do("Nf6", "Ng1", "Ng8")  # the same move is legal again
    await (await held.get()).close()
    await expect(ann["[data-marks~=pending]"]).to_have_count(0)
    await ann.play("e2e4" if lost == "its reply" else "e7e5")
    assert await lines.status("step") == ("5" if lost == "its reply" else "2")


async def test_a_line_that_falls_silent_is_replaced(browse, site):
    lines_made = []

    def stand_between(page_side):
        lines_made.append(page_side.connect_to_server())

    async def prepare(page):
        await page.clock.install()
        await page.route_web_socket("**/ws*", stand_between)

    lines = await site.login("ann")
    await lines.do("start")
    ann = await browse("/chess", "ann", prepare=prepare)
    await ann.says("#state", "White to move")
    lines_made[-1].on_message(lambda _: None)
    await lines.do("e4")
    await ann.page.clock.run_for(25_000)
    await ann.shows("e4", "white pawn")
    await ann.says("#spoken", "Connected again")


async def test_accepting_talking_and_a_premove_on_a_bad_line(browse, site):
    line, bob = Line(), await site.login("bob")
    ann = await browse("/race", "ann", prepare=line.prepare)
    await bob.do("challenge ann 30+0 black")
    await ann.says("#toasts", "challenges you")
    await line.drop(ann)
    await ann.press("Accept", "#toasts")
    await ann.says("#toasts", "no connection")
    await line.mend(ann)
    await ann.press("Accept", "#toasts")
    await ann.says("#state", "Your turn")
    await ann.keys("ArrowLeft")  # there is no earlier position, so the board stays in play
    await ann.play("e2e4")

    await (field := ann.page.get_by_label("Say something")).fill("hi")
    line.hold()
    await ann.keys("Enter")
    await ann.page.keyboard.type("good luck")
    line.release()
    await expect(field).to_have_value("good luck")

    await ann.click_move("g1f3")
    await ann.shows("f3", "empty, premove")
    await line.drop(ann)
    await bob.do("e5")
    await line.mend(ann)
    await ann.shows("f3", "white knight, last move")
    assert sum("g1f3" in each for each in line.sent) == 1


async def test_offers_talk_a_premove_resigning_and_a_rematch(browse, site):
    bob, ann = await site.login("bob"), await browse("/", "ann")
    await ann.press("Challenge bob")
    await ann.page.get_by_label("Minutes each").fill("30")
    await ann["#challenge"].get_by_label("My colour").select_option("white")
    await ann["#challenge"].get_by_label("Rated").check()
    await ann.press("Send challenge")
    await bob.hear("ann challenges you: 30+0, rated")
    await bob.do("accept")
    await ann.says("#state", "Your turn")
    await ann.play("e2e4")
    await ann.click_move("g1f3")
    await ann.shows("f3", "empty, premove")
    await bob.do("e5")
    await bob.hear("g1 to f3")
    await bob.do("say <img src=x> hello", "draw")
    await ann.says("#said", "bob <img src=x> hello")
    await ann.press("Decline")
    await bob.hear("ann declines")
    await ann.page.get_by_label("Say something").fill("see you @5")
    await ann.keys("Enter")
    await bob.hear("ann says: see you @5")
    await ann.press("Take back")
    await ann.says("#offers", "You ask for a takeback")
    await bob.do("takeback")
    await ann.shows("g1", "white knight")
    await ann.press("Resign")
    await ann.press("Resign", "#confirm")
    await ann.says("#near", "(−")
    await bob.do("rematch")
    await ann.press("Accept", "#offers")
    await ann.says("#terms", "You play Black")


async def test_an_adjourned_game_goes_on_when_both_have_opened_it(browse, site):
    lines, bob = await site.login("ann"), await site.login("bob")
    await bob.do("challenge ann 30+0 black")
    await lines.do("accept", "e4")
    await bob.do("e5")
    await lines.do("quit")
    ann = await browse("/chess", "ann")
    await ann.press("Adjourn")
    await ann.says("#offers", "You offer to adjourn")
    await bob.do("adjourn")
    await ann.says("#toasts", "Game 1 is set aside")
    await ann.press("Load")
    await ann["#load li a"].click()
    await ann.says("#state", "Adjourned")
    await bob.do("load 1")
    await expect(ann["#near .clock.running"]).to_be_visible()


async def test_a_visitor_logs_in_and_lands_on_a_shared_game_but_not_on_a_solo_one(browse, site):
    ann, bob = await site.login("ann"), await site.login("bob")
    await ann.do("start", "challenge bob white")
    await bob.do("accept")
    eve = await browse("/chess?game=2", "eve")
    await eve.says("#terms", "You are watching")
    await ann.do("d4")
    await eve.says("#moves", "d4")
    await ann.do("takeback")
    await bob.do("takeback")
    await eve.says("#toasts", "ann's last move is taken back")
    await expect(eve["#moves"]).to_be_empty()
    await eve.press("Share")
    await expect(eve["#share input"]).to_have_value(f"http://127.0.0.1:{site.http_port}/chess?game=2")
    await eve.page.goto("/chess?game=1")
    await eve.says("#toasts", "There is no game 1")
