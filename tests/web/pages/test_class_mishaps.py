"""Adding a class while the list, the line or the server does not keep still."""

import asyncio
import os

import pytest
from playwright.async_api import expect

from infra.sql import StorageError
from tests.web.pages.line import Line

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

PREVIEW = "**/class-list?*"


async def test_the_preview_outlasts_a_file_that_is_saved_again_and_an_outage(organise, tmp_path):
    (file := tmp_path / "class.csv").write_text("Name\nAnn Lee\nBob Ray\n")
    tab = await organise("/class", prepare=(line := Line()).prepare)
    tab.expected_error = "net::"
    await tab.give_file("#choose-file", file)
    await tab.says("#add", "Add 2 people")
    os.utime(file, (0, 0))

    await line.drop(tab)
    await tab.page.route(PREVIEW, lambda route: route.abort())
    await tab["#list [name=group]"].fill("7b")
    await tab.says("#problem", "no connection")
    await tab.page.unroute(PREVIEW)
    await line.mend(tab)
    await tab.press("Add 2 people")
    await expect(tab[".login-cards li"]).to_have_count(2)


async def test_a_tick_that_an_edit_resets_shows_so_before_the_next_preview(organise):
    tab = await organise("/class")
    await tab["#pasted"].fill("Name\nAnn Lee\nBob Ray\nCat Fo")
    await (bob := tab.page.get_by_role("checkbox", name="Bob Ray")).uncheck()
    await tab.says("#add", "Add 2 people")
    held = asyncio.Queue()
    await tab.page.route(PREVIEW, held.put_nowait)
    await tab["#pasted"].fill("Name\nAnn Lee\nBob Ray\nCat Fox")
    await expect(bob).to_be_checked()
    await tab.says("#add", "Add 3 people")
    await (await held.get()).continue_()


async def test_those_who_were_not_added_stay_on_the_sheet_while_others_get_passwords(organise, site, monkeypatch):
    first = await organise("/class")
    await first["#pasted"].fill("Id\naa0")
    await first.press("Add 1 person")
    await first.says("#sheet [role=status]", "Print or copy")
    importer, batches = site.app.class_importer, []
    add = importer.add

    async def fail_the_second(*arguments):
        batches.append(arguments)
        if len(batches) == 2:
            raise StorageError("the test cut it off")
        return await add(*arguments)

    monkeypatch.setattr(importer, "add", fail_the_second)
    tab = await organise("/class")
    await tab["#pasted"].fill("\n".join(["Id", *(f"aa{number}" for number in range(12))]))
    await tab.press("Add 12 people")
    await tab.says("#sheet", "2 people may not be done yet")
    await tab.press("Give them new passwords")
    await tab.press("Reset", "#confirm")
    await tab.says("#sheet [role=status]", "10 cards")
    await tab.press("Try the rest again")
    await tab.says("#sheet [role=status]", "12 cards")
    await expect(tab["#sheet"]).not_to_contain_text("may not be done")


async def add_two(organise):
    tab = await organise("/class")
    await tab["#pasted"].fill("Name\nAnn Lee\nBob Ray")
    await tab.press("Add 2 people")
    await tab.says("#sheet [role=status]", "2 cards")
    return tab


async def test_cards_that_are_left_without_a_question_are_offered_again(organise):
    tab = await add_two(organise)
    tab.page.on("dialog", lambda dialog: dialog.accept())  # as on iOS, which never asks
    await tab.page.reload()
    await tab.says("#toasts", "Lost 2 login cards?")
    await tab.press("New cards", "#toasts")
    await tab.press("Reset", "#confirm")
    await expect(tab[".login-cards h2"]).to_have_text(["Ann Lee", "Bob Ray"])
    await tab.press("Done")
    await tab.press("Close", "#confirm")
    await expect(tab["#sheet"]).to_have_count(0)
    assert "Ann" not in await tab.page.evaluate("JSON.stringify(sessionStorage)")


async def test_cards_take_up_an_address_that_is_set_while_they_are_on_show(organise):
    tab = await add_two(organise)
    await expect(tab.page.get_by_role("link", name="Open the settings")).to_have_attribute("href", "/settings")
    await tab.page.route("**/login-address", lambda route: route.fulfill(json={"addresses": ["http://192.0.2.7/"]}))
    await tab.page.evaluate("dispatchEvent(new Event('focus'))")
    await expect(tab[".login-cards .address"]).to_have_text(["http://192.0.2.7"] * 2)
    await expect(tab["#sheet"]).not_to_contain_text("no address")
