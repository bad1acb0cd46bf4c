"""A class's code, as its teacher works it and as a child's browser is answered."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from infra.clock import calendar_ms
from server.class_list.names import alphabetical
from server.play import topics
from server.play.events import Topic
from server.play.organising.class_codes import ClassCodes
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.protocol.caller import Caller
from server.protocol.members import Summary
from server.protocol.messages import Feed, Request
from server.store.class_codes import Pupil
from server.store.game_facts import search_key
from server.words import tr


class CodeOpened(Struct):
    group: str
    code: str
    expires_ms: int


class OpenClassCode(Request[CodeOpened], frozen=True):
    group: str
    keep: bool = False  # one that is still open


class CloseClassCode(Request[Summary], frozen=True):
    group: str


class FreeName(Request[Summary], frozen=True):
    group: str
    id: str


class Name(Struct):
    id: str
    name: str  # the real one, or else the id

    @classmethod
    def of(cls, pupil: Pupil) -> "Name":
        return cls(pupil.user.name, pupil.real_name or pupil.user.name)


class RollName(Name):
    has_used_code: bool
    logins: int  # by a code


class ShownCode(Struct):
    code: str
    key: str  # for the QR code
    left_ms: int  # and no time of day, since a classroom's computer may have that wrong


class CodeRoll(Struct):
    group: str
    open: ShownCode | None
    people: Sequence[RollName]
    namesakes: Sequence[str]
    changes_in_ms: int | None


class ShowClassCode(Feed[CodeRoll], frozen=True):
    group: str

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE]

    def lasts_s(self, answer: CodeRoll) -> float | None:
        return None if answer.changes_in_ms is None else answer.changes_in_ms / 1000


class NamesToPick(Struct):
    """The answer of `GET /join`."""

    group: str
    people: Sequence[Name]
    namesakes: Sequence[str]
    logged_in: Sequence[str]  # those of their ids that have a login from an earlier code
    you: Name | None  # who this browser is logged in as, if they are of the class
    language: str | None = None  # the class's

    @classmethod
    def of(cls, group: str, pupils: Sequence[Pupil], own_id: str | None) -> "NamesToPick":
        offered = [each for each in _by_name(pupils) if not each.has_used_code]
        you = next((Name.of(each) for each in pupils if each.user.id == own_id), None)
        logged_in = [each.user.name for each in offered if each.logins_end_ms]
        return cls(group, [*map(Name.of, offered)], _namesakes(pupils), logged_in, you)


class ClassCodeHandlers:
    def __init__(self, codes: ClassCodes) -> None:
        self._codes = codes

    async def open(self, caller: Caller, request: OpenClassCode) -> CodeOpened:
        opened = await self._codes.open(caller.actor, request.group, keep=request.keep)
        return CodeOpened(opened.group.name, opened.code, opened.expires_ms)

    async def close(self, caller: Caller, request: CloseClassCode) -> Summary:
        group, was_open = await self._codes.close(caller.actor, request.group)
        closed, none = tr("The code of {group} is closed. Whoever is in stays in."), tr("{group} has no open code.")
        return Summary((closed if was_open else none).filled(group=group.name))

    async def free(self, caller: Caller, request: FreeName) -> Summary:
        pupil = await self._codes.free(caller.actor, request.group, read_user(request.id))
        return Summary(tr("{name} is logged out, and the name can be tapped again.", name=Name.of(pupil).name))

    async def show(self, caller: Caller, request: ShowClassCode) -> CodeRoll:
        group, (code, pupils) = await self._codes.roll(caller.actor, request.group)
        people = [
            RollName(name.id, name.name, bool(code) and each.has_used_code, len(each.logins_end_ms))
            for each in _by_name(pupils)
            for name in [Name.of(each)]
        ]
        now, ends = calendar_ms(), [at_ms for each in pupils for at_ms in each.logins_end_ms]
        shown = ShownCode(code.code, code.key, code.expires_ms - now) if code else None
        ends += [code.expires_ms] if code else []
        return CodeRoll(group.name, shown, people, _namesakes(pupils), min(ends) - now if ends else None)


def _namesakes(pupils: Sequence[Pupil]) -> list[str]:
    """The ids of those whom a page cannot tell apart by name alone."""
    names = [*map(Name.of, pupils)]
    counts = Counter(search_key(each.name) for each in names)
    return sorted(each.id for each in names if counts[search_key(each.name)] > 1)


def _by_name(pupils: Sequence[Pupil]) -> list[Pupil]:
    return sorted(pupils, key=lambda each: (search_key(alphabetical(Name.of(each).name)), each.user.id))
