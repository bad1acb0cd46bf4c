"""A teacher looks through a pack, mends it and prunes it."""

import pytest
from playwright.async_api import expect

from tests.support.programs import PASSWORD, organiser
from tests.teaching.packs import EPD, PGN, STUDY, put

pytestmark = pytest.mark.asyncio(loop_scope="session")

PROMOTION = '7k/P7/6K1/8/8/8/8/8 w - - bm a8=Q#; id "Crown";\n'


async def play(tab, dialog, *moves):
    for move in moves:
        for square in move[:2], move[2:]:
            await tab[f"{dialog} [data-square={square}]"].click()
        await expect(tab[f"{dialog} .board [data-marks~=pending]"]).to_have_count(0)


@pytest.mark.slow
async def test_a_pack_is_tried_mended_put_in_order_pruned_and_assigned(browse, start_site):
    site = await start_site(engine="none")
    await site.login("ann")
    await (await organiser(site)).do("group 4b add ann")
    await put(site, "Week", STUDY + "\n" + PGN)
    await put(site, "Other", EPD + PROMOTION)
    tab = await browse("/homework?group=4b&pack=Week", server=site)
    await tab.log_in("teacher", PASSWORD)
    await tab.page.get_by_role("link", name="Edit…").click()
    first, titles = ".exercise:first-child", tab[".exercise .texts > :first-child"]
    await expect(titles).to_have_text(["Forks: Chapter 1", "Zoë's lesson", "White to move"])

    await tab.press("Try it", first)
    await tab.says("#trying", "Win the <b>rook</b>.")
    await play(tab, "#trying", "d5f6")
    await tab.says("#trying", "That wins nothing.")
    await play(tab, "#trying", "d5c7", "c7a8")
    await tab.says("#trying", "Solved!")
    await tab.press("Next puzzle")
    await tab.says("#trying", "White mates in 2")
    await tab.keys("Escape")  # from the board, which has the focus
    await expect(tab["#trying"]).to_have_count(0)

    await tab.press("Edit…", first)
    await tab.press("Start again")
    await tab.says("#making", "White begins")
    await play(tab, "#making", "d5c7", "e8d8", "c7a8")
    await tab.says("#making", "it is a new puzzle")
    await tab["#making [name=title]"].fill("<i>Fork</i>")
    await tab.press("Save")
    await tab.says("#confirm", 'no longer fits, and is left out: "And now?"')
    await tab.press("Save it anyway")
    await tab.says(first, "1. Nc7+ Kd8 2. Nxa8")
    await expect(tab[f"{first} [data-action=change]"]).to_be_focused()

    await tab[f"{first} [data-action=later]"].focus()
    for number in 2, 3:  # the focus goes with it
        await tab.keys("Enter")
        await tab.says("#spoken", f"It is number {number} now.")
    await expect(titles).to_have_text(["Zoë's lesson", "White to move", "<i>Fork</i>"])
    await tab[".exercise:last-child .diagram"].drag_to(tab[first])
    await expect(titles).to_have_text(["<i>Fork</i>", "Zoë's lesson", "White to move"])

    await tab.page.get_by_label("Select all").check()
    await tab[f"{first} input"].uncheck()
    await tab.press("Remove 2 ticked…")
    await tab.press("Remove", "#confirm")
    await expect(titles).to_have_text(["<i>Fork</i>"])
    await tab.press("Assign…")
    await tab.press("Assign")
    await tab.says("#toasts", "It is homework for 4b.")
    await tab.press("Remove…", first)
    await tab.says("#confirm", "Remove the pack Week?")
    await tab.says("#confirm", "ann")

    await tab.page.goto("/pack?name=Other")
    await tab.press("Edit…", ".exercise:last-child")
    await tab.press("Another solution")
    await tab.says("#making", "White begins")
    await play(tab, "#making", "a7a8")
    await tab.press("rook")
    await tab.says("#making", "a8=R#")
    await tab.press("Save")
    await tab.says(".exercise:last-child", "Also right: 1. a8=R#")
