import json
from random import Random

import pytest

from server.games.interface import Origin, Supplies
from server.games.race.game import RaceGame
from server.games.refusal import Refusal
from server.games.views import Style


def printed(cars, *draws):
    game = RaceGame(Origin({"cars": cars, "draws": list(draws)}, ["ann"], 0))
    return [line for view in game.board() for line in view.lines(Style.PLAIN)]


def prepare(arguments):
    return RaceGame.prepare(arguments, Supplies(Random(1), {}))


def rounds_of(reply):
    return [line for line in reply.body if " : " in line]


def test_four_or_more_advances_and_all_leaders_win():
    assert printed(["pobi", "woni", "jun"], "439", "904") == [
        *("pobi : -", "woni : ", "jun  : -", ""),
        *("pobi : --", "woni : ", "jun  : --", ""),
        "winners: pobi, jun",
    ]


def test_nobody_wins_from_the_start_line():
    assert printed(["a", "b"], "03", "21")[-1] == "no winner"


def test_columns_line_up_for_wide_and_combining_scripts():
    assert printed(["가나다", "ab", "น้ำ"], "999")[:2] == ["가나다 : -", "ab     : -"]
    assert printed(["q\u0301", "ab"], "99")[:2] == ["q\u0301  : -", "ab : -"]


def test_every_digit_is_drawn_alike_for_every_car():
    draws = prepare(",".join(map(str, range(50))) + " 200").facts["draws"]
    assert all(850 < "".join(draws).count(digit) < 1150 for digit in "0123456789")
    assert {each[0] for each in draws} == {each[-1] for each in draws} == set("0123456789")


@pytest.mark.parametrize(
    ("arguments", "cars"),
    [
        ("a 2", ["a"]),
        ("pobi ,  woni, 7   2", ["pobi", "woni", "7"]),
        ("가나다라마，車、नमस्ते 2", ["가나다라마", "車", "नमस्ते"]),
        ("\u1112\u1161\u11ab" * 5 + ",a,A 2", ["한" * 5, "a", "A"]),
    ],
)
def test_names(arguments, cars):
    facts = prepare(arguments).facts
    assert (facts["cars"], len(facts["draws"])) == (cars, 2)


@pytest.mark.parametrize("arguments", ["a,b", "a, 5", "a ,5", "5"])
def test_names_alone_lead_to_the_second_question(arguments):
    assert str(prepare(arguments).text) == "how many rounds, from 1 to 200"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("sixsix 1", "too long"),
        ("x" * 60_000 + " 1", "too long"),
        ("a,,b 1", "empty"),
        ("a,", "empty"),
        ("a,a 1", "Two cars"),
        ("é,e\u0301 1", "Two cars"),
        *((f"{name} 1", "letters and digits") for name in ("a!", "a b", "🚗", "½", "\u0301a", "\u3164")),
        ("a" + "\u0301" * 30_000 + " 1", "letters and digits"),
        (",".join(map(str, range(51))) + " 1", "at most 50 cars"),
        *((f"a {rounds}", "1 to 200") for rounds in ("0", "-1", "201", "1.5", "x", "1_0", "9" * 5000)),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_refused_with_its_reason(arguments, reason):
    with pytest.raises(Refusal, match=reason) as refusal:
        prepare(arguments)
    assert refusal.value.code == "bad-argument"


async def test_a_question_stays_open_after_a_bad_answer(server):
    ann = await server.login("ann")
    assert (await ann.ask("start race")).last == "? car names of up to 5 letters or digits, separated by commas"
    assert (await ann.ask("a,a")).code == "bad-argument"
    assert (await ann.ask("ok, error")).last == "? how many rounds, from 1 to 200"
    assert (await ann.ask("0")).code == "bad-argument"
    race = await ann.do("3")
    assert (len(rounds_of(race)), race.result, race.last) == (6, "finished", "ok race")
    assert (await ann.do("status"))["cars"] == "ok, error"
    assert (await ann.do("start")).board


async def test_a_blank_line_cancels_and_stores_nothing(server):
    ann = await server.login("ann")
    await ann.ask("start race a,b")
    await ann.do("")
    assert (await ann.ask("status")).code == "no-game"


async def test_a_restart_keeps_the_race_and_the_dice_do_not_start_over(start_process, db):
    server = start_process(db)
    first = rounds_of(await (await server.login("ann")).do("start race 가,b,c 100"))
    server.crash_and_restart()
    ann = await server.login("ann")
    assert len(first) == 300
    assert rounds_of(await ann.do("history")) == first
    assert rounds_of(await ann.do("start race 가,b,c 100")) != first


async def test_the_fields_say_what_the_lines_say(start_local):
    ann = await (await start_local(chance=Random(3))).login("ann")
    ann.send("format json", "start race a,b 4")
    await ann.line()
    race = json.loads(await ann.line())
    assert race["cars"] == ["a", "b"]
    assert [place for places in race["rounds"] for place in places] == [
        line.count("-") for line in race["lines"] if " : " in line
    ]
    assert f"winners: {', '.join(race['winners'])}" in race["lines"]


@pytest.mark.parametrize(
    ("arguments", "reason", "facts"),
    [
        ("a,,b 1", "car-name-empty", {}),
        ("a! 1", "car-name-characters", {"name": "a!"}),
        ("abcdef 1", "car-name-length", {"name": "abcdef", "most": 5}),
        ("a,a 1", "car-name-twice", {"name": "a"}),
        ("a," * 50 + "a 1", "too-many-cars", {"most": 50}),
        ("a 0", "rounds", {"most": 200}),
    ],
)
def test_a_refusal_gives_a_page_its_reason(arguments, reason, facts):
    with pytest.raises(Refusal) as refused:
        prepare(arguments)
    assert (refused.value.reason, refused.value.facts) == (reason, facts)
