"""A pupil's record as lines, and a class's marks as a table."""

from collections.abc import Iterable, Sequence

from server.class_list.names import alphabetical
from server.console.people_views import with_real_name
from server.console.spreadsheet import ID, NAME, RATING, as_date
from server.console.teaching_views import assigned_pack, timeliness
from server.games.customs import moment
from server.protocol.records import ClassRecords, PupilRecord
from server.words import ENGLISH, Words, readers_language, tr, trc, trn

_ABOUT_A_PACK = (
    trc("a spreadsheet's heading", "solved"),
    trc("a spreadsheet's heading", "total"),
    trc("a spreadsheet's heading", "due"),
    trc("a spreadsheet's heading", "status"),
)
_ABOUT_A_PUPIL = (
    trc("a spreadsheet's heading", "games"),
    trc("a spreadsheet's heading", "won"),
    trc("a spreadsheet's heading", "drawn"),
    trc("a spreadsheet's heading", "lost"),
    trc("a spreadsheet's heading", "days here"),
    trc("a spreadsheet's heading", "last here"),
)


def record(shown: PupilRecord) -> Iterable[Words]:
    yield tr("The record of {name}.", name=with_real_name(shown.id, shown.real_name))
    yield f"rating: {shown.rating}{'?' * shown.provisional}"
    tally = shown.record
    games = trn(
        "{count} game against others: {won} won, {drawn} drawn, {lost} lost.",
        "{count} games against others: {won} won, {drawn} drawn, {lost} lost.",
    )
    yield games.filled(count=shown.games, won=tally.won, drawn=tally.drawn, lost=tally.lost)
    if shown.last_seen_ms:
        here = trn("Here on {count} day, last at {time} UTC.", "Here on {count} days, last at {time} UTC.")
        yield here.filled(count=len(shown.days), time=moment(shown.last_seen_ms))
    yield tr("Homework:") if shown.homework else tr("No homework.")
    yield from map(assigned_pack, shown.homework)


def marks_table(shown: ClassRecords) -> Iterable[Sequence[object]]:
    """A row for each pupil, with four columns for each pack that any of them has, in the order of their dates."""
    homework = [each for pupil in shown.records for each in pupil.homework]
    homework.sort(key=lambda each: (each.due is None, each.due, each.pack.casefold()))
    packs = dict.fromkeys(each.pack for each in homework)
    yield [ID, NAME, RATING, *_ABOUT_A_PUPIL, *(f"{pack}: {what}" for pack in packs for what in _ABOUT_A_PACK)]
    order = str.casefold if readers_language() is ENGLISH else alphabetical
    for pupil in sorted(shown.records, key=lambda each: order(each.real_name or each.id)):
        tally, last_day = pupil.record, max(pupil.days, default=None)
        row = [pupil.id, pupil.real_name, pupil.rating, pupil.games, tally.won, tally.drawn, tally.lost]
        own = {a.pack: (a.solved, a.total, as_date(a.due), timeliness(a)) for a in pupil.homework}
        blank = [None] * len(_ABOUT_A_PACK)
        yield [*row, len(pupil.days), as_date(last_day), *(cell for pack in packs for cell in own.get(pack, blank))]
