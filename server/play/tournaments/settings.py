"""The limits on a tournament, and the defaults for its settings."""

from server.games.match.terms import Terms
from server.play.people.roster import tidy
from server.play.reasons import Reason
from server.store.tournament_rows import Format, Settings

LONGEST_NAME = 60
LARGEST_FIELD = {Format.SWISS: 500, Format.ROUND_ROBIN: 40, Format.ARENA: 1000}
MOST_UNFINISHED = 100

_LENGTHS = {Format.SWISS: ("rounds", 30), Format.ROUND_ROBIN: ("cycles", 2), Format.ARENA: ("minutes", 720)}
_LONGEST_WAIT_S = 7 * 24 * 3600
_BREAK_S, _NOSHOW_S = 30, 60


def checked_settings(
    name: str,
    form: Format,
    length: int,
    terms: Terms,
    *,
    is_manual: bool = False,
    break_s: int | None = None,
    noshow_s: int | None = None,
) -> Settings:
    """A wait that is None gets its default."""
    if not 1 <= len(name := tidy(name)) <= LONGEST_NAME:
        raise Reason.TOURNAMENT_NAME_LENGTH.refusal(most=LONGEST_NAME)
    if terms.side is not None:
        raise Reason.TOURNAMENT_COLOUR.refusal()
    if form is Format.ARENA and (is_manual or break_s):
        raise Reason.ARENA_HAS_NO_ROUNDS.refusal()
    unit, most = _LENGTHS[form]
    if not 1 <= length <= most:
        raise Reason.TOURNAMENT_SETTING.refusal(setting=unit, least=1, most=most)
    for setting, seconds in (("break", break_s), ("noshow", noshow_s)):
        if seconds is not None and seconds > _LONGEST_WAIT_S:
            raise Reason.TOURNAMENT_SETTING.refusal(setting=setting, least=0, most=_LONGEST_WAIT_S)
    if break_s is None:
        break_s = 0 if form is Format.ARENA else _BREAK_S
    if noshow_s is None:
        noshow_s = _NOSHOW_S if terms.clock and not is_manual else 0
    return Settings(name, form, length, is_manual, break_s, noshow_s, str(terms))
