"""Puzzles from a player's blunders: the position before one, if a single move was clearly best there.

A shallow search proposes them, so that each has a point which a beginner can see. A mate is then proved by trying every
move. Any other must be upheld by an engine, or else by a deeper search of our own.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import chess

from server.games.puzzle.mates import forces_mate_in_two, mate_in_two, mates_in_one
from server.games.puzzle.puzzle import Puzzle
from server.games.search.scales import Scales
from server.games.search.tree import DECIDED, WIN, OutOfPositions

_SHALLOW, _SHALLOW_POSITIONS = 2, 6_000  # half-moves, before the captures are played out
_DEEPER, _DEEPER_POSITIONS = (3, 4), 60_000


class Margins(NamedTuple):
    """What makes a move clearly best, in hundredths of a pawn."""

    hopeless: int  # it scores more than this
    lead: int  # over every other move
    still_winning: int  # and no other scores more than this, since then it hardly matters which is played

    def bar_for_others(self, best: int) -> int:
        return min(best - self.lead, self.still_winning)


_TO_PROPOSE = Margins(hopeless=-250, lead=150, still_winning=500)
_BY_OUR_SEARCH = Margins(hopeless=-50, lead=250, still_winning=150)  # tuned with `python -m bench.mistakes`
_BY_AN_ENGINE = Margins(hopeless=-100, lead=250, still_winning=250)


class Theme(IntEnum):
    """The simplest first."""

    MATE_IN_ONE = 0
    FREE_PIECE = 1
    ONE_MOVE_AHEAD = 2  # such as the one way to save a piece
    MATE_IN_TWO = 3
    TWO_MOVES_AHEAD = 4  # such as a fork


_TITLES = {Theme.MATE_IN_ONE: "Mate in one", Theme.FREE_PIECE: "Win a piece", Theme.MATE_IN_TWO: "Mate in two"}


class Turn(NamedTuple):
    """A position of a game, and what was played there."""

    fen: str
    is_960: bool
    last_move: str | None
    played: str
    is_cleared: bool = False  # by an engine's analysis of the game, which overlooks only a quicker mate

    def board(self) -> chess.Board:
        return chess.Board(self.fen, chess960=self.is_960)


class Mistake(NamedTuple):
    turn: Turn
    solution: Sequence[str]
    theme: Theme

    @property
    def is_proved(self) -> bool:
        return self.theme in (Theme.MATE_IN_ONE, Theme.MATE_IN_TWO)

    @property
    def difficulty(self) -> tuple[int, int, str]:
        """Within a theme, fewer pieces are simpler."""
        placement = self.turn.fen.split()[0]
        return self.theme, sum(map(str.isalpha, placement)), placement

    def puzzle(self) -> Puzzle:
        turn = self.turn
        return Puzzle(turn.fen, [" ".join(self.solution)], _TITLES.get(self.theme, ""), turn.last_move, turn.is_960)


def turns_of(first: chess.Board, moves: Sequence[str], side: int | None, cleared: frozenset[int]) -> list[Turn]:
    """Those of one side, or of both. `cleared` counts the game's moves from 1."""
    board, turns = first.copy(stack=False), []
    for ply, (last_move, move) in enumerate(zip([None, *moves], moves, strict=False), 1):
        board.halfmove_clock = 0  # a puzzle has no past, and so no draw by the fifty moves
        if side in (None, int(board.turn == chess.BLACK)):
            turns.append(Turn(board.fen(), board.chess960, last_move, move, ply in cleared))
        board.push_uci(move)
    return turns


def propose(turns: Iterable[Turn]) -> list[Mistake]:
    return [*filter(None, map(_proposal, turns))]


def is_upheld(mistake: Mistake) -> bool:
    """By our own search. The bound counts positions and not time, so the answer is the same on any machine."""
    scales, key = Scales(mistake.turn.fen, mistake.turn.is_960, _DEEPER_POSITIONS), mistake.solution[0]
    with contextlib.suppress(OutOfPositions):
        return all(_is_clear(scales, key, scales.score(key, depth), depth, _BY_OUR_SEARCH) for depth in _DEEPER)
    return False


