"""The limits on a tournament, and the defaults for its settings."""

from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal
from server.play.people.finder import tidy
from server.play.reasons import Reason
from server.store.tournament_rows import Format, Settings
from server.words import tr

LONGEST_NAME = 60
LARGEST_FIELD = {Format.SWISS: 500, Format.ROUND_ROBIN: 40, Format.ARENA: 1000}
MOST_UNFINISHED = 100

_LONGEST_WAIT_S = 7 * 24 * 3600
_LENGTH_OF = {Format.SWISS: "rounds", Format.ROUND_ROBIN: "cycles", Format.ARENA: "minutes"}
_RANGES = {
    "rounds": (1, 30, tr("Give {least} to {most} for the number of rounds.")),
    "cycles": (1, 2, tr("Give {least} to {most} for the number of cycles.")),
    "minutes": (1, 720, tr("Give {least} to {most} for the length in minutes.")),
    "break": (0, _LONGEST_WAIT_S, tr("Give {least} to {most} for the break in seconds.")),
    "noshow": (0, _LONGEST_WAIT_S, tr("Give {least} to {most} for the seconds for a first move.")),
}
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
    for setting, value in ((_LENGTH_OF[form], length), ("break", break_s), ("noshow", noshow_s)):
        least, most, message = _RANGES[setting]
        if value is not None and not least <= value <= most:
            message = message.filled(least=least, most=most)
            raise Refusal(Code.BAD_ARGUMENT, message, "tournament-setting", setting=setting)
    if break_s is None:
        break_s = 0 if form is Format.ARENA else _BREAK_S
    if noshow_s is None:
        noshow_s = _NOSHOW_S if terms.clock and not is_manual else 0
    return Settings(name, form, length, is_manual, break_s, noshow_s, str(terms))
