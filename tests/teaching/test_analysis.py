"""Looking back at a game: the engine's analysis, trying other moves, and undo."""

import io

import chess
import chess.pgn
from hypothesis import given
from hypothesis import strategies as st

from server.games.chess.game import ChessGame
from server.games.chess.judgement import Evaluation, judge
from server.games.interface import Origin
from tests.club.table import play
from tests.club.test_computer import fake_engine
from tests.programs import require
from tests.support.programs import Program, programs


async def test_an_analysis_is_stored_and_helps_nobody_who_is_playing(either):
    require("stockfish")
    ann, bob, eve = await programs(either, "ann bob eve")
    await ann.do("challenge bob white 5+0")
    await bob.do("accept ann")
    await ann.hear("start")
    await play(ann, bob, "e4 e5 Bc4 Nc6 Qh5 Nf6")
    assert await ann.refused("analyse") == await eve.refused("analyse 1") == "still-being-played"
    assert await ann.refused("try 5 Qe7") == "still-being-played"
    await ann.do("Qxf7")
    assert await bob.refused("analyse pgn") == "not-analysed"
    assert (await bob.do("analyse"))["analysis"] is None
    rows = (await bob.hear("analysis"))["analysis"]
    assert [row["judgement"] for row in rows][::5] == [None, "blunder"] and "cp" in rows[0]
    assert (rows[5]["mate"], rows[6]["mate"], rows[6]["chances"], rows[6]["judgement"]) == (1, 0, 1, None)
    tried = await bob.do("try 5 g6 Qf3")
    assert tried["tried"] == ["g6", "Qf3"] and "g8f6" in tried["legal"] and tried["step"] == 7

    await either.restart()
    ann, bob = await programs(either, "ann bob")
    assert (await ann.do("analyse 1"))["analysis"] == rows
    nodes = [*chess.pgn.read_game(io.StringIO((await ann.do("analyse 1 pgn"))["pgn"])).mainline()]
    assert nodes[5].nags == {4} and nodes[5].eval().white().mate() == 1 and nodes[5].clock()
    await ann.do("challenge bob 1+0")
    await bob.do("accept ann")
    assert await ann.refused("analyse 1") == "on-the-clock"


async def test_a_solo_game_is_analysed_as_it_now_stands_and_by_its_owner_alone(server):
    require("stockfish")
    ann, eve = await programs(server, "ann eve")
    await ann.do("start 960", "a3", "analyse")
    await ann.hear("analysis")
    assert await eve.refused("analyse 1") == "no-such-game"
    assert (await ann.do("undo", "h3", "analyse"))["analysis"] is None
    assert [row["move"] for row in (await ann.hear("analysis"))["analysis"]] == ["h2h3"]
    await eve.do("start")
    assert await eve.refused("analyse") == "not-for-an-engine"


async def test_with_no_engine_the_refusal_says_how_to_get_one(start_local, tmp_path):
    ann = await Program.log_in(await start_local(engine=str(tmp_path / "missing")), "ann")
    await ann.do("start standard", "e4")
    assert "apt install stockfish" in (await ann.ask("analyse"))["error"]["message"]


async def test_an_analysis_that_fails_is_told_and_can_be_asked_for_again(start_local, tmp_path):
    ann = await Program.log_in(await start_local(engine=fake_engine(tmp_path)), "ann")  # which gives no score
    await ann.do("start standard", "e4")
    for _ in range(2):
        assert (await ann.do("analyse"))["analysis"] is None
        assert (await ann.hear("analysis-failed"))["why"]["reason"] == "engine-silent"


def test_a_move_is_judged_by_what_its_mover_loses_in_winning_chances():
    scores = [0, -60, 60, -110, -110, -2000, -900]
    judged = judge(
        chess.Board(), ["a2a3", "a7a6", "b2b3", "b7b6", "c2c3", "c7c6"], [Evaluation(cp, None, None) for cp in scores]
    )
    assert [each.judgement for each in judged] == ["inaccuracy", "mistake", "blunder", None, "blunder", None]


@given(st.sampled_from(["standard", "capture"]), st.lists(st.integers(-6, 20), max_size=60))
def test_undo_leaves_the_game_as_if_the_move_had_never_been_made(rules, choices):
    def new():
        return ChessGame(Origin({"rules": rules, "fen": chess.STARTING_FEN}, ["ann"], 0))

    game, replayed, kept = new(), new(), []
    for choice in choices:
        if choice < 0 and kept and not game.result:
            kept.pop()
            replayed.replay(game.undo("").step)
        elif moves := game.legal_moves("").views[0].fields()["moves"]:
            kept.append(moves[choice % len(moves)])
            replayed.replay(game.move(kept[-1]).step)
    straight = new()
    for move in kept:
        straight.replay(move)
    assert game.pgn_lines() == replayed.pgn_lines() == straight.pgn_lines()
    assert game.board()[0].fields() == straight.board()[0].fields()


async def test_a_repetition_can_be_claimed_across_an_undo(server):
    ann = await Program.log_in(server, "ann")
    await ann.do("start standard")
    assert await ann.refused("undo") == "nothing-to-take-back"
    assert (await ann.do(*["Nf3", "Nf6", "Ng1", "Ng8"] * 2, "e4", "undo", "draw"))["result"] == "1/2-1/2"
