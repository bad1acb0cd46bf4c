"""A teacher with a list of names and no shell: the class list, the login cards, and a whole lesson."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.async_api import expect

from infra.sql import StorageError
from server.store.groups import Group
from server.store.users import User
from tests.support.programs import Program
from tests.support.servers import overrule
from tests.web.pages.tab import UPRIGHT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

ADDRESS = "http://chess.school.example/"
NAMES = ["Ann Lee", "Ann Lowe", "Bo Ek", "Chloé Roy", "Dev Rao", "Иван Петров", "Mia O'Neil", "佐藤 さくら"]


async def upload(tab, data):
    await tab.choose_file("#choose-file", "class.csv", data)


async def logins(tab):
    ids, passwords = [await tab[f".login-cards .{part}"].all_text_contents() for part in ("id", "password")]
    return dict(zip(ids, passwords, strict=True))


async def test_a_class_of_eight_from_a_list_of_names_to_the_bell(organise, browse, site):
    await overrule(site, address=ADDRESS)
    teacher = await organise("/")
    requested = []
    teacher.page.on("request", lambda request: requested.append(request.url))
    await teacher["#to-room"].click()
    await teacher.page.get_by_role("link", name="Add a class").click()
    await upload(teacher, "\r\n".join(["Name", *NAMES]).encode("utf-8-sig"))
    await expect(teacher["#people bdi"]).to_have_text(NAMES)
    assert await site.app.accounts.find("bo.e") is None
    await teacher.page.get_by_label("Group").fill("Year 7")
    await teacher["#add"].dblclick()
    await teacher.says("#sheet", "8 cards")

    cards = await logins(teacher)
    await expect(teacher[".login-cards h2"]).to_have_text(NAMES)
    await expect(teacher[".login-cards .address"]).to_have_text([ADDRESS.rstrip("/")] * 8)
    codes = await teacher[".login-cards img:visible"].evaluate_all("all => all.map((each) => each.src)")
    assert [parse_qs(urlsplit(code).query) for code in codes] == [{"address": [ADDRESS], "id": [i]} for i in cards]
    await teacher.press("Done")
    await teacher.press("Cancel", "#confirm")  # they are not printed yet
    await teacher.page.emulate_media(media="print")
    assert (await teacher["body"].inner_text()).startswith(NAMES[0])
    await teacher.page.emulate_media(media="screen")
    assert len(re.findall(rb"/Type /Page\b", await teacher.page.pdf(format="A4"))) == 1
    stored = await teacher.page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    await teacher.press("Done")
    await teacher.press("Yes, close", "#confirm")  # the print may have been cancelled
    await teacher.says("#counts", "8 away")
    assert not [password for password in cards.values() if password in stored + " ".join(requested)]

    # One game is played in two browsers, and the other pupils are programs.
    (anns_id, anns_password), *others = cards.items()
    ann = await browse(f"/?{urlencode({'id': anns_id})}", viewport=UPRIGHT, reduced_motion="reduce")
    await expect(ann["#login [name=password]"]).to_be_focused()
    await ann.page.keyboard.insert_text(anns_password)
    await ann.keys("Enter")
    await expect(ann["#user"]).to_have_text(anns_id)
    for card in others:
        await Program.log_in(site, *card)
    await teacher.says("#counts", "8 free")
    await teacher.press("Pair all…")
    await teacher["#pairing"].get_by_role("button", name="Start").dblclick()
    await teacher.says("#paired", "4 games begun")
    await teacher.says("#counts", "8 playing")

    await ann.says("#terms", "10+5")
    opponents_id = await ann["#far .name"].text_content()
    opponent = await browse("/chess", viewport=UPRIGHT, reduced_motion="reduce")
    await opponent.log_in(opponents_id, cards[opponents_id])
    await opponent.says("#terms", "10+5")
    white, black = (ann, opponent) if await ann["#near"].get_attribute("data-colour") == "white" else (opponent, ann)
    await white.play("e2e4")
    await black.says("#state", "Your turn")
    await black.play("e7e5")
    await expect(black[".clock.running"]).to_have_count(1)

    await teacher.press("Pause all")
    await expect(teacher["#games .badge"]).to_have_text(["Paused"] * 4)
    for pupil in (white, black):
        await pupil.says("#state", "A teacher or organiser has paused the game")
        await expect(pupil[".clock.running"]).to_have_count(0)
    await teacher.press("Resume all")
    await white.says("#state", "Your turn")
    await white.play("g1f3")

    await teacher.press("New password for Ann Lee")
    await teacher.press("Reset", "#confirm")
    await teacher.says("#sheet", "1 card")
    [(user_id, password)] = (await logins(teacher)).items()
    await ann.says("#login", "the id has a new password")
    await ann.log_in(user_id, password)
    await expect(ann["#user"]).to_have_text(anns_id)
    await ann.page.goto("/?id=Bo.E")  # someone else's card, on a shared device
    await ann.press("Log out", "#toasts")
    await expect(ann.page.get_by_label("User id")).to_have_value("Bo.E")
    await ann.says("#newcomers", "the password that is on your card")


async def test_a_doubtful_list_asks_and_an_interrupted_one_goes_on(organise, site, monkeypatch):
    teacher = await organise("/class")
    teacher.expected_error = "status of"
    await upload(teacher, b"PK\x03\x04")
    await teacher.says("#problem", "save it as CSV")
    await upload(teacher, "Name\nИван Петров\nОльга Смирнова\nДмитрий Кузнецов\n".encode("cp1251"))
    await teacher.says("#remarks", "not Unicode")
    await teacher["[name=encoding]"].select_option("cp1253")
    await expect(teacher["#people"]).not_to_contain_text("Иван")
    await teacher["[name=encoding]"].select_option("cp1251")
    await teacher.says("#people", "Иван Петров")

    await teacher["#pasted"].fill("Name\n<img src=x> Lee\n<> <>")
    await teacher.says("#people", "<img src=x> Lee")
    await teacher.says("#remarks", "“<> <>”: It has no name")
    await teacher["#pasted"].fill("".join(f"a{row},pupil{row}\n" for row in range(12)) + "b,no good\n")
    await teacher.says("#problem", "Choose one under Ids")
    await teacher["[name=ids]"].select_option("2")
    await teacher.says("#summary", "12 people. Ids are taken from column 2")
    await teacher.says("#remarks", "Line 13, “b, no good”: An id has 1 to 32")

    admit, calls = site.app.store.members.admit, []

    async def fail_once(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 2:
            raise StorageError("the disk is full")
        return await admit(*arguments, **options)

    monkeypatch.setattr(site.app.store.members, "admit", fail_once)
    await teacher.press("Add 12 people")
    await teacher.says("#sheet", "2 people may not be done yet")
    await teacher.says("#sheet", "cards have no address")
    await expect(teacher[".login-cards .address"]).to_have_text([""] * 10)
    await teacher.press("Try the rest again")
    await teacher.says("#sheet", "12 cards")
    await teacher.press("Done")
    await teacher.press("Close", "#confirm")
    await teacher.says("#counts", "12 away")

    await teacher.page.goto("/class")
    await teacher["#pasted"].fill("id\npupil3\n")
    await teacher.says("#summary", "1 id exists already")
    await teacher.press("Add 1 person")
    await teacher.says("#sheet", "keep the password that they had: pupil3")
    await teacher.press("Give them new passwords")
    await teacher.press("Reset", "#confirm")
    await teacher.says("#sheet", "1 card")
    pupil = await Program.log_in(site, "pupil3", (await logins(teacher))["pupil3"])
    assert pupil.welcome["user"] == "pupil3"


async def test_the_teacher_says_who_is_who_and_removes_the_ids_that_have_no_password(organise, site):
    for name in "stranger", "kept", "jmoss", "pupil":
        await Program.log_in(site, name)
    await site.app.store.groups.add(Group("1a", "1a"), ["pupil"])
    teacher = await organise("/class")
    teacher.expected_error = "status of"
    await teacher["#pasted"].fill("Jane,Moss\nAnn,Lee\nBo,Ek\nNo,Body\n")
    await teacher["[name=names]"].select_option("1")
    await teacher["[name=surnames]"].select_option("2")
    await teacher.page.get_by_label("No Body", exact=True).uncheck()
    await teacher.page.get_by_label("Group").fill("7b")
    for typed, said in ("a,b", "An id has 1 to 32"), ("jmoss", "That id is taken"):
        await teacher.page.get_by_label("Id of Jane Moss").fill(typed)
        await teacher.keys("Tab")
        await teacher.says("#people", said)
    await teacher.press("Add 3 people")
    await expect(teacher.page.get_by_label("Who is Jane Moss?")).to_be_focused()
    await teacher.page.get_by_label("Who is Jane Moss?").select_option("jmoss")
    await teacher.says("#summary", "1 id exists already")
    await teacher.page.get_by_label("Id of Bo Ek").fill("bo")
    await teacher.keys("Tab")
    await expect(teacher["#people"]).not_to_have_attribute("aria-busy", "true")

    await Program.log_in(site, "Ann.L")
    await teacher.press("Add 3 people")
    await teacher.says("#sheet", "taken, changed or given up Ann.L")
    await teacher.press("Done")
    await expect(teacher.page.get_by_label("Id of Ann Lee")).to_have_value("Ann.L2")
    await expect(teacher.page.get_by_label("Id of Jane Moss")).to_have_value("jmoss")
    await site.app.store.members.remove("jmoss")
    await site.app.store.users.add(User("jmoss", "jmoss"))  # someone else, of whom the teacher has said nothing
    await teacher.page.get_by_label("Group").fill("7c")
    await expect(teacher.page.get_by_label("Id of Jane Moss")).to_have_value("Jane.M")
    await teacher.press("Add 3 people")
    await teacher.says("#no-password", "now closed to new ids")
    assert [*await logins(teacher)] == ["Jane.M", "Ann.L2", "bo"]

    await teacher.page.get_by_label("kept").uncheck()
    await teacher.press("Remove the ticked ids…")
    for name in "Ann.L", "jmoss", "stranger":
        await teacher.says("#leaving", name)
    await teacher.press("Remove", "#leaving")
    await expect(teacher["#no-password li"]).to_have_text(["kept", "pupil, in 1a"])
    assert await site.app.accounts.find("stranger") is None
