"""Who is online, and the ladder."""

import heapq
from collections.abc import Sequence

from server.play.games import Games
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.store.ratings import LadderEntry, RatingDao

_MOST_ONLINE_LISTED = 200
_PLACES_LISTED = 50


class Directory:
    def __init__(self, presence: Presence, games: Games, ratings: RatingDao, peers: Peers) -> None:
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

    async def ladder(self, actor: Actor) -> list[tuple[int, LadderEntry]]:
        """The first places, and then the actor's own if it is not among them."""
        ladder = list(enumerate(await self._ratings.top(_PLACES_LISTED), 1))
        is_listed = any(entry.user_id == actor.user.id for _, entry in ladder)
        own = None if is_listed else await self._ratings.place_of(actor.user.id)
        return [*ladder, own] if own else ladder

    def _playing(self, user_id: str) -> int | None:
        games = [visit.game for visit in self._games.visits(user_id) if visit.side is not None]
        return next((game.number for game in games if game.between_two and not game.result), None)
