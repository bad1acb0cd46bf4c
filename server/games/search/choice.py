"""The built-in opponent's choice of a move, at each of its levels."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from server.games.search.position import (
    EMPTY,
    PIECES,
    Move,
    Position,
    after,
    is_irreversible,
    read_fen,
    read_uci,
    write_uci,
)
from server.games.search.rules import Rules, rules_named
from server.games.search.tree import Tree

_POSITIONS_A_SECOND = 40_000  # in a middlegame, on one core of the machine in docs/benchmarks.md
_WHIM_AGAINST_A_BARE_KING = 5  # or a low level would drag out a game that is over
_OPENING, _WHIM_IN_THE_OPENING = 4, 40  # in half-moves; or a high level would begin every game alike


class _Level(NamedTuple):
    positions: int
    whim: int  # each move seems better than it is by up to this, in hundredths of a pawn
    gifts: float = 0.0  # the share of moves that are made to be punished: even random moves beat a real beginner


_LEVELS = {
    1: _Level(0, 300, gifts=0.92),
    2: _Level(0, 200, gifts=0.2),
    3: _Level(300, 120),
    4: _Level(700, 65),
    5: _Level(1_800, 35),
    6: _Level(4_500, 20),
    7: _Level(11_000, 12),
    8: _Level(32_000, 5),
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
        if game.has_check and sum(map(position.squares.count, PIECES[not position.white])) == 1:
            whim = _WHIM_AGAINST_A_BARE_KING
        elif len(moves) < _OPENING:
            whim = max(whim, _WHIM_IN_THE_OPENING)
        tree = Tree(game, earlier, int(min(positions, most_s * _POSITIONS_A_SECOND)))
        move = tree.best(position, clock, {move: chance.randrange(whim) for move in legal})
    return write_uci(position, move, rules == "960")


def _gift(game: Rules, position: Position, legal: list[Move]) -> Move:
    """A move that takes nothing, leaves something to be taken if it can, and brings no pawn near its goal."""
    loud = game.moves(position)[0]

    def kindness(move: Move) -> tuple[bool, bool, int]:
        rank = move.target // 8 if position.white else 7 - move.target // 8
        threat = max(rank - 2, 0) if position.squares[move.source] in "Pp" else 0
        then = after(position, move)
        return move not in loud, any(then.squares[reply.target] != EMPTY for reply in game.moves(then)[0]), -threat

    return max(legal, key=kindness)
