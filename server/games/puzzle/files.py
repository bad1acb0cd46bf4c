"""The entries of a file of puzzles: Lichess's CSV, PGN with positions, and EPD.

A whole pack of them is counted before it is checked, so each holds little memory until then.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from server.games.chess.pgn.written import StrayText, WrittenGame
from server.games.puzzle.puzzle import Puzzle, Reading, checked_puzzle, marked_as_bad, require_no_mate_after, unusable
from server.games.puzzle.study import puzzle_in
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable, whole_number
from server.words import Words, tr

_POSITION = r"(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8} +[wb]"
_CSV_ROW = re.compile(rf'(?i:^"?PuzzleId"?([,;\t]))|^[^,;\t\n]*([,;\t])"?{_POSITION} ', re.MULTILINE)
PGN_TAG = re.compile(r'^[^\S\n]*\[(?:Event|FEN|White|ChapterMode) +"', re.MULTILINE)
EPD_LINE = re.compile(rf'^[ \t"]*{_POSITION} ', re.MULTILINE)

_EPD = re.compile(r'"?(\S+\s+\S+\s+\S+\s+(?:-|[^\s;]+))(?:\s+[0-9]+\s+[0-9]+)?(.*)')
_OPERATION = re.compile(r'(\w+)((?:[^;"]|"[^"]*")*)')
# People leave out the semicolon before an operation, set a move's marks apart, and number it.
_UNENDED = re.compile(r'"[^"]*"|(?<=\s)(?:[abds]m|id|pv|c[0-9]|ce|ac[dns])(?=\s)')
_APART = re.compile(r"(?<!\s)\s++(?=[+#!?=]|e\.?p\b)|(?<==)\s+|(?<!\S)[0-9]*\.+")
_PART_OF_A_PUZZLE = re.compile(rf"{_POSITION}|[a-h][1-8][a-h][1-8][qrbn]? [a-h][1-8]")
_COLUMNS = {"puzzleid": 0, "fen": 1, "moves": 2, "rating": 3, "themes": 7}  # in copies with no header
_LARGEST_LEFT_UNCHECKED = 1000  # characters of PGN

_UNREADABLE_ROW = tr("It cannot be read: a quotation mark is not closed, or a character is out of place.")
_NOTHING_TO_FILTER_BY = tr("It lacks the rating or the themes to filter by.")
_ODD_ROW = tr("It has an odd number of moves, but a row begins with the opponent's and ends with the pupil's.")
_FIRST_MOVE_MATES = tr("The side that moves first gives mate, so that move is the pupil's and not the opponent's.")


class Entry(NamedTuple):
    line: int
    read: Callable[[], Reading]  # refuses with the reason


def csv_separator(sample: str) -> str | None:
    """None if this is not the start of Lichess's CSV. Under a header, its columns may be in any order."""
    for line in sample.split("\n"):
        for separator in ",;\t":
            if _columns_in(line.replace('"', "").split(separator)):
                return separator
    return (row[1] or row[2]) if (row := _CSV_ROW.search(sample)) else None


def csv_entries(lines: Iterable[str], separator: str, themes: Sequence[str], ratings: range | None) -> Iterator[Entry]:
    """Those that have all of the themes. The first of a row's moves is the opponent's.

    Each line is a row of its own, so that a stray quotation mark cannot swallow the rows below it.
    """
    wanted = {each.lower() for each in themes}
    theme, columns, (_, _, _, rating_at, themes_at) = min(wanted, default=""), _COLUMNS, _COLUMNS.values()
    is_among_titles = True
    # Millions of rows pass through here, so the usual way out comes first and does least.
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            row = _quoted_cells(line, separator) if '"' in line else line.split(separator)
        except csv.Error:
            if not is_among_titles or _PART_OF_A_PUZZLE.search(line):
                yield Entry(number, partial(_refuse, "unreadable-row", _UNREADABLE_ROW))
            continue
        if is_among_titles:
            headed = _columns_in(row)
            _, _, _, rating_at, themes_at = (columns := headed or _COLUMNS).values()
            is_among_titles = not (headed or _PART_OF_A_PUZZLE.search(line))
            if headed or is_among_titles:
                continue
        try:
            if theme and not (theme in row[themes_at].lower() and wanted <= {*row[themes_at].lower().split()}):
                continue
            if ratings and int(row[rating_at]) not in ratings:
                continue
            read = partial(_from_row, *_wanted_cells(row, columns))
        except (IndexError, ValueError):
            read = partial(_refuse, "nothing-to-filter-by", _NOTHING_TO_FILTER_BY)
        if any(map(str.strip, row)) and not _columns_in(row):
            yield Entry(number, read)


