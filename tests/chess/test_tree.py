"""Trees of moves are read and written as python-chess reads and writes them."""

import io
from random import Random

import chess
import chess.pgn
import pytest

from server.games.chess.tree import COLOURS, movetext_of, nodes_in

WORDS = ["only", "(not", "this)", "1-0", "Nf3!", "$4", "<b>", "é", "수", ";", '"', "50%", "[a]"]


def random_game(chance):
    game = chess.pgn.Game()
    if chance.random() < 0.3:
        game.setup(chess.Board.from_chess960_pos(chance.randrange(960)))
    elif chance.random() < 0.5:
        game.setup("r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R b KQkq - 0 30")
    nodes = [game]
    for _ in range(chance.randrange(60)):
        parent = nodes[-1] if chance.random() < 0.7 else chance.choice(nodes)
        board = parent.board()
        if moves := list(board.legal_moves):
            may_pass = (parent.variations or not parent.is_mainline()) and not board.is_check()
            nodes.append(parent.add_variation(chance.choice(moves + [chess.Move.null()] * 3 * bool(may_pass))))
    for node in nodes:
        if chance.random() < 0.3:
            node.comments = [" ".join(chance.choices(WORDS, k=3))] * chance.randint(1, 2)
        if chance.random() < 0.2:
            squares = [chance.choices(chess.SQUARES[:3], k=2) for _ in COLOURS]
            node.set_arrows(chess.pgn.Arrow(*ends, color=name) for ends, name in zip(squares, COLOURS, strict=True))
        if node.parent and chance.random() < 0.3:
            node.nags.update(chance.sample(range(1, 150), 2))
        if node.starts_variation() and chance.random() < 0.3:
            node.starting_comments = [" ".join(chance.choices(WORDS, k=2))]
    return game


def theirs(node):
    shapes = {arrow.pgn() for arrow in node.arrows()}
    node.set_arrows([])
    move = (node.move.uci(), node.san()) if node.parent else ("", "")
    notes = node.nags, " ".join(node.comments).split(), " ".join(getattr(node, "starting_comments", ())).split(), shapes
    return *move, *notes, [theirs(child) for child in node.variations]


def ours(node, nodes):
    notes = set(node.marks), node.comment.split(), node.preface.split(), set(node.shapes)
    return node.move, node.san, *notes, [ours(child, nodes) for child in nodes if child.parent == node.id]


@pytest.mark.parametrize("seed", range(4))
def test_both_programs_read_the_same_tree_from_what_either_writes(seed):
    chance = Random(seed)
    for _ in range(10):
        game = random_game(chance)
        pgn = str(game)
        expected, nodes = theirs(chess.pgn.read_game(io.StringIO(pgn))), nodes_in(pgn, game.board())
        assert ours(nodes[0], nodes) == expected, pgn
        tags = pgn.partition("\n\n")[0]
        written = f"{tags}\n\n{movetext_of(nodes, game.ply())} *"
        assert theirs(chess.pgn.read_game(io.StringIO(written))) == expected, written
        assert nodes_in(written, game.board()) == nodes
