"""What a terminal needs beside sentences: cells, dates and numbers, a Korean keyboard, and the bundled client."""

import contextlib
from gettext import NullTranslations
from unicodedata import normalize

import pytest
from wcwidth import width

from client import words as client_words
from client.conversation import Conversation
from client.front import Front
from client.link import Address, ClientError
from client.pipe import PlainScreen, run_script
from harness.ports import free_port
from harness.processes import ADJOURN
from server.cli.shelves import load_shelves
from server.games import customs
from server.games.layout import COLUMNS, labelled, table
from server.games.sokoban.keys import read_keys
from server.words import ENGLISH, Language, reading_in
from tests.play_client.relay import Relay
from tests.support.made_up import english_in, made_up, made_up_language
from tests.support.programs import programs
from tests.support.tmux import Pane


def test_columns_line_up_and_grow_with_wide_characters():
    rows = [["순위", "id", "x"], [1, "박순신", "y"], [10, normalize("NFD", "영희"), "z"]]
    lines = table(rows, [(">", 2), ("<", 3), ("<", 0)])
    assert [normalize("NFC", line) for line in lines] == ["순위 id     x", "   1 박순신 y", "  10 영희   z"]


def test_korean_is_wrapped_by_cells_and_between_words():
    lines = labelled("체스", "안녕하세요 " * 12, 8)
    assert [line[:10] for line in lines] == ["  체스    안녕", " " * 10]
    assert max(map(width, lines)) <= COLUMNS and " ".join(lines).split() == ["체스", *["안녕하세요"] * 12]


class Continental(NullTranslations):
    def pgettext(self, context, message):
        return {
            "{year}-{month}-{day}": "{day}/{month}/{year}",
            "{whole}.{fraction}": "{whole},{fraction}",
            "{thousands},{units}": "{thousands}.{units}",
            "{others}, {last}": "{others} y {last}" if "'and'" in context else "{others} o {last}",
        }[message]


@pytest.mark.parametrize(
    ("words", "english", "continental"),
    [
        (customs.moment(86_460_000), "1970-01-02 00:01", "02/01/1970 00:01"),
        (customs.decimal(2.5), "2.5", "2,5"),
        (customs.decimal(2.0), "2", "2"),
        (customs.thousands(1_002_003), "1,002,003", "1.002.003"),
        (customs.all_of(["a", "{b}", "c"]), "a, {b}, c", "a, {b} y c"),
        (customs.one_of("ab"), "a, b", "a o b"),
        (customs.all_of("a"), "a", "a"),
        (customs.all_of([]), "", ""),
    ],
)
def test_dates_numbers_and_lists_follow_their_reader(words, english, continental):
    for language, expected in (ENGLISH, english), (Language("xx", Continental()), continental):
        with reading_in(language):
            assert str(words) == expected


@pytest.mark.parametrize(
    ("typed", "keys"),
    [("ㅈㅁ ㄴㅇㄱㅂ", "wasdrq"), ("ㅇ엱w", "ddusww"), (normalize("NFD", "면"), "aus"), ("ㄵ", "sw"), ("안녕", "안녕")],
)
def test_sokoban_reads_the_keys_behind_a_korean_keyboard(typed, keys):
    assert read_keys(typed) == keys


@pytest.fixture
def language(tmp_path, monkeypatch):
    monkeypatch.setattr(client_words, "FOLDER", tmp_path / "locale")
    monkeypatch.setattr(client_words, "_catalogue", NullTranslations())
    return made_up_language(tmp_path / "locale")


async def test_a_games_question_is_english_for_programs_and_translated_for_people(start_local, language):
    [ann] = await programs(await start_local(language=language), "ann")
    asked = await ann.ask("start race a,b")
    assert asked["question"] == "how many rounds, from 1 to 200"
    assert asked["lines"] == [asked["prompt"]] == [made_up(asked["question"])]


async def test_the_client_speaks_its_locale_until_it_is_connected(language, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "xx")
    client_words.speak(None)
    with pytest.raises(ClientError) as failure:
        await run_script(Address("127.0.0.1", free_port()), "ann")
    assert "127.0.0.1" in str(failure.value) and not english_in(str(failure.value))


def conversation_with(port):
    return contextlib.closing(Conversation(Address("127.0.0.1", port), PlainScreen(), Front(), 10))


async def test_the_client_speaks_the_language_of_the_greeting(start_local, language):
    with conversation_with((await start_local(language=language)).port) as conversation:
        await conversation.open(None)
    assert client_words.tr("Connected again.") == made_up("Connected again.")


async def test_a_choice_before_login_outlasts_the_connection(server, monkeypatch):
    heard = []
    monkeypatch.setattr("client.conversation.speak", heard.append)
    async with Relay(server.port) as relay:
        with conversation_with(relay.port) as conversation:
            await conversation.open(None)
            await conversation.say("language ko", "user id")
            relay.cut_at("영희", arrives=False)
            await conversation.say("영희", "user id")
    assert heard == ["en", "ko", "ko", "ko"]


@pytest.mark.slow
async def test_typing_korean_in_the_client(start_local):
    server = await start_local(shelves=load_shelves(None))
    with contextlib.closing(Pane([ADJOURN, "play", "--port", server.port])) as pane:
        await pane.ends_with("user id?")
        pane.type("lang\t e\t")
        await pane.ends_with("user id? language e")
        pane.press("C-c")
        pane.type(normalize("NFD", "박순신영"))
        pane.press("BSpace", "Enter")
        await pane.shows("Hello, 박순신.")
        pane.enter("start sokoban Map 2", "ㅇ")
        await pane.shows("turns 1")
