"""A simul from its page, against one pupil in a browser and two who are programs."""

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser, programs
from tests.web.pages.tab import LAPTOP

pytestmark = pytest.mark.asyncio(loop_scope="session")

ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"


async def move(teacher, pupil, squares):
    await expect(teacher["#title"]).to_have_text(pupil)
    await teacher.says("#state", "Your turn")
    for square in (squares[:2], squares[2:]):
        await teacher[f"#board [data-square={square}]"].click()


def small(teacher, name):
    return teacher["#boards"].get_by_role("link", name=name)


@pytest.mark.slow
async def test_a_simul_from_the_form_to_the_score(organise, browse, site):
    ann, (bob, cy) = await browse("/", "ann"), await programs(site, "bob cy")
    await (await organiser(site, "head")).do("group 4b add ann bob cy")
    teacher = await organise(f"/simul?group=4b&fen={ODDS}", viewport=LAPTOP)
    await expect(teacher["#begin [name=fen]"]).to_have_value(ODDS)
    await teacher["#who"].get_by_label("cy").uncheck()
    await teacher.page.get_by_label("Minutes each").fill("20")
    await teacher.press("Start")
    await move(teacher, "ann", "e2e4")
    await move(teacher, "bob", "d2d4")
    await ann.shows("d1", "empty")
    await ann.shows("e4", "white pawn")
    await ann.play("e7e5")

    # With a piece in the hand the teacher stays, and a small board takes them anywhere.
    await expect(teacher["#title"]).to_have_text("ann")
    await teacher["#board [data-square=g1]"].click()
    await bob.do("d5", "draw")
    await expect(small(teacher, "bob, Offer, Your turn")).to_be_visible()
    await expect(teacher["#board [data-square=g1]"]).to_have_attribute("aria-selected", "true")
    await teacher.sees("#board", "#next", "#boards a", "#score")
    await small(teacher, "bob").click()
    await teacher.press("Accept")
    await expect(teacher["#drawn"]).to_have_text("1")
    await move(teacher, "ann", "g1f3")

    await small(teacher, "bob").click()
    await teacher.press("Other odds…")
    await teacher["#again [name=fen]"].fill("")
    await teacher.press("Start", "#again")
    await move(teacher, "bob", "c2c4")
    await expect(teacher["#board [data-square=d1] .queen"]).to_be_visible()
    await teacher.press("Add a pupil…")
    await teacher.press("Add", "#adding")
    assert (await cy.hear("start"))["fen"] == ODDS
    await expect(teacher["#title"]).to_have_text("cy")

    await teacher.press("Pause all")
    await ann.says("#state", "has paused the game")
    await teacher.page.reload()
    await teacher.press("Resume all")
    await expect(small(teacher, "cy, Your turn")).to_be_visible()
    await move(teacher, "cy", "e2e4")
    await teacher.press("End the simul…")
    await teacher.says("#ending", "3 games are unfinished")
    await teacher.press("End", "#ending")
    await teacher.says("#toasts", "Drawn: 1")
    await expect(teacher["#begin"]).to_be_visible()


@pytest.mark.slow
async def test_a_pupil_is_offered_no_rematch(browse, site):
    ann, head = await browse("/", "ann"), await organiser(site, "head")
    await head.do("simul ann", "e4")
    await ann.shows("e4", "white pawn")
    await ann.play("e7e5")
    await head.hear("step")
    await head.do("resign")
    await ann.says("#state", "wins by resignation")
    await expect(ann.page.get_by_role("button", name="Status")).to_be_visible()
    await expect(ann.page.get_by_role("button", name="Rematch")).to_have_count(0)
