"""A teacher's moves on a puzzle's board. They belong to no game, so each request names all of them from the start."""

from collections.abc import Sequence

import chess
from msgspec import Struct

from server.games.chess.moves import find_move
from server.games.chess.shortcuts import in_check
from server.games.puzzle.mates import Finding, examine
from server.games.puzzle.puzzle import Puzzle, checked_board, play_out, require_short
from server.games.puzzle.solving import Solving, Verdict


class LinePosition(Struct):
    fen: str
    check: bool
    last_move: str | None
    legal: Sequence[str]
    notation: str  # of the moves that led here


class Rehearsed(Struct):
    """How a puzzle stands for a pupil who has made those moves. The verdict is on the last."""

    position: LinePosition
    verdict: Verdict | None
    undecided: bool  # the search for another mate gave up
    feedback: str | None  # the author's, on that move
    comment: str | None  # and on the opponent's answer
    mate_in: int | None
    next_move: str | None


def walked(fen: str, is_960: bool, moves: Sequence[str]) -> LinePosition:
    require_short(moves)
    play_out(board := checked_board(fen, is_960=is_960), moves)
    return _position(board, board.peek().uci() if moves else None)


def rehearsed(part: str, moves: Sequence[str], most_searched: int) -> Rehearsed:
    """`moves` are the solver's alone. Any after the one that solves it are ignored."""
    require_short(moves)
    solving, verdict, finding, feedback = Solving(Puzzle.from_part(part)), None, Finding(), None
    for text in moves:
        move = find_move(solving.board, text, in_check(solving.board))
        question = solving.question_about(move)
        finding = examine(question, most_searched) if question else Finding()
        comment, is_expected = solving.comment_after(move), solving.expects(move)
        verdict = solving.play(move, [*map(chess.Move.from_uci, finding.line[1:])])
        feedback = comment if is_expected or verdict is Verdict.WRONG else None
        if verdict is Verdict.SOLVED or finding.gave_up:
            break
    is_open = verdict is not Verdict.SOLVED
    return Rehearsed(
        _position(solving.board, solving.last_move),
        verdict,
        finding.gave_up,
        feedback,
        solving.comment_after() if is_open else None,
        solving.mate_in,
        solving.solution[0].uci() if is_open else None,
    )


def _position(board: chess.Board, last_move: str | None) -> LinePosition:
    legal, notation = [move.uci() for move in board.legal_moves], board.root().variation_san(board.move_stack)
    return LinePosition(board.fen(), in_check(board), last_move, legal, notation)
