"""Class lists of names, from the shell and by upload, and what goes on a login card."""

import csv
import io

import pytest

from server.class_list.names import ids_for
from server.console.spreadsheet import as_csv
from server.play.organising.enrolment import Planner
from server.play.people.accounts import read_user
from tests.accounts.conftest import operator  # noqa: F401 (fixture)
from tests.accounts.test_class_lists import ids, read
from tests.support.programs import PASSWORD, Program, appoint
from tests.support.servers import run_adjourn
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)

# ruff: noqa: F811 (fixtures)
CLASS = "Class 4b\r\nName;Class;Rating\r\nLee, Ann;4b;1.200\r\nAnn Lowe;4b;\r\nAnn Lee;4b;900\r\n=Bo Ray;4c;fast\r\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Lee\nBob O'Ray\nCy Do\nMadonna\n", ["Ann Lee", "Bob O'Ray", "Cy Do", "Madonna"]),
        ("\nLee, Ann\nRay, Bob\nDo, Cy\n", ["Ann Lee", "Bob Ray", "Cy Do"]),
        ("Class 7b\nAnn Lee\nBob Ray\nCy Do\n", ["Ann Lee", "Bob Ray", "Cy Do"]),
        ("Surname,First name,Elo\nLee,Ann,1200\nRay,Bob,1350\n", ["Ann Lee", "Bob Ray"]),
        ("Nr;Name;Vorname\n1;Müller;Jörg\n2;Özil;Ayşe\n", ["Jörg Müller", "Ayşe Özil"]),
        ("Фамилия\tИмя\nПетров\tИван\nЛи\tАнна\n", ["Иван Петров", "Анна Ли"]),
        ("1,Ann Lee,7b\n2,Bob Ray,7b\n3,Cy Do,7b\n", ["Ann Lee", "Bob Ray", "Cy Do"]),
        ("Nombre,Apellidos\nLucía,García López\nPablo,Ruiz Díaz\n", ["Lucía García López", "Pablo Ruiz Díaz"]),
        ("First name,Surname\nAda,Byron\nAda,Stone\n", ["Ada Byron", "Ada Stone"]),
        ("Name;Vorname\nByron;Ada\nStone;Ada\n", ["Ada Byron", "Ada Stone"]),
        ("First name,Surname\nAda,\nBen,\nAda,\n", ["Ada", "Ben", "Ada"]),
        ("Name,Class\nAnn Lee,7a\nBob Ray,7b\n", ["Ann Lee", "Bob Ray"]),
        ("First name,Surname,Class,Rating\nAnn,Lee,7b,1200\nBob,Ray,7b,1350\nTotal,,,2550\n", ["Ann Lee", "Bob Ray"]),
        ("Last name,First name\n张,伟\n王,芳\n", ["张伟", "王芳"]),
    ],
)
def test_a_list_with_names_and_no_ids_is_read_as_names(text, names):
    found = read(text)
    assert (found.column, found.problems, [each.name for each in found.people]) == (None, [], names)


def test_a_name_is_an_id_if_it_is_chosen_or_stands_alone():
    assert ids("First name,Surname\nAda,Byron\nAda,Stone\n", column="surname") == ["Byron", "Stone"]
    assert ids("Name\nAda\nBen\n") == ids("First name,Class\nAda,7b\nBen,7b\n") == ["Ada", "Ben"]
    assert ids("Player,First name\nada1,Ada\nada2,Ada\n") == ["ada1", "ada2"]


async def test_a_namesake_is_told_from_someone_who_is_listed_again(server):
    store = server.app.store
    planner = Planner(store.members, store.people, store.groups)

    async def plan(names, group="", *, admit=False):
        members = [each.member for each in await planner.plan(read(names.replace(", ", "\n")), group)]
        if admit:
            await store.members.admit([(each, "a hash") for each in members])
        return " ".join(each.user.name for each in members)

    await plan("Mia Wong, Leo King", admit=True)
    await plan("Kit Dale, Lou Eng", "6a", admit=True)
    assert await plan("Mia Wong, Uma Poe, Vic Orr", "5a") == "Mia.W2 Uma.P Vic.O"
    assert await plan("Mia Wong, Mia Wong, Vic Orr", "5a") == "Mia.W2 Mia.W3 Vic.O"
    assert await plan("Mia Wong, Uma Poe, Vic Orr") == "Mia.W Uma.P Vic.O"
    assert await plan("Mia Wong, Leo King", "5a") == "Mia.W Leo.K"
    assert await plan("Kit Dale, Lou Eng") == await plan("Kit Dale, Lou Eng", "7a") == "Kit.D Lou.E"
    assert [await plan("Kit Dale", group) for group in ("", "6a", "7a")] == ["Kit.D", "Kit.D", "Kit.D2"]