def is_upheld_by_engine(mistake: Mistake, best_move: str, best: int, second: int) -> bool:
    """From the scores of its two best moves."""
    is_clear = best > _BY_AN_ENGINE.hopeless and second <= _BY_AN_ENGINE.bar_for_others(best)
    return is_clear and best_move == mistake.solution[0]


def repeats(mistake: Mistake, earlier: Iterable[Mistake]) -> bool:
    """Within a game. A beginner overlooks the same move, or the same loose piece, turn after turn."""
    return any(each.solution[0][2:4] == mistake.solution[0][2:4] for each in earlier)


def selection(players: Iterable[Iterable[Mistake]], most: int) -> list[Mistake]:
    """Each position once, and the simplest first. If there are too many, the players take turns, and so do themes."""
    positions: dict[str, Mistake] = {}
    for mistake in _in_turns(_varied(own, shift) for shift, own in enumerate(players)):
        positions.setdefault(" ".join(mistake.turn.fen.split()[:2]), mistake)
    return sorted(islice(positions.values(), most), key=lambda each: each.difficulty)


def _varied(mistakes: Iterable[Mistake], shift: int) -> Iterator[Mistake]:
    """Each player begins at another theme, or a large class would get nothing but mates in one."""
    ordered = sorted(mistakes, key=lambda each: each.difficulty)
    themes = [Theme((theme + shift) % len(Theme)) for theme in Theme]
    return _in_turns([each for each in ordered if each.theme == theme] for theme in themes)


def _in_turns(groups: Iterable[Iterable[Mistake]]) -> Iterator[Mistake]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def _proposal(turn: Turn) -> Mistake | None:
    board, played = turn.board(), chess.Move.from_uci(turn.played)
    if mate := next(mates_in_one(board), None):
        return None if forces_mate_in_two(board, played) else Mistake(turn, [mate.uci()], Theme.MATE_IN_ONE)
    with contextlib.suppress(OutOfPositions):  # then it is too wild for a beginner
        return None if turn.is_cleared else _found_by_search(turn, board)
    return None


def _found_by_search(turn: Turn, board: chess.Board) -> Mistake | None:
    scales = Scales(turn.fen, turn.is_960, _SHALLOW_POSITIONS)
    if (played := scales.score(turn.played, _SHALLOW)) > DECIDED:
        return None
    bar = DECIDED if played > _TO_PROPOSE.still_winning else max(played + _TO_PROPOSE.lead, _TO_PROPOSE.hopeless)
    if (best := scales.best_above(bar, _SHALLOW)) is None:
        return None
    key, score = best
    if score >= WIN - 3 and (line := mate_in_two(board)):
        is_as_good = forces_mate_in_two(board, chess.Move.from_uci(turn.played))
        return None if is_as_good else Mistake(turn, line, Theme.MATE_IN_TWO)
    if not _is_clear(scales, key, score, _SHALLOW, _TO_PROPOSE):
        return None
    return Mistake(turn, [key], _theme_of(turn, board, key))


def _theme_of(turn: Turn, board: chess.Board, key: str) -> Theme:
    move, at_a_glance = chess.Move.from_uci(key), Scales(turn.fen, turn.is_960, _SHALLOW_POSITIONS)
    if not _is_clear(at_a_glance, key, at_a_glance.score(key, 1), 1, _TO_PROPOSE):
        return Theme.TWO_MOVES_AHEAD
    if board.is_capture(move) and board.piece_type_at(move.to_square) not in (None, chess.PAWN):
        return Theme.FREE_PIECE
    return Theme.TWO_MOVES_AHEAD if board.gives_check(move) else Theme.ONE_MOVE_AHEAD  # even a glance follows a check


def _is_clear(scales: Scales, key: str, score: int, depth: int, margins: Margins) -> bool:
    return score > margins.hopeless and not scales.has_rival(key, margins.bar_for_others(score), depth)
