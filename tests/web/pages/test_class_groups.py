"""A teacher adds a list that has several groups for each pupil."""

import pytest
from playwright.async_api import expect

from server.play.people.accounts import read_user
from server.play.people.passwords import hash_password
from server.store.groups import Group
from server.store.users import Role
from tests.support.programs import PASSWORD, Program

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

ROWS = "Name,Year,Class,House,Club\nAnn Lee,5,A,Red,Art\nAnn Lee,5,A,Red,Chess\nBob Ray,5,A,Blue,Chess\n"


async def test_a_teacher_chooses_the_groups_and_is_kept_out_of_a_colleagues(browse, site):
    store = site.app.store
    await store.people.appoint(read_user("kim"), hash_password(PASSWORD), Role.TEACHER)
    await Program.log_in(site, "zed")
    for name in "A", "Red":
        await store.groups.add(Group(name.lower(), name), ["zed"])
    tab = await browse("/class")
    tab.expected_error = "status of"
    await tab.log_in("kim", PASSWORD)
    await tab["#pasted"].fill("Ann Lee\nBob Ray")
    await tab.says("#summary", "Type the name of their class")
    await tab["#pasted"].fill(ROWS)
    await tab.says("#problem", "group A, and it is not yours")
    await tab["[name=classes]"].select_option("2")
    await tab.says("#groups", "Group: 5 (3, new)")
    await tab.says("#remarks", "“House”, and “Club” make no groups")
    await tab["[name=letters]"].select_option("3")
    await (house := tab.page.get_by_role("checkbox", name="House")).check()
    await tab.says("#problem", "group Red, and it is not yours")
    await house.uncheck()
    await tab.page.get_by_role("checkbox", name="Club").check()
    await tab.says("#remarks", "Line 3 has an earlier row's name")
    await tab.page.get_by_label("Rows with the same name are one pupil").check()
    await tab.page.get_by_label("Also put everyone in").fill("Monday, Hall")
    await tab.says("#groups", "5 A (2, new), Art (1, new), Chess (2, new), Monday (2, new), and Hall (2, new)")
    await tab.press("Add 2 people")
    await expect(tab[".login-cards h2"]).to_have_text(["Ann Lee", "Bob Ray"])
    await tab.says("#no-password", "An organiser can open it again")
    await expect(tab["#sheet"]).not_to_contain_text("zed")
    sizes = {group.name: size for group, size in (await store.groups.sizes("kim")).items()}
    assert sizes == {"5 A": 2, "Art": 1, "Chess": 2, "Monday": 2, "Hall": 2}

    tab.page.on("dialog", lambda dialog: dialog.accept())
    await tab.page.goto("/class?group=5 A")
    await tab["#pasted"].fill("Cy Do\nDi Ek\nEd Fo\nFay Go\nGus Ho")
    await tab.says("#remarks", "5 new pupils join 5 A, which exists already")
