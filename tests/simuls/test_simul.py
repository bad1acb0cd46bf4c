"""A teacher against many: who gets a board, which comes next, and being at all of them."""

import asyncio

from infra.clock import calendar_ms
from server.play.organising import simuls
from tests.club.table import leave
from tests.support import programs as staff
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program, organiser, programs

ODDS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"


async def seated(server, pupils_server=None, terms="20+0"):
    """Ann, Bob and Cy are at games 1 to 3, and the teacher is at the first."""
    teacher, pupils = await organiser(server), await programs(pupils_server or server, "ann bob cy")
    assert (await teacher.do(f"simul ann bob cy {terms}"))["game"] == 1
    for each in pupils:
        await each.hear("start")
    return teacher, *pupils


async def open_all(teacher, *pupils):
    """The clocks run, and the boards wait for the teacher in the order of `pupils`."""
    for _ in pupils:
        await teacher.do("next", "e4")
    for each in pupils:
        await each.do("e5")
        moved_ms = calendar_ms()
        await eventually(lambda moved_ms=moved_ms: calendar_ms() > moved_ms)


async def is_paused(pupil):
    return bool((await pupil.do("status"))["paused"])


async def until_running(*pupils):
    async with asyncio.timeout(20):
        for each in pupils:
            while await is_paused(each):
                pass


def left_out(reply):
    return {each["id"]: each["why"] for each in reply["left_over"]}


async def test_of_a_class_the_free_play_and_a_latecomer_gets_the_same_terms(either):
    teacher, (ann, bob, *_) = await organiser(either), await programs(either, "ann bob cy dee")
    await teacher.do("group 4b add ann bob cy teacher", "pair cy dee 5+0")
    await leave(either, bob, "bob")
    begun = await teacher.do(f"simul group:4b 20+5 fen {ODDS}")
    assert [(each["white"], each["black"]) for each in begun["games"]] == [("teacher", "ann")]
    assert left_out(begun) == {"bob": "away", "cy": "playing"}
    assert (await ann.hear("start"))["fen"] == ODDS
    assert left_out(twice := await teacher.do("simul group:4b"))["ann"] == "seated" and twice["games"] == []
    assert await teacher.refused("simul cy") == await teacher.refused("pair teacher bob") == "not-free"
    assert (await teacher.do("simul ann bob"))["game"] == begun["game"]  # the teacher stays where they are
    found = (await Program.log_in(either, "bob")).welcome
    assert (found["fen"], found["clock"], found["side"]) == (ODDS, "20+5", "black")
    assert not await teacher.has_heard("start") and not await teacher.has_heard("waiting")


async def test_what_is_refused(server, monkeypatch):
    head, (ann, *_) = await organiser(server, "head"), await programs(server, "ann bob cy")
    teacher = await staff.teacher(server, "teacher")
    await head.do("group 4b add ann bob", "group 4b share teacher")
    monkeypatch.setattr(simuls, "LARGEST_SIMUL", 1)
    for line, reason in {
        "simul": "usage",
        "simul ann 5+x": "usage",
        "simul ann 5+0 rated": "rated-simul",
        "simul ann black": "simul-colour",
        "simul ann cy": "not-their-pupil",
        "simul teacher": "paired-with-self",
        "simul all": "simul-too-large",
        "simul end": "no-simul",
        "next": "no-simul",
    }.items():
        assert await teacher.refused(line) == reason, line
    assert await ann.refused("simul bob") == await ann.refused("next") == "organisers-only"
    await head.do("pair head cy 5+0")
    assert await head.refused("simul ann") == "not-free"
    assert (await teacher.do("simul ann mini pawns"))["kind"] == "mini"
    await head.do("name ann Ann Quill", "group 4b remove ann")
    assert [each["real_name"] for each in (await teacher.do("simul status"))["boards"]] == [None]


async def test_next_goes_by_the_last_move_also_after_a_restart(either):
    teacher, ann, bob, cy = await seated(either)
    await open_all(teacher, cy, ann, bob)
    await cy.do("draw")  # which does not cost Cy's place
    await teacher.do("pause 1")
    await either.restart()
    teacher = await Program.log_in(either, "teacher", PASSWORD)
    assert [(await teacher.do("next", "Nf3"))["game"] for _ in range(2)] == [3, 2]
    assert await teacher.refused("next") == "no-board-waits"
    cy = await Program.log_in(either, "cy")
    assert not await is_paused(cy)  # the teacher is at Bob's board
    await cy.do("Nc6")
    assert (await teacher.hear("elsewhere"))["other_game"] == 3


