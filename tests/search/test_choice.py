"""How the built-in opponent plays. It is seeded, so each of these always plays the same games."""

import math
from random import Random

import chess
import pytest

from bench.strength import Game, duel
from server.games.mini.box import MINIS
from server.games.search.choice import choose
from server.games.search.rules import Rules

PAWNS = MINIS["pawns"].fen


def choices(fen, rules="standard", level=5, moves="", seeds=4):
    return {choose(fen, moves.split(), rules, level, seed, math.inf) for seed in range(seeds)}


def score(name, first, second, games):
    return sum(points * count for (_, points), count in duel(name, first, second, games).items()) / games


@pytest.mark.parametrize(
    ("rules", "fen", "best"),
    [
        pytest.param("standard", "7k/8/8/8/8/8/R7/1R4K1 b - - 0 1", {"h8g8", "h8g7", "h8h7"}, id="any legal move"),
        pytest.param("standard", "r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1", {"e2e8"}, id="mate in two"),
        pytest.param("standard", "7k/8/6K1/8/8/8/8/R7 w - - 99 80", {"a1a8"}, id="mate on the fiftieth move"),
        pytest.param("standard", "7k/8/8/8/8/8/P7/KR6 w - - 99 80", {"a2a3", "a2a4"}, id="no draw by fifty moves"),
        pytest.param("standard", "8/5P1k/5K2/8/8/8/8/8 w - - 0 1", {"f7f8r"}, id="a queen would stalemate"),
        pytest.param("standard", "q3k3/8/8/3N4/8/8/P7/4K3 w - - 0 1", {"d5c7"}, id="a fork"),
        pytest.param("standard", "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1", {"e1g1", "h1f1"}, id="castling"),
        pytest.param("960", "2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", {"b1a1"}, id="castling in 960"),
        pytest.param("promote", "8/P7/8/8/8/8/7p/8 w - - 0 1", {"a7a8q"}, id="arriving"),
        pytest.param("promote", "8/ppp5/8/PPP5/7p/8/8/8 b - - 0 1", {"h4h3"}, id="a race"),
        pytest.param("promote", "8/ppp4p/8/PPP5/8/8/8/8 w - - 0 1", {"b5b6"}, id="a breakthrough"),
        pytest.param("promote", "8/p7/8/P7/8/8/8/8 b - - 0 1", {"a7a6"}, id="leaving no move"),
        pytest.param("first", "k6r/8/8/8/8/8/8/R5K1 w - - 0 1", {"a1a8"}, id="taking a king"),
        pytest.param("all", "7r/P7/8/8/8/8/7R/8 w - - 0 1", {"h2h8"}, id="taking the last piece"),
    ],
)
def test_it_finds(rules, fen, best):
    assert choices(fen, rules) <= best


def test_it_repeats_a_position_only_when_it_is_behind():
    fen, there_and_back = "6k1/8/8/8/8/8/8/KQ6 w - - 0 1", "b1b7 g8f8 b7b1 f8g8"
    assert "b1b7" not in choices(fen, moves=there_and_back, seeds=8)
    assert choices(fen, moves=f"{there_and_back} b1b7") == {"g8f8"}


@pytest.mark.parametrize("pieces", ["3QK3", "R3K3"])
async def test_it_mates_a_bare_king(pieces):
    assert await Game(f"8/8/8/4k3/8/8/8/{pieces} w - - 0 1", "standard", 1).play("5", "3") is chess.WHITE


def test_a_seed_decides_the_move():
    assert len(choices(chess.STARTING_FEN)) > 1 and len(choices(PAWNS, "promote")) > 1
    assert choices(PAWNS, "promote", seeds=1) == choices(PAWNS, "promote", seeds=1)


def test_little_time_bounds_the_search_even_among_many_queens(monkeypatch):
    played, play = [], Rules.play
    monkeypatch.setattr(Rules, "play", lambda *arguments: played.append(1) or play(*arguments))
    fen = "qqqqqqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQQQQQ w - - 0 1"
    assert chess.Board(fen).is_pseudo_legal(chess.Move.from_uci(choose(fen, [], "all", 8, 1, 0)))
    assert len(played) < 2000


@pytest.mark.parametrize("goal", ["promote", "first", "all"])
async def test_every_move_is_legal_in_odd_positions(goal):
    for seed in range(6):
        board, chance = chess.Board(None), Random(seed)
        for square, piece in zip(chance.sample(range(8, 56), 8), "PPpp" + chance.choice(["KKnq", "RBkk"]), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        await Game(board.fen(), goal, seed).play("2", "3")


@pytest.mark.parametrize("name", ["chess", *MINIS])
def test_level_1_loses_to_a_child_who_takes_what_is_offered(name):
    assert score(name, "child", "1", 6 if name == "chess" else 30) >= 0.65


@pytest.mark.parametrize("name", ["chess", *MINIS])
def test_level_3_beats_random_moves(name):
    assert score(name, "3", "random", 2 if name == "chess" else 6) > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("level", range(2, 6))
def test_a_level_beats_the_one_below(level):
    assert score("pawns", str(level), str(level - 1), 20) > 0.5
