"""SLC, the XML form: each `<Level Id="…">` holds an `<L>` a row."""

import re
from typing import NoReturn
from xml.parsers import expat

from server.decoding import LONGEST_LINE, start_of_long_line
from server.games.customs import thousands
from server.games.sokoban.files.drawing import Drawing, LevelFileError, Line, check_level_count
from server.games.sokoban.files.limits import MOST_LINES
from server.words import tr, trn

_OPENING = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|SokobanLevels|LevelCollection)")
_MOST_DECLARED = 100  # attributes, all of which expat looks through at each element


def is_slc(text: str) -> bool:
    return _OPENING.match(text) is not None


def find_drawings(text: str) -> list[Drawing]:
    if (start := start_of_long_line(text, "<")) is not None:  # expat holds a whole tag, however many lines it takes
        problem = tr("An XML tag or text has over {most} characters.", most=thousands(LONGEST_LINE))
        raise LevelFileError(problem, 1 + text.count("\n", 0, start))
    return _Reader(text).drawings


class _Reader:
    """expat opens nothing by itself, so a DOCTYPE that names a DTD is harmless."""

    def __init__(self, text: str) -> None:
        self.drawings: list[Drawing] = []
        self._rows: list[Line] | None = None  # inside a level
        self._row: list[str] | None = None  # inside a row
        self._elements = self._attributes = self._declared = 0
        document = text.lstrip()  # XML allows nothing before its declaration
        self._lines_skipped = text.count("\n", 0, len(text) - len(document))
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._take_text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        parser.AttlistDeclHandler = self._declare
        try:
            parser.Parse(document, True)
        except expat.ExpatError as error:
            problem = tr("The XML is damaged: {cause}.", cause=expat.ErrorString(error.code))
            raise LevelFileError(problem, self._line) from None

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._lines_skipped

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MOST_LINES:
            raise LevelFileError(tr("The file has more than {most} elements.", most=thousands(MOST_LINES)))
        self._attributes += len(attributes)
        if self._attributes > MOST_LINES:  # expat keeps every name
            raise LevelFileError(tr("The file has more than {most} attributes.", most=thousands(MOST_LINES)))
        if name == "Level":
            self._rows = []
            self.drawings.append(Drawing(self._line, self._rows, attributes.get("Id", "")))
            check_level_count(len(self.drawings))
        elif name == "L":
            self._row = []

    def _take_text(self, text: str) -> None:
        if self._row is not None:
            self._row.append(text)

    def _close(self, name: str) -> None:
        if name == "Level":
            self._rows = None
        elif name == "L":
            if self._rows is not None and self._row is not None:
                self._rows.append(Line(self._line, "".join(self._row).rstrip()))
            self._row = None

    def _refuse_entity(self, *_: object) -> NoReturn:
        raise LevelFileError(tr("XML entities are not allowed in a level file."), self._line)

    def _declare(self, element: str, name: str, kind: str, default: str | None, required: bool) -> None:
        """A default is copied into every element, so it multiplies just as an entity does."""
        if default:
            raise LevelFileError(tr("XML attribute defaults are not allowed in a level file."), self._line)
        self._declared += 1
        if self._declared > _MOST_DECLARED:
            problem = trn(
                "The DOCTYPE declares more than {most} attribute.",
                "The DOCTYPE declares more than {most} attributes.",
                most=_MOST_DECLARED,
            )
            raise LevelFileError(problem, self._line)
