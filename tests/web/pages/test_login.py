import asyncio

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser
from tests.web.pages.line import Line
from tests.web.pages.tab import Tab

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def log_out(tab):
    await tab["#user"].click()
    await tab.press("Log out")


async def test_a_password_typed_at_login_is_never_dropped_in_silence(browse, site):
    tab = await browse("/chess")
    tab.expected_error = "401"
    await tab.says("#login", "Choose any id")
    await tab.log_in("ann", "Correct horse 9")
    await tab.says("#toasts", "Your password is set")
    await log_out(tab)
    await tab.log_in("ann")
    await tab.says("#login", "This id has a password")
    await tab.log_in("ann", "guess")
    await tab.says("#login", "ask your teacher, or whoever runs this server")

    await site.login("bob")  # an id in use may be shared, so the page asks
    for answer, is_set in [("Cancel", False), ("Set password", True)]:
        await tab.log_in("bob", "Battery staple 7")
        await tab.says("#confirm", "bob has no password")
        await tab.press(answer, "#confirm")
        if is_set:
            await tab.says("#toasts", "Your password is set")
        await log_out(tab)
        await expect(tab["#login"]).to_be_visible()
        assert bool((await site.app.accounts.find("bob")).password_hash) is is_set

    await tab.log_in("eve", "x" * 5000)
    await tab.says("#toasts", "No password was set, so anyone can use this id. A password has 1 to")


async def test_nor_is_it_dropped_where_someone_else_was_logged_in_before(browse, site):
    await site.login("bob")
    tab = await browse("/", "ann", prepare=(line := Line()).prepare)
    await tab.page.evaluate("window.ofAnn = true")
    await (other := Tab(await tab.page.context.new_page())).page.goto("/")
    await log_out(other)
    await expect(other["#login"]).to_be_visible()
    await other.page.close()
    await tab.log_in("bob", "Battery staple 7")
    await tab.says("#confirm", "bob has no password")
    await line.drop(tab)
    line.is_down = False
    await tab.says("#spoken", "Connected again")
    await tab.press("Set password", "#confirm")
    await tab.says("#toasts", "Your password is set")
    await expect(tab["#user"]).to_have_text("bob")
    assert not await tab.page.evaluate("window.ofAnn")
    assert (await site.app.accounts.find("bob")).password_hash


async def test_a_server_for_members_offers_no_new_id(browse, start_site):
    site = await start_site(members_only=True)
    tab = await browse("/", server=site)
    tab.expected_error = "403"
    await tab.says("#newcomers", "for members only")
    await expect(tab["#login"]).not_to_contain_text("any id")
    await tab.log_in("eve")
    await tab.says("#login .problem", "ask whoever runs the server to add it")


async def test_a_closed_server_offers_no_new_id_even_on_a_page_that_was_open(browse, start_site):
    site = await start_site()
    early = await browse("/", server=site)
    early.expected_error = "403"
    await early.says("#newcomers", "Choose any id")
    await (await organiser(site)).do("new-ids closed")
    await early.log_in("eve")
    await early.says("#login .problem", "ask your teacher")
    for tab in early, await browse("/", server=site):
        await tab.says("#newcomers", "on your card")
        await expect(tab["#login"]).not_to_contain_text("optional")


async def test_a_password_is_set_and_then_needed(browse):
    ann, other = await browse("/", "ann"), await browse("/race", "ann")
    await ann["#user"].click()
    await ann.press("Password…")
    for label in ("New password", "The same again"):
        await ann.page.get_by_label(label).fill("Correct horse 9")
    await ann.press("Set password")
    await ann.says("#toasts", "Your password is set")
    other.expected_error = "401"
    await other.log_in("ann", "guess")
    await other.says("#login", "That password is wrong")
    await other.log_in("ann", "Correct horse 9")
    await expect(other["#entries"]).to_be_visible()
    await ann.page.reload()
    await ann.says("#user", "ann")
    await log_out(ann)
    await expect(ann["#login"]).to_be_visible()


async def test_a_button_says_that_it_is_busy_for_as_long_as_it_takes_no_press(browse):
    held = asyncio.Queue()
    tab = await browse("/", prepare=lambda page: page.route("**/login", lambda route: held.put_nowait(route)))
    tab.expected_error = "ERR_FAILED"
    await tab.log_in("ann")
    await expect(tab["#login .primary"]).to_be_disabled()
    await expect(tab["#login .primary"]).to_be_focused()
    await (await held.get()).abort()
    await tab.press("Log in")
    await (await held.get()).continue_()
    await expect(tab["#user"]).to_have_text("ann")
