"""What a teacher downloads and uploads, in their language."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from server.cli import desktop
from server.cli.commands.stop import stop
from server.console.spreadsheet import Spreadsheet
from server.languages import Languages, shipped
from server.words import ENGLISH
from tests.accounts.test_class_lists import read
from tests.classes.school import School
from tests.support.made_up import english_in, made_up_language
from tests.support.programs import PASSWORD
from tests.teaching.test_records import EPD, put
from tests.web.conftest import start_site, visit  # noqa: F401 (fixtures)

# ruff: noqa: F811 (fixtures)

FILES = ("/ladder.csv?group=7a", "/marks.csv?group=7a", "/progress.csv?pack=week&group=7a")
WITH_SEMICOLONS = [each.code for each in shipped() if each.decimal_marks.get("") == ","]
SPANISH = Languages(shipped()).find("es")


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    return made_up_language(tmp_path_factory.mktemp("locale"))


async def teacher_of_a_class(site, visit):
    school = await School.open(site)
    await put(site, "week", EPD)
    await school.head.do("name ann Íñigo", "name bob 조은별")
    await school.kim.do("assign week group:7a due 2020-01-01", "pair ann bob rated", "result 1 0-1")
    await school.ann.do("homework week", "Ra8")
    return await visit(site, "kim", PASSWORD)


@pytest.mark.parametrize(
    ("country", "written"),
    [*((each, "2,5;a,'=b") for each in ("", "ES", "AR", "CR", "FR")), *((each, '2.5,"a,=b"') for each in ("MX", "US"))],
)
def test_the_country_chooses_the_separator_and_the_decimal_mark(country, written):
    assert Spreadsheet.in_country(SPANISH, country).csv([[2.5, "a,=b"]]) == f"\ufeff{written}\r\n".encode()
    assert Spreadsheet.in_country(ENGLISH, country).csv([[2.5, "3-2"]]) == "\ufeff2.5,3-2\r\n".encode()


def test_an_id_becomes_no_date_or_number_and_is_read_back():
    written = Spreadsheet(SPANISH, ",").csv([["id", "name"], ["3-2-15", "Ana"], ["0412", "Eva"]])
    assert b'"=""3-2-15""";Ana' in written
    assert [each.id for each in read(written).people] == ["3-2-15", "0412"]


async def test_a_download_in_any_language_is_a_class_list(start_site, visit):
    kim = await teacher_of_a_class(await start_site(), visit)
    for code in ("es-MX", *(each.code for each in shipped())):
        for path in FILES:
            text = (await kim.get(path, {"Accept-Language": f"{code},en;q=0.5"})).text
            assert text.startswith("\ufeff") and (";" in text) == (code in WITH_SEMICOLONS)
            found = read(text)
            assert {(each.id, each.name) for each in found.people} == {("ann", "Íñigo"), ("bob", "조은별")}, text
            assert bool(found.rating_column) == ("progress" not in path), text


async def test_no_english_is_left_in_a_file_or_in_the_report_on_one(start_site, visit, made_up):
    site = await start_site(language=made_up)
    kim = await teacher_of_a_class(site, visit)
    for path in FILES:
        text = (await kim.get(path)).text
        assert english_in(" ".join(map(" ".join, csv.reader(io.StringIO(text))))) <= {"ann", "bob", "week"}
    for path, data in UPLOADS:
        answer = json.loads((await kim.call("POST", path, data=data.encode())).text)
        assert (said := [*prose_in(answer)]) and not english_in(" ".join(said)) - {"ann", "Level"}, (path, data, said)


UPLOADS = [
    ("/class-list", ""),
    ("/class-list", "%PDF"),
    ("/class-list?column=9", "a,b\nc,d"),
    ("/class-list?encoding=x", "ann"),
    ("/class-list?group=7a", "7b\n\nid,name,rating\nann,X Y,9\nann,Z Q,\n?!,A B,\n,C D,"),
    ("/pack?name=x", "?"),
    ("/pack?name=x", f"{EPD}\n8/8/8/8/8/8/8/8 w - - bm e4;\n6k1/8/8/8/8/8/8/R3K3 w - - bm Qa9;"),
    ("/pack?name=x", "#####\n#@$ #\n#####\n\n#####\n# $.#\n#####\n"),
    (
        "/pack?name=x",
        '?\n[FEN "6k1/8/8/8/8/8/8/R3K3 w - - 0 1"]\n\n1. Ra9 *\n\n[FEN "x"]\n\n*\n\n[White "x"]\n\n1. e4 *',
    ),
    (
        "/pgn",
        '[White "x"]\n\n1. e4 e4 *\n\n[FEN "x"]\n\n*\n\n[Variant "x"]\n\n1. e4 *\n\n[Result "1-0"]\n\n1. e4 ( 0-1',
    ),
    ("/pgn", '[White "x"]\n\n1. f3 e5 2. g4 Qh4 1-0\n\n[White "y"]\n\n1. e4 (1. e5) {'),
    ("/pgn", "\0\1\2"),
]


def prose_in(value, key=""):
    if isinstance(value, dict):
        for name, each in value.items():
            yield from prose_in(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from prose_in(each, key)
    elif key in ("message", "explanation", "summary", "notes", "lines") or (key == "why" and " " in value):
        yield value


def test_the_start_menu_is_answered_in_its_language_and_the_shell_in_english(tmp_path, monkeypatch, made_up):
    monkeypatch.setattr(desktop, "shipped", lambda: [made_up])
    database = ["--db", str(tmp_path / "a.db")]
    assert not english_in(
        CliRunner().invoke(stop, [*database, "--window-language", "xx"], catch_exceptions=False).output
    )
    assert CliRunner().invoke(stop, database).output == "Adjourn is not running.\n"
