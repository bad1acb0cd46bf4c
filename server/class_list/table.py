"""From a file's bytes to rows of cells, whatever its encoding and separator."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from server.decoding import WESTERN, Decoded, decode
from server.games.text import printable
from server.words import Words, tr

LARGEST_FILE = 4 * 1024 * 1024
LONGEST_LINE = 65_536  # characters. A gradebook's header can have hundreds of long headings
MOST_LINES = 20_000
MOST_CELLS = 500_000  # that are filled
MEASURE = re.compile(r"[0-9]{1,3}|[0-9]+([-.][0-9]+)+")  # a row's number, a mark or a date

_LONGEST_CELL = 1300  # longer than any name or id, or all of someone's groups, so only a cell that is of no use is cut
_LINES_TO_FIT = 1000
_SEPARATORS = "\t;,|"  # in a tie the first wins, since names hold commas more often than tabs
# Besides Unicode: what Excel writes on Windows and macOS, and what older school systems do.
_ENCODINGS = (
    *(WESTERN, "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
    *("mac-roman", "cp850", "cp866", "koi8-r", "euc_jis_2004"),
)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
_ARCHIVES = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)  # Excel's own
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how a spreadsheet is told to keep leading zeros
# As in "Lee, Ann", or "de la Cruz, Ana".
_FAMILY_NAME_FIRST = re.compile(r'(del? (l[ao]s? )?)?[^\W\da-z_][^\d,;\t|@"]*, [^\W\da-z_][^\d,;\t|@"]*|\s*')
_MARK = re.compile(r"^([#']|[0-9]+[.)] (?=[^\W\d])|[-*\u2022] )")
_JAMO = re.compile("[\u1100-\u11ff]")  # the letters of Hangul, into which macOS takes its syllables apart
_BLANKS = re.compile(r"[\s\u200b]+")


class ClassListError(Exception):
    """The file cannot be used. The message is for whoever brought it."""

    def __init__(self, message: Words) -> None:
        super().__init__(message)
        self.message = message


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
        raise ClassListError(tr("A class list holds at most {most} MiB.", most=LARGEST_FILE >> 20))
    if data.startswith(_DOCUMENTS):
        raise ClassListError(tr("This is a workbook or a document: save it as CSV."))
    if data.startswith(_ARCHIVES):
        raise ClassListError(tr("This is a compressed file: unpack it first."))
    return decode(data, encoding, _ENCODINGS)


def read_rows(text: str) -> list[Row]:
    """Blank rows are left out."""
    if declared := _SEPARATOR_LINE.match(text):
        text = "\n" + text[declared.end() :]
    lines = _lines_of(text)
    rows = _split(lines, declared[1] if declared else _separator_of(lines))
    for row, next_line in zip(rows, [*(row.line for row in rows[1:]), len(lines) + 1], strict=False):
        own = [line for line in lines[row.line - 1 : next_line - 1] if line.strip()]
        if len(own) > 1 and own[0].count('"') % 2 and "".join(own).count('"') % 2:
            raise ClassListError(tr("Line {line} opens a quotation mark that is never closed.", line=row.line))
    return rows


def without_text_marks(rows: Sequence[Row]) -> list[Row]:
    """Exports put `#` or `'` before each cell of a column, to keep it as text. A pasted list has numbers or bullets."""
    unmarked = {at for row in rows for at, cell in enumerate(row.cells) if cell and not _MARK.match(cell)}
    bare = (
        Row(line, [_MARK.sub("", cell) if cell and at not in unmarked else cell for at, cell in enumerate(cells)])
        for line, cells in rows
    )
    return [row if row.filled else before for row, before in zip(bare, rows, strict=True)]


def _lines_of(text: str) -> list[str]:
    """Empty rows at the end do not count, since a spreadsheet can write thousands."""
    file, end = io.StringIO(text, newline=""), len(text.rstrip(f"\r\n {_SEPARATORS}"))
    lines: list[str] = []
    while file.tell() < end:
        lines.append(file.readline())
        if len(lines[-1]) > LONGEST_LINE:
            message = tr("Line {line} has more than {most} characters.", line=len(lines), most=f"{LONGEST_LINE:,}")
            raise ClassListError(message)
        if len(lines) > MOST_LINES:
            raise ClassListError(tr("A class list has at most {most} lines.", most=f"{MOST_LINES:,}"))
    return lines


def _separator_of(lines: Sequence[str]) -> str:
    sample = [*islice(filter(str.strip, lines), _LINES_TO_FIT)]
    fits = {separator: _fit(_split(sample, separator)) for separator in _SEPARATORS}
    if not any(fits.values()) or all(_FAMILY_NAME_FIRST.fullmatch(line.rstrip()) for line in sample):
        return "\0"  # one cell a line
    return max(fits, key=fits.__getitem__)


def _split(lines: Sequence[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line, filled = [], 1, 0
    try:
        for record in reader:
            if (filled := filled + len(record) - record.count("")) > MOST_CELLS:
                message = tr("A class list has at most {most} cells. Delete the columns of marks.")
                raise ClassListError(message.filled(most=f"{MOST_CELLS:,}"))
            cells = [cell and _tidy(cell) for cell in record]
            if "".join(cells).strip(_SEPARATORS):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise ClassListError(tr("Line {line} cannot be read. Check its quotation marks.", line=line)) from None
    return rows


def _fit(rows: list[Row]) -> int:
    """How many rows agree on a number of columns. None do, unless about half of all rows have several."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values()) if widths and 2 * widths.total() >= len(rows) else 0


def _tidy(cell: str) -> str:
    if _JAMO.search(cell):
        cell = unicodedata.normalize("NFC", cell)
    if cell.isalnum():
        return cell[:_LONGEST_CELL]
    cell = printable(_BLANKS.sub(" ", cell)).strip()[:_LONGEST_CELL]
    return formula[1] if (formula := _TEXT_FORMULA.fullmatch(cell)) else cell
