"""The groups that are read from a class list."""

import pytest

from server.class_list.groups import GroupOptions, NoGroupColumn
from server.class_list.reading import RowFault
from server.cli.class_lists import report
from tests.accounts.test_class_lists import read
from tests.support.servers import run_adjourn

EXPORT = 'Name,Year,Class,School,Section\nAnn Lee,5,A,"St Mary\'s, Leeds",A\nBob Ray,6,A,Oak Lane,U12\n'


def groups(text, *options, **more):
    found = read(text, groups=GroupOptions(*options, **more))
    assert found.problems == []
    return ["|".join((each.group, *each.more_groups)) for each in found.people]


def test_only_the_class_is_taken_until_more_is_asked_for():
    assert groups(EXPORT) == ["A", "A"]
    assert any(line.endswith("use --group-column 2,4,5") for line in report(read(EXPORT)))
    assert groups(EXPORT, None, "year,School,5,3") == ["A|Year 5|St Mary's, Leeds|Section A", "A|Year 6|Oak Lane|U12"]
    assert groups(EXPORT, "Year,Class") == ["5 A", "6 A"]
    assert groups(EXPORT, "0", "Class") == ["|Class A", "|Class A"]
    with pytest.raises(NoGroupColumn, match='no column "House"'):
        groups(EXPORT, None, "House")


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ('Name,Class\nAnn Lee,7b; Chess\nBob Ray,"Period 1, Kim"', None, ["7b|Chess", "Period 1, Kim"]),
        ('Name,Groups\nAnn Lee,"7b, 5 | 7B"\nBob Ray,7b,Chess,Art', None, ["|7b|5", "|7b|Chess|Art"]),
        ("Name,Group 1,Group 2\nAnn Lee,7b,Art\nBob Ray,Art,-", None, ["|7b|Art", "|Art"]),
        ("Name,Groups\nAnn Lee,7b", "0", [""]),
        ("Name,House,Set\nAnn Lee,Red,Blue\nBob Ray,Blue,n/a", "2,3", ["|House Red|Set Blue", "|House Blue"]),
        ("Name,Club 1,Club 2\nAnn Lee,Art,Chess\nBob Ray,Chess,", "2,3", ["|Art|Chess", "|Chess"]),
        ("Name,Chess club,Choir\nAnn Lee,x,no\nBob Ray,,Yes", "2,3", ["|Chess club", "|Choir"]),
        ("Name,Chess club,Choir\nAnn Lee,1,maybe\nBob Ray,0,yes", "2,3", ["|Chess club", "|Choir"]),
        ("Name,Club\nAnn Lee,Chess\nBob Ray,no", "2", ["|Chess", ""]),
        ("Name,Class,Set\nAnn Lee,7b,X\nBob Ray,7b,n/a\nCy Fox,7b,Y", "3", ["7b|Set X", "7b", "7b|Set Y"]),
        ("Name,Section\nAnn Lee,X\nBob Ray,Y", None, ["X", "Y"]),
        ("Name,Section,Class,School\nAnn Lee,A,5,Oak, Leeds", "2,3,4", ["5|Section A|Oak, Leeds"]),
        ("Name,Class,Set\nAnn Lee,7b,X\nBob Ray,7b,Y", "3", ["7b|Set X", "7b|Set Y"]),
        ("이름,학년,반\n김철수,3,햇님\n이영희,4,달님", "학년", ["햇님|3학년", "달님|4학년"]),
    ],
)
def test_cells_as_people_fill_them(text, columns, expected):
    assert groups(text, None, columns) == expected


def test_a_column_of_groups_holds_no_names_and_no_ids():
    assert read("Name,Club\nAnn Lee,chess\nBob Ray,art").column is None
    assert [each.name for each in read("login,School\nann,Oak Lane\nbob,Elm Road").people] == ["", ""]


def test_an_id_on_several_rows_is_one_pupil_unless_the_names_differ():
    rows = "id,name,class,club,rating\nann,Ann Lee,7b,Art,\nbob,Bob Ray,7b,,\nANN,Ann Lee,8a,Chess,900\n"
    assert groups(rows, None, "club") == ["7b|Art|8a|Chess", "7b"]
    assert read(rows).people[0].rating == 900
    found = read(rows + "ann,Ann Lowe,9c,,\nbob,Bob Ray,7b,Chess,\n")
    assert [(each.row.line, each.fault) for each in (*found.problems, *found.passed_over)] == [
        (5, RowFault.ID_TAKEN),
        (4, RowFault.MORE_GROUPS),
        (6, RowFault.REPEAT),
    ]


def test_a_name_on_several_rows_is_one_pupil_only_on_the_teachers_word():
    rows = "Name,Group\nAnn Lee,7b\nAnn Lee,Chess\nJack,7b\nJack,7b\n"
    assert groups(rows) == ["7b", "Chess", "7b", "7b"] and "--merge-rows" in "".join(report(read(rows)))
    assert groups(rows, merge_rows=True) == ["7b|Chess", "7b", "7b"]
    rows = "Name,Class,Club\nJack,7a,Art\nJack,7a,Chess\nJack,7b,Chess\n"
    assert groups(rows, None, "Club", merge_rows=True) == ["7a|Art|Chess", "7b|Chess"]


def test_the_command_takes_columns_and_typed_groups(tmp_path):
    (file := tmp_path / "list.csv").write_text("Name,Class,Section\nAnn Lee,7b,A\nBob Ray,,B\n")
    typed = ("--group", "7c", "--group", "Late", "--also", "Oak", "--group-column", "section")
    shown = run_adjourn("user", "add", file, "cy", *typed, "--preview", "--db", tmp_path / "g.db")
    assert [line.split("\t") for line in shown.stdout.splitlines()] == [
        ["Ann.L", "Ann Lee", "7b", "", "Section A", "Oak"],
        ["Bob.R", "Bob Ray", "7c", "", "Late", "Section B", "Oak"],
        ["cy", "", "7c", "", "Late", "Oak"],
    ]
    assert 'these groups are new: "7b", "Section A", "Oak", "7c", "Late", "Section B"' in shown.stderr
