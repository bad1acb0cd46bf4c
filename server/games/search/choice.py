"""The built-in opponent's choice of a move, at each of its levels."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from server.games.search.moves import is_attacked
from server.games.search.position import Move, Position, after, is_irreversible, read_fen, read_uci, write_uci
from server.games.search.rules import Rules, rules_named
from server.games.search.tree import Tree

_POSITIONS_A_SECOND = 60_000  # a little under what one core of a desktop computer sees in a middlegame


class _Level(NamedTuple):
    positions: int
    whim: int  # each move seems better than it is by up to this, in hundredths of a pawn
    gifts: float = 0.0  # the share of moves that are made to be punished: even random moves beat a real beginner


_LEVELS = {
    1: _Level(0, 300, gifts=0.85),
    2: _Level(0, 150, gifts=0.15),
    3: _Level(300, 70),
    4: _Level(800, 40),
    5: _Level(2_000, 25),
    6: _Level(5_000, 15),
    7: _Level(15_000, 10),
    8: _Level(50_000, 6),
}


def choose(fen: str, moves: Sequence[str], rules: str, level: int, seed: int, most_s: float) -> str:
    """A legal move in UCI, after `moves` from `fen`. The same arguments give the same move.

    `rules` is `standard`, `960`, or the goal of a mini-game. `most_s` is about the most CPU time that it may take.
    """
    position, clock = read_fen(fen, rules == "960")
    earlier: list[Position] = []
    for uci in moves:
        move = read_uci(position, uci)
        clock = 0 if is_irreversible(position, move) else clock + 1
        earlier.append(position)
        position = after(position, move)
    game, chance, (positions, whim, gifts) = rules_named(rules, position), Random(seed), _LEVELS[level]
    legal = game.legal_moves(position)
    chance.shuffle(legal)
    if chance.random() < gifts:
        move = _gift(game, position, legal)
    elif len(legal) == 1 or any(game.wins(position, move) for move in legal):
        move = max(legal, key=lambda move: game.wins(position, move))
    else:
        tree = Tree(game, earlier, int(min(positions, most_s * _POSITIONS_A_SECOND)))
        move = tree.best(position, clock, {move: chance.randrange(whim) for move in legal})
    return write_uci(position, move, rules == "960")


def _gift(game: Rules, position: Position, legal: list[Move]) -> Move:
    """A move that takes nothing, and if it can be, puts a piece where it can be taken."""
    loud = game.moves(position)[0]

    def kindness(move: Move) -> tuple[bool, bool]:
        return move not in loud, is_attacked(after(position, move).squares, move.target, not position.white)

    return max(legal, key=kindness)