async def test_the_shell_previews_and_makes_ids_that_are_nobody_elses(operator, either, tmp_path):
    await Program.log_in(either, "ann.l")
    (file := tmp_path / "4b.csv").write_text(CLASS, encoding="utf-8-sig", newline="")
    preview = await operator("add", file, "--preview")
    assert preview.stdout.splitlines() == [
        "Ann.L2\tAnn Lee\t4b\t1200", "Ann.L3\tAnn Lowe\t4b", "Ann.L4\tAnn Lee\t4b\t900", "Bo.R\t=Bo Ray\t4c"
    ]  # fmt: skip
    assert "line 6" in preview.stderr and await either.app.store.users.find("bo.r") is None
    made = [line.split("\t") for line in (await operator("add", file)).stdout.splitlines()]
    assert [(user_id, name) for user_id, _, name in made][2] == ("Ann.L4", "Ann Lee")
    own = await (await Program.log_in(either, *made[2][:2])).do("player")
    assert (own["rating"], own["groups"], own["real_name"]) == (900, ["4b"], "Ann Lee")
    assert (await operator("add", file)).stdout == ""

    file.write_text("Ann Lee\nCy Do\n")
    other_class = await operator("add", file, "--group", "9a", "--preview")
    assert other_class.stdout.split("\t")[0] == "Ann.L5"
    file.write_text(CLASS.replace("4b", "5b").replace("4c", "5c"))
    assert (await operator("add", file)).stdout == ""


async def test_an_organiser_is_made_and_unmade_only_in_the_shell(operator, either):
    squatter = await Program.log_in(either, "teacher")
    password = (await operator("role", "Teacher", "organiser")).passwords["Teacher"]
    await squatter.hear("logout")
    teacher = await Program.log_in(either, "teacher", password)
    assert (await operator("role", "teacher", "organiser")).stdout == ""
    await teacher.do("groups")
    await operator("role", "teacher", "player")
    assert await teacher.refused("groups") == "organisers-only"


def test_serve_names_the_command_for_the_first_organiser(start_process):
    server = start_process()
    assert f"user role teacher organiser --db {server.db}" in server.output()


async def test_all_games_between_two_are_exported_once(server):
    ann, bob = await Program.log_in(server, "ann"), await Program.log_in(server, "bob")
    await ann.do("start", "e4", "challenge bob")
    await bob.do("accept ann")
    for more, games in ((), 1), (("--since", "2001-01-01", "--id", "ann"), 2), (("--since", "2999-01-01"), 0):
        assert run_adjourn("pgn", "export", "--all", *more, "--db", server.db).stdout.count("[Event ") == games


async def teacher_at(site, visit):
    await appoint(site)
    return await visit(site, "teacher", PASSWORD)


async def test_an_upload_is_previewed_and_then_stored_whole_or_not_at_all(start_site, visit, db):
    teacher = await teacher_at(site := await start_site(db), visit)
    preview = await teacher.call("POST", "/class-list?group=Year 4", data="이름\n김철수\n김철수\n".encode("cp949"))
    people = preview["people"]
    assert [(each["id"], each["group"]) for each in people] == [("김철수", "Year 4"), ("김철수2", "Year 4")]
    await visit(site, "김철수2")
    assert (await teacher.call("POST", "/members", json={"people": people})).refusal == (409, "stale")
    assert await site.app.store.users.find("김철수") is None

    people = (await teacher.call("POST", "/class-list", data=CLASS.encode("utf-16")))["people"]
    logins = (await teacher.call("POST", "/members", json={"people": people}))["logins"]
    pupil = await visit(site, logins[0]["id"], logins[0]["password"])
    again = (await teacher.call("POST", "/members", json={"people": people}))["logins"]
    assert [each["password"] for each in again] == [None] * 4
    for caller, name in (teacher, "Ann Lee"), (pupil, ""):
        rows = list(csv.reader(io.StringIO((await caller.get("/ladder.csv?group=4b")).text)))
        assert rows[1][:4] == ["1", "Ann.L", name, "1200"]
    for method, path in ("POST", "/class-list"), ("POST", "/members"), ("GET", "/login-address"), ("GET", "/qr.svg"):
        assert (await pupil.call(method, path, json={"people": people})).refusal == (403, "not-allowed")
    for data, reason in (
        (b"a,b\nc,d\ne,f\n", "column-needed"),
        (b"PK\x03\x04", "class-list"),
        (b" " * 5 * 2**20, "too-large"),
    ):
        assert (await teacher.call("POST", "/class-list", data=io.BytesIO(data)))["error"]["reason"] == reason


async def test_a_card_never_names_this_machine_as_localhost(start_site, visit):
    teacher = await teacher_at(await start_site(), visit)
    assert (await teacher.get("/login-address"))["addresses"] == []
    cookie = "; ".join(f"{each.key}={each.value}" for each in teacher.session.cookie_jar)
    through_a_proxy = await teacher.get("/login-address", {"Host": "192.0.2.7:81", "Cookie": cookie})
    assert through_a_proxy["addresses"] == ["http://192.0.2.7:81/"]
    assert "<svg" in (await teacher.get("/qr.svg?address=http://192.0.2.7:81/&id=Zoë")).text


@pytest.mark.parametrize("name", ["محمد علي", "Zoë d'Arc", "A" * 90 + " B", "佐藤 さくら", "राम शर्मा", "- Ann -"])
def test_a_name_in_any_script_gives_an_id(name):
    series = ids_for(name)
    assert len({read_user(next(series)).id for _ in range(12)}) == 12


def test_users_text_is_no_formula_in_a_spreadsheet():
    cells = next(csv.reader(io.StringIO(as_csv([["=1+1", " @x", "a;-2", "-", -3, "Zoë"]]).decode("utf-8-sig"))))
    assert cells == ["'=1+1", "' @x", "a;'-2", "'-", "-3", "Zoë"]
