"""Staff who open a pupil's game against the computer. The pupil is told, and the right is checked while they look."""

import asyncio
import contextlib

from infra.sql import StorageError
from infra.token_bucket import KeyedBuckets
from server.play.events import GameGone, LookedOn
from server.play.hub import Hub, Subscription
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.reasons import Reason

_TOLD_EVERY_S = 600  # since one visit is many requests
_CHECK_EVERY_S = 1.0


class Onlookers:
    def __init__(self, roles: Roles, presence: Presence, hub: Hub) -> None:
        self._roles = roles
        self._presence = presence
        self._hub = hub
        self._telling = KeyedBuckets(1 / _TOLD_EVERY_S, 1)
        self._looking: dict[Subscription, tuple[Actor, int]] = {}

    async def admit(self, actor: Actor, game: int) -> bool:
        reach = await self._roles.reach_if_staff(actor)
        pupil = await reach.pupil_against_computer(game) if reach else None
        if pupil and await self._presence.online_among([pupil]) and self._telling.take((actor.key, game)):
            await self._hub.broadcast(pupil, LookedOn(game, actor.user.name))
        return pupil is not None

    def add(self, subscription: Subscription, actor: Actor, game: int) -> None:
        self._looking[subscription] = actor, game

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            for each, (actor, game) in [*self._looking.items()]:
                with contextlib.suppress(StorageError):
                    if each.sink is None:
                        del self._looking[each]
                    elif not await self.admit(actor, game) and each.sink:
                        each.sink.hear(GameGone(game, Reason.NOT_THEIR_GAME.refusal(game=game)))
