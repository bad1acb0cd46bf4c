"""The mini-games' rules, with no server."""

import copy
import io
from collections import Counter
from random import Random

import chess
import chess.pgn
import pytest

from server.games.interface import Origin, Supplies
from server.games.mini.box import BOX, MINIS
from server.games.mini.game import MiniGame, MiniMatch
from server.games.mini.setup import VARIANTS
from server.games.refusal import Refusal
from tests.support.boards import fields_of

KINGS = "fen r3k2r/pp4P1/8/2p5/1P1p4/8/P1p1P3/R3K1KR w KQkq - 0 1"


def begin(terms, moves=""):
    """With a twin that only replays its steps."""
    origin = Origin(MiniGame.prepare(terms, Supplies(Random(0), {})).facts, ["ann"], 0)
    game, twin = MiniGame(origin), MiniGame(origin)
    for move in moves.split():
        twin.replay((game.undo("") if move == "undo" else game.move(move)).step)
    assert (fields_of(game.board()), game.result) == (fields_of(twin.board()), twin.result)
    return game


def refusal(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("terms", "moves", "result"),
    [
        ("pawns", "b4 a5 bxa5 h6 a6 h5 axb7 h4 b8", "1-0 White wins as a pawn has reached the far side"),
        ("promote fen 8/8/8/8/8/8/p7/1R6 b - - 0 1", "axb1=N", "0-1 Black wins as a pawn has reached the far side"),
        ("promote fen 2r5/1P6/8/8/8/8/8/8 w - - 0 1", "bc8", "1-0 White wins as a pawn has reached the far side"),
        ("promote fen 8/p7/8/8/8/8/8/R7 w - - 0 1", "Rxa7", "1-0 White wins by taking every piece"),
        ("promote fen 8/8/p7/8/P7/8/8/8 w - - 0 1", "a5", "1-0 White wins as Black has no move"),
        ("bishops-rooks", "Ba3 Rxa3", "0-1 Black wins by the first capture"),
        ("first fen 7r/P7/8/8/8/8/8/8 w - - 0 1", "a8=R Rxa8", "0-1 Black wins by the first capture"),
        ("all fen k6r/8/8/8/8/8/8/R6K w - - 0 1", "Rxa8 Rxh1 Ra1 Rxa1", "0-1 Black wins by taking every piece"),
        ("bishops-rooks", "Bb2 Rh7 Bc1 Rhh8 " * 2, "1/2-1/2 Draw by threefold repetition"),
        ("first fen 7r/8/8/8/8/8/8/R7 w - - 98 60", "Ra2 Rh7", "1/2-1/2 Draw by the 50-move rule"),
        ("promote fen 8/8/p7/P7/8/8/8/R7 w - - 99 60", "Rb1", "1-0 White wins as Black has no move"),
        ("bishops-rooks", "Bb2 Rh7 Bc1 Rhh8 Bb2 Rh7 Bc1 undo Bc1 Rhh8", "1/2-1/2 Draw by threefold repetition"),
    ],
)
def test_endings(terms, moves, result):
    game = begin(terms, moves)
    assert str(game.result) == result
    for each in game, copy.deepcopy(game):
        assert fields_of(each.legal_moves("").views)["moves"] == []
    if "Draw" not in result:
        assert copy.deepcopy(game).for_a_page()[1].position.legal == []
        assert refusal(game.looking_at, len(moves.split()), ["a1a2"]).code == "illegal-move"


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("e4", "dxe3", "nothing-to-capture"),
        ("", "O-O", "no-castling"),
        ("", "e1c1", "wrong-way"),
        ("", "e1a1", "wrong-way"),
        ("", "g8", "choose-promotion"),
        ("", "Kf1", "which-piece"),
    ],
)
def test_what_chess_has_and_a_mini_game_has_not(moves, move, reason):
    assert refusal(begin(f"all {KINGS}", moves).move, move).reason == reason


@pytest.mark.parametrize("move", ["a8", "a7a8", "a8=N", "a7a8r"])
def test_the_pawn_that_wins_the_race_is_stored_as_a_queen(move):
    assert begin("promote fen 8/P6p/8/8/8/8/8/8 w - - 0 1").move(move).step == "a7a8q"


def test_a_king_may_be_left_under_attack_and_nobody_says_check():
    game = begin(f"all {KINGS}", "Ked1 a6 g8=Q a5")
    assert fields_of(game.history())["san"] == ["Kd1", "a6", "g8=Q", "a5"]
    assert not any(fields_of([game.looking_at(ply)[0]])["check"] for ply in range(5))


