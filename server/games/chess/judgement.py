"""Judging a game's moves from an engine's evaluations, by the change in winning chances, as Lichess does."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import chess
from msgspec import Struct

from server.games.chess.record import comment, move_number

# Lichess's fit of results to evaluations, and the evaluation past which it tells no difference.
_SLOPE, _CEILING_CP = 0.00368208, 1000

Judgement = Literal["inaccuracy", "mistake", "blunder"]

# Each with the least loss of winning chances that earns it, and its mark in PGN.
_JUDGEMENTS: dict[Judgement, tuple[float, str]] = {
    "blunder": (0.3, "$4"),
    "mistake": (0.2, "$2"),
    "inaccuracy": (0.1, "$6"),
}


class Evaluation(NamedTuple):
    """Of one position, from White's side. It has `cp` or `mate`, which is 0 once the mate is on the board."""

    cp: int | None
    mate: int | None
    best: str | None  # in UCI spelling


class JudgedMove(Struct, omit_defaults=True):
    ply: int
    number: str  # as in `12...`
    move: str
    san: str
    best: str | None
    best_san: str | None
    judgement: Judgement | None
    chances: float  # White's, from -1 to 1. This and the score are as they stand after the move
    cp: int | None = None
    mate: int | None = None


def without_a_move(board: chess.Board) -> Evaluation | None:
    """For a position that needs no engine."""
    if any(board.generate_legal_moves()):
        return None
    return Evaluation(None, 0, None) if board.is_check() else Evaluation(0, None, None)


def judge(first: chess.Board, moves: Sequence[str], evaluations: Sequence[Evaluation]) -> list[JudgedMove]:
    """There is an evaluation for the first position, and one for that after each move."""
    board, judged = first.copy(), []
    for ply, (move, before, after) in enumerate(zip(moves, evaluations, evaluations[1:], strict=False), 1):
        mover, number = board.turn, move_number(board.ply())
        best_san = board.san(chess.Move.from_uci(before.best)) if before.best else None
        san = board.san_and_push(chess.Move.from_uci(move))
        chances = _chances(after, board.turn)
        judgement = None if move == before.best else _judgement(before, after, mover)
        judged.append(
            JudgedMove(
                ply, number, move, san, before.best, best_san, judgement, round(chances, 3), after.cp, after.mate
            )
        )
    return judged


def pgn_notes(judged: Sequence[JudgedMove]) -> dict[int, str]:
    notes = {}
    for each in judged:
        if each.mate != 0:
            text = f"[%eval {f'#{each.mate}' if each.cp is None else f'{each.cp / 100:.2f}'}]"
            notes[each.ply] = comment(text)
            if each.judgement:
                advice = f"{text} {each.judgement.title()}. {each.best_san} was better."
                notes[each.ply] = f"{_JUDGEMENTS[each.judgement][1]} {comment(advice)}"
    return notes


def _judgement(before: Evaluation, after: Evaluation, mover: chess.Color) -> Judgement | None:
    sign = 1 if mover else -1
    was, now = sign * _chances(before, mover), sign * _chances(after, not mover)
    # Beside a forced mate, winning chances hardly move once a side is well ahead. So the lead that is left decides.
    if was == 1 and after.cp is not None:
        return _judgement_of_a_mate(sign * after.cp)
    if now == -1 and before.cp is not None:
        return _judgement_of_a_mate(-sign * before.cp)
    return next((name for name, (least, _) in _JUDGEMENTS.items() if was - now >= least), None)


def _judgement_of_a_mate(lead_cp: int) -> Judgement:
    """Of losing or allowing one. The lead is what the side with the mate has without it."""
    return "inaccuracy" if lead_cp > 999 else "mistake" if lead_cp > 700 else "blunder"


def _chances(evaluation: Evaluation, turn: chess.Color) -> float:
    if evaluation.cp is not None:
        return 2 / (1 + math.exp(-_SLOPE * max(-_CEILING_CP, min(evaluation.cp, _CEILING_CP)))) - 1
    white_mates = evaluation.mate > 0 if evaluation.mate else turn == chess.BLACK
    return 1.0 if white_mates else -1.0
