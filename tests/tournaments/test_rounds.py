"""Swiss and round robin: pairing, scoring and finishing."""

import asyncio
import csv
import io
import itertools
import sys
from dataclasses import replace

import pytest

from infra.sql import query
from server.play.tournaments import fide, service
from server.play.tournaments.pairer import Pairer
from server.play.tournaments.rounds import round_robin_round
from server.play.tournaments.tournament import Tournament
from server.store.tournament_rows import RULES_VERSION, Entrant, Format, Header, Settings
from tests.support.lines import eventually
from tests.support.programs import Program, organiser
from tests.tournaments.event import Event, gacrux


async def test_a_swiss_with_every_kind_of_absence_passes_fides_checker(either):
    event = await Event.start(either, "a b c d e f g h 김철수", "swiss 4 manual 5+0 rated")
    assert (await event.boards())[::4] == [("a", "e", None), ("김철수", None, "1")]
    assert await event.refused("next") == "round-running" and len(await event.points()) == 9
    await event.rule("-/-", "1/2-1/2", "void", "0-1")
    await event.teacher.do("result 1 +/-")
    await event.connect("late")
    await event["late"].do("tournament join 1")
    await event["b"].do("tournament withdraw 1", "tournament join 1", "tournament withdraw 1")
    await event.do("bye", "c")
    await event.do("bye", "d")
    rows = (await event.do("standings"))["standings"]
    assert {row["id"]: row["bye_round"] for row in rows if row["bye_round"]} == {"c": 2, "d": 2}
    before = await event.points()
    await event.paired("next")
    assert (await event["c"].hear("tournament", news="bye"))["points"] == 0.5
    await event.rule("1-0")
    await event["b"].do("tournament join 1")
    assert (await event.points())["b"] == before["b"]
    await event.teacher.do("suspend h", "remove g")
    for _ in range(2):
        await event.paired("next")
        await event.rule("0-1", "1-0")
    assert (await event["a"].hear("tournament", news="finished"))["ending"] == "played-out"

    rounds = [await event.boards(number) for number in range(1, 5)]
    byes = [white for boards in rounds for white, _, result in boards if result == "1"]
    assert len(byes) == len(set(byes)) > 1 and "a" not in byes
    assert not {"g", "h"} & {name for board in rounds[2] for name in board}
    report = (await event.export_in_a_shell("trf")).stdout
    assert "Check: True" in gacrux("pairingchecker", report, "-c")
    lines = [line for line in report.splitlines() if line.startswith("001")]
    assert [line[14:47].strip() for line in lines] == [*"abcdefgh", "김철수", "late"] and lines[8][91:99] == "0000 - U"
    _, *table = gacrux("tiebreakchecker", report, "-s", "-t", "PTS", "BH/C1", "BH", "SB").splitlines()
    theirs = {line[14:47].strip(): [*map(float, row.split()[2:])] for line, row in zip(lines, table, strict=True)}
    ours = (await event.do("standings"))["standings"]
    assert {row["id"]: [row["points"], *row["tiebreaks"].values()] for row in ours} == theirs
    sheet = list(csv.reader(io.StringIO(await event.export("csv"))))
    assert [row[1] for row in sheet[1:]] == [row["id"] for row in ours]
    games = await event.export("pgn")
    assert games.count('[Event "Autumn \\"Cup\\""]') == sum(bool(black) for each in rounds for _, black, _ in each)
    assert '[Round "4"]' in games and '[Board "3"]' in games


async def test_a_double_round_robin_runs_by_itself_and_tells_its_players(server, time):
    event, met = await Event.start(server, "a b c", "roundrobin double break 20"), []
    for number in range(1, 7):
        await event.until(round=number, waits_for="games")
        met += [board[:2] for board in await event.boards() if board[1]]
        await event.rule("1-0" if met[-1][0] < met[-1][1] else "0-1")
        if number < 6:
            assert (await event["c"].hear("tournament", news="round-over", round=number))["left_ms"] == 20_000
            time.advance(19)
            assert (await event.until(waits_for="break"))["left_ms"] == 1000
            time.advance(1)
    await event.until(state="finished")
    assert sorted(met) == [*itertools.permutations("abc", 2)]
    rows = (await event.do("crosstable"))["crosstable"]
    assert [(row["id"], row["points"], [*row["tiebreaks"]]) for row in rows[:1]] == [("a", 4, ["DE", "WIN", "SB"])]
    assert [game["opponent"] for game in rows[0]["games"]] == [None, "c", "b", None, "b", "c"]


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 9, 40])
def test_a_double_round_robin_gives_nobody_one_colour_three_times_running(size):
    def rounds(rules_version):
        header = Header(1, Settings("x", Format.ROUND_ROBIN, 2, False, 0, 0, ""), rules_version=rules_version)
        field = Tournament(header).updated(header, [Entrant(n, f"{n:02}", "", 1500, n) for n in range(1, size + 1)], ())
        paired = [round_robin_round(replace(field, header=header._replace(round=n))) for n in range(field.rounds)]
        return [[(each.white, each.black) for each in boards if each.black] for boards in paired]

    games = [game for boards in rounds(RULES_VERSION) for game in boards]
    assert sorted(games) == [*itertools.permutations(range(1, size + 1), 2)]
    for player in range(1, size + 1):
        colours = "".join("wb"[game.index(player)] for game in games if player in game)
        assert "www" not in colours and "bbb" not in colours
    for number, boards in enumerate(rounds(1), 1):
        assert boards == [pair for pair in fide.berger_round(size, number) if max(pair) <= size]


