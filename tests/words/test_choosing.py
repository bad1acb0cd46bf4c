"""Whose language a line is answered in: the id's, or else its class's, or else the server's."""

import pytest

from server.cli.shelves import load_shelves
from server.console import notifications
from server.languages import Languages, shipped
from server.telnet import connection
from server.words import ENGLISH, Language
from tests.classes.school import School
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.support.programs import PASSWORD, Program, appoint, programs
from tests.support.translated import HANGUL, in_language

NO_COMMAND = 'There is no command "{word}".'


async def language_at_login(server, user_id):
    return (await Program.log_in(server, user_id)).welcome["language"]


async def test_a_choice_is_stored_and_what_programs_read_stays(either):
    ann = await either.login("ann")
    listed = await ann.do("language")
    assert listed["language"] == "en" and {"  `language ko`  한국어", "  `language es`  Español"} <= {*listed.body}
    chosen = await ann.do("language KO")
    assert chosen["language"] == "ko" and HANGUL.search(chosen.text)
    await ann.do("start", "e4")
    await either.restart()
    ann = await either.login("ann")
    assert ann.greeting.body[0].startswith("Welcome") and ann.greeting.last == "? user id"
    assert in_language("ko", "Welcome back, {name}.", name="ann") in ann.welcome.body
    assert (ann.welcome.last, await ann.status("turn")) == ("ok chess", "black")
    refused = await ann.ask("move a8 a1")
    assert refused.code == "illegal-move" and HANGUL.search(refused.last)


@pytest.mark.parametrize(("typed", "code"), [("es-MX", "es"), ("ko_KR", "ko"), ("한국어", "ko"), ("espanol", "es")])
async def test_a_language_is_found_by_a_regions_code_or_by_its_own_name(server, typed, code):
    assert (await (await server.login("ann")).do(f"language {typed}"))["language"] == code


async def test_an_unknown_code_lists_those_that_exist_and_changes_nothing(server):
    [ann] = await programs(server, "ann")
    error = (await ann.ask("language kr"))["error"]
    assert (error["code"], error["languages"]) == ("bad-argument", [each.code for each in shipped()])
    assert "en (English), es (Español), ko (한국어)" in error["message"]
    assert (await ann.do("language"))["language"] == "en"


async def test_it_can_be_chosen_before_login_and_is_stored_only_with_the_right_password(server):
    await appoint(server, "kim")
    stranger = await server.connect()
    assert "ko (한국어)" in (await stranger.ask("language")).text
    assert (await stranger.ask("language xx")).code == "bad-argument"
    asked = await stranger.ask("language ko")
    assert asked.last == "? user id" and HANGUL.search(asked.text)
    await stranger.ask("kim")
    assert HANGUL.search((await stranger.ask("a guess")).last)
    assert (await server.app.accounts.find("kim")).language is None
    kim = await Program.log_in(server, "language es", "kim", PASSWORD)
    assert kim.welcome["language"] == (await server.app.accounts.find("kim")).language == "es"


async def test_hangul_points_to_korean_in_korean_until_it_is_chosen(start_local):
    server = await start_local(shelves=load_shelves(None))

    def pointer_in(reply):
        return any(
            "`language ko`" in line and HANGUL.search(line.replace("영희", "")) for line in reply.text.split("\n")
        )

    child, ann = await server.login("영희"), await server.login("ann")
    assert pointer_in(child.welcome) and not pointer_in(ann.welcome)
    assert pointer_in(unknown := await ann.ask("도움말")) and unknown.code == "unknown-command"
    assert not pointer_in(await ann.ask("frobnicate")) and not pointer_in(await ann.ask("challenge 철수"))
    await ann.do("start")
    assert pointer_in(await ann.ask("도움말"))
    assert pointer_in(await ann.do("end", "start sokoban", "도움말"))
    await ann.do("end", "language ko")
    assert not pointer_in(await ann.ask("도움말"))
    await child.do("language en")
    assert not pointer_in((await server.login("영희")).welcome)
    assert pointer_in(await (await server.connect()).ask("김 철수"))


async def test_a_move_with_the_readers_own_piece_letters_is_not_taken_for_a_pawns(server):
    [ann] = await programs(server, "ann")
    await ann.do("language es", "start standard", "e4", "d5", "c4", "e6", "Nc3", "h6")
    assert {await ann.refused(move) for move in ("Cxd5", "move Dd3", "Ae2", "Tb1", "Re2")} == {"own-piece-letter"}
    await ann.do("Rb1", "C7c6", "cxd5", "language ko")
    assert (await ann.do("Cxd5"))["last_move"] == "c6d5"


