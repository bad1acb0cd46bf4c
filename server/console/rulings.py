"""An organiser's result, as it is typed."""

from server.games.actions import Rule
from server.games.match.results import DRAW, RULINGS, UNFINISHED, VOID
from server.games.refusal import Code, Refusal, shortened
from server.words import tr

_OTHER_SPELLINGS = {"draw": DRAW, "1/2": DRAW, "½-½": DRAW, "0.5-0.5": DRAW, "*": VOID}


def read_rule(text: str, usage: str) -> Rule:
    """`RESULT`, or `RESULT was RESULT`."""
    new, was, old = text.lower().partition(" was ")
    return Rule(_read_ruling(new, usage), None if not was else old if old == UNFINISHED else _read_ruling(old, usage))


def _read_ruling(text: str, usage: str) -> str:
    word = text.replace(" ", "")
    if (ruling := _OTHER_SPELLINGS.get(word, word)) not in RULINGS:
        message = tr('"{word}" is no result.', word=shortened(word)) if word else tr("The result is missing.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=tr("Say `{usage}`.", usage=usage))
    return ruling
