"""The keys, and the LURD notation that other Sokoban programs use for solutions."""

import re

from server.games.refusal import Code, Refusal, quoted
from server.games.sokoban.runs import RunError, TooLong, expand
from server.games.sokoban.stage import Stage

# As many as a line of keys can hold, so that run lengths buy no more of a worker's time.
MOST_MOVES_A_LINE = 65_536

_DIRECTIONS = dict(zip("awds", b"lurd", strict=True))
_NAMES = {"a": "left", "w": "up", "d": "right", "s": "down"}
_DEEDS = {"u": "undid a turn", "U": "redid a turn", "r": "reset the stage"}
_CANONICAL = str.maketrans("WASDRQ", "wasdrq", " ")
_FROM_LURD = str.maketrans("lurdLURD", "awdsawds")
_ONLY_KEYS = re.compile("[wasdruqWASDRUQ ]+")
_NOT_LURD = re.compile("[^lurdLURD0-9()]")


def is_key(character: str) -> bool:
    return character in _DIRECTIONS or character in _DEEDS


def is_only_keys(line: str) -> bool:
    return _ONLY_KEYS.fullmatch(line) is not None


def read_keys(line: str) -> str:
    return line.translate(_CANONICAL)


def read_lurd(text: str) -> str:
    """The keys for a solution. The map decides what is a push, since not every program marks them."""
    text = "".join(text.split())
    if not text:
        raise Refusal(Code.BAD_ARGUMENT, "give the moves, as in `lurd ulDD`; `history` shows yours")
    if stray := _NOT_LURD.search(text):
        raise Refusal(Code.BAD_ARGUMENT, f"{quoted(stray[0])} is no move: `lurd` takes l, u, r and d, and counts")
    try:
        return expand(text, MOST_MOVES_A_LINE).translate(_FROM_LURD)
    except TooLong:
        message = f"one `lurd` takes at most {MOST_MOVES_A_LINE:,} moves; send the rest in another"
        raise Refusal(Code.TOO_LONG, message) from None
    except RunError as error:
        raise Refusal(Code.BAD_ARGUMENT, f"the moves cannot be read: {error}") from None


def press(stage: Stage, key: str) -> str:
    """Live play and replay both go through here. Returns why the key did nothing, or nothing."""
    if direction := _DIRECTIONS.get(key):
        obstacle = stage.step(direction)
        return obstacle and f"cannot move {_NAMES[key]}: {obstacle}"
    if key == "u":
        return "" if stage.undo() else "nothing to undo"
    if key == "U":
        return "" if stage.redo() else "nothing to redo"
    if key == "r":
        stage.reset()
        return ""
    return f'"{key}" is no key; w a s d move, u undoes, U redoes, r resets, q quits'


def describe(key: str, pushed: bool) -> str:
    return _DEEDS.get(key) or f"{'pushed a ball' if pushed else 'moved'} {_NAMES[key]}"
