"""The keys, and the LURD notation that other Sokoban programs use for solutions."""

import re
import unicodedata
from functools import cache

from server.games.customs import thousands
from server.games.refusal import Code, Refusal
from server.games.sokoban.runs import RunError, TooLong, expand
from server.games.sokoban.stage import Stage
from server.games.sokoban.views import keyed
from server.words import Words, joined, tr

# As many as a line of keys can hold, so that run lengths buy no more of a worker's time.
MOST_MOVES_A_LINE = 65_536

_DIRECTIONS = dict(zip("awds", b"lurd", strict=True))
_DONE = {
    "a": tr("moved left"),
    "w": tr("moved up"),
    "d": tr("moved right"),
    "s": tr("moved down"),
    "u": tr("undid a turn"),
    "U": tr("redid a turn"),
    "r": tr("reset the stage"),
}
_PUSHED = {
    "a": tr("pushed a ball left"),
    "w": tr("pushed a ball up"),
    "d": tr("pushed a ball right"),
    "s": tr("pushed a ball down"),
}
_BLOCKED = {
    "a": tr("cannot move left"),
    "w": tr("cannot move up"),
    "d": tr("cannot move right"),
    "s": tr("cannot move down"),
}
_NO_KEY = tr('"{key}" is no key; w a s d move, u undoes, U redoes, r resets, q quits')
_CANONICAL = str.maketrans("WASDRQ", "wasdrq", " ")
_FROM_LURD = str.maketrans("lurdLURD", "awdsawds")
_ONLY_KEYS = re.compile("[wasdruqWASDRUQ ]+")
_HANGUL = re.compile("[ -~\u1100-\u11ffㄱ-ㅣ가-힣]+")
# The standard two-set layout: a syllable's first letters, its one vowel, and its last letters. Shift makes no U there.
_FROM_HANGUL = str.maketrans(
    dict(zip("\u110c\u110d\u1106\u1102\u110b\u1100\u1101\u1107\u1108\u1167", "wwasdrrqqu", strict=True))
    | dict(zip("\u11bd\u11b7\u11ab\u11bc\u11a8\u11a9\u11b8\u11ac", [*"wasdrrq", "sw"], strict=True))
)
_NOT_LURD = re.compile("[^lurdLURD0-9()]")


def is_key(character: str) -> bool:
    return character in _DONE


def is_only_keys(line: str) -> bool:
    return _ONLY_KEYS.fullmatch(line if line.isascii() else _unhangul(line)) is not None


def read_keys(line: str) -> str:
    return (line if line.isascii() else _unhangul(line)).translate(_CANONICAL)


def _unhangul(line: str) -> str:
    """The keys that were pressed, if a Korean keyboard made letters and syllables of them. Other words stay."""
    if not _HANGUL.fullmatch(line):
        return line
    keys = unicodedata.normalize("NFKD", line).translate(_FROM_HANGUL)
    return keys if keys.isascii() else line


def read_lurd(text: str) -> str:
    """The keys for a solution. The map decides what is a push, since not every program marks them."""
    text = "".join(text.split())
    if not text:
        message = tr("Give the moves, as in `lurd ulDD`.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=tr("`history` shows yours."))
    if stray := _NOT_LURD.search(text):
        message = tr('"{symbol}" is no move. A solution holds l, u, r and d, and counts.', symbol=stray[0])
        raise Refusal(Code.BAD_ARGUMENT, message, "lurd-symbol")
    try:
        return expand(text, MOST_MOVES_A_LINE).translate(_FROM_LURD)
    except TooLong:
        message = tr("A line takes at most {most} moves. Send the rest in another.", most=thousands(MOST_MOVES_A_LINE))
        raise Refusal(Code.TOO_LONG, message, "lurd-length", most=f"{MOST_MOVES_A_LINE:,}") from None
    except RunError as error:
        message = tr("The moves cannot be read: {problem}.", problem=error.problem)
        raise Refusal(Code.BAD_ARGUMENT, message, "lurd-counts") from None


def press(stage: Stage, key: str) -> Words:
    """Live play and replay both go through here. If the key does nothing, it returns the cause, for `warning_for`."""
    if direction := _DIRECTIONS.get(key):
        return stage.step(direction)
    if key == "u":
        return "" if stage.undo() else tr("nothing to undo")
    if key == "U":
        return "" if stage.redo() else tr("nothing to redo")
    if key == "r":
        stage.reset()
        return ""
    return _NO_KEY


def warning_for(key: str, cause: Words) -> Words:
    if key in _BLOCKED:
        return joined(": ", [_BLOCKED[key], cause])
    return cause if is_key(key) else _NO_KEY.filled(key=key)


@cache
def describe(key: str, pushed: bool) -> Words:
    """The line for a key that worked."""
    return keyed(key, _PUSHED[key] if pushed and key in _PUSHED else _DONE[key])
