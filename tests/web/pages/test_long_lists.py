"""The home page goes on with a long list, or says that there is more."""

import pytest
from playwright.async_api import expect

from infra.sql import insert
from server.play import library, lobby, player_lists
from server.store.ratings import UNIT
from tests.club.test_lists import pile_up_challenges
from tests.web.pages.line import Line
from tests.web.pages.test_home import upload

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_long_lists_unfold_or_say_what_they_leave_out(browse, site, monkeypatch):
    monkeypatch.setattr(lobby, "CHALLENGES_A_PAGE", 10)
    monkeypatch.setattr(player_lists, "_PLACES_LISTED", 10)
    monkeypatch.setattr(player_lists, "_MOST_ONLINE_LISTED", 2)
    monkeypatch.setattr(library, "GAMES_A_PAGE", 4)
    monkeypatch.setattr(library, "_GAMES_OF_A_PLAYER", 2)
    _, cat, mal, pal = [await site.login(name) for name in ("ann", "cat", "mal", "pal")]

    def fill():
        yield from pile_up_challenges("ann", 25)
        rows = [(f"junk{place:04}", UNIT * (2000 - place), UNIT, UNIT, 1) for place in range(25)]
        head = "INSERT INTO ratings (user_id, rating, deviation, volatility, games)"
        yield from insert(head, [*rows, ("ann", 1000 * UNIT, UNIT, UNIT, 1)])

    await site.app.store.database.write(fill)
    await (await site.login("bob")).do("challenge cat")
    await cat.do("accept")
    for _ in range(5):
        await mal.do("challenge pal")
        await pal.do("accept")
    tab = await browse("/", "ann")
    for card, count in ("#challenges", 25), ("#ladder", 26):
        await expect(tab[f"{card} li"]).to_have_count(8)
        await tab.press("Show more", card)
        await expect(tab[f"{card} li"]).to_have_count(count)
        await expect(tab[f"{card} .more"]).to_be_hidden()
    await expect(tab["#ladder .place"]).to_have_text([str(place) for place in range(1, 27)])
    await (await site.login("junk0024")).do("cancel")  # its challenge is on the third page
    await expect(tab["#challenges li"]).to_have_count(24)
    await tab.says("#online", "Only the first 2 are listed")
    await expect(tab["#running li"].nth(1)).to_contain_text("cat")
    await expect(tab["#running p a"]).to_have_text(["mal", "pal"])

    tab.expected_error = "413"
    await upload(tab, "1. d4 d5 2. Rd2 Cf6 3. Cc3 Af5 *\n\n" + "(" * 1_000_001)
    await tab.says("#upload-report", "one of these: Spanish, Italian.")
    await tab.says("#upload-report", "Line 3 has over 1,000,000 characters.")


async def test_show_more_works_again_after_the_list_has_changed_while_the_line_was_down(browse, site, monkeypatch):
    monkeypatch.setattr(lobby, "CHALLENGES_A_PAGE", 10)
    await site.login("ann")
    await site.app.store.database.write(lambda: pile_up_challenges("ann", 70))
    tab = await browse("/", "ann", prepare=(line := Line()).prepare)
    await expect(tab["#challenges li"]).to_have_count(8)
    await line.drop(tab)
    await tab.press("Show more", "#challenges")
    await (await site.login("junk0001")).do("cancel")
    await line.mend(tab)
    await expect(tab["#challenges li"]).to_have_count(48)
    await tab.press("Show more", "#challenges")
    await expect(tab["#challenges li"]).to_have_count(69)