def test_ending_early_gives_nobody_the_game():
    game = begin("queen-pawns", "Qxd7")
    game.end()
    assert game.result.outcome == "*" and '[Termination "unterminated"]' in game.pgn_lines()


@pytest.mark.parametrize(
    ("terms", "why"),
    [
        ("pawns rated", "never rated"),
        ("promote", "needs a position"),
        ("fen 8/p7/8/8/8/8/P7/8 w", "needs a goal"),
        ("draughts", "bishops-rooks"),
        ("all fen 8/8/8 w", "cannot be read"),
        ("all fen 8/8/8/8/8/8/8/8 w", "empty"),
        ("all fen 8/8/8/8/8/8/8/R7 w", "Black has no pieces"),
        ("promote fen P7/7p/8/8/8/8/8/8 w", "pawn on a8"),
        ("all fen 8/7p/8/8/8/8/8/P7 w", "pawn on a1"),
        ("promote fen r7/8/8/8/8/8/8/7R w", "no pawn"),
        ("promote fen 8/8/p7/P7/8/8/8/8 b", "Black is to move and has no move"),
        ("first fen r7/8/8/8/8/8/8/7R w - - 100 70", "50-move rule"),
        ("all fen r7/8/8/8/8/Q7/QQQQQQQQ/QQQQQQQQ w", "at most 16"),
        ("first fen b7/8/8/8/8/8/8/B7 w", "can never meet"),
        ("pawns 5+0", "no clock"),
    ],
)
def test_what_will_not_do_is_refused_with_the_reason(terms, why):
    refused = refusal(begin, terms)
    assert refused.code == "bad-argument" and why in str(refused)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("mini", "mini pawns"),
        ("5+0 MINI Queen-Pawns black", "mini 5+0 black queen-pawns"),
        ("mini pawns fen 8/p7/8/8/8/8/P7/8 w KQ a6", "mini promote fen 8/p7/8/8/8/8/P7/8 w - - 0 1"),
    ],
)
def test_terms_are_stored_in_a_spelling_that_reads_back(typed, stored):
    terms = MiniMatch.read_terms(typed)
    assert str(terms) == stored and MiniMatch.read_terms(stored) == terms


@pytest.mark.parametrize("goal", [*BOX.minis, *BOX.goals], ids=lambda each: str(each.title))
def test_each_arrow_in_a_goals_picture_is_a_legal_capture_or_arrival(goal):
    for turn, move in (chess.WHITE, goal.example.move), (chess.BLACK, goal.example.other):
        if move:
            board = (rules := VARIANTS[goal.goal]).new_board(goal.example.fen)
            board.turn = turn
            played = rules.find_move(board, move, False)
            assert played.promotion or board.is_capture(played)


@pytest.mark.parametrize("terms", [*MINIS, *(f"{goal} {KINGS}" for goal in VARIANTS)])
def test_random_games_agree_with_a_plain_referee_and_with_their_pgn(terms):
    for chance in map(Random, range(4)):
        game, seen, outcome = begin(terms), Counter(), None
        board, goal = chess.Board(game.first_fen), game.goal.goal
        while not outcome:
            seen[board.board_fen(), board.turn] += 1
            legal = [each for each in board.pseudo_legal_moves if goal != "promote" or each.promotion in (None, 5)]
            assert sorted(game.for_a_page()[1].position.legal) == sorted(map(str, legal))
            move = chance.choice(legal)
            is_won = move.promotion if goal == "promote" else goal == "first" and board.is_capture(move)
            board.push(move)
            board.ep_square = None
            if is_won or not any(board.pseudo_legal_moves):
                outcome = "0-1" if board.turn else "1-0"
            elif seen[board.board_fen(), board.turn] == 2 or board.halfmove_clock == 100:
                outcome = "1/2-1/2"
            assert fields_of(game.move(str(move)).views)["fen"] == board.fen()
            assert (game.result and game.result.outcome) == outcome
        by_san = begin(terms, " ".join(fields_of(game.history())["san"]))
        assert by_san.score_so_far()[1] == [*map(str, board.move_stack)]
        tags = chess.pgn.read_headers(io.StringIO("\n".join(game.pgn_lines())))
        assert (tags["Variant"], tags["FEN"], tags["Result"]) == (f"Mini-game: {goal}", game.first_fen, outcome)
