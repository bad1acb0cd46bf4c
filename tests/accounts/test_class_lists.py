import contextlib
import csv
import gzip
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.class_list.columns import ColumnNeeded
from server.class_list.reading import RowFault, read_class_list
from server.class_list.table import ClassListError
from server.cli.class_lists import report
from server.decoding import DecodingError
from server.play.people.accounts import read_user
from tests.support.servers import run_adjourn


def read(data, **options):
    return read_class_list(data.encode() if isinstance(data, str) else data, read_user, **options)


def ids(data, **options):
    found = read(data, **options)
    assert found.problems == []
    return [person.id for person in found.people]


def choices(text, **options):
    with pytest.raises(ColumnNeeded) as raised:
        read(text, **options)
    return [column.number for column in raised.value.columns]


@pytest.mark.parametrize(
    "text",
    [
        "ann\nzoë\nbob",
        "\r\n ann \r\n\r\nzoë\xa0\r\n# left in May\r\nbob\r\n",
        "ann\rzoë\rbob\r",
        "Class 7b, spring\n\nann\nzoë\nbob\n",
        "Roster\nUser ID\nann\nzoë\nbob\n",
        "ann,,\nzoë,,\n,,\nbob,,\n",
        'Name,Username\n"Lee, Ann",ann\n"Zoë\nM",zoë\nName,Username\nBob,"=""bob"""\n',
        "Class;7b;\n;;\nID;First name;login\n1;Ann;ann\n2;Zoë;zoë\n3;Bob;bob\n",
        "sep=|\n#|id\n1|ann\n2|zoë\n3|bob\n",
        "1\tLee, Ann\tann\t7b\n2\tM, Zoë\tzoë\t7b\n3\tRay, Bob\tbob\t7b\n",
        "Nr;Kennung\n1;ann\n2;zoë\n3;bob\n",
        "Name,E-mail\nAnn Lee,ann@school.example\nZoë M,zoë@school.example\nBob Ray,bob@school.example\n",
        "ФИО;Учётка\nЛи Анна;ann\nМ Зоя;zoë\nРэй Боб;bob\n",
        "Leerling;Gebruiker\nAnn Lee;ann\nZoë M;zoë\nBob Ray;bob\n",
        "User ID,Username\n401,ann\n402,zoë\n403,bob\n",
        "ID,Name,School login,Last login\n4011,Ann,ann,2024-01-05\n4012,Zoë,zoë,2024-01-06\n4013,Bob,bob,\n",
        "Key,Username,End\n#01,#ann,#\n#02,#zoë,#\n#03,#bob,#\n",
        "'ann\n'zoë\n'bob\n",
        "Username;Quiz\nPoints possible;10\nann;8\nzoë;9,5\nbob;\nClass average;8,75\n",
        "ann\r\nzoë\r\nbob\r\n\x1a",
        "ann\nzoë\nbob\nTotal: 3\n",
        pytest.param("id,\nann,\nzoë,\nbob,\n" + ",\n" * 65_000, id="empty rows to the sheet's end"),
    ],
)
def test_every_form_gives_the_same_class(text):
    assert ids(text) == ["ann", "zoë", "bob"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((["zoë", "김철수"], name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        (["zoë", "muñoz", "søren"], "cp1252"),
        (["hélène", "iñaki", "inês"], "cp1252"),
        (["zoë", "muñoz", "jack", "emma"], "cp1252"),
        (["jiří", "tomáš", "růžena"], "cp1250"),
        (["γιώργος", "μαρία", "νίκος"], "cp1253"),
        (["太郎", "さくら", "佐藤"], "cp932"),
        (["张伟", "王芳", "李娜"], "gb18030"),
        (["김철수", "이영희", "박민수"], "cp949"),
        (["иван", "мария", "пётр"], "cp1251"),
        (["łukasz", "małgorzata", "michał"], "cp1250"),
    ],
)
def test_encodings(names, encoding):
    assert ids("\r\n".join(["id", *names]).encode(encoding)) == names


def test_a_guessed_encoding_is_named_and_can_be_overruled():
    data = "jiří\n".encode("cp1250")
    assert "--encoding" in next(report(read(data)))
    assert read("jiří\n").guessed_encoding is read(data, encoding="cp1250").guessed_encoding is None
    with pytest.raises(DecodingError, match="not utf-8"):
        read(data, encoding="utf-8")
    assert ids(data, encoding="cp1250") == ["jiří"]


def test_a_pupil_who_goes_by_a_heading_is_kept():
    assert ids("ann\nbob\nuser\ncy\n") == ["ann", "bob", "user", "cy"]


def test_a_column_that_is_in_doubt_must_be_chosen():
    text = "Keresztnév,Vezetéknév\nAnn,Lee\nBob,Ray\n"
    assert choices(text) == [1, 2]
    assert ids(text, column="keresztnév") == ["Ann", "Bob"]
    assert ids(text, column="2", has_header=True) == ["Lee", "Ray"]
    for missing in "login", "0", "3":
        with pytest.raises(ClassListError, match="has no column"):
            ids(text, column=missing)


def test_record_numbers_are_taken_only_if_nothing_else_could_be_a_login():
    assert ids("ID,Voornaam,Surname\n4011,Ann,lee\n4012,Bob,ray\n") == ["4011", "4012"]
    assert ids("Student ID,E-mail\n4011,a@x.example\n4012,b@x.example\n") == ["4011", "4012"]
    assert ids("ID,Username\nann,s4011\nbob,s4012\n") == ["s4011", "s4012"]
    assert ids("ID,Parent login\nann,mum\nbob,dad\n") == ["ann", "bob"]
    assert choices("ID,Class,Kennung\n4011,7b,ann\n4012,7b,bob\n") == [1, 3]
    assert choices("ID,E-mail\n4011,a@x.example\n4012,b@x.example\n") == [1, 2]
    assert ids("ID,Own login,Parent login\n4011,ann,mum\n4012,bob,dad\n") == ["ann", "bob"]
    assert choices("ID,Own login,Old login\n4011,ann,al\n4012,bob,br\n") == [2, 3]


def test_a_gradebooks_own_rows_are_passed_over_but_a_pupil_with_no_id_is_not():
    found = read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz\n,,,,,Muted\n  Höchstpunkte,,,,,10.00\n"
        '"Lee, Ann",40117,S-901,alee,7b,8.00\n"Ray, Bo",40342,S-902,bray,7b,\n"Do, Cy",40343,S-903,cdo,7b,7.00\n'
        '"Fa, Di",40344,,,7b,9.00\nEd New,,,,,\nAverage,,,,,8.00\n'
    )
    assert [person.id for person in found.people] == ["alee", "bray", "cdo"]
    assert [(each.row.line, each.fault) for each in found.passed_over] == [
        (line, RowFault.NO_PERSON) for line in (2, 3, 9)
    ]
    assert [(each.row.line, each.fault) for each in found.problems] == [(7, RowFault.NO_ID), (8, RowFault.NO_ID)]


