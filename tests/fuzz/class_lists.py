"""A class list is refused with a reason, or gives ids that differ and can log in."""

from server.class_list.groups import GroupOptions
from server.class_list.names import ids_for
from server.class_list.reading import read_class_list
from server.class_list.table import ClassListError
from server.cli.class_lists import report
from server.decoding import DecodingError
from server.play.people.accounts import read_user
from tests.fuzz.shared import ENCODING_MARKS, ODD_TEXT, assert_safe_to_show, words

SEEDS = [
    b"ann\nbob\n# left\nzo\xc3\xab\n",
    b'Class 3b\n\nNo,Name,User ID,Email\r\n1,"Lee, Ann",ann,ann@school.example\r\n2,"B ""o"" b",bob,\r\n',
    b"sep=;\nname;username\nZo\xeb;zoe\nname;username\n",
    "id\tname\n김철수\t1\n".encode("utf-16"),
    "이름,아이디\n김철수,철수\n".encode("cp949"),
    b"1. ann\n2. bob <bob@school.example>\n- cy\n",
    b'Name,Groups,Class\nAnn Lee,"Art, Chess",5\nAnn Lee,Choir;A,5\n',
]
WORDS = [*words('id name username login email sep= , ; | " "" =" @ < > # PK'), b"\t", *ENCODING_MARKS, *ODD_TEXT]


def check(data):
    for column in (None, ("2", "name")[len(data) % 2]):
        try:
            groups = GroupOptions(None, column and "1,2", merge_rows=bool(column))
            found = read_class_list(
                data, read_user, column=column, has_header=(None, True, False)[len(data) % 3], groups=groups
            )
        except (ClassListError, DecodingError) as error:
            assert_safe_to_show(str(error))
            continue
        assert_safe_to_show(*report(found))
        ids = [read_user(person.id or next(ids_for(person.name))).id for person in found.people]
        assert found.column is None or len(set(ids)) == len(ids)
