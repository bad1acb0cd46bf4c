"""Mini-games wherever chess is played."""

import io

from server.play.levels import Levels
from server.play.people.accounts import read_user
from tests.club.table import HandTime
from tests.support.programs import organiser, programs
from tests.tournaments.event import Event

RACE = "mini promote fen 8/7p/8/P7/8/8/8/8 w - - 0 1"


async def test_alone_it_states_its_goal_and_resumes(either):
    [ann] = await programs(either, "ann")
    listed = await ann.do("minis")
    assert {"name": "pawns", "goal": "promote"}.items() <= listed["minis"][0].items()
    begun = await ann.do("start mini rook-pawns")
    assert begun["kind"] == "mini" and "The rook must take every pawn" in "\n".join(begun["lines"])
    fen = (await ann.do("Rh7", "a5", "undo", "b5"))["fen"]
    await either.restart()
    [ann] = await programs(either, "ann")
    assert ann.welcome["fen"] == fen
    assert "Rook against pawns" in "\n".join((await ann.do("games"))["lines"])


async def test_a_challenge_with_a_clock_a_takeback_the_wall_and_a_rematch(start_local):
    server = await start_local(time=(time := HandTime()))
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    assert await ann.refused("challenge bob rated mini pawns") == "rated-is-standard"
    await ann.do("challenge bob white 1+0 mini pawns")
    assert "Pawn game, 1+0" in "\n".join((await bob.do("accept ann"))["lines"])
    await ann.hear("start")
    for player, line in (ann, "e4"), (bob, "d5"), (ann, "exd5"), (ann, "takeback"), (bob, "takeback"), (ann, "e5"):
        fen = (await player.do(line)).get("fen")
    [board] = (await teacher.do("wall"))["boards"]
    assert (board["kind"], board["fen"]) == ("mini", fen)
    assert await ann.refused("start computer 1 mini pawns") == "game-running"
    time.advance(61)
    await ann.hear("step", result="1-0")
    assert await ann.refused("analyse") == "not-for-an-engine"
    await bob.do("rematch")
    assert (await ann.do("rematch"))["fen"].startswith("8/pppppppp/8/8/8/8/PPPPPPPP/8 w")


async def test_the_computer_plays_on_either_side_and_gives_no_help_against_a_person(server):
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    for line in "start computer mini queen-pawns black 2", "start mini computer 2 black queen-pawns":
        begun = await ann.do(line)
        assert (begun["kind"], begun["computer"]) == ("mini", 2)
        await ann.hear("step", game=begun["game"], step=1)
        assert (await ann.do("end"))["result"] == "*"
    assert (await ann.do("rematch"))["side"] == "white"
    assert await bob.refused("start computer rated mini pawns") == "rated-is-standard"
    game = (await teacher.do(f"pair ann bob {RACE}"))["games"][0]["game"]
    await ann.do(f"load {game}", "a6")
    fen = (await bob.do(f"load {game}", "h5"))["fen"]
    await ann.do("adjourn alone")
    assert await ann.refused(f"start computer 8 mini promote fen {fen}") == "position-in-play"


async def test_a_game_that_runs_into_one_against_a_person_goes_on_at_the_lowest_level(server, monkeypatch):
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    await teacher.do("pair ann bob mini promote fen 8/8/7p/8/8/P7/8/8 w - - 0 1")
    for player, move in (ann, "a4"), (bob, "h5"):
        await player.do("load 1", move)
    levels, choose = [], Levels.choose
    monkeypatch.setattr(Levels, "choose", lambda *given: levels.append(given[3]) or choose(*given))
    await ann.do("adjourn alone", "start computer 5 mini promote fen 8/8/7p/8/8/P7/8/8 w - - 0 1")
    for step, move in (2, "a4"), (4, "a5"):
        await ann.do(move)
        await ann.hear("step", game=2, step=step)
    assert levels == [5, 1]


async def test_giving_up_is_a_draw_once_nobody_can_win(server):
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    await teacher.do("pair ann bob mini all fen b6n/8/8/8/8/8/8/B7 w - - 0 1")
    await ann.do("load 1", "Bxh8")
    assert (await bob.do("load 1", "Bb7", "resign"))["result"] == "1/2-1/2"


async def test_a_tournament_of_them_scores_and_is_exported(either):
    event = await Event.start(either, "ann bob", f"roundrobin {RACE}")
    [pairing] = (await event.do("pairings"))["pairings"]
    white, black = event[pairing["white"]], event[pairing["black"]]
    for player in white, black:
        await player.do(f"load {pairing['game']}")
    for player, move in zip([white, black] * 3, ["a6", "h5", "a7", "h4", "a8"], strict=False):
        await player.do(move)
    await event.until(state="finished")
    assert (await event.do("standings"))["standings"][0]["id"] == pairing["white"]
    [pgn] = [text async for text in either.app.archive.export_pgn("ann")]
    assert '[Variant "Mini-game: promote"]' in pgn and "3. a8=Q" in pgn
    summary = await either.app.archive.import_pgn(read_user("bob"), io.BytesIO(pgn.encode()))
    assert (summary.games, summary.skipped) == (1, 1)
