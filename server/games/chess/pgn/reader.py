"""Cutting PGN text into games, with no board at hand.

python-chess's reader will not do: it ends a game at a blank line, passes over words that it does not know, and
lets an unclosed comment swallow the games behind it. Here a game runs to its result or to the next game's tags,
and whatever is not kept is reported.
"""

import re
from collections.abc import Iterator

from server.games.chess.pgn.findings import Fault, Finding
from server.games.chess.pgn.source import ExcerptEnded, Excerpts, Source, has_raw_bytes
from server.games.chess.pgn.words import read_word
from server.games.chess.pgn.written import Charset, Line, StrayText, WrittenGame
from server.games.chess.record import ROSTER
from server.games.customs import thousands
from server.games.refusal import Refusal, shortened
from server.games.text import printable
from server.words import Words, tr

# These keep one game within one transaction on either store.
MOST_NOTE_CHARACTERS = 500_000
_MOST_TAG_CHARACTERS = 50_000
_MOST_PLIES = 20_000  # the 75-move rule ends any game before this
_DEEPEST = 100  # variations within variations
_MOST_SHOWN = 40

# With what web pages, DOS and joined files leave behind.
_BLANK = r"\s\x00\x1a\u200b\ufeff\udca0"
_NAME = r"[A-Za-z0-9][A-Za-z0-9_+#=:-]{0,254}"
_QUOTE = '["“”\udc93\udc94]'
_MOVE = r"(?:[KQRBN♔-♞]?[a-h]?[1-8]?[-x]?[a-h][1-8]|[O0]-[O0])"
_BETWEEN_WORDS = rf"{_BLANK}.,…\udc85"
_DASH = "[-‐‑–—−:\udc96\udc97]"
_SCORE = "(?:1/2|[01½\udcbd])"
# What would otherwise fall into several tokens: a draw offer, and a result or castling with spaces.
_SPACED = (
    rf"\( ?= ?\)|[O0] {_DASH} [O0](?: {_DASH} [O0])?"
    rf"|{_SCORE}(?: +{_DASH} *|{_DASH} +){_SCORE}(?![\w/-])|0[.,]5-0[.,]5"
)

_SPACE = re.compile(rf"(?:[{_BLANK}]+|(?<![^\n])%.*){{0,50000}}")  # a line that starts with % is for other programs
_TAG = re.compile(rf'\[\s*({_NAME})\s*"((?:[^"\\\n]|\\.){{0,10000}})"\s*\]')
# Many programs escape nothing, and word processors curl the quotes.
_LOOSE_TAG = re.compile(rf"\[[ \t]*({_NAME})[ \t\xa0\udca0]*{_QUOTE}(.{{0,10000}}?){_QUOTE}[ \t]*\]")
_TAG_START = re.compile(rf"\[\s*{_NAME}[{_BLANK}]*{_QUOTE}")
_UNCLOSED_TAG = re.compile(rf"{_TAG_START.pattern}.{{0,10000}}")
_TAG_LINE = re.compile(rf'\n[ \t\ufeff]*\[{_NAME} +"')
_TAG_LINES = re.compile(r"(?:[ \t]*\[.{0,500}\n?){1,50}")
_TAG_NAMES = re.compile(rf"\[\s*({_NAME})")
_ESCAPE = re.compile(r'\\(["\\])')
_COMMENT = re.compile(r"\{([^{}]{0,2000})\}|;(.*)")
_TOKEN = re.compile(
    rf"[{_BETWEEN_WORDS}]*(?:(?=(?P<mark>[\[{{;]|(?<![^\n])%))|(?P<word>(?=[(01O½\udcbd])(?:{_SPACED})"
    rf"|[^{_BETWEEN_WORDS}\[{{}}();$*]{{1,99}}(?:\.p\b\.?[+#!?]*|(?<=[18])\([QRBN]\)[+#!?]*)?|\$[0-9]{{1,9}}|[^()])"
    r"|(?P<bracket>[()]))?"
)
_FIRST_MOVES = re.compile(rf"1[{_BLANK}.]*{_MOVE}|{_MOVE},?\s+{_MOVE},?\s")
_LATER_MOVES = re.compile(rf"(?!1\b)[0-9]+\.[{_BLANK}.]*{_MOVE}")
_BEFORE_A_COMMENT = re.compile(r"[ \t]*(?=[{;])")
_UP_TO_A_TAG = re.compile(rf"(?s:.)(?:(?!{_TAG_START.pattern}).){{0,10000}}")

_NESTED_BRACE = Finding(
    Fault.NESTED_BRACE, tr("A comment holds an opening brace, so it may lack its closing one and hide some moves.")
)
_KNOWN_TAGS = {name.lower(): name for name in (*ROSTER, "FEN", "SetUp", "Variant")}


