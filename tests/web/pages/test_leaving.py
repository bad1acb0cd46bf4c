"""A child leaves: the download, and forgetting."""

import json
import zipfile

import pytest
from playwright.async_api import expect

from tests.leaving.school import everything, zebedee_and_bob
from tests.support.programs import programs

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def downloaded(tab):
    async with tab.page.expect_download() as coming:
        await tab["#leaving"].get_by_role("link", name="First download").click()
    return await (await coming.value).path()


async def test_remove_offers_the_download_and_forgets_first(organise, browse, site):
    _, zebedee, _ = await zebedee_and_bob(site)
    await zebedee.do("say good game")
    bob, room = await browse("/chess?game=1", "bob"), await organise("/room")
    await bob.says("#said", "Zebedee")
    await room["#people li:has-text('Quentin')"].get_by_role("button", name="Edit").click()
    await room.press("Remove…", "#person")
    await room.says("#leaving .named", "Quentin Xylo Zebedee")
    assert json.loads((await downloaded(room)).read_bytes())["profile"]["real_name"] == "Quentin Xylo"
    await room.press("Remove", "#leaving")
    await room.says("#toasts", "Forgotten for good: Zebedee")
    await expect(room["dialog[open]"]).to_have_count(0)
    await bob.says("#far", "Former pupil 1")
    for tab in (bob, room):
        await expect(tab["#page"]).not_to_contain_text("Zebedee")
    assert "zebedee" not in await everything(site)


async def test_those_who_were_only_removed_can_be_forgotten_later(organise, site):
    await zebedee_and_bob(site)
    await programs(site, "cy")
    room = await organise("/room")
    for name in ("Quentin", "cy"):
        await room[f"#people li:has-text('{name}')"].get_by_role("checkbox").check()
    await room.press("Remove…", "#ticked")
    assert sorted(zipfile.ZipFile(await downloaded(room)).namelist()) == ["adjourn-Zebedee.json", "adjourn-cy.json"]
    await room.page.get_by_label("Keep their id on show").check()
    await room.press("Remove", "#leaving")
    await room.says("#toasts", "Removed for good")
    await room.page.goto("/classes")
    await room.press("Forget removed ids…")
    await room["#forgetting"].get_by_label("Zebedee").check()
    await room.press("Forget", "#forgetting")
    await room.says("#toasts", "Forgotten for good: Zebedee")
    assert await site.app.store.members.removed_names() == ["cy"]
