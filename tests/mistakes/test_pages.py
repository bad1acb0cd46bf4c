"""Both kinds of search, in a real browser."""

import pytest
from playwright.async_api import expect

from server.play.teaching import practice
from tests.classes.school import School
from tests.mistakes.games import MISSED_MATE, MISSED_QUEEN, Gate, finish
from tests.web.pages.conftest import browse, chromium, organise, site, start_site  # noqa: F401 (fixtures)

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_a_teacher_makes_a_pack_and_sees_its_progress_after_a_reload(organise, site, monkeypatch):  # noqa: F811
    school, gate = await School.open(site), Gate(monkeypatch, passing=2)
    for moves in (MISSED_MATE, MISSED_QUEEN):
        await finish(school, "ann", "bob", moves)
    kim = await organise("/homework?group=7a", "kim")
    await kim.press("From their own mistakes…")
    await kim.press("Make the pack")
    await kim.says(".searches", "1 of 2 games")
    await kim.page.reload()
    await kim.says(".searches", "Mistakes of 7a")
    await kim.press("Cancel", ".searches")
    await expect(kim[".searches li"]).to_have_count(0)

    await kim.press("From their own mistakes…")
    await kim["#own-mistakes input"].fill("<b>Ours</b>")
    await kim.press("Make the pack")
    await kim.says(".searches", "0 of 2 games")
    gate.open()
    await kim.says(".searches", "is ready, with 2 puzzles")
    await kim.says("#pack", "<b>Ours</b>")
    await expect(kim[".searches a"]).to_have_attribute("href", "/pack?name=%3Cb%3EOurs%3C%2Fb%3E&group=7a")
    await kim.press("Close", ".searches")
    await expect(kim[".searches li"]).to_have_count(0)


async def test_a_player_practises_a_games_mistakes_through_a_restart(browse, site, monkeypatch):  # noqa: F811
    monkeypatch.setattr(practice, "_ANSWERED_WITHIN_S", 0.01)
    gate, game = Gate(monkeypatch), await finish(await School.open(site), "ann", "bob", MISSED_MATE)
    ann = await browse(f"/chess?game={game}", "ann", reduced_motion="reduce")
    await ann.press("Practise my mistakes")
    await gate.reached.wait()
    ann.expected_error = "WebSocket"
    await site.restart()
    gate.open()
    await ann.says("#task", "you played a3")
    await ann.click_move("h5f7")
    await ann.says("#state", "That was the last puzzle. You solved 1.")
    await ann.press("Go through it again")
    await ann.says("#goal", "White mates in 1")

    bob = await browse(f"/chess?game={game}", "bob")
    await bob.press("Practise my mistakes")
    await bob.says("#practice", "no blunder")