def read_games(chunks: Iterator[bytes], encoding: str | None = None) -> Iterator[WrittenGame | StrayText]:
    excerpts = Excerpts(chunks, encoding)
    source = Source(excerpts.next())
    while True:
        for entries in read_excerpt(source):
            yield from entries
        if source.is_finished:
            return
        source = Source(excerpts.next(source.used))


def read_excerpt(source: Source) -> Iterator[list[WrittenGame | StrayText]]:
    """Each whole game, with any stray text before it. The caller may stop after any, and go on from `source.used`."""
    while not source.is_finished:
        entries: list[WrittenGame | StrayText] = []
        try:
            stray, comments = _skip_to_a_game(source)
            if stray:
                entries.append(stray)
            source.end_junk()
            if source.exhausted:
                source.is_finished = True
            else:
                entries.append(_GameReader(source).read(comments))
        except ExcerptEnded:
            return
        except Refusal:
            yield entries
            raise
        source.end_junk()
        source.used = source.position - 1
        yield entries


def _skip_to_a_game(source: Source) -> tuple[StrayText | None, list[str]]:
    """The first text that belongs to no game, and the comments that open a game with no tags."""
    first: tuple[int, str] | None = None
    comments: list[str] = []
    first_is_a_comment, room = False, MOST_NOTE_CHARACTERS
    while source.take(_SPACE) and not (source.peek(_TAG_START) or source.peek(_FIRST_MOVES) or source.exhausted):
        source.begin_junk()
        line_number = source.line
        comment = _take_comment(source)
        text = comment or _take_up_to_a_tag(source)
        if not comment and text.startswith("{"):
            _skip_to_tags(source)
        if first is None and any(map(str.isalnum, text)):
            first, first_is_a_comment = (line_number, text), True
        if comment and (room := room - len(comment)) >= 0:
            comments.append(comment)
        else:
            comments, first_is_a_comment = [], False
    if not (comments and source.peek(_FIRST_MOVES)):
        comments = []
    elif first_is_a_comment:
        first = None
    return (StrayText(first[0], _legible(" ".join(first[1].split()), source)) if first else None), comments


def _legible(text: str, source: Source) -> str:
    """For a text whose game, if it has one, is yet to be read."""
    return Charset.of([text], source).legible(text)


def _take_up_to_a_tag(source: Source) -> str:
    match = source.take(_UP_TO_A_TAG)
    return match[0] if match else ""


def _skip_to_tags(source: Source) -> None:
    """Out of a comment that is never closed."""
    while not (source.exhausted or source.peek(_TAG_LINE)):
        _take_up_to_a_tag(source)


def _take_comment(source: Source) -> str | None:
    """`{` and its text. None, with nothing taken, if no comment starts here or it is never closed."""
    if short := source.take(_COMMENT):
        return "{" + (short[1] or short[2] or "")
    length = source.distance_to("}", within=MOST_NOTE_CHARACTERS) if source.ahead(1) == "{" else None
    if length is None:
        return None
    text = source.ahead(length)
    # With tags and then another opening brace, that closing one belongs to a later game.
    if (tags := _TAG_LINE.search(text)) and "{" in text[tags.end() :]:
        return None
    source.skip(length + 1)
    return text


