import contextlib
import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.class_list.table import ClassListError
from server.cli.class_list.reading import read_class_list


def ids(data, **options):
    found = read_class_list(data.encode() if isinstance(data, str) else data, **options)
    assert found.problems == []
    return [user.name for user in found.users]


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
    ],
)
def test_every_form_gives_the_same_class(text):
    assert ids(text) == ["ann", "zoë", "bob"]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((["zoë", "김철수"], name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        (["zoë", "muñoz", "søren"], "cp1252"),
        (["김철수", "이영희", "박민수"], "cp949"),
        (["иван", "мария", "пётр"], "cp1251"),
        (["łukasz", "małgorzata", "michał"], "cp1250"),
    ],
)
def test_encodings(names, encoding):
    assert ids("\r\n".join(["id", *names]).encode(encoding)) == names


def test_a_guessed_encoding_is_named_and_can_be_overruled():
    data = "jiří\n".encode("cp1250")
    assert "--encoding" in read_class_list(data).notes[0]
    assert ids(data, encoding="cp1250") == ["jiří"]


def test_a_pupil_who_goes_by_a_heading_is_kept():
    assert ids("ann\nbob\nuser\ncy\n") == ["ann", "bob", "user", "cy"]


def test_a_column_that_is_in_doubt_must_be_chosen():
    text = "First name,Surname\nAnn,Lee\nBob,Ray\n"
    with pytest.raises(ClassListError, match=r'--column, from 1 \("First name"\), 2 \("Surname"\)'):
        ids(text)
    assert ids(text, column="first name") == ["Ann", "Bob"]
    assert ids(text, column="2") == ["Lee", "Ray"]
    for missing in "login", "0", "3":
        with pytest.raises(ClassListError, match="it has no column"):
            ids(text, column=missing)


def test_each_row_that_gives_no_id_is_named_with_its_reason():
    found = read_class_list(b"name,id\nAnn,ann\nBob,b o b\nCy,\nAnn B,ANN\nAnn,ann\nLee, Di,di\nEd,ed\n")
    assert [user.name for user in found.users] == ["ann", "ed"]
    reasons = ["line 3: .b o b.: an id holds only", "line 4: .* has no id", "line 5: .* by line 2", "line 7: .* more"]
    assert len(found.problems) == len(reasons)
    assert all(map(re.match, reasons, found.problems))
    assert found.notes[-1] == 'line 6: "ann" repeats line 2'


def test_full_names_are_not_passed_over_as_titles():
    assert len(read_class_list(b"Ann Lee\nBob Ray\nCy Do\nDi Fa\nMadonna\n").problems) == 4


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b" \n,,\n", "empty"),
        (b"id,name\n", "no users"),
        (b"PK\x03\x04", "save it as CSV"),
        (b'id,name\nann,"Ann\nbob,Bob\n', "line 2 opens a quotation mark"),
        (b"\xef\xbb\xbfzo\xeb", "--encoding"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(data, why):
    with pytest.raises(ClassListError, match=why):
        read_class_list(data)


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
    with contextlib.suppress(ClassListError):
        found = read_class_list(data)
        assert "\x1b" not in "".join(found.notes + found.problems)
