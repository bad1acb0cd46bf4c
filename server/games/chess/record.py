"""A game's moves written out: as a score sheet, and as PGN."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import chess

from server.games.chess.endings import ChessEnding
from server.games.chess.shortcuts import san_and_push
from server.games.chess.variants import Variant
from server.games.interface import Origin
from server.games.match.results import Ending, MatchResult
from server.games.match.state import MatchInfo

# The seven tags that every game has, in their order and as they read when nothing is known.
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?", "Result": "*"}

_PGN_WIDTH = 79
# What stays on one line. Readers take a line that starts with % or [ for something else, even within a comment.
_UNBROKEN = re.compile(r"(?:\(?[0-9]+\.+ )?(?:\[%[^\]]{0,60}\]|\S| (?=[%\[}]))+")
# Any other ending is normal.
_TERMINATIONS: dict[str, str] = {
    Ending.TIME: "time forfeit",
    Ending.ABANDONMENT: "abandoned",
    Ending.ABORTED: "abandoned",
    Ending.FORFEIT: "abandoned",
    Ending.RULING: "adjudication",
    ChessEnding.POINTS: "adjudication",
}


def in_san(board: chess.Board, moves: Sequence[str]) -> list[str]:
    """The moves in SAN. They are played on `board`."""
    return [san_and_push(board, chess.Move.from_uci(move)) for move in moves]


def score_sheet(first: chess.Board, san: Sequence[str]) -> list[str]:
    """A line for each move number."""
    lines = [f"{first.fullmove_number}... {san[0]}"] if san and first.turn == chess.BLACK else []
    pairs = range(len(lines), len(san), 2)
    numbered = enumerate(pairs, first.fullmove_number + len(lines))
    return lines + [f"{number}. {' '.join(san[ply : ply + 2])}" for number, ply in numbered]


def pgn(
    rules: Variant, origin: Origin, san: Sequence[str], result: MatchResult | None, notes: Mapping[int, str]
) -> list[str]:
    return _played_here(rules, origin, san, result, {}, {**notes})


def match_pgn(
    rules: Variant,
    origin: Origin,
    info: MatchInfo,
    san: Sequence[str],
    clocks_ms: Sequence[int],
    result: MatchResult | None,
    notes: Mapping[int, str],
) -> list[str]:
    """`clocks_ms` holds what each move left its mover, and is empty in a game with no clock."""
    tags: dict[str, str] = {}
    if info.ratings:
        white, black = (rating.rstrip("?") for rating in info.ratings)
        tags |= {"Event": "Adjourn rated game", "WhiteElo": white, "BlackElo": black}
    if event := info.tournament:
        tags |= {"Event": event.name, "Round": str(event.round), "Board": str(event.board)}
    tags |= {("WhiteTitle", "BlackTitle")[side]: "BOT" for side in info.bots}
    if info.computer:
        tags[("WhiteType", "BlackType")[info.computer.side]] = "program"
    if clock := info.terms.clock:
        tags["TimeControl"] = f"{round(clock.base_ms / 1000)}+{clock.added_s}"
    clocks = {ply: comment(f"[%clk {_clock(ms)}]") for ply, ms in enumerate(clocks_ms, 1)}
    return _played_here(rules, origin, san, result, tags, joined(notes, clocks))


def joined(first: Mapping[int, str], second: Mapping[int, str]) -> dict[int, str]:
    """Two sets of notes."""
    return {**first, **second, **{ply: f"{first[ply]} {second[ply]}" for ply in first.keys() & second.keys()}}


def written(tags: Mapping[str, str], first: chess.Board, san: Sequence[str], notes: Mapping[int, str]) -> list[str]:
    return with_tags(tags, movetext(first, san, notes))


def with_tags(tags: Mapping[str, str], text: str) -> list[str]:
    """A game in PGN's export form: the seven tags first, and the others in ASCII order."""
    names = [*(name for name in ROSTER if name in tags), *sorted(tags.keys() - ROSTER.keys())]
    escaped = {name: tags[name].replace("\\", "\\\\").replace('"', '\\"') for name in names}
    return [*(f'[{name} "{value}"]' for name, value in escaped.items()), "", *_wrapped(f"{text} {tags['Result']}")]


def movetext(first: chess.Board, san: Sequence[str], notes: Mapping[int, str]) -> str:
    """`notes` holds the PGN that follows each half-move, and at 0 what comes before the first."""
    words, before = [notes[0]] if 0 in notes else [], first.ply()
    for played, move in enumerate(san):
        if not (before + played) % 2 or not played or notes.get(played, "").endswith(("}", ")")):
            words.append(move_number(before + played))
        words.append(move)
        if played + 1 in notes:
            words.append(notes[played + 1])
    return " ".join(words)


def move_number(plies_before: int) -> str:
    return f"{plies_before // 2 + 1}{'...' if plies_before % 2 else '.'}"


def comment(text: str) -> str:
    """PGN has no way to escape a closing brace."""
    return " ".join(["{", *text.replace("}", ")").split(), "}"])


def _played_here(
    rules: Variant,
    origin: Origin,
    san: Sequence[str],
    result: MatchResult | None,
    more_tags: Mapping[str, str],
    notes: dict[int, str],
) -> list[str]:
    started, fen = datetime.fromtimestamp(origin.started_ms / 1000, UTC), origin.facts["fen"]
    outcome = result.outcome if result else "*"
    tags = ROSTER | {
        "Event": "Adjourn game",
        "Date": f"{started:%Y.%m.%d}",
        "Round": "-",
        "White": origin.players[0],
        "Black": origin.players[-1],
        "Result": outcome,
        "UTCDate": f"{started:%Y.%m.%d}",
        "UTCTime": f"{started:%H:%M:%S}",
        "TimeControl": "-",
        "Termination": _TERMINATIONS.get(
            result.ending if result else "", "unterminated" if outcome == "*" else "normal"
        ),
        **more_tags,
        **rules.pgn_tags(fen),
    }
    if result:
        notes[len(san)] = f"{notes.get(len(san), '')} {comment(result.reason + '.')}".lstrip()
    return written(tags, rules.new_board(fen), san, notes)


def _clock(ms: int) -> str:
    return f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms // 100 % 10}".removesuffix(".0")


def _wrapped(text: str) -> list[str]:
    lines: list[str] = []
    for found in _UNBROKEN.finditer(text):  # `findall` would hold the GIL for all of a long game
        piece = found[0]
        if lines and len(lines[-1]) + len(piece) < _PGN_WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append(piece.lstrip())
    return lines
