"""Whoever keeps guessing a password is slowed down, and its owner is not."""

import pytest

from infra.clock import calendar_ms
from infra.sql import query
from server.games.refusal import Refusal
from server.play.people import guesses
from server.play.people.guesses import Origin
from server.store import guesses as stored
from tests.accounts.logins import log_in, refusal_of, set_password
from tests.support.programs import PASSWORD, appoint

HOME, ELSEWHERE = "127.0.0.2", "127.0.0.3"


@pytest.fixture(autouse=True)
def no_wait_ends(monkeypatch):
    now = calendar_ms()
    monkeypatch.setattr(guesses, "calendar_ms", lambda: now)


async def guess_until_refused(server, source=None):
    codes = [await refusal_of(server, "teacher", "wrong", source) for _ in range(4)]
    assert codes == ["bad-password"] * 3 + ["too-fast"]


async def test_an_address_that_has_logged_in_before_has_a_wait_of_its_own(either):
    await appoint(either)
    await log_in(either, "teacher", PASSWORD, HOME)
    await guess_until_refused(either, ELSEWHERE)
    await either.restart()
    await log_in(either, "teacher", PASSWORD, HOME)
    assert await refusal_of(either, "teacher", PASSWORD, ELSEWHERE) == "too-fast"  # her login gave him no fresh start
    await guess_until_refused(either, HOME)


async def test_her_browser_gets_in_though_the_guesser_shares_her_address(start_site, db, visit):
    site = await start_site(db)
    await appoint(site)
    laptop, pupils = await visit(site, "teacher", PASSWORD), await visit(site, "ann")
    await laptop.post("/logout")
    await guess_until_refused(site)
    assert (await pupils.post("/login", id="teacher", password=PASSWORD)).refusal == (429, "too-fast")
    for _ in range(2):  # the second time, the mark comes from the login's own cookie
        assert (await laptop.post("/login", id="teacher", password=PASSWORD)).status == 200
    assert (await (await laptop.connect()).do("password", PASSWORD, "a better one"))["password_set"]


async def test_a_pupil_on_a_tablet_that_she_has_used_gains_no_guesses(start_site, visit):
    site = await start_site()
    await appoint(site)
    laptop, tablet = await visit(site, "teacher", PASSWORD), await visit(site, "teacher", PASSWORD)
    assert (await tablet.post("/login", id="ann")).status == 200
    statuses = [(await tablet.post("/login", id="teacher", password="wrong")).status for _ in range(4)]
    assert statuses == [401] * 3 + [429]
    assert [await refusal_of(site, "teacher", "wrong", source) for source in (None, ELSEWHERE)] == ["too-fast"] * 2
    assert (await laptop.post("/login", id="teacher", password=PASSWORD)).status == 200


async def test_setting_a_password_counts_as_logging_in_until_the_id_is_made_an_organiser(server):
    await (first := await server.connect(HOME)).do("teacher")
    await set_password(first, PASSWORD)
    await guess_until_refused(server, ELSEWHERE)
    await log_in(server, "teacher", PASSWORD, HOME)
    await appoint(server)
    await guess_until_refused(server, ELSEWHERE)
    assert await refusal_of(server, "teacher", "wrong", HOME) == "too-fast"


async def test_a_guess_that_is_given_up_counts_only_if_it_has_held_the_turn(server):
    await appoint(server)
    for is_still_there, misses in ([False], 0), ([True, False], 1):
        with pytest.raises(Refusal):
            await server.app.accounts.check_password("teacher", PASSWORD, Origin(HOME), iter(is_still_there).__next__)
        assert (await server.app.accounts.find("teacher")).misses == misses


async def test_an_account_keeps_only_its_latest_sources(either, monkeypatch):
    monkeypatch.setattr(stored, "MOST_SOURCES", 2)
    await appoint(either)
    for source in HOME, "127.0.0.4", "127.0.0.5":
        await log_in(either, "teacher", PASSWORD, source)
    assert len(await either.app.store.database.read(lambda: query("SELECT 1 FROM login_sources"))) == 2
    await guess_until_refused(either, ELSEWHERE)
    assert await refusal_of(either, "teacher", PASSWORD, HOME) == "too-fast"
    await log_in(either, "teacher", PASSWORD, "127.0.0.4")
