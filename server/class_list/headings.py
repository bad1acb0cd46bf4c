"""What a column's heading says about it, and what its cells look like."""

import re
import unicodedata
from enum import Enum, IntEnum

from server.games.text import fold

FAMILY_NAME_FIRST = (
    "surnameforename|lastnamefirstname|nachnamevorname|namevorname|nomprénom|фио|фамилияимя|apellidos?y?nombres?"
)
SPANISH_NAME = ".*(nombre|apellido|alumn|estudiante).*"
# In these countries a class is known by its year and its own number or letter, which lists keep apart.
YEAR_OF_A_CLASS = "학년|curso|grado"
_PUPIL_IN_SPANISH = "(alumn(oa?|a|os|osas|ado)|estudiantes?)"
_WHOSE = "((student|pupil|child|learner|member|player)s?)?(legal|preferred)?"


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
    NOT_THE_PUPILS = 8  # a parent's or a teacher's name, address or login, or a secret


class Detail(Enum):
    """What a list may tell of a person besides their id. Each is the pattern of its headings."""

    GIVEN_NAME = (
        f"{_WHOSE}((first|given|fore|christian)names?|first)"
        "|vorname|rufname|voornaam|roepnaam|prénom|nombres?|imię|имя|名"
    )
    FAMILY_NAME = (
        f"{_WHOSE}((last|family|sur)names?|last)|nachname|familienname|achternaam|nomdefamille"
        "|apellidos?|(primer|1er|1º)apellido|apellido(1º?|paterno)|nazwisko|longname|фамилия|성|姓"
    )
    SECOND_FAMILY_NAME = "(segundo|2do|2º)apellido|apellido(2º?|materno)"
    NAME = (
        f"({_WHOSE}(full|real|display)?name|student|pupil|child|learner|member|player)s?"
        f"|nom|naam|leerling|schüler|élève|(학생|한글)?(이름|성명)(한글)?|학생명?|姓名|氏名|名前|{FAMILY_NAME_FIRST}"
        f"|(nombre(completo)?del?(la)?)?{_PUPIL_IN_SPANISH}|nombrecompleto|nombres?y?apellidos?"
    )
    GROUP = (
        "class(name)?|(reg|registration|tutor|form)?group|reg(form)?|team|form|homeroom|section"
        "|klasse|klas|classe|gruppe|groupe|класс|(학년)?반|반명|학급명?|班级|クラス"
        "|grupo|clase|unidad|secci[oó]n|división|paralelo|(curso|grado)y?grupo"
    )
    RATING = "(start|starting|fide|uscf|ecf)?(rating|elo)|dwz|рейтинг|레이팅|puntuaci[oó]n"
    YEAR = "grade"


class Grouping(Enum):
    """The headings of columns that may give groups. They do not mark a header, since a title has them as often."""

    GROUPS = "groups|group[0-9]+|classes|gruppen|klassen|groupes|grupos|clases|groepen|группы"
    SCHOOL = "school(name)?|campus|schule|école|établissement|escuela|colegio|centro|школа|학교명?|学校"
    OTHER = (
        f"({Detail.GROUP.value}|year(group|level)?|ncyear|grade(level)?|(team|section|house|club|set|division)s?"
        "|(team|house|club)name|stream|category|agegroup|jahrgang|stufe|verein|mannschaft|équipe|niveau|equipo|curso"
        "|grado|клуб|команда|학년|팀|동아리|부문|年级|学年)[0-9]*"
    )


_PATTERNS = {
    Heading.LOGIN: "(username|login(name|id)?|handle|nick(name)?)s?|benutzer(name)?|identifiant|логин"
    "|(nombrede)?usuario|(학생|사용자|로그인)?아이디|사용자(이름|명|id)",
    Heading.USER: "(user(id)?|account)s?",
    Heading.ID: "ids?",
    Heading.WITH_LOGIN: ".*(username|login|logon).*",
    Heading.SCHOOL_NUMBER: "(student|pupil|member|player)(id|number|no)|학번",
    Heading.EMAIL: f"{_WHOSE}(school)?e?mail(address|adresse)?|courriel"
    "|(direcci[oó]nde)?correo(electr[oó]nico)?|이메일(주소)?",
    Heading.OTHER: "|".join(detail.value for detail in Detail),
}
_NOT_THE_PUPILS = re.compile(
    "parent|guardian|carer|mother|father|contact|emergency|(home|family|personal)e?mail|teacher|tutor|password"
    "|eltern|mutter|vater|erzieh|lehrer|passwort|kennwort|ouder|responsable|padre|madre|contrase[ñn]a|родител|пароль"
    "|보호자|학부모|담임|교사|비밀번호|암호|家长|保護者"
)


def key_of(heading: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(heading))


def heading_of(cell: str) -> Heading:
    key = key_of(cell[:100])
    kind = next((kind for kind, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)), Heading.UNKNOWN)
    return Heading.NOT_THE_PUPILS if kind is not Heading.OTHER and _NOT_THE_PUPILS.search(key) else kind


def detail_of(cell: str) -> Detail | None:
    key = key_of(cell[:100])
    return next((detail for detail in Detail if re.fullmatch(detail.value, key)), None)


def grouping_of(cell: str) -> Grouping | None:
    key = key_of(cell[:100])
    return next((grouping for grouping in Grouping if re.fullmatch(grouping.value, key)), None)


def shape_of(cell: str) -> tuple[str, bool, bool]:
    """The script of its first letter, whether that is a capital, and whether it has several words."""
    letter = next(filter(str.isalpha, cell), " ")
    return unicodedata.name(letter, "").partition(" ")[0], letter.isupper(), " " in cell
