"""An account is not its name: whoever has a removed id next gets nothing, and nothing of theirs reaches the last."""

import pytest

from infra.clock import calendar_ms
from infra.sql import query
from server.games.refusal import Refusal
from server.play.people import accounts
from server.play.people.accounts import read_user
from server.play.people.browsers import new_mark
from server.play.people.guesses import Origin
from server.play.people.tokens import issue_token
from server.play.reasons import Reason
from tests.accounts.logins import logged_out, set_password
from tests.support.failures import fail_once
from tests.support.programs import appoint, organiser

ANN = read_user("ann")


async def make_again(server):
    await server.app.store.members.remove(ANN.id)
    return await server.app.store.users.add(ANN)


async def test_a_key_outlives_passwords_and_is_never_given_again(either):
    await set_password(await either.login("ann"), "first")
    first = await either.app.accounts.find("ann")
    await appoint(either, "ann")
    assert (await either.app.accounts.find("ann")).key == first.key
    assert len({first.key, *[(await make_again(either)).key for _ in range(3)]}) == 4


async def test_nothing_of_an_account_made_under_a_fast_clock_is_good_for_the_next(either):
    app = either.app
    await app.store.users.add(ANN)
    # Format 7 took credential versions from the clock.
    await app.store.database.write(lambda: query("UPDATE users SET stamp = ?", calendar_ms() + 3600_000))
    old, login = await app.accounts.find("ann"), await either.login("ann")
    await make_again(either)
    assert await logged_out(login)
    # Each as a request would store it that had found the old account just before the removal.
    assert await app.browsers.check(await app.browsers.log_in(old, new_mark())) is None
    assert await app.tokens.check((await issue_token(app.store.tokens, old, "")).value) is None
    with app.presence.request(old, "") as actor, pytest.raises(Refusal, check=Reason.ACCOUNT_CHANGED.matches):
        await app.accounts.set_password(actor, "mine now", Origin(""))


async def test_the_last_owner_hears_nothing_of_the_next(start_local, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 3600)
    server = await start_local()
    old, bob = await server.login("ann"), await server.login("bob")
    await make_again(server)
    new = await server.login("ann")
    await bob.do("challenge ann")
    await new.hear("bob")
    assert b"bob" not in await old.closed()


async def test_a_password_that_was_not_stored_does_not_shield_its_login_from_a_reset(server, monkeypatch):
    ann, teacher = await server.login("ann"), await organiser(server)
    fail_once(monkeypatch, server.app.store.users, "set_password")
    await ann.ask("password")
    assert (await ann.ask("secret")).code == "storage"
    monkeypatch.setattr(server.app.accounts, "dismiss", lambda *_: None)  # as if another server had done it
    await teacher.do("reset-password ann")
    assert await logged_out(ann)
