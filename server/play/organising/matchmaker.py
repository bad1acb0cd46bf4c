"""Starting games for other people: for two by name, or for all who are free."""

from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from msgspec import Struct

from infra.sql import Transaction
from server.games.match.terms import Terms
from server.play.organising.pairs import Candidate, make_pairs
from server.play.organising.room_monitor import Attendee, RoomMonitor
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.starter import NewMatch, Starter
from server.store.audit import Deed, LogEntry
from server.store.meetings import MeetingDao, note_sat_out
from server.store.open_matches import OpenMatchDao
from server.store.users import User

# Each further attempt means that one of the players has begun a game by themselves meanwhile.
_ATTEMPTS = 5

_Pair = tuple[Attendee, Attendee]


class NewPair(Struct):
    game: int
    white: str
    black: str


class Paired(NamedTuple):
    games: Sequence[NewPair]
    left_over: Sequence[Attendee] = ()  # who is odd, away or not free


class Matchmaker:
    def __init__(
        self,
        matches: OpenMatchDao,
        meetings: MeetingDao,
        roles: Roles,
        room_monitor: RoomMonitor,
        starter: Starter,
        chance: Random,
    ) -> None:
        self._matches = matches
        self._meetings = meetings
        self._roles = roles
        self._room = room_monitor
        self._starter = starter
        self._chance = chance

    async def pair(self, actor: Actor, white: User, black: User, terms: Terms) -> Paired:
        """They need not be online: the game is in front at their next login."""
        reach = await self._require_allowed(actor, terms)
        if white.id == black.id:
            raise Reason.PAIRED_WITH_SELF.refusal()
        for _ in range(_ATTEMPTS):
            if len(people := await self._room.attendees(await reach.people(People([white, black]), to_play=True))) < 2:
                continue  # one has just been removed, which the next attempt refuses
            first, second = people
            for each in (first, second):
                if each.person.profile.is_suspended:
                    raise Reason.PLAYER_SUSPENDED.refusal(name=each.person.user.name)
                if match := each.busy_in:
                    raise Reason.NOT_FREE.refusal(name=each.person.user.name, game=match.number)
            if games := await self._start(actor, [(first, second)], terms):
                return Paired(games)
        raise Reason.PEOPLE_CHANGED.refusal()

    async def pair_all(self, actor: Actor, group: str | None, terms: Terms, but: Sequence[User] = ()) -> Paired:
        """Those of the group who are online and free. With no group it is all online whom the actor teaches."""
        reach = await self._require_allowed(actor, terms)
        excused = {each.user.id for each in await reach.people(People(but))} if but else set()
        for _ in range(_ATTEMPTS):
            members = await (self._room.online(reach) if group is None else reach.members(group))
            people = await self._room.attendees([each for each in members if each.user.id not in excused])
            if group is None:
                people = [each for each in people if each.is_online and not each.person.profile.is_staff]
            free = {each.person.user.id: each for each in people if each.is_online and not each.busy_in}
            pasts = await self._meetings.pasts([*free])
            candidates = [Candidate(each, free[each].person.rating.rating, pasts[each]) for each in free]
            ids = await actor.long_work.run(make_pairs, candidates, self._chance)
            pairs, paired = [(free[white], free[black]) for white, black in ids], {*chain(*ids)}
            if (games := await self._start(actor, pairs, terms, [*free.keys() - paired]) if pairs else []) is not None:
                return Paired(games, [each for each in people if each.person.user.id not in paired])
        raise Reason.PEOPLE_CHANGED.refusal()

    async def _require_allowed(self, actor: Actor, terms: Terms) -> Reach:
        reach = await self._roles.reach(actor)
        if terms.side is not None:
            raise Reason.PAIRED_COLOUR.refusal()
        return reach

    async def _start(
        self, actor: Actor, pairs: Sequence[_Pair], terms: Terms, odd: Sequence[str] = ()
    ) -> list[NewPair] | None:
        """None if one of them has begun another game since they were looked at."""
        users = [(white.person.user, black.person.user) for white, black in pairs]
        known = {match.number for pair in pairs for each in pair for match in each.matches}

        def before(numbers: Sequence[int]) -> Transaction[None]:
            log = [
                LogEntry(actor.user.id, Deed.PAIR, game=number, about=[white.id, black.id])
                for number, (white, black) in zip(numbers, users, strict=True)
            ]
            yield from self._matches.reserve_players([user.id for pair in users for user in pair], known, log)
            yield from note_sat_out(odd)

        if (numbers := await self._starter.start_together([NewMatch(terms, pair) for pair in users], before)) is None:
            return None
        return [NewPair(game, white.name, black.name) for game, (white, black) in zip(numbers, users, strict=True)]