class _GameReader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._game = WrittenGame(source.line)
        self._lines = [self._game.main]  # the main line, and the variations that are open
        self._room = MOST_NOTE_CHARACTERS

    def read(self, first_comments: list[str]) -> WrittenGame:
        game, start = self._game, self._source.position
        for comment in first_comments:
            self._add_comment(comment)
        if self._read_tags():
            self._read_moves()
        if len(self._lines) > 1:
            self._fail(Fault.BAD_BRACKETS, tr("A variation is opened with ( and never closed."))
        if self._room < 0:
            game.main.notes.clear()
            why = tr(
                "Its comments and variations are left out: over {most} characters.",
                most=thousands(MOST_NOTE_CHARACTERS),
            )
            game.remarks.append(Finding(Fault.NOTES_DROPPED, why))
        game.charset = Charset.of(game.beyond_ascii, self._source)
        if not game.charset.guessed and any(map(has_raw_bytes, game.beyond_ascii)):
            why = tr("Some of its bytes do not fit the encoding {name}, and are replaced.", name=game.charset.encoding)
            game.remarks.append(Finding(Fault.BAD_BYTES, why))
        game.characters = self._source.position - start
        return game

    def _read_tags(self) -> bool:
        """False if the next game's tags follow at once."""
        source, tags, room = self._source, self._game.tags, _MOST_TAG_CHARACTERS
        while space := source.take(_SPACE):
            start = source.ahead(1)
            if start in ("{", ";"):
                if not self._read_comment():
                    return False
                continue
            if start != "[":
                break
            if tags and self._other_tags_start(after_a_gap=space[0].count("\n") > 1):
                return False
            if not (tag := source.take(_TAG) or source.take(_LOOSE_TAG)):
                text = unclosed[0] if (unclosed := source.take(_UNCLOSED_TAG)) else _take_up_to_a_tag(source)
                text = _legible(text, source)
                self._fail(Fault.BAD_TAG, tr('The tag "{text}" cannot be read.', text=shortened(text)), text)
            elif (room := room - len(tag[0])) < 0:
                self._fail(
                    Fault.TOO_LONG, tr("Its tags have over {most} characters.", most=thousands(_MOST_TAG_CHARACTERS))
                )
            else:
                self._add_tag(_KNOWN_TAGS.get(tag[1].lower(), tag[1]), _ESCAPE.sub(r"\1", tag[2]))
        return True

    def _other_tags_start(self, *, after_a_gap: bool) -> bool:
        tags = self._game.tags
        if not after_a_gap:
            return "Event" in tags and self._source.ahead(7) == "[Event "
        block = self._source.peek(_TAG_LINES)
        return block is not None and any(name in tags and name in ROSTER for name in _TAG_NAMES.findall(block[0]))

    def _add_tag(self, name: str, value: str) -> None:
        game = self._game
        if not value.isascii():
            game.beyond_ascii.append(value)
        if game.tags.setdefault(name, value) != value:
            shown = shortened(_legible(value, self._source))
            why = tr('A second {name} tag, "{value}", is left out.', name=name, value=shown)
            game.remarks.append(Finding(Fault.SECOND_TAG, why, name[:_MOST_SHOWN]))

    def _read_moves(self) -> None:
        source, lines = self._source, self._lines
        while token := source.take(_TOKEN):
            if text := token["word"]:
                move, notes, result = read_word(text)
                if move:
                    self._add_move(move)
                for note in notes:
                    self._add_note(note)
                if result and len(lines) > 1:
                    self._add_note("{" + result)
                elif result and self._ends_with(result):
                    return
            elif token["bracket"]:
                self._open_variation() if token["bracket"] == "(" else self._close_variation()
            elif token["mark"] == "%":
                source.take(_SPACE)
            elif token["mark"] == "[":
                if source.peek(_TAG_START):
                    return
                text = _legible(_take_up_to_a_tag(source), source)
                self._fail(Fault.NO_MOVE, tr('"{text}" cannot be read among the moves.', text=shortened(text)), text)
            elif token["mark"]:
                self._read_comment()
            elif source.exhausted:
                return

    def _ends_with(self, result: str) -> bool:
        source = self._source
        self._game.result = result
        while source.take(_BEFORE_A_COMMENT):
            self._read_comment()
        if source.take(_SPACE) and source.peek(_LATER_MOVES):
            self._fail(
                Fault.MOVES_AFTER_RESULT, tr("Its moves go on after the result {result}.", result=result), result
            )
            return False
        return True

    def _read_comment(self) -> bool:
        """False if it is never closed, and so ends the game."""
        source = self._source
        if comment := _take_comment(source):
            self._add_comment(comment)
            return True
        self._fail(
            Fault.UNCLOSED_COMMENT, tr("The comment that opens on line {line} is never closed.", line=source.line)
        )
        _skip_to_tags(source)
        return False

    def _add_comment(self, comment: str) -> None:
        self._add_note(comment)
        if self._room >= 0 and not comment.isascii():
            self._game.beyond_ascii.append(comment[1:])
        if "{" in comment[1:] and _NESTED_BRACE not in self._game.remarks:
            self._game.remarks.append(_NESTED_BRACE)

    def _add_move(self, move: str) -> None:
        moves = self._lines[-1].moves
        if len(self._lines) > 1:
            self._room -= len(move) + 1
            if self._room >= 0:
                moves.append(move)
        elif len(moves) < _MOST_PLIES:
            moves.append(move)
        else:
            self._fail(Fault.TOO_LONG, tr("It has over {most} half-moves.", most=thousands(_MOST_PLIES)))

    def _add_note(self, note: str | Line) -> None:
        self._room -= len(note) + 1 if isinstance(note, str) else 2
        if self._room >= 0:
            line = self._lines[-1]
            line.notes.setdefault(len(line.moves), []).append(note)

    def _open_variation(self) -> None:
        if len(self._lines) > _DEEPEST:
            self._fail(Fault.TOO_LONG, tr("Its variations are nested over {most} deep.", most=_DEEPEST))
            return
        variation = Line()
        self._add_note(variation)
        self._lines.append(variation)

    def _close_variation(self) -> None:
        if len(self._lines) > 1:
            self._lines.pop()
        else:
            self._fail(Fault.BAD_BRACKETS, tr("The ) on line {line} closes no variation.", line=self._source.line))

    def _fail(self, reason: Fault, why: Words, found: str = "") -> None:
        """Reading goes on, to find where the game ends."""
        if self._game.fault is None:
            self._source.begin_junk()
            if moves := self._game.main.moves:
                last = shortened(printable(moves[-1]))
                why = tr('After "{move}", half-move {ply}: {why}', move=last, ply=len(moves), why=why)
            self._game.fault = Finding(reason, why, found[:_MOST_SHOWN])
