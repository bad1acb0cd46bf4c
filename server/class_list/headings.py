"""What a column's heading says about it, and what its cells look like."""

import re
import unicodedata
from enum import Enum, IntEnum

from server.games.text import fold


class Heading(IntEnum):
    """The likelier a column is to hold the ids, the lower."""

    LOGIN = 0
    USER = 1  # "User ID" can be a login, or a database's own number
    ID = 2
    WITH_LOGIN = 3  # a longer heading with such a word in it, as in "SIS Login ID" but also "Last login"
    SCHOOL_NUMBER = 4
    EMAIL = 5
    OTHER = 6  # a `Detail`
    UNKNOWN = 7


class Detail(Enum):
    """What a list may tell of a person besides their id. Each is the pattern of its headings."""

    GIVEN_NAME = "(first|given|fore|christian)names?|first|vorname|voornaam|prénom|nombre|imię|имя"
    FAMILY_NAME = "(last|family|sur)names?|last|nachname|achternaam|nomdefamille|apellidos?|nazwisko|фамилия|성"
    NAME = (
        "((full|real|display|student|pupil|player)?name|student|pupil|member|player)s?"
        "|nom|naam|leerling|schüler|élève|alumno|фио|이름|성명|姓名|氏名|名前"
    )
    GROUP = "class|group|team|form|homeroom|section|klasse|klas|classe|gruppe|groupe|grupo|clase|класс|반|班级|クラス"
    RATING = "(start|starting|fide|uscf|ecf)?(rating|elo)|dwz|рейтинг"
    YEAR = "grade"


_PATTERNS = {
    Heading.LOGIN: "(username|login(name|id)?|handle|nick(name)?)s?|benutzer(name)?|identifiant|usuario|логин|아이디",
    Heading.USER: "(user(id)?|account)s?",
    Heading.ID: "ids?",
    Heading.WITH_LOGIN: ".*(username|login|logon).*",
    Heading.SCHOOL_NUMBER: "(student|pupil|member|player)(id|number|no)|학번",
    Heading.EMAIL: "email(address)?",
    Heading.OTHER: "|".join(detail.value for detail in Detail),
}


def key_of(heading: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(heading))


def heading_of(cell: str) -> Heading:
    key = key_of(cell[:100])
    return next((kind for kind, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)), Heading.UNKNOWN)


def detail_of(cell: str) -> Detail | None:
    key = key_of(cell[:100])
    return next((detail for detail in Detail if re.fullmatch(detail.value, key)), None)


def shape_of(cell: str) -> tuple[str, bool, bool]:
    """The script of its first letter, whether that is a capital, and whether it has several words."""
    letter = next(filter(str.isalpha, cell), " ")
    return unicodedata.name(letter, "").partition(" ")[0], letter.isupper(), " " in cell
