"""A game's moves written out: as a score sheet, and as PGN."""

import textwrap
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import chess

from server.games.chess.rules import RuleSet, new_board
from server.games.chess.standing import Card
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


def pgn(
    rules: RuleSet, origin: Origin, moves: Sequence[str], result: Result | None, more_tags: Mapping[str, str] = {}
) -> list[str]:
    outcome = result.outcome if result else "*"
    tags = {
        "Event": "Adjourn game",
        "Site": "?",
        "Date": f"{datetime.fromtimestamp(origin.started_ms / 1000, UTC):%Y.%m.%d}",
        "Round": "-",
        "White": origin.players[0],
        "Black": origin.players[-1],
        "Result": outcome,
        **more_tags,
    }
    fen = origin.facts["fen"]
    if rules in _VARIANTS:
        tags["Variant"] = _VARIANTS[rules]
    if fen != chess.STARTING_FEN or rules is RuleSet.CHESS960:
        tags |= {"SetUp": "1", "FEN": fen}
    sheet = score_sheet(new_board(rules, fen), in_san(new_board(rules, fen), moves))
    movetext = textwrap.wrap(" ".join([*sheet, outcome]), _PGN_WIDTH, break_on_hyphens=False)
    return [*(f'[{name} "{value}"]' for name, value in tags.items()), "", *movetext]


def match_pgn(
    rules: RuleSet, origin: Origin, card: Card, moves: Sequence[str], clocks_ms: Sequence[int], result: Result | None
) -> list[str]:
    """`clocks_ms` holds what each move left its mover, and is empty in a game with no clock."""
    clock = card.terms.clock
    tags = {"TimeControl": f"{clock.base_ms // 1000}+{clock.added_s}" if clock else "-"}
    return pgn(rules, origin, moves, result, tags)
