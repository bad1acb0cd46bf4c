"""An alpha-beta search that goes deeper and deeper, until it has seen as many positions as it may.

A score is for the side to move. A win is `WIN` less the half-moves that it lies from the start, so sooner is better.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from server.games.search.moves import is_attacked
from server.games.search.position import PIECES, Move, Position, is_irreversible
from server.games.search.rules import Rules
from server.games.search.worth import VALUES

WIN = 100_000
DECIDED = WIN - 1000  # scores beyond this are wins

_DEEPEST = 60
_SURPRISE = 150  # the most that a move is expected to change, beyond what it takes
_FIRST_LOOK = 500  # positions: it may always see this many, to learn what each move loses at once


class OutOfPositions(Exception):
    pass


class _Known(NamedTuple):
    depth: int
    least: int
    most: int
    move: Move | None


class Tree:
    def __init__(self, rules: Rules, earlier: Iterable[Position], most_positions: int) -> None:
        self._rules = rules
        # Coming back to any of these counts as a draw, since whoever gains by that can do it again.
        self._line = set(earlier)
        self._most_positions = most_positions
        self._limit = max(most_positions, _FIRST_LOOK)
        self._seen = 0
        self._drawn_at = 100
        self._known: dict[Position, _Known] = {}
        self._refutations: defaultdict[Move, int] = defaultdict(int)  # how well each quiet move has done elsewhere

    def best(self, root: Position, clock: int, whims: Mapping[Move, int]) -> Move:
        """`whims` has each legal move, with what is added to its score. `clock` counts towards the fifty moves."""
        moves = sorted(whims, key=whims.__getitem__, reverse=True)
        self._line.add(root)
        if clock >= self._drawn_at:  # nobody has claimed it, and chess goes on to 75 moves
            self._drawn_at = 150
        with contextlib.suppress(OutOfPositions):
            for depth in range(1, _DEEPEST):
                if abs(self._put_best_first(root, clock, moves, whims, depth)) >= WIN - depth:
                    break
                self._limit = self._most_positions
        return moves[0]

    def score(self, root: Position, move: Move, depth: int, alpha: int = -WIN, beta: int = WIN) -> int:
        """Of one legal move. It is exact only between `alpha` and `beta`. Raises `OutOfPositions`."""
        then = self._rules.play(root, move)
        assert then
        self._line.add(root)
        return -self._search(then, 0, depth - 1, 1, -beta, -alpha)

    def _put_best_first(
        self, root: Position, clock: int, moves: list[Move], whims: Mapping[Move, int], depth: int
    ) -> int:
        """It does so as it goes, so a pass that is cut short still counts."""
        best = -WIN
        for move in list(moves):
            then, whim = self._rules.play(root, move), whims[move]
            assert then
            then_clock = 0 if is_irreversible(root, move) else clock + 1
            bar = best if abs(best) > DECIDED else best - whim
            if best > -WIN and -self._search(then, then_clock, depth - 1, 1, -bar - 1, -bar) <= bar:
                continue
            score = -self._search(then, then_clock, depth - 1, 1, -WIN, -bar)
            if score > bar:
                best = score if abs(score) > DECIDED else score + whim
                moves.remove(move)
                moves.insert(0, move)
        return best

    def _search(self, position: Position, clock: int, depth: int, ply: int, alpha: int, beta: int) -> int:
        if position in self._line or (clock >= self._drawn_at and self._rules.legal_moves(position)):
            self._count()
            return 0
        in_check = self._rules.is_in_check(position)
        depth = max(depth, 0) + in_check
        if not depth or ply > _DEEPEST:
            return self._settle(position, ply, alpha, beta)
        self._count()
        known = self._known.get(position)
        if known and known.depth >= depth:
            if (least := _from_the_start(known.least, ply)) >= beta:
                return least
            if (most := _from_the_start(known.most, ply)) <= alpha:
                return most
        self._line.add(position)
        if beta - alpha == 1 and not in_check and self._can_afford_to_pass(position, depth, ply, beta):
            score, move = beta, known and known.move
        else:
            score, move = self._try_moves(position, clock, depth, ply, alpha, beta, in_check, known and known.move)
        self._line.remove(position)
        from_here = _from_the_start(score, -ply)
        least, most = from_here if score > alpha else -WIN, from_here if score < beta else WIN
        self._known[position] = _Known(depth, least, most, move)
        return score

    def _can_afford_to_pass(self, position: Position, depth: int, ply: int, beta: int) -> bool:
        """Then a real move will do too, but not in the mini-games or with few pieces, where moves run out."""
        squares, white, castling, _ = position
        if not self._rules.has_check or abs(beta) > DECIDED or sum(map(squares.count, PIECES[white][1:5])) < 2:
            return False
        margin = self._worth(position) - beta
        if margin < 0 or depth <= 2:
            return margin >= _SURPRISE * depth
        return (
            -self._search(Position(squares, not white, castling, None), 0, depth - 3, ply + 1, -beta, 1 - beta) >= beta
        )

    def _try_moves(
        self,
        position: Position,
        clock: int,
        depth: int,
        ply: int,
        alpha: int,
        beta: int,
        in_check: bool,
        best_move: Move | None,
    ) -> tuple[int, Move | None]:
        rules = self._rules
        loud, quiet = rules.moves(position)
        if any(rules.wins(position, move) for move in loud):
            return WIN - ply - 1, None
        quiet.sort(key=self._refutations.__getitem__, reverse=True)
        moves = _greediest_first(position, loud) + quiet
        if best_move:
            moves.remove(best_move)
            moves.insert(0, best_move)
        best, tried = -WIN, 0
        for move in moves:
            if not (then := rules.play(position, move)):
                continue
            tried += 1
            then_clock, score = 0 if is_irreversible(position, move) else clock + 1, WIN
            if tried > 1:  # it is probably worse, which is cheaper to show than by how much
                is_unlikely = depth > 2 and tried > len(loud) + 3 and not in_check
                less = (1 + (tried > 12)) * is_unlikely
                score = -self._search(then, then_clock, depth - 1 - less, ply + 1, -alpha - 1, -alpha)
                if score > alpha and (less or score < beta):
                    score = WIN
            if score == WIN:
                score = -self._search(then, then_clock, depth - 1, ply + 1, -beta, -alpha)
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if score >= beta:
                    if move not in loud:
                        self._refutations[move] += depth * depth
                    break
        if not tried:
            return (0 if rules.has_check and not in_check else ply - WIN), None
        return best, best_move

    def _settle(self, position: Position, ply: int, alpha: int, beta: int) -> int:
        """Plays out the captures, since a position cannot be judged in the middle of an exchange."""
        self._count()
        rules, squares = self._rules, position.squares
        best = standing = self._worth(position)
        if rules.has_check and best >= beta:
            return best
        loud, quiet = rules.moves(position)
        if not rules.has_check:
            if not (loud or quiet):
                return ply - WIN
            if any(rules.wins(position, move) for move in loud):
                return WIN - ply - 1
        for move in _greediest_first(position, loud):
            if best >= beta:
                break
            if rules.has_check and not move.promotion:
                gain = VALUES[squares[move.target]] or VALUES["P"]
                is_dear = VALUES[squares[move.source]] > gain + 50
                if standing + gain + _SURPRISE <= alpha:
                    best = max(best, standing + gain + _SURPRISE)
                    continue
                if is_dear and is_attacked(squares, move.target, not position.white):
                    continue
            if then := rules.play(position, move):
                best = max(best, -self._settle(then, ply + 1, -beta, -max(alpha, best)))
        return best

    def _worth(self, position: Position) -> int:
        return self._rules.worth(position) if position.white else -self._rules.worth(position)

    def _count(self) -> None:
        self._seen += 1
        if self._seen > self._limit:
            raise OutOfPositions


def _greediest_first(position: Position, loud: list[Move]) -> list[Move]:
    if len(loud) < 2:
        return loud
    squares = position.squares
    return sorted(
        loud,
        key=lambda move: VALUES[squares[move.source]] - 16 * (VALUES[squares[move.target]] + VALUES[move.promotion]),
    )


def _from_the_start(score: int, ply: int) -> int:
    """What is known of a position counts a win's distance from there, as it may be met again at another depth."""
    return score - ply if score > DECIDED else score + ply if score < -DECIDED else score
