"""Who is online, the ladder, and what anyone may see of a player."""

import heapq
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from server.play.games import Games
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder, read_group
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.paging import BEYOND_EVERY_NUMBER, upper_bound
from server.store.people import PeopleDao, Person
from server.store.player_games import History, PlayerGameDao, Selection
from server.store.ratings import LadderEntry, RatingDao
from server.store.users import Profile, User

_MOST_ONLINE_LISTED = 200
_PLACES_LISTED = 50
GAMES_A_PAGE = 50


__all__ = ["Person", "PlayerLists", "Selection"]  # transports may not import the store


class PlayerLists:
    def __init__(
        self,
        ratings: RatingDao,
        player_games: PlayerGameDao,
        people: PeopleDao,
        groups: GroupDao,
        finder: PeopleFinder,
        roles: Roles,
        presence: Presence,
        games: Games,
        peers: Peers,
    ) -> None:
        self._player_games = player_games
        self._people = people
        self._groups = groups
        self._finder = finder
        self._roles = roles
        self._presence = presence
        self._games = games
        self._ratings = ratings
        self._peers = peers

    async def online(self) -> tuple[int, Sequence[tuple[str, int | None]]]:
        """How many users there are, and the first of them: each name with the game between two that they play."""
        if everywhere := await self._peers.online(_MOST_ONLINE_LISTED):
            return everywhere
        logins = self._presence.logins
        first = heapq.nsmallest(_MOST_ONLINE_LISTED, logins)
        return len(logins), [(logins[user_id][0].owner.user.name, self._playing(user_id)) for user_id in first]

    async def online_bots(self, actor: Actor, most: int | None) -> tuple[list[Person], bool]:
        """The first of them, or with no `most` all, and whether there are more."""
        online, after = list[str](), ""
        while (most is None or len(online) <= most) and (bots := await self._people.bots(after)):
            online, after = online + sorted(await self._presence.online_among(bots)), bots[-1]
        first = online[:most]
        return [*(await self.people(actor, first)).values()], len(first) < len(online)

    async def ladder(
        self, actor: Actor, group_name: str | None, *, bots: bool, after: int, with_own_place: bool
    ) -> tuple[list[tuple[int, LadderEntry]], int | None]:
        """A page of places, and the one after which the next page begins. A group's ladder fits one page."""
        key = await self._group_key(actor, group_name)
        most = LARGEST_GROUP if key else _PLACES_LISTED
        found = await self._ratings.top(most + 1, skip=after, group_key=key, bots=bots)
        entries, more = list(enumerate(found[:most], after + 1)), len(found) > most
        is_listed = any(entry.user_id == actor.user.id for _, entry in entries)
        if with_own_place and more and not (after or key or is_listed):
            entries += filter(None, [await self._ratings.place_of(actor.user.id, bots=bots)])
        return await self._as_seen_by(actor, entries), after + most if more else None

    async def whole_ladder(
        self, actor: Actor, group_name: str | None = None, *, bots: bool = True
    ) -> list[tuple[int, LadderEntry]]:
        key = await self._group_key(actor, group_name)
        found = await self._ratings.top(BEYOND_EVERY_NUMBER, group_key=key, bots=bots)
        return await self._as_seen_by(actor, enumerate(found, 1))

    async def groups_seen_by(self, actor: Actor) -> list[Group]:
        reach = await self._roles.reach_if_staff(actor)
        managed = await self._groups.sizes(reach.teacher) if reach else {}
        return sorted({*managed, *(await self._groups.of([actor.user.id]))[actor.user.id]})

    async def people(self, actor: Actor, user_ids: Sequence[str]) -> dict[str, Person]:
        """By id, with no more of each profile than anyone may see, and real names if the actor may see those."""
        is_named, found = await self._roles.names_seen_by(actor), await self._people.find(user_ids)
        return {user_id: _public(each, is_named(user_id)) for user_id, each in found.items()}

    async def games_of(self, user_id: str, wanted: Selection) -> AsyncIterator[tuple[int, Mapping[str, Any]]]:
        """Against others, each with its setup."""
        last = None
        while page := await self._player_games.select(user_id, wanted, last, GAMES_A_PAGE):
            for last, setup in page:
                yield last, setup

    async def player(self, actor: Actor, user: User) -> tuple[Person, list[Group], bool]:
        """Their profile and groups, as far as the actor may see those, and whether they are online."""
        person, groups = await self._finder.person(user), list[Group]()
        if user.id == actor.user.id:
            groups = (await self._groups.of([user.id]))[user.id]
        elif (reach := await self._roles.reach_if_staff(actor)) and reach.teaches(user.id):
            groups = reach.own_among((await self._groups.of([user.id]))[user.id])
        else:
            person = _public(person, (await self._roles.names_seen_by(actor))(user.id))
        return person, groups, bool(await self._presence.online_among([user.id]))

    async def history(self, actor: Actor, user: User, before: int | None) -> tuple[int, History, bool]:
        """Their rating today, their games against others with a page under `before`, and whether there are older."""
        rating = round((await self._finder.person(user)).rating.rating)
        read = partial(self._player_games.history, before=upper_bound(before), most=GAMES_A_PAGE + 1)
        found = await read(user.id, actor.user.id)
        return rating, found._replace(games=found.games[:GAMES_A_PAGE]), len(found.games) > GAMES_A_PAGE

    async def _group_key(self, actor: Actor, name: str | None) -> str | None:
        """A group's ladder is for its members and its staff. To anyone else the group does not exist."""
        key = None if name is None else read_group(name).key
        if key and not any(group.key == key for group in await self.groups_seen_by(actor)):
            if name and (reach := await self._roles.reach_if_staff(actor)):
                await reach.group(name)  # which says why
            raise Reason.NO_SUCH_GROUP.refusal(name=name)
        return key

    async def _as_seen_by(
        self, actor: Actor, ladder: Iterable[tuple[int, LadderEntry]]
    ) -> list[tuple[int, LadderEntry]]:
        is_named = await self._roles.names_seen_by(actor)
        return [(place, each if is_named(each.user_id) else each._replace(real_name=None)) for place, each in ladder]

    def _playing(self, user_id: str) -> int | None:
        games = [visit.game for visit in self._games.visits(user_id) if visit.side is not None]
        return next((game.number for game in games if game.between_two and not game.result), None)


def _public(person: Person, with_name: bool) -> Person:
    return person._replace(profile=Profile(person.profile.role, person.profile.real_name if with_name else None))
