"""From a file's bytes to rows of cells, whatever its encoding and separator."""

import codecs
import csv
import io
import re
from collections import Counter
from typing import NamedTuple

from server.games.text import printable

LARGEST_FILE = 4 * 1024 * 1024

_SEPARATORS = "\t;,|"  # in a tie the first wins, since names hold commas more often than tabs
_MARKED_ENCODINGS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")
# In Windows-1252, text of another script comes out as runs of accented letters, or as symbols among letters.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3}|[\0\x81\x8d\x8f\x90\x9d]|\w[\x80-\x89\x91\x9f\xa1-\xb3\xb5-\xbf]")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)  # Excel's own
_TEXT_FORMULA = re.compile(r'="(.*)"')  # how a spreadsheet is told to keep leading zeros
_BLANKS = re.compile(r"[\s\u200b]+")


class ClassListError(Exception):
    """The file, or a row of it, cannot be used. The message is for the operator."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the encoding if it had to be guessed."""
    if len(data) > LARGEST_FILE:
        raise ClassListError(f"a class list holds at most {LARGEST_FILE >> 20} MiB")
    if data.startswith(_DOCUMENTS):
        raise ClassListError("this is a workbook or a document: save it as CSV")
    known = encoding or next((name for marks, name in _MARKED_ENCODINGS if data.startswith(marks)), None)
    if not known and b"\0" not in data and data.decode(errors="ignore").encode() == data:
        known = "utf-8"
    encoding = known or _guess_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), None if known else encoding
    except LookupError:
        raise ClassListError(f"there is no encoding called {encoding}") from None
    except UnicodeError:
        raise ClassListError(f"it is not {encoding} text: name its encoding with --encoding") from None


def _guess_encoding(data: bytes) -> str:
    if not _NOT_WESTERN.search(data):  # a few accents are too little for chardet to go on
        return "Windows-1252"
    import chardet

    if encoding := chardet.detect(data)["encoding"]:
        return encoding
    raise ClassListError("this is not a text file: save it as CSV")


def read_rows(text: str) -> list[Row]:
    """Blank rows are left out."""
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(_split(text, separator)))
        if not _fit(_split(text, separator)):
            separator = "\0"  # one cell a line
    rows = _split(text, separator)
    lines = io.StringIO(text, newline="").readlines()
    for row, next_line in zip(rows, [*(row.line for row in rows[1:]), len(lines) + 1], strict=False):
        own = [line for line in lines[row.line - 1 : next_line - 1] if line.strip()]
        if len(own) > 1 and own[0].count('"') % 2 and "".join(own).count('"') % 2:
            raise ClassListError(f"line {row.line} opens a quotation mark that is never closed")
    return rows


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
