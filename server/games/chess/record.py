"""A game's moves written out: as a score sheet, and as PGN."""

import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime

import chess

from server.games.chess.rules import RuleSet
from server.games.interface import Origin
from server.games.views import Result

_VARIANTS = {RuleSet.CAPTURE: "Capture", RuleSet.CHESS960: "Chess960"}
_PGN_WIDTH = 79


def in_san(board: chess.Board, moves: Sequence[str]) -> list[str]:
    """The moves in SAN. `board` is the first position, and is used up."""
    return [board.san_and_push(chess.Move.from_uci(move)) for move in moves]


def score_sheet(first: chess.Board, san: Sequence[str]) -> list[str]:
    """A line for each move number."""
    lines = [f"{first.fullmove_number}... {san[0]}"] if san and first.turn == chess.BLACK else []
    pairs = range(len(lines), len(san), 2)
    numbered = enumerate(pairs, first.fullmove_number + len(lines))
    return lines + [f"{number}. {' '.join(san[ply : ply + 2])}" for number, ply in numbered]


def pgn(rules: RuleSet, origin: Origin, sheet: Sequence[str], result: Result | None) -> list[str]:
    outcome = result.outcome if result else "*"
    tags = {
        "Event": "Adjourn game",
        "Site": "?",
        "Date": f"{datetime.fromtimestamp(origin.started_ms / 1000, UTC):%Y.%m.%d}",
        "Round": "-",
        "White": origin.players[0],
        "Black": origin.players[-1],
        "Result": outcome,
    }
    if rules in _VARIANTS:
        tags["Variant"] = _VARIANTS[rules]
    if origin.facts["fen"] != chess.STARTING_FEN or rules is RuleSet.CHESS960:
        tags |= {"SetUp": "1", "FEN": origin.facts["fen"]}
    movetext = textwrap.wrap(" ".join([*sheet, outcome]), _PGN_WIDTH, break_on_hyphens=False)
    return [*(f'[{name} "{value}"]' for name, value in tags.items()), "", *movetext]