async def test_a_double_round_robin_from_before_the_swap_goes_on_as_it_began(either):
    event, met = await Event.start(either, "a b c d", "roundrobin double manual"), []
    await either.app.store.database.write(lambda: query("DELETE FROM tournament_rules"))
    await event.restart()
    for _ in range(6):
        met += [white + black for white, black, _ in await event.boards()]
        await event.rule("1-0")
        await event.paired("next")
    assert " ".join(met) == "ad bc dc ab bd ca da cb cd ba db ac"


async def test_one_who_leaves_a_round_robin_forfeits_the_rest(server):
    event = await Event.start(server, "a b c d", "roundrobin break 0")
    await event["d"].do("tournament withdraw 1")
    assert await event["d"].refused("tournament join 1") == "field-closed"
    await event.rule("0-1")
    await event.until(round=2)
    assert await event.boards() == [("d", "c", "-/+"), ("a", "b", None)]
    await event.do("withdraw", "a b")
    await event.rule("1-0")
    assert (await event.until(state="finished"))["ending"] == "too-few-players"
    assert await event.points() == {"c": 3, "a": 1, "d": 1, "b": 0}


@pytest.mark.parametrize(
    ("leaving", "ending"), [("", "no-legal-pairing"), ("a", "too-few-players"), ("a b", "too-few-players")]
)
async def test_a_swiss_that_cannot_go_on_finishes_and_says_why(server, leaving, ending):
    event = await Event.start(server, "a b", "swiss 5 break 0")
    assert "round robin" in event.started["lines"][-1]
    if leaving:
        await event.do("withdraw", leaving)
    await event.rule("1-0")
    assert (await event.until(state="finished"))["ending"] == ending
    assert await event.points() == {"a": 1, "b": 0} and await event.refused("join", "a") == "tournament-over"


async def test_a_game_that_ends_after_stop_counts_once_and_can_be_corrected(either):
    event = await Event.start(either, "a b c d", "swiss 3 5+0 rated")
    await event.do("stop")
    for name in "abcd":
        await event[name].hear("start")
    await asyncio.gather(event["a"].ask("resign"), event["c"].ask("resign"), event["b"].ask("resign"))
    assert (await event.until(state="finished"))["ending"] == "stopped"
    assert sum((await event.points()).values()) == 2
    await event.teacher.do("result 1 +/-")
    assert await event.points() == {"a": 1, "b": 0, "c": 0, "d": 1}
    assert [(await event[name].do("player"))["rating"] for name in "ac"] == [1500, 1500]


async def test_pairing_that_fails_is_told_and_tried_again(server, monkeypatch):
    event = await Event.open(server, "a b", "swiss 1")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", "/bin/false")
        assert (await event.do("start"))["waits_for"] == "pairing"
        assert "status 1" in (await event.teacher.hear("tournament", news="pairing-failed"))["failure"]
    assert (await event.until(round=1))["failure"] is None


@pytest.mark.parametrize(("settings", "method"), [("swiss 1", "pair_round"), ("arena 10", "pair_the_free")])
async def test_a_failure_to_pair_is_over_as_soon_as_the_round_is_stored(server, monkeypatch, settings, method):
    pair, is_mended, is_seen = getattr(Pairer, method), False, asyncio.Event()

    async def pair_and_linger(*arguments):
        if not is_mended:
            raise RuntimeError("a fault")
        await pair(*arguments)
        await is_seen.wait()

    monkeypatch.setattr(Pairer, method, pair_and_linger)
    event = await Event.open(server, "a b", settings)
    await event.do("start")
    await event.until(failure="the server failed; its log says why")
    is_mended = True
    shown = await event.until(round=1)
    assert shown["failure"] is None and shown["waits_for"] != "pairing"
    is_seen.set()
    await event.do("stop")
    assert (await event.do("show"))["failure"] is None


