"""Choosing a language on the login page, in the menu and for a class."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.programs import organiser, programs
from tests.support.translated import in_language
from tests.web.pages.tab import PHONE

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def is_in(tab, code, shown="#page"):
    await expect(tab[f"html[lang={code}] {shown}"]).to_be_visible()


async def log_in(tab, user_id, password=""):
    await tab["#login [name=id]"].fill(user_id)
    await tab["#login [name=password]"].fill(password)
    await tab["#login [type=submit]"].click()


async def language_of(site, user_id):
    return (await site.app.accounts.find(user_id)).language


async def test_a_choice_on_the_login_page_goes_with_the_id_that_logs_in_next(site, browse):
    tab = await browse("/", **PHONE)
    await tab.press("한국어", "#login")
    await is_in(tab, "ko", "#login")
    await expect(tab["#login [aria-pressed=true]"]).to_have_text("한국어")
    await log_in(tab, "ann")
    await tab["#user:text-is('ann')"].click()
    await tab["#log-out"].click()
    await is_in(tab, "ko", "#login")
    await log_in(tab, "bob")
    await expect(tab["#user"]).to_have_text("bob")
    assert [await language_of(site, name) for name in ("ann", "bob")] == ["ko", None]


async def test_the_ids_language_replaces_the_browsers_and_a_typed_password_survives_that(site, browse):
    await (await programs(site, "ann"))[0].do("language es")
    tab = await browse("/chess", locale="ko-KR")
    await is_in(tab, "ko", "#login")
    await log_in(tab, "ann", "a new secret")
    await tab["#confirm-yes"].click()
    await is_in(tab, "es")
    await tab.says("#toasts", in_language("es", "Your password is set. You will need it to log in from now on."))


async def test_the_menu_changes_every_page_of_the_id_and_the_game_goes_on(site, browse):
    await (await programs(site, "ann"))[0].do("start standard", "e4")
    tab, other = await browse("/chess", "ann"), await browse("/tournaments", "ann")
    await tab["#user"].click()
    await tab.press("Español", "#menu")
    await is_in(tab, "es", "[data-square=e4] .pawn")
    await is_in(other, "es")
    await tab["#user"].click()
    await tab.press("English", "#menu")
    await is_in(other, "en")


async def test_a_teacher_sets_a_classs_language_for_its_open_pages_and_for_its_code(site, browse, organise):
    head, _ = await organiser(site), await programs(site, "ann bob")
    code = (await head.do("group 2a add ann bob", "code open 2a"))["code"]
    teacher, ann = await organise("/classes"), await browse("/", "ann")
    await teacher.page.get_by_label("The language of 2a").select_option(label="한국어")
    await is_in(ann, "ko")
    await is_in(teacher, "en")

    tablet = await browse("/join")
    await tablet.tap_code(code)
    await is_in(tablet, "ko", "#names")
    await tablet.press("Español", "#page")
    await is_in(tablet, "es", "#names")
    await tablet.press("bob")
    await tablet["#me"].click()
    await is_in(tablet, "ko", "#user:text-is('bob')")

    await teacher.page.get_by_label("The language of 2a").select_option(label="The device's language")
    await is_in(ann, "en")
    assert await language_of(site, "bob") is None


async def test_a_change_from_elsewhere_waits_for_a_dialog_and_for_typed_text(site, browse):
    [line] = await programs(site, "ann")
    await line.do("start standard")
    tab, other = await browse("/chess", "ann"), await browse("/race", "ann")
    await tab["#typed input"].fill("e4")
    await tab["#user"].click()
    await tab["#open-password"].click()
    await expect(tab["#password"]).to_be_visible()
    await line.do("language ko")
    await is_in(other, "ko")
    await tab.press("Cancel", "#password")
    await tab["#typed input"].press("Enter")
    await is_in(tab, "ko", "[data-square=e4] .pawn")


async def test_a_login_cards_id_survives_a_choice_which_replaces_no_ids_own(site, browse):
    await (await programs(site, "bob"))[0].do("language es")
    tab = await browse("/?id=bob")
    await tab.press("한국어", "#login")
    await is_in(tab, "ko", "#login")
    await expect(tab["#login [name=id]"]).to_have_value("bob")
    await tab["#login [type=submit]"].click()
    await is_in(tab, "es")


async def test_the_menu_asks_before_it_drops_a_pasted_list(site, organise):
    tab = await organise("/class")
    await tab["#pasted"].fill("Ann Lee")
    await tab["#user"].click()
    async with tab.page.expect_event("dialog") as asked:
        pressing = asyncio.create_task(tab.press("Español", "#menu"))
    await (await asked.value).dismiss()
    await pressing
    await expect(tab["#pasted"]).to_have_value("Ann Lee")
    assert await language_of(site, "teacher") is None


@pytest.mark.parametrize(
    ("locale", "zone", "separator"),
    [
        ("es-419", "America/Argentina/Buenos_Aires", ";"),
        ("es-419", "America/Bogota", ";"),
        ("es-ES", "America/Mexico_City", ","),
        ("es-MX", "Asia/Seoul", ","),
    ],
)
async def test_a_spreadsheet_suits_the_country_that_the_computer_is_in(browse, locale, zone, separator):
    tab = await browse("/", locale=locale, timezone_id=zone)
    await log_in(tab, "ana")
    await expect(tab["#user"]).to_have_text("ana")
    heading = (await tab.page.evaluate("fetch('/ladder.csv').then((file) => file.text())")).splitlines()[0]
    assert {*heading} & {*",;"} == {separator}


async def test_a_link_from_another_site_ends_in_the_ids_language(site, browse):
    """It comes without the cookie."""
    await (await programs(site, "ann"))[0].do("language ko")
    tab = await browse("/", "ann")
    await is_in(tab, "ko")
    await tab.page.goto(f"data:text/html,<a href='http://127.0.0.1:{site.http_port}/race'>race</a>")
    await tab["a"].click()
    await is_in(tab, "ko", "[data-page=race] #page")