async def test_nobody_misses_the_teacher_until_they_have_left_every_board(server, time):
    teacher, ann, bob, cy = await seated(server)
    await open_all(teacher, ann, bob, cy)
    assert "warning" not in " ".join((await teacher.do("next"))["lines"] + (await teacher.do("load 2"))["lines"])
    await bob.do("resign")  # a finished board is one of them too
    time.advance(200)
    assert await ann.refused("claim") == await cy.refused("claim") == "opponent-present"
    assert not await ann.has_heard("presence") and not await teacher.has_heard("elsewhere")
    await teacher.do("adjourn alone")
    time.advance(121)
    for each in (ann, cy):
        assert (await each.hear("presence"))["absent"] == "white"
    await ann.do("claim")
    await teacher.do("load 1")
    assert await cy.refused("claim") == "opponent-present"


async def test_a_teacher_who_is_away_gets_one_reminder_for_all_boards(server):
    teacher, *pupils = await seated(server)
    for _ in pupils:
        await teacher.do("next", "e4")
    await teacher.do("adjourn alone")
    for each in pupils:
        await each.do("e5")
    await teacher.hear("elsewhere", news="turn")
    assert not await teacher.has_heard("elsewhere")


async def test_all_boards_go_on_after_the_bell_and_after_an_adjournment(server):
    teacher, ann, bob, cy = await seated(server)
    await open_all(teacher, ann, bob, cy)
    await teacher.do("lesson end all", "adjourn alone")
    assert await teacher.refused("next") == "no-board-waits"
    assert (await teacher.do("resume all"))["waiting_games"] == [1, 2, 3]
    await teacher.do("next")
    await until_running(ann, bob, cy)
    assert (await teacher.do("pause all", "resume all"))["waiting_games"] == []
    await bob.do("adjourn")
    await (await Program.log_in(server, "teacher", PASSWORD)).do("load 2", "adjourn")
    await bob.hear("gone")
    await bob.do("load 2")
    await until_running(bob)


async def test_the_score_a_second_game_a_removal_and_the_end(either):
    teacher, ann, bob, _ = await seated(either, terms="")
    await ann.do("resign")
    assert await ann.refused("rematch") == "simul-rematch"
    await bob.do("draw")
    await teacher.do("load 2", "draw", f"simul ann fen {ODDS}", "resign", "simul ann", "remove cy")
    assert (await teacher.do("board"))["fen"] == ODDS  # as in Ann's last game
    status = await teacher.do("simul status")
    assert status["score"] == {"won": 1, "drawn": 1, "lost": 1, "playing": 1}
    assert [(each["id"], each["board"]["result"]) for each in status["boards"]] == [("ann", None), ("bob", "1/2-1/2")]
    await teacher.do("simul end keep")
    assert (await teacher.do("status"))["paused"] == "organiser" and await teacher.refused("next") == "no-simul"
    await teacher.do("simul bob", "abort")
    assert await teacher.refused("next") == "simul-over"
    await teacher.do("simul ann")  # all are over, so this is a new one
    assert [each["id"] for each in (await teacher.do("simul status"))["boards"]] == ["ann"]
    assert (await teacher.do("simul end", "status"))["result"] == "*"


async def test_the_teacher_is_at_every_board_on_other_servers_too(two):
    teacher, ann, bob, cy = await seated(*two)
    await open_all(teacher, bob, cy, ann)
    for each in (ann, bob, cy):
        assert await each.refused("claim") == "opponent-present"
    there = await Program.log_in(two[1], "teacher", PASSWORD)
    await programs(two[1], "dee")
    replies = await asyncio.gather(teacher.do("simul dee"), there.do("simul dee"))
    assert sorted(len(each["games"]) for each in replies) == [0, 1]
    await there.do("adjourn alone")
    assert not {1, 2, 3} & {*(await there.do("pause all", "resume all"))["waiting_games"]}
    assert (await there.do("next"))["game"] == 2
    for each in (teacher, there):
        await each.do("adjourn alone")
    assert await ann.refused("claim") == "opponent-may-return"
