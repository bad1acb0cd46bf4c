"""The entries of a file of puzzles: Lichess's CSV, PGN with positions, and EPD. Each is checked only when asked for."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Unplayable
from server.games.chess.pgn.written import StrayText, WrittenGame
from server.games.chess.rules import RuleSet
from server.games.puzzle.puzzle import Puzzle, checked_puzzle
from server.games.refusal import Code, Refusal

_POSITION = r"(?:[1-8pnbrqkPNBRQK]{1,8}/){7}[1-8pnbrqkPNBRQK]{1,8} +[wb]"
_CSV_ROW = re.compile(rf'(?i:^"?PuzzleId"?([,;\t]))|^[^,;\t\n]*([,;\t])"?{_POSITION} ', re.MULTILINE)
PGN_TAG = re.compile(r'^[^\S\n]*\[(?:Event|FEN|White) +"', re.MULTILINE)
EPD_LINE = re.compile(rf'^[ \t"]*{_POSITION} ', re.MULTILINE)

_EPD = re.compile(r'"?(\S+\s+\S+\s+\S+\s+[^\s;]+)(?:\s+[0-9]+\s+[0-9]+)?(.*)')
_OPERATION = re.compile(r'(\w+)((?:[^;"]|"[^"]*")*)')
_PART_OF_A_PUZZLE = re.compile(rf"{_POSITION}|[a-h][1-8][a-h][1-8][qrbn]? [a-h][1-8]")
_COLUMNS = {"puzzleid": 0, "fen": 1, "moves": 2, "rating": 3, "themes": 7}  # in copies with no header


class Entry(NamedTuple):
    line: int
    puzzle: Callable[[], Puzzle]  # refuses with the reason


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
        try:
            row = _quoted_cells(line, separator) if '"' in line else line.split(separator)
        except csv.Error as error:
            if not is_among_titles or _PART_OF_A_PUZZLE.search(line):
                yield Entry(number, partial(_refuse, f"it cannot be read: {error}"))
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
            puzzle = partial(_from_row, row, columns)
        except (IndexError, ValueError):
            puzzle = partial(_refuse, "it lacks the rating or the themes to filter by")
        if any(map(str.strip, row)) and not _columns_in(row):
            yield Entry(number, puzzle)


def pgn_entries(games: Iterable[WrittenGame | StrayText]) -> Iterator[Entry]:
    """The main line is the solution."""
    return (Entry(each.line_number, partial(_from_game, each)) for each in games if isinstance(each, WrittenGame))


def epd_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Any of the moves after `bm` is right. No other operation is read but `id`, so none can spoil a puzzle."""
    for number, line in enumerate(lines, 1):
        if "/" in line and not line.lstrip().startswith(("#", "%", "//")):
            yield Entry(number, partial(_from_epd, line.strip()))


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


def _from_row(row: Sequence[str], columns: dict[str, int]) -> Puzzle:
    name, fen, moves = (
        row[at].strip() if (at := columns[key]) < len(row) else "" for key in ("puzzleid", "fen", "moves")
    )
    first, *solution = moves.split() or [""]
    return checked_puzzle(fen, [solution], name, after=first)


def _from_game(game: WrittenGame) -> Puzzle:
    if not game.tags.get("FEN"):
        return _refuse("it has no FEN tag, so it is a game and no puzzle")
    try:
        setup, moves, _ = check(game)
    except Unplayable as unplayable:
        return _refuse(unplayable.finding.text)
    if setup.facts["rules"] == RuleSet.CAPTURE:
        return _refuse("it is not under the rules of standard chess")
    tags = setup.facts["imported"]["tags"]
    title = tags.get("ChapterName") or " ".join(filter(None, (tags[each].strip("?") for each in ("Event", "White"))))
    return checked_puzzle(setup.facts["fen"], [moves], title, is_960=setup.facts["rules"] == RuleSet.CHESS960)


def _from_epd(line: str) -> Puzzle:
    if line.startswith('"'):  # as a spreadsheet writes a cell with quotes in it
        line = line[1:].replace('""', '"').rstrip(",\t")
    if not (match := _EPD.fullmatch(line)):
        return _refuse("it holds no position")
    operations = {name: operands.strip() for name, operands in reversed(_OPERATION.findall(match[2]))}
    if not (best := operations.get("bm", "").replace(",", " ").replace('"', " ").split()):
        return _refuse("it has no `bm` with the best move")
    return checked_puzzle(match[1], [[each] for each in best], operations.get("id", "").strip('"'))


def _refuse(why: str) -> Puzzle:
    raise Refusal(Code.BAD_ARGUMENT, why)