@pytest.mark.parametrize(
    ("text", "guessed", "with_header", "without"),
    [
        ("Kennung\nann\nbob", "Kennung ann bob", "ann bob", "Kennung ann bob"),
        ("user\nann\nbob", "ann bob", "ann bob", "user ann bob"),
        ("Class 7b\nKennung\nann\nbob", "Kennung ann bob", "ann bob", "Kennung ann bob"),
        ("Kennung der Schüler\nann\nbob", "ann bob", "ann bob", "ann bob"),
        ("Ann;ann\nBob Ray;bob\nCy Do;cy", "ann bob cy", "bob cy", "ann bob cy"),
    ],
)
def test_a_first_row_in_doubt_is_named_and_a_flag_settles_it(text, guessed, with_header, without):
    assert "--no-header" in "\n".join(report(read(text)))
    for has_header, expected in (None, guessed), (True, with_header), (False, without):
        assert ids(text, has_header=has_header) == expected.split()
        assert has_header is None or read(text, has_header=has_header).possible_header is None


def test_each_row_that_gives_no_id_is_named_with_its_reason():
    found = read("7b\nname,id\nAnn,ann\nBob,b o b\nCy,\nAnn B,ANN\nAnn,ann\nLee, Di,di\n# left\nname,id\nEd,ed\n")
    assert [person.id for person in found.people] == ["ann", "ed"]
    said = [
        'the ids are in column 2 ."id"',
        "the names are in column 1",
        "line 2: .* header",
        "line 1: .* title",
        'line 7: "ann" repeats line 3',
    ]
    said += ["line 9: .* comment", "line 10: .* header again", "line 4: .b o b.: An id holds only"]
    said += ["line 5: .* has no id", "line 6: .* by line 3", "line 8: .* more cells"]
    assert all(re.match(*pair) for pair in zip(said, report(found), strict=True))


def test_the_command_shows_the_columns_in_doubt_and_takes_every_flag(tmp_path):
    (file := tmp_path / "7b.csv").write_text("Вучань;Прозвішча\nИван;Петров\n", encoding="cp1251", newline="\r\n")
    add = ("user", "add", file, "--db", tmp_path / "g.db", "--encoding", "cp1251")
    doubt = run_adjourn(*add)
    assert (doubt.returncode, doubt.stdout) == (1, "")
    assert '--column, from 1 ("Вучань, Иван"), 2 ("Прозвішча, Петров")' in doubt.stderr and "--header" in doubt.stderr
    done = run_adjourn(*add, "--header", "--column", "2")
    assert (done.returncode, done.stdout.split()[::2]) == (0, ["Петров"])
    assert 'column 2 ("Прозвішча": "Петров")' in done.stderr and "-header" not in done.stderr


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b" \n,,\n", "empty"),
        (b"id,name\n", "no users"),
        (b"PK\x03\x04", "save it as CSV"),
        (b'id,name\nann,"Ann\nbob,Bob\n', "Line 2 opens a quotation mark"),
        (b"# nobody yet\n", "only comments"),
        (gzip.compress(b"ann\n" * 100_000), "compressed"),
        (b"ann\n" + b"b" * 65_537, "Line 2 has more than 65,536 characters"),
        (b"ann\n" * 20_001, "at most 20,000 lines"),
        ((b"a," * 30_000 + b"\n") * 17, "at most 500,000 cells"),
        (b'"' + (b"a" * 50_000 + b"\n") * 3 + b'"', "Line 1 cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused(data, why):
    with pytest.raises(ClassListError, match=why):
        read(data)


@given(
    st.dictionaries(st.text("bcé김7._", min_size=1, max_size=8), st.text('x ,;"\n', max_size=8), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_a_spreadsheet_writes_is_read_back(remarks, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("remark", "login"), *((v, k) for k, v in remarks.items())])
    assert ids(text.getvalue().encode(encoding)) == [*remarks]


@given(st.text('id ab1,;"\n\r\t@.#\x1b', max_size=40).map(str.encode) | st.binary(max_size=20))
def test_any_bytes_are_read_or_refused_in_printable_words(data):
    with contextlib.suppress(ClassListError, DecodingError):
        assert "\x1b" not in "".join(report(read(data)))