def pgn_entries(games: Iterable[WrittenGame | StrayText], on_stray: Callable[[int], None]) -> Iterator[Entry]:
    """`on_stray` gets the line of any text between the games."""
    for each in games:
        if isinstance(each, StrayText):
            on_stray(each.line_number)
        elif each.main.notes or each.characters > _LARGEST_LEFT_UNCHECKED:  # it can take 100 times its size in memory
            yield Entry(each.line_number, _checked_now(each))
        else:
            yield Entry(each.line_number, partial(puzzle_in, each))


def epd_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Any of the moves after `bm` is right. Only `id` and `dm` are read besides, so no other can spoil a puzzle."""
    for number, line in enumerate(lines, 1):
        if "/" in line and not line.lstrip().startswith(("#", "%", "//")):
            yield Entry(number, partial(_from_epd, printable(line).strip()))


def _checked_now(game: WrittenGame) -> Callable[[], Reading]:
    try:
        reading = puzzle_in(game)
    except Refusal as refusal:
        return partial(_refuse, refusal.reason, refusal.message)
    return lambda: reading


def _quoted_cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator))
    if cells[-1].endswith("\n"):
        raise csv.Error("a quotation mark is not closed")
    return cells


def _columns_in(row: Sequence[str]) -> dict[str, int] | None:
    """None if it is no header. A column that it lacks is placed beyond its end."""
    headings = [re.sub(r"[\s_-]", "", cell).lower() for cell in row]
    if "fen" not in headings or "moves" not in headings:
        return None
    return {name: headings.index(name) if name in headings else len(row) for name in _COLUMNS}


def _wanted_cells(row: Sequence[str], columns: dict[str, int]) -> list[str]:
    return [row[at].strip() if (at := columns[key]) < len(row) else "" for key in ("puzzleid", "fen", "moves")]


def _from_row(name: str, fen: str, text: str) -> Reading:
    if not len(moves := text.split()) % 2:
        return _unless_mated(checked_puzzle(fen, [moves[1:]], name, after=moves[0] if moves else None))
    puzzle = checked_puzzle(fen, [moves], name)
    if not puzzle.after(puzzle.solutions[0]).is_checkmate():
        raise unusable("odd-row", _ODD_ROW)
    return Reading(puzzle, [_FIRST_MOVE_MATES])


def _from_epd(line: str) -> Reading:
    if line.startswith('"'):  # as a spreadsheet writes a cell with quotes in it
        line = line[1:].replace('""', '"').rstrip(",\t")
    if not (match := _EPD.fullmatch(line)):
        raise unusable("no-position", tr("It holds no position."))
    text = _UNENDED.sub(lambda found: found[0] if found[0][0] == '"' else f";{found[0]}", match[2])
    operations = {name: operands.strip() for name, operands in reversed(_OPERATION.findall(text))}
    if not (best := _APART.sub("", re.sub('[,"]', " ", operations.get("bm", ""))).split()):
        raise unusable("no-best-move", tr('It has no "bm" with the best move.'))
    if bad := next((each for each in best if each.endswith("?") and not each.endswith("!?")), None):
        raise marked_as_bad(quoted(bad))
    puzzle = checked_puzzle(match[1], [[each] for each in dict.fromkeys(best)], operations.get("id", "").strip('"'))
    return _unless_mated(msgspec.structs.replace(puzzle, mate_in=whole_number(operations.get("dm", "")) or None))


def _unless_mated(puzzle: Puzzle) -> Reading:
    for solution in puzzle.solutions:
        require_no_mate_after(puzzle.after(solution))
    return Reading(puzzle)


def _refuse(reason: str | None, why: Words) -> Reading:
    raise Refusal(Code.BAD_ARGUMENT, why, reason)