async def test_the_spanish_kings_letter_moves_a_rook_only_where_the_king_cannot_go(server):
    [ann] = await programs(server, "ann")
    await ann.do("language es", "start standard fen 4k3/1P6/8/8/8/8/8/R3K3 w Q - 0 1")
    assert {await ann.refused(move) for move in ("Rd1", "b8=D")} == {"own-piece-letter"}
    assert (await ann.do("rd1", "Ke7", "b8=R", "Ke6", "Rc1"))["last_move"] == "d1c1"


async def test_a_wrong_password_does_not_show_which_letters_it_has(server):
    await appoint(server, "kim")
    kim = await server.connect()
    await kim.ask("kim")
    assert "language" not in (await kim.ask("비밀번호")).text


async def test_each_reader_has_their_own_and_an_event_is_worded_once_for_each_language(server, monkeypatch):
    ann, bob, *spectators = await programs(server, "ann bob s1 s2 s3 s4")
    for each, code in zip([bob, *spectators], ["ko", "es", "es", "ko", "ko"], strict=True):
        await each.do(f"language {code}")
    await ann.do("challenge bob white")
    await bob.do("accept ann")
    await ann.hear("start")
    await ann.do("e4")
    await bob.do("e5")
    for each in spectators:
        await each.do("watch 1")
    wordings = []
    monkeypatch.setattr(connection, "worded", lambda each: wordings.append(each) or notifications.worded(each))
    reasons = [await ann.do("resign"), *[await each.hear("step", result="0-1") for each in [bob, *spectators]]]
    assert [each["reason"] for each in reasons] == [
        in_language(code, "Black wins by resignation") for code in ["en", "ko", "es", "es", "ko", "ko"]
    ]
    assert len(wordings) == 3  # for Black in Korean, and for spectators in each of two


async def test_a_class_has_its_teachers_language_until_a_pupil_chooses(either):
    school = await School.open(either)
    await school.bob.do("language en")
    await school.kim.do("group 7a language ko")
    assert HANGUL.search((await school.ann.hear("language", language="ko"))["lines"][0])
    assert (await school.ann.ask("frob"))["error"]["message"].startswith(in_language("ko", NO_COMMAND, word="frob"))
    assert not await school.bob.has_heard("language")
    await school.head.do("group 7a add cy", "group 7a rename 8a", "group 8b language es")
    assert [await language_at_login(either, name) for name in ("ann", "bob", "cy")] == ["ko", "en", "es"]
    listed = await school.head.do("staff")
    assert {each["name"]: each["language"] for each in listed["classes"]} == {"8a": "ko", "8b": "es"}
    assert (await school.bob.do("language none"))["language"] == "ko"
    await school.kim.do("group 8a language none")
    await school.ann.hear("language", language="en")
    log = "\n".join((await school.kim.do("log"))["lines"])
    assert "kim set the language of 7a: ko." in log and "kim cleared the language of 8a." in log and "8b" not in log


async def test_a_classs_language_is_refused_for_bad_words_and_for_someone_elses_class(server):
    kim = (await School.open(server)).kim
    lines = ["group 7a language", "group 7a language xx", "group 9z language ko", "group 8b language ko"]
    reasons = ["usage", "no-such-language", "no-such-group", "not-their-class"]
    assert [await kim.refused(line) for line in lines] == reasons


async def test_a_choice_reaches_the_ids_connections_on_another_server(start_node):  # noqa: F811
    [here], [there] = await programs(await start_node(), "ann"), await programs(await start_node(), "ann")
    await here.do("language es")
    await there.hear("language", language="es")
    assert (await there.do("quit"))["bye"] and not await here.has_heard("language")


async def test_a_stored_language_that_no_longer_ships_reads_as_the_servers_and_goes_with_the_id(either):
    school = await School.open(either)
    await either.app.store.users.set_language((await either.app.accounts.find("ann")).key, "tlh")
    assert await language_at_login(either, "ann") == "en"
    await school.bob.do("language ko")
    await school.head.do("remove bob")
    assert await language_at_login(either, "bob") == "en"


def test_a_code_with_no_region_finds_one_that_has():
    brazil = Language("pt-BR", ENGLISH.catalogue)
    assert [Languages([ENGLISH, brazil]).find(code) for code in ("pt", "PT_br", "p", "")] == [brazil] * 2 + [None] * 2


@pytest.mark.slow
async def test_the_servers_language_is_the_greetings_and_the_default(start_process):
    ann = await start_process(None, "--language", "es").login("ann")
    assert ann.greeting.body[0].startswith(in_language("es", "Welcome to Adjourn."))
    assert ann.greeting.body[-1] == "English: `language en`, 한국어: `language ko`"
    assert (await ann.do("language"))["language"] == "es"
