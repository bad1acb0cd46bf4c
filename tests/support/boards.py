"""A game of chess with no server, driven through the `Game` interface."""

from random import Random

import chess
import pytest

from server.games.chess.game import ChessGame
from server.games.interface import Origin, Supplies
from server.games.refusal import Refusal
from server.games.views import Style

FIRST_BOARD = ["RNBQKBNR", "PPPPPPPP", *["........"] * 4, "pppppppp", "rnbqkbnr"]


def drawn(picture, turn="w", castling="-"):
    """The FEN of a plain board: Black in upper case and White in lower case."""
    board = chess.BaseBoard.empty()
    for square, letter in zip(
        map(chess.square_mirror, chess.SQUARES), "".join(picture.split()).swapcase(), strict=True
    ):
        if letter != ".":
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
    return f"{board.board_fen()} {turn} {castling} - 0 1"


def fields_of(views):
    return {key: value for view in views for key, value in view.fields().items()}


def text_of(views):
    return "\n".join(line for view in views for line in view.lines(Style.PLAIN))


class Table:
    def __init__(self, rules="", fen=None, seed=0):
        setup = ChessGame.prepare(f"{rules} fen {fen}" if fen else rules, Supplies(Random(seed), {}))
        self.origin = Origin(setup.facts, ["ann"], 0)
        self.game = ChessGame.begin(self.origin)
        self.steps = []

    def run(self, command, arguments=""):
        answer = self.game.commands[command].run(self.game, arguments)
        if answer.step is not None:
            self.steps.append(answer.step)
        return answer

    def play(self, moves):
        """Returns the answer to the last of them."""
        return [self.run("move", move) for move in moves.split()][-1]

    def refusal(self, arguments, command="move"):
        before = self.fen
        with pytest.raises(Refusal) as refused:
            self.run(command, arguments)
        assert self.fen == before
        return refused.value

    def replayed(self):
        game = ChessGame.begin(self.origin)
        for step in self.steps:
            game.replay(step)
        return game

    @property
    def fen(self):
        return text_of(self.run("fen").views)

    @property
    def legal(self):
        return fields_of(self.run("moves").views)["moves"]

    @property
    def outcome(self):
        return self.game.result.outcome if self.game.result else None
