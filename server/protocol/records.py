"""Pupils' records, by themselves and by class."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from infra.pacing import paced
from server.play import topics
from server.play.events import Topic
from server.play.people.actor import Actor
from server.play.people.settings import LiveSettings
from server.play.teaching.days import DaysHere, days_of
from server.play.teaching.records import PupilRecords, Record
from server.protocol.caller import Caller
from server.protocol.club import PlayersGame, RatingPoint, named_or_own, rating_history
from server.protocol.messages import Done, Feed, Number, R, Request, ZoneMinutes
from server.protocol.teaching import AssignedPack, until_overdue
from server.store.player_games import Tally

_RATINGS_SHOWN = 100


class PupilRecord(Struct):
    id: str
    real_name: str | None
    school: str
    groups: Sequence[str]
    rating: int
    provisional: bool
    rating_history: Sequence[RatingPoint]  # of their latest rated games, oldest first
    games: int  # against others, that were won, drawn or lost
    record: Tally
    homework: Sequence[AssignedPack]
    last_seen_ms: int | None
    days: Sequence[str]  # on which they were here, as YYYY-MM-DD, oldest first


class _AboutAPupil(Feed[R], frozen=True):
    id: str = ""  # none is the user

    def topics(self, actor: Actor) -> Iterable[Topic]:
        own = [topics.PACKS, topics.user(named_or_own(actor, self.id).id)]
        return [*own, topics.PEOPLE] if actor.seems_staff else own  # a class may be taken from them


class ReadRecord(_AboutAPupil[PupilRecord], frozen=True):
    zone_minutes: ZoneMinutes | None = None  # for `days`. None is the server's zone

    def lasts_s(self, answer: PupilRecord) -> float | None:
        return until_overdue(answer.homework)


class ClassRecords(Struct):
    group: str
    records: Sequence[PupilRecord]


class ReadClassRecords(Request[ClassRecords], frozen=True):
    group: str
    zone_minutes: ZoneMinutes | None = None


class ComputerGames(Struct):
    games: Sequence[PlayersGame]
    more: bool


class ListComputerGames(_AboutAPupil[ComputerGames], frozen=True):
    before: Number | None = None


class NoteActivity(Request[Done], frozen=True):
    """The user has typed a command or touched a page, and so is here today. It waits for nothing."""

    is_urgent = True


class RecordHandlers:
    def __init__(self, records: PupilRecords, days: DaysHere, settings: LiveSettings) -> None:
        self._records = records
        self._days = days
        self._settings = settings

    async def read_record(self, caller: Caller, request: ReadRecord) -> PupilRecord:
        record = await self._records.of_pupil(caller.actor, named_or_own(caller.actor, request.id))
        return self._shown(record, request.zone_minutes)

    async def read_class_records(self, caller: Caller, request: ReadClassRecords) -> ClassRecords:
        group, records = await self._records.of_class(caller.actor, request.group)
        return ClassRecords(group.name, [self._shown(each, request.zone_minutes) async for each in paced(records)])

    async def list_computer_games(self, caller: Caller, request: ListComputerGames) -> ComputerGames:
        user = named_or_own(caller.actor, request.id)
        games, more = await self._records.against_the_computer(caller.actor, user, request.before)
        return ComputerGames([*map(PlayersGame.of, games)], more)

    async def note_activity(self, caller: Caller, request: NoteActivity) -> Done:
        self._days.note(caller.actor)
        return Done()

    def _shown(self, record: Record, zone_minutes: int | None) -> PupilRecord:
        person, groups, (tally, rated), homework, here_ms = record
        rating = round(person.rating.rating)
        return PupilRecord(
            person.user.name, person.profile.real_name, self._settings.now.school, [each.name for each in groups],
            rating, person.rating.provisional, rating_history(rating, rated[:_RATINGS_SHOWN]),
            tally.won + tally.drawn + tally.lost, tally, [*map(AssignedPack.of, homework)],
            max(here_ms, default=None), days_of(here_ms, zone_minutes),
        )  # fmt: skip
