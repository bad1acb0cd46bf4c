"""Round trips of random games, and files with random damage."""

import io
from random import Random

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pgn.files import game, read, read_one
from tests.support.boards import Table, text_of

seeds = st.integers(0, 2**32)
WORDS = ["good", "1-0", "(why?)", "%", "[%eval -0.3]", '[Site "x"]', ";", "*", "é→😀", "2.", "$1", "\\"]


def annotated(chance, is_960):
    """A tree of random moves, as python-chess holds it."""
    root = chess.pgn.Game.from_board(chess.Board.from_chess960_pos(chance.randrange(960)) if is_960 else chess.Board())
    nodes = [root]
    for _ in range(chance.randrange(80)):
        parent = chance.choice(nodes) if chance.random() < 0.15 else nodes[-1]
        if moves := [move for move in parent.board().legal_moves if not parent.has_variation(move)]:
            nodes.append(
                parent.add_variation(chance.choice(moves), nags=chance.sample(range(1, 140), chance.randrange(2)))
            )
            if chance.random() < 0.3:
                nodes[-1].comments = [" ".join(chance.choices(WORDS, k=chance.randrange(1, 30)))]
    return root


def tree(node):
    comments = " ".join(node.comments).split()
    return node.move, node.nags, comments, [tree(child) for child in node.variations]


@settings(max_examples=40)
@given(seeds, st.booleans(), st.sampled_from([None, 30, 80]))
def test_python_chess_reads_back_the_tree_that_it_wrote(seed, is_960, columns):
    original = annotated(Random(seed), is_960)
    found = read_one(original.accept(chess.pgn.StringExporter(columns=columns)))
    again = chess.pgn.read_game(io.StringIO(found.pgn))
    assert (found.remarks, again.errors) == ([], [])
    assert (tree(again), dict(again.headers)) == (tree(original), dict(original.headers))
    assert read_one(found.pgn).pgn == found.pgn


@pytest.mark.parametrize("rules", ["capture", "standard", "960"])
@settings(max_examples=15)
@given(seeds)
def test_a_game_played_here_survives_export_and_import(rules, seed):
    chance, table = Random(seed), Table(rules, seed=seed)
    while table.legal and len(table.steps) < 200:
        table.play(chance.choice(table.legal))
    written = text_of(table.run("pgn").views)
    found = read_one(written)
    assert (found.rules, found.steps, found.remarks, found.pgn) == (rules, table.steps, [], written)
    assert table.game.result in (None, found.game.result)


@settings(max_examples=300)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(' \\"[]')))
def test_any_tag_value_survives(value):
    found = read_one(game(White=value.replace("\\", "\\\\").replace('"', '\\"')))
    assert found.tags["White"] == read_one(found.pgn).tags["White"] == value


@settings(max_examples=400)
@given(seeds)
def test_damage_to_one_game_raises_nothing_and_spares_the_next(seed):
    chance = Random(seed)
    data = bytearray(game("1. e4 {a} (1. d4 $1 d5) e5 2. Nf3 ; b\nNc6 1-0", FEN=chess.STARTING_FEN).encode())
    for _ in range(chance.randrange(1, 6)):
        at = chance.randrange(len(data))
        data[at : at + chance.randrange(4)] = chance.choices(
            b'{}()[]"\\;%$*.-019 \nKex\xb2\xc3\xff', k=chance.randrange(4)
        )
    found = read(bytes(data) + b"\n\n" + game("1. c4 {mine} *", Event="Next").encode())
    assert (found[-1].tags["Event"], found[-1].steps) == ("Next", ["c2c4"])
    assert all(read_one(each.pgn).pgn == each.pgn for each in found if not each.fault)