@pytest.mark.parametrize(
    ("script", "cause"),
    [(None, "cannot be started"), ("exec sleep 60", "no answer"), ("echo a b; echo c d e", "cannot be read")],
)
async def test_each_way_in_which_gacrux_can_fail_has_its_cause(tmp_path, monkeypatch, script, cause):
    program = tmp_path / "python"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    if cause == "no answer":
        monkeypatch.setattr(fide, "_HUNG_AFTER_S", 0.1)
    for asking in (fide.dutch_round("", 1), fide.tie_breaks("", 1, [], is_swiss=True)):
        with pytest.raises(fide.GacruxFailed, match=cause):
            await asking


async def test_bad_settings_are_refused_with_the_reason(server):
    teacher, pupil = await organiser(server), await Program.log_in(server, "ann")
    for settings, why in {
        "Cup": "`tournament new",
        "Autumn Cup swiss 5": "double quotes",
        "Cup swiss": "its rounds",
        "Cup swiss 31": "1 to 30",
        "Cup arena 0": "1 to 720",
        "Cup arena 30 manual": "no rounds",
        "Cup roundrobin break soon": "seconds",
        "Cup roundrobin noshow 9999999": "first move",
        "Cup roundrobin white": "colour",
        "Cup roundrobin 960 rated": "rated",
        '"" swiss 5': "name",
    }.items():
        assert why in (await teacher.ask(f"tournament new {settings}"))["error"]["message"], settings
    made = await teacher.do("tournament new Cup round robin 3+2 960")
    assert (made["break"], made["noshow"], made["terms"]) == (30, 60, "3+2 960")
    assert await teacher.refused("tournament start 1") == "too-few-entrants"
    assert await teacher.refused("tournament show 2") == "no-such-tournament"
    for line in ("new X swiss 1", "start 1", "next 1", "stop 1", "bye 1 ann", "join 1 teacher", "withdraw 1 group:x"):
        assert await pupil.refused(f"tournament {line}") == "organisers-only"
    names = [f"p{number}" for number in range(41)]
    await asyncio.gather(*(Program.log_in(server, name) for name in names))
    await teacher.do(f"group all add teacher {' '.join(names)}")
    assert await teacher.refused("tournament join 1 group:all") == "field-full"
    await teacher.do("suspend p0", "tournament join 1 group:all")
    assert [(each["players"], each["joined"]) for each in (await teacher.do("tournaments"))["tournaments"]] == [
        (40, False)
    ]


async def test_a_pause_holds_a_tournament_on_every_server(start_node):
    one, two = await start_node(), await start_node()
    event = await Event.start(one, "a b", "roundrobin double break 0 5+0")
    await event.teacher.do("pause all")
    await event.rule("1-0")
    await eventually(lambda: two.app._directors.with_player("a"))
    for server in one, two:
        await server.app._directors.do_what_is_due(1)
    await event.until(waits_for="resume", round=1)
    await event.teacher.do("resume all")
    await event.until(round=2)


async def test_two_servers_run_one_tournament(start_node):
    one, two = await start_node(), await start_node()
    event = await Event.open(one, "a b", "roundrobin double break 0 5+0")
    await event.connect("b", two)
    await event.paired("start")
    for game in (1, 2):
        assert (await event["b"].hear("start"))["in_tournament"]["round"] == game
        assert (await event["b"].do("status"))["paused"] is None
        await event["b"].do("resign")
    await event["b"].hear("tournament", news="finished")
    assert await event.points() == {"a": 2, "b": 0}


async def test_the_crosstable_tells_apart_opponents_who_share_a_rank(server):
    event = await Event.start(server, "a b c d", "swiss 2 manual")
    await event.rule("1/2-1/2")
    reply = await event.do("crosstable")
    assert [row["rank"] for row in reply["crosstable"]] == [1, 1, 1, 1]
    assert [" ".join(line.split()) for line in reply["lines"][2:]] == [
        "1 a 0.5 =w3",
        "2 b 0.5 =b4",
        "3 c 0.5 =b1",
        "4 d 0.5 =w2",
    ]


async def test_finished_tournaments_are_listed_page_by_page(either):
    teacher = await organiser(either)
    await teacher.do("tournament new Open swiss 1")
    for number in range(2, 24):
        await teacher.do("tournament new Old swiss 1", f"tournament stop {number}")
    first, second = await teacher.do("tournaments"), await teacher.do("tournaments before 4")
    assert (first["more"], second["more"]) == (True, False) and "`tournaments before 4`" in first["lines"][-1]
    assert [each["tournament"] for each in first["tournaments"] + second["tournaments"]] == [1, *range(23, 1, -1)]


async def test_a_wall_that_cannot_hold_every_board_says_so(server, monkeypatch):
    event = await Event.start(server, "a b c d", "roundrobin")
    for most, more in ((1, True), (2, False)):
        monkeypatch.setattr(service, "MOST_BOARDS", most)
        shown = await event.do("wall")
        assert (len(shown["boards"]), shown["more"]) == (most, more)
