"""Class lists as Korean and Spanish-speaking schools export them."""

import unicodedata

import pytest

from server.class_list.names import alphabetical, ids_for, words_of
from tests.accounts.test_class_lists import read

NEIS = """2026학년도 3학년 2반 명렬표,,,,,
새솔초등학교,,,,담임: 박지영,
학년,반,번호,성 명,성별,생년월일
3,2,1,김민준,남,2017.03.02.
3,2,2,남궁 솔,여,2017.11.20.
3,2,3,이서연,여,2017.05.09.
남 1명,여 2명,,,,
"""
SENECA = """Alumno/a;Nº Id. Escolar;DNI/Pasaporte;Correo Electrónico;Curso;Unidad
"García López, María José";4012345;12345678Z;papa@a.example;1º de E.S.O.;1º A
"de la Cruz Muñoz, Íñigo";4012346;X1234567L;mama@b.example;1º de E.S.O.;1º A
"""


def people(data, **options):
    found = read(data, **options)
    assert found.problems == []
    return [(each.id or next(ids_for(each.short_name)), each.name, each.group) for each in found.people]


@pytest.mark.parametrize(
    ("data", "group"),
    [
        (NEIS, "3학년 2반"),
        (NEIS.encode("cp949"), "3학년 2반"),
        (unicodedata.normalize("NFD", NEIS), "3학년 2반"),
        (NEIS.replace(",", "\t").replace("3\t2\t", "3학년\t2반\t"), "3학년 2반"),
        ("학년,학급,학생명\n3,3-2,김민준\n3,3-2,남궁솔\n3,3-2,이 서 연\n총 3명,,\n", "3-2"),
        ("번호,이름,보호자 성명\n1,김민준,김철수\n2,남궁솔,남궁민\n3,이서연,이영희\n".encode("cp949"), ""),
        (unicodedata.normalize("NFD", "성,이름\n김,민준\n남궁,솔\n이,서연\n"), ""),
        ("1. 김민준\n2. 남궁솔\n3. 이서연\n", ""),
        ("1\t김민준\n2\t남궁솔\n3\t이서연\n", ""),
        ("김민준\n남궁솔\n이서연\n".encode("cp949"), ""),
    ],
)
def test_a_korean_name_stays_whole_with_its_family_name_first(data, group):
    assert people(data) == [(name, name, group) for name in ("김민준", "남궁솔", "이서연")]


@pytest.mark.parametrize("heading", ["학번", "아이디", "사용자 이름"])
def test_a_korean_list_may_give_the_ids(heading):
    text = f"번호,{heading},성명,비밀번호\n1,30201,김민준,abc123\n2,30202,이서연,def456\n"
    assert people(text) == [("30201", "김민준", ""), ("30202", "이서연", "")]


@pytest.mark.parametrize(
    ("data", "group"),
    [
        (SENECA, "1º A"),
        (SENECA.encode("cp1252"), "1º A"),
        ("Apellidos, Nombre\nGarcía López, María José\nde la Cruz Muñoz, Íñigo\n", ""),
        ("Nº;Apellidos y nombre\n1;García López María José\n2;de la Cruz Muñoz Íñigo\nTotal de alumnos: 2\n", ""),
        ("Nombre del alumno,Curso\nMaría José García López,5° B\nÍñigo de la Cruz Muñoz,5° B\n", "5° B"),
        ("Nombre,Apellido(s),Curso\nMaría José,García López,2026/27\nÍñigo,de la Cruz Muñoz,2026/27\n", ""),
        (
            "Primer apellido;Segundo apellido;Nombre;Curso;Grupo;Contraseña\n"
            "García;López;María José;1º ESO;A;gato12\nde la Cruz;Muñoz;Íñigo;1º ESO;A;perro34\n",
            "1º ESO A",
        ),
        (
            "No.,APELLIDO PATERNO,APELLIDO MATERNO,NOMBRE(S),GRADO,GRUPO\n"
            "1,García,López,María José,3,B\n2,de la Cruz,Muñoz,Íñigo,3,B\n",
            "3 B",
        ),
    ],
)
def test_a_spanish_id_has_the_initial_of_the_first_surname(data, group):
    assert people(data) == [("María.G", "María José García López", group), ("Íñigo.C", "Íñigo de la Cruz Muñoz", group)]


def test_moodle_gives_the_ids():
    text = 'Nombre,Apellido(s),"Nombre de usuario","Dirección de correo"\nAna,Ruiz Gil,aruiz,ana@ies.example\n'
    assert people(text) == [("aruiz", "Ana Ruiz Gil", "")]
    assert people(text.replace('"Nombre de usuario",', "").replace("aruiz,", "")) == [("ana", "Ana Ruiz Gil", "")]


@pytest.mark.parametrize(
    ("text", "in_spanish", "otherwise"),
    [
        ("Ana Ruiz Gil\nJuan Carlos Soto\nEva del Río\n", "Ana.R Juan.S Eva.R", "Ana.G Juan.S Eva.R"),
        ("Ruiz Gil, Ana\nde la Cruz Paz, Eva\n", "Ana.R Eva.C", "Ana.G Eva.P"),
    ],
)
def test_without_headings_the_teachers_language_decides(text, in_spanish, otherwise):
    assert [each[0] for each in people(text, is_spanish=True)] == in_spanish.split()
    assert [each[0] for each in people(text)] == otherwise.split()


def test_a_korean_name_is_a_full_name_however_it_is_spaced():
    assert words_of("김민준") == words_of("김 민준") > words_of("민준")


def test_accents_do_not_count_in_the_alphabet_and_ñ_does():
    names = ["Álvaro", "ana", "Inés", "Inma", "Iñigo", "Ioana", "Zoe", "가은", "강민", "나래"]
    assert sorted({*names}, key=alphabetical) == names
