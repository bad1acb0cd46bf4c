"""A school with two teachers, in browsers: the head sets it up, and they give their lessons side by side."""

import pytest
from playwright.async_api import expect

from tests.classes.school import School
from tests.support.programs import organiser, programs
from tests.support.servers import overrule

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

CLASSES = {"7a": {"ann": "Ann Quill", "bob": "Bob Ray", "eve": "Eve Sand"}, "8b": {"cy": "Cy Tate", "dee": "Dee Vale"}}


async def go_to(tab, page):
    await tab["#tabs"].get_by_role("link", name=page, exact=True).click()


async def add_teacher(head, browse, user_id, group):
    await head.press("Add a teacher…")
    await head.page.get_by_label("Real name").fill(f"Mx {user_id.title()}")
    await head.page.get_by_label("An id").fill(user_id)
    await head.press("Add", "#teacher-adding")
    password = await head[".login-cards .password"].inner_text()
    await head.press("Done")
    await head.press("Teachers…", f'[data-class="{group}"]')
    await head["#sharing"].get_by_label(user_id).check()
    await head.says("#sharing .note", f"{user_id} teaches {group}")
    await head.press("Close", "#sharing")
    tab = await browse("/room")
    await tab.log_in(user_id, password)
    await expect(tab["#group"]).to_have_value(group)
    return tab


async def let_in(teacher, browse, names):
    await teacher.press("Class code")
    await expect(teacher["#code"]).not_to_be_empty()
    code, tablets = await teacher["#code"].inner_text(), []
    for name in names:
        tablets.append(tablet := await browse("/join", reduced_motion="reduce"))
        tablet.expected_error = "40"  # its login ends under it
        await tablet.join(code, name)
    await go_to(teacher, "Room")
    await teacher.says("#counts", f"{len(names)} free")
    return tablets


async def test_two_teachers_give_lessons_side_by_side(organise, browse, site):
    await overrule(site, address="http://chess.school.example/")
    office = await organiser(site, "office")
    for group, names in CLASSES.items():
        for pupil in await programs(site, " ".join(names)):
            await pupil.do("quit")
        await office.do(f"group {group} add {' '.join(names)}", *(f"name {each} {names[each]}" for each in names))
    head = await organise("/classes")
    kim, lee = await add_teacher(head, browse, "kim", "7a"), await add_teacher(head, browse, "lee", "8b")
    await expect(kim["#tabs a:visible"]).not_to_contain_text(["Settings"])
    ann, bob, eve = await let_in(kim, browse, CLASSES["7a"].values())
    cy, dee = await let_in(lee, browse, CLASSES["8b"].values())

    await kim.press("Pair all…")
    await kim["#pairing"].get_by_label("Eve Sand").uncheck()
    await lee.press("Pair all…")
    for teacher in (kim, lee):
        await teacher.press("Start", "#pairing")
        await teacher.says("#paired", "1 game begun")
        await expect(teacher["#games li"]).to_have_count(1)
    for tablet in (ann, bob, cy, dee):
        await tablet.shows("e2", "white pawn")

    await kim.press("Announce…")
    await kim.page.get_by_label("Your words").fill("Two more minutes")
    await kim.press("Announce", "#announcement")
    await eve.says("#toasts", "Two more minutes")
    await kim.press("End lesson…")
    await kim.press("End lesson", "#confirm")
    await kim.says("#games", "Paused")
    for tablet in (ann, bob, eve):
        await tablet.page.wait_for_url("**/join*")
    await lee.press("Resume all")
    await lee.says("#toasts", "No such game was paused")
    white = cy if (await lee["#games li bdi"].first.inner_text()) == "cy" else dee
    await white.play("e2e4")
    assert "minutes" not in await cy["#toasts"].inner_text()
    assert "Quill" not in await lee["body"].inner_text() and "7a" not in await lee["#log"].inner_text()

    await kim.press("Void the leftovers…")
    await kim.says("#confirm-people", "Ann Quill")
    await kim.press("Void", "#confirm")
    await kim.says("#toasts", "1 game is void")
    await go_to(kim, "Classes")
    await kim.press("Move up…")
    await kim.press("Rename", "#renaming")
    await expect(head["#classes strong"]).to_have_text(["8a", "8b"])


async def test_a_class_that_is_unshared_leaves_the_teachers_open_page(organise, site):
    school = await School.open(site)
    await school.head.do("group 8b share kim")
    kim = await organise("/room", "kim")
    await expect(kim["#people strong"].first).to_have_text("ann")
    await kim["[data-id=ann] input"].check()
    await kim.press("Take out of group")
    await kim.says("#confirm", "only an organiser can put them back")
    await kim.press("Cancel", "#confirm")
    await school.head.do("group 7a unshare kim")
    await expect(kim["#people li strong"]).to_have_text(["cy", "dee"])
    await expect(kim["#log"]).not_to_contain_text("ann")
