"""From a file's bytes to rows of cells, whatever its encoding and separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from server.decoding import WESTERN, Decoded, decode
from server.games.text import printable

LARGEST_FILE = 4 * 1024 * 1024
MEASURE = re.compile(r"[0-9]{1,3}|[0-9]+([-.][0-9]+)+")  # a row's number, a mark or a date

_SEPARATORS = "\t;,|"  # in a tie the first wins, since names hold commas more often than tabs
# Besides Unicode: what Excel writes on Windows and macOS, and what older school systems do.
_ENCODINGS = (
    *(WESTERN, "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
    *("mac-roman", "cp850", "cp866", "koi8-r", "euc_jis_2004"),
)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)  # Excel's own
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how a spreadsheet is told to keep leading zeros
_FAMILY_NAME_FIRST = re.compile(r'[^\W\da-z_][^\d,;\t|@"]*, [^\W\da-z_][^\d,;\t|@"]*|\s*')  # as in Lee, Ann
_BLANKS = re.compile(r"[\s\u200b]+")


class ClassListError(Exception):
    """The file cannot be used. The message is for whoever brought it."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("# ")


def read_text(data: bytes, encoding: str | None) -> Decoded:
    if len(data) > LARGEST_FILE:
        raise ClassListError(f"a class list holds at most {LARGEST_FILE >> 20} MiB")
    if data.startswith(_DOCUMENTS):
        raise ClassListError("this is a workbook or a document: save it as CSV")
    return decode(data, encoding, _ENCODINGS)


def read_rows(text: str) -> list[Row]:
    """Blank rows are left out."""
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(_split(text, separator)))
        if not _fit(_split(text, separator)) or all(map(_FAMILY_NAME_FIRST.fullmatch, text.splitlines())):
            separator = "\0"  # one cell a line
    rows = _split(text, separator)
    lines = io.StringIO(text, newline="").readlines()
    for row, next_line in zip(rows, [*(row.line for row in rows[1:]), len(lines) + 1], strict=False):
        own = [line for line in lines[row.line - 1 : next_line - 1] if line.strip()]
        if len(own) > 1 and own[0].count('"') % 2 and "".join(own).count('"') % 2:
            raise ClassListError(f"line {row.line} opens a quotation mark that is never closed")
    return rows


def without_text_marks(rows: Sequence[Row]) -> list[Row]:
    """Exports put `#` or `'` before each cell of a column, so that a spreadsheet keeps it as text."""
    starts: dict[int, set[str]] = {}
    for row in rows:
        for at, cell in enumerate(row.cells):
            if cell:
                starts.setdefault(at, set()).add(cell[0])
    marked = {at for at, first in starts.items() if first in ({"#"}, {"'"})}
    bare = (Row(line, [cell[1:] if at in marked else cell for at, cell in enumerate(cells)]) for line, cells in rows)
    return [row if row.filled else before for row, before in zip(bare, rows, strict=True)]


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for record in reader:
            cells = [*map(_tidy, record)]
            if "".join(cells).strip(_SEPARATORS):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ClassListError(f"line {line} cannot be read: {error}") from None
    return rows


def _fit(rows: list[Row]) -> int:
    """How many rows agree on a number of columns. None do, unless about half of all rows have several."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values()) if widths and 2 * widths.total() >= len(rows) else 0


def _tidy(cell: str) -> str:
    cell = printable(_BLANKS.sub(" ", cell)).strip()
    return formula[1] if (formula := _TEXT_FORMULA.fullmatch(cell)) else cell
