"""The ids under which programs know challenges and games: eight base-36 digits.

A challenge's id is its token, and its game keeps that id. Any other game's id is made from its number, in a range
that no token reaches.
"""

import re
import string

from server.games.match.state import MatchInfo

_DIGITS = string.digits + string.ascii_lowercase
_ID = re.compile("[0-9a-zA-Z]{8}")
FIRST_FOR_NUMBERS = int("z0000000", 36)


def spelled(token: int) -> str:
    return "".join([_DIGITS[token // 36**place % 36] for place in range(7, -1, -1)])


def token_in(text: str) -> int | None:
    return int(text, 36) if _ID.fullmatch(text) else None


def id_of_game(number: int, info: MatchInfo) -> str:
    return spelled(FIRST_FOR_NUMBERS + number if info.challenge is None else info.challenge)
