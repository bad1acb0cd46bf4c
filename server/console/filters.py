"""The arguments of `games`: which games to list, and from where on."""

import calendar
import contextlib
import re
from datetime import date, datetime, timedelta

from server.games.refusal import Code, Refusal, shortened
from server.protocol.game_lists import ListGames
from server.store.search import Outcome
from server.words import Sentence, tr

_FILTERS = ("opponent", "name", "result", "date", "from", "to", "kind", "zone")
# Within quotes a quote is written twice, so that any text can be given.
_ARGUMENT = re.compile(
    r'(?:all|before +(?P<before>[0-9]{1,18})|(?P<key>\w+): *(?:"(?P<quoted>(?:[^"]|"")*)"|(?P<bare>[^" ]\S*)))(?: +|$)',
    re.IGNORECASE,
)
_DATE = re.compile(r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?")
_OTHER_SPELLINGS = {"win": "won", "loss": "lost", "draw": "drawn", "1/2-1/2": "drawn"}
_NO_FILTER = tr(
    '"{text}" is no filter. Say `games`, `games all`, or for example '
    '`games opponent:bob name:"club night" result:won date:2024-05`.'
)


def read_listing(text: str) -> tuple[ListGames, str]:
    """The request, and its filters as they were typed."""
    finished_too, before, values, typed = False, None, dict[str, str](), []
    text, place = text.strip(), 0
    while place < len(text):
        match = _ARGUMENT.match(text, place)
        if not match or (match["key"] and match["key"].lower() not in _FILTERS):
            raise _misuse(_NO_FILTER, text[place:])
        if match["key"]:
            if (key := match["key"].lower()) in values:
                raise _misuse(tr("`{text}:` is given twice."), key)
            values[key] = (match["bare"] or match["quoted"].replace('""', '"')).strip()
            if not values[key]:
                raise _misuse(tr("Give something after `{text}:`."), key)
            typed.append(match[0].strip())
        elif match["before"]:
            before = int(match["before"])
        else:
            finished_too = True
        place = match.end()
    request = ListGames(
        finished_too=finished_too or bool(values),
        before=before,
        kind=values.get("kind", "").lower(),
        opponent=values.get("opponent", ""),
        name=values.get("name", ""),
        result=_outcome(values["result"].lower()) if "result" in values else None,
        first_day=max((_days(values[key])[0] for key in ("date", "from") if key in values), default=None),
        last_day=min((_days(values[key])[1] for key in ("date", "to") if key in values), default=None),
        zone_minutes=_zone_minutes(values["zone"]) if "zone" in values else 0,
    )
    return request, " ".join(typed)


def _outcome(word: str) -> Outcome:
    try:
        return Outcome(_OTHER_SPELLINGS.get(word, word))
    except ValueError:
        raise _misuse(tr('"{text}" is none of these: {known}.', known=", ".join(Outcome)), word) from None


def _days(text: str) -> tuple[date, date]:
    """The first and the last of a year, a month or a day."""
    if match := _DATE.fullmatch(text):
        year, month, day = match.groups()
        with contextlib.suppress(ValueError):
            first, last_month = date(int(year), int(month or 1), int(day or 1)), int(month or 12)
            return first, first if day else date(first.year, last_month, calendar.monthrange(first.year, last_month)[1])
    raise _misuse(tr('"{text}" is no date. Write 2024, 2024-05 or 2024-05-31.'), text)


def _zone_minutes(text: str) -> int:
    try:
        return int((datetime.strptime(text, "%z").utcoffset() or timedelta()) / timedelta(minutes=1))
    except ValueError:
        raise _misuse(tr('"{text}" is no distance from UTC. Write +02:00 or -05:00.'), text) from None


def _misuse(message: Sentence, text: str) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message.filled(text=shortened(text)), "usage")
