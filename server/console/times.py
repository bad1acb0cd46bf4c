"""Durations, as they are typed."""

import re

from server.games.refusal import Code, Refusal, shortened
from server.play.organising.moderation import MINUTES_IN
from server.words import tr

_DURATION = re.compile(r"0*([1-9][0-9]{0,4}) ?([mhd])")


def read_minutes(text: str) -> int | None:
    """None if there is no text, which means until it is undone."""
    if not text:
        return None
    if not (match := _DURATION.fullmatch(text.lower())):
        message = tr('"{text}" is no duration.', text=shortened(text))
        raise Refusal(Code.BAD_ARGUMENT, message, "usage", advice=tr("Say 30m, 2h or 7d, or nothing for no end."))
    return int(match[1]) * MINUTES_IN[match[2]]
