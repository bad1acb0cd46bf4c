"""A bot's author makes its token on a page, and everyone sees that it is a bot."""

import aiohttp
import pytest
from playwright.async_api import expect

from tests.club.table import play, sit_down

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_token_makes_a_bot_that_is_marked_and_challenged(browse, site):
    tab = await browse("/tokens", "robo", reduced_motion="reduce")
    await tab.page.get_by_label("What it is for").fill("<i>mine</i>")
    await tab.page.get_by_role("button", name="Make a token").dblclick()
    await expect(tab["#tokens strong"]).to_have_text(["<i>mine</i>"])
    await expect(tab["#open-id"]).to_be_visible()
    headers = {"Authorization": f"Bearer {await tab['#value'].input_value()}"}

    async with aiohttp.ClientSession(f"http://127.0.0.1:{site.http_port}", headers=headers) as api:
        assert (await api.post("/api/bot/account/upgrade")).status == 200
        robo, bob = await sit_down(site, "rated", names=("robo", "bob"))
        await play(robo, bob, "e4 e5")
        await bob.do("resign")
        async with api.get("/api/stream/event"):
            ann = await browse("/chess?game=1", "ann")
            await expect(ann[".player:has(.bot:visible) .name"]).to_have_text(["robo"])
            await ann.page.goto("/")
            await expect(ann["#ladder strong"]).to_have_text(["roboBOT", "bob"])
            await ann.page.get_by_label("Leave out bots").check()
            await expect(ann["#ladder strong"]).to_have_text(["bob"])
            await expect(ann["#ladder-file"]).to_have_attribute("href", "/ladder.csv?bots=0")
            await ann.press("Challenge robo", "#bots")
            await ann.press("Send challenge")
            await robo.hear("ann challenges you")

        await tab.page.goto("/tokens")
        await tab.press("Revoke <i>mine</i>")
        await tab.press("Revoke", "#confirm")
        await expect(tab["#tokens li"]).to_have_count(0)
        assert (await api.get("/api/account")).status == 401
