"""The terms of a game against the computer."""

from dataclasses import replace
from itertools import takewhile
from random import Random

from server.games.interface import Setup
from server.games.match.match import Match
from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal
from server.words import tr

COMPUTER_LEVELS = range(1, 9)

_DEFAULT_LEVEL = 3


def read_level(text: str) -> tuple[int, str]:
    """Takes the level out of what follows `start computer`, and leaves the terms."""
    words = text.split()
    before_the_position = takewhile(lambda word: word.lower() != "fen", words)
    given = next((word for word in before_the_position if word.isdecimal() and word != "960"), None)
    if given and given not in map(str, COMPUTER_LEVELS):
        raise _no_such_level()
    if given:
        words.remove(given)
    return int(given or _DEFAULT_LEVEL), " ".join(words)


def against_the_computer(rules: type[Match], level: int, terms: Terms, chance: Random) -> Setup:
    """The side in the terms is the user's."""
    if level not in COMPUTER_LEVELS:
        raise _no_such_level()
    if terms.rated or not rules.has_computer(terms):
        message = tr("The computer plays standard chess, Chess960 and the mini-games, and always unrated.")
        raise Refusal(Code.BAD_ARGUMENT, message, "computer-terms")
    side, title = terms.side or 0, f"against the computer, level {level}{f', {terms.clock}' if terms.clock else ''}"
    setup = rules.setup_for(terms, title, chance, computer={"side": 1 - side, "level": level})
    return replace(setup, side=side, opponent=f"Computer level {level}")


def _no_such_level() -> Refusal:
    message = tr("The computer's levels run from 1 to {most}.", most=COMPUTER_LEVELS[-1])
    return Refusal(Code.BAD_ARGUMENT, message, "no-such-level")
