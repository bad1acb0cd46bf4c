"""Class lists of names, from the shell and by upload, and what goes on a login card."""

import csv
import io

import pytest

from server.class_list.names import ids_for
from server.console.spreadsheet import Spreadsheet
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
        ("Jack\nMia\nJack\n", ["Jack", "Mia", "Jack"]),
        ("Name\njack\njack\n", ["jack", "jack"]),
        ("Jack,7b\nMia,7b\nJack,7b\nTom,7b\n", ["Jack", "Mia", "Jack", "Tom"]),
        ("Surname Forename,Reg\nLEE Ann Marie,7B\nRAY Bob,7B\n", ["Ann Marie LEE", "Bob RAY"]),
        ("First name,Surname,Birthday\nMay,Due,12 May\nApril,Page,3 June\n", ["May Due", "April Page"]),
    ],
)
def test_a_list_with_names_and_no_ids_is_read_as_names(text, names):
    found = read(text)
    assert (found.column, found.problems, [each.name for each in found.people]) == (None, [], names)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Parent email\nAnn Lee,carmen@example.org\nBob Ray,dr.ray@example.org\n",
        "Name,Email\nAnn Lee,carmen@one.example\nBob Ray,dr.ray@two.example\n",
        "Pupil,Guardian,Email\nAnn Lee,Jo Lee,jo@example.org\nBob Ray,Al Ray,al@example.org\n",
        "Name,Parent login,Password\nAnn Lee,mum,x7k2\nBob Ray,dad,p9q4\n",
        "Student,Town,Telephone,Sex\nAnn Lee,Leeds,07700900123,f\nBob Ray,York,07700900124,m\n",
        "Name,Test 1,Test 2\nAbgabe,12.05.2025,19.05.2025\nMax,20,25\nAnn Lee,20,25\nBob Ray,3,4\n",
        "Last Name,First Name,Quiz,Essay\nDate,,12-May-25,No due date\nPoints,,20,\nLee,Ann,18,90\nRay,Bob,6,\n",
        "Surname,First name,Test 1\nDue,,12 May\nOut of,,20\nLee,Ann,18\nRay,Bob,11\n",
        "Name,Class\nAnn Lee,7a\nTotal: 1,\nBob Ray,7b\n2 pupils,\nPrinted on 12 May 2025 by Ms Day,\n",
        "Surname,First name,Class,Sex,Test,Note\nOut of,,,,20,ok\nLee,Ann,7b,F,18,ok\nRay,Bob,7b,M,11,ok\n",
        "Ann Lee\nBob Ray\nTotal: 8\n",
        "Ann Lee\nBob Ray\nLiczba uczniów: 2\n",
        "1. Ann Lee\n2. Bob Ray\n",
    ],
)
def test_only_the_pupils_become_accounts_and_nobody_elses_details_become_their_ids(text):
    found = read(text)
    assert (found.problems, [(each.id, each.name) for each in found.people]) == (
        [],
        [(None, "Ann Lee"), (None, "Bob Ray")],
    )


def test_a_name_is_an_id_only_if_it_is_chosen():
    assert ids("First name,Surname\nAda,Byron\nAda,Stone\n", column="surname") == ["Byron", "Stone"]
    assert ids("Ada\nBen\n", column="1") == ids("Ada\nBen\n", from_names=False) == ["Ada", "Ben"]
    assert ids("Player,First name\nada1,Ada\nada2,Ada\n") == ["ada1", "ada2"]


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


async def test_the_shell_says_who_is_who_and_that_the_server_has_closed(operator, either, tmp_path):
    (one := tmp_path / "7a.csv").write_text("username,name,class\njmoss,John Moss,7a\nalee,Ann Lee,7a\n")
    (other := tmp_path / "9c.csv").write_text("username,name,class\njmoss,Jane Moss,9c\nalee,Ann Lee,9c\nbo,Bo Ek,9c\n")
    await operator("add", "bare")
    await Program.log_in(either, "Bo")
    preview = await operator("add", one, other, "--preview", status=1)
    added = await operator("add", one, other, status=1)
    for said in preview.stderr, added.stderr:
        assert 'line 2: "jmoss, Jane Moss" is left out, since that id belongs to jmoss ("John Moss", in "7a")' in said
        assert 'line 3: "alee, Ann Lee" is taken for alee' in said and "belongs to Bo (not a member" in said
    assert [*added.passwords] == ["jmoss", "alee"]
    assert "is now closed to new ids" in added.stderr and "which have no password: Bo\n" in added.stderr
    mended = await operator("add", other, "--new", "2=jane", "--same", "4")
    assert [*mended.passwords] == ["jane", "Bo"] and "closed" not in mended.stderr
    assert await either.app.store.groups.member_ids("9c") == ["alee", "bo", "jane"]


async def test_an_organiser_is_made_and_unmade_only_in_the_shell(operator, either):
    squatter = await Program.log_in(either, "teacher")
    password = (await operator("role", "Teacher", "organiser")).passwords["Teacher"]
    await squatter.hear("logout")
    teacher = await Program.log_in(either, "teacher", password)
    assert (await operator("role", "teacher", "organiser")).stdout == ""
    await teacher.do("groups")
    await operator("role", "teacher", "player")
    assert await teacher.refused("groups") == "organisers-only"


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
    late = await teacher.call("POST", "/members", json={"people": people})
    assert (late.refusal, late["error"]["ids"]) == ((409, "stale"), ["김철수2"])
    assert await site.app.store.users.find("김철수") is None

    people = (await teacher.call("POST", "/class-list", data=CLASS.encode("utf-16")))["people"]
    logins = (added := await teacher.call("POST", "/members", json={"people": people}))["logins"]
    assert added["closed"] and [each["id"] for each in (await teacher.get("/no-password"))["people"]] == ["김철수2"]
    pupil = await visit(site, logins[0]["id"], logins[0]["password"])
    again = (await teacher.call("POST", "/members", json={"people": people}))["logins"]
    assert [each["password"] for each in again] == [None] * 4
    for name, status in ("Ann Lee", 200), ("Ann Other", 409):  # as a program may send them, with no preview
        sent = {"people": [{"id": "ann.l", "real_name": name, "group": "Club"}]}
        assert (await teacher.call("POST", "/members", json=sent)).status == status
    for caller, name in (teacher, "Ann Lee"), (pupil, ""):
        rows = list(csv.reader(io.StringIO((await caller.get("/ladder.csv?group=4b")).text)))
        assert rows[1][:4] == ["1", "Ann.L", name, "1200"]
    for route in "POST /class-list", "POST /members", "GET /no-password", "GET /login-address", "GET /qr.svg":
        method, path = route.split()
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
    cells = next(
        csv.reader(io.StringIO(Spreadsheet().csv([["=1+1", " @x", "a;-2", "-", -3, "Zoë"]]).decode("utf-8-sig")))
    )
    assert cells == ["'=1+1", "' @x", "a;'-2", "'-", "-3", "Zoë"]
