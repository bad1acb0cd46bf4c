"""Talk at the board. Players and spectators do not hear each other, and nothing is kept."""

from typing import NamedTuple

from infra.token_bucket import KeyedBuckets
from server.play.denials import Denial, Why
from server.play.events import Said
from server.play.games import Games
from server.play.hub import Hub
from server.play.people.actor import Actor

LONGEST_TALK = 400
_TALK_A_SECOND, _TALK_AT_ONCE = 0.5, 8


class Spoken(NamedTuple):
    said: Said
    opponent_away: bool


class Chat:
    def __init__(self, games: Games, hub: Hub) -> None:
        self._games = games
        self._hub = hub
        self._buckets = KeyedBuckets(_TALK_A_SECOND, _TALK_AT_ONCE)

    async def say(self, actor: Actor, game: int, text: str) -> Spoken:
        live, side = await self._games.open(actor, game)
        if not live.between_two:
            raise Denial(Why.NOBODY_LISTENS)
        if not text:
            raise Denial(Why.TALK_EMPTY)
        if len(text) > LONGEST_TALK:
            raise Denial(Why.TALK_LENGTH, most=LONGEST_TALK)
        if not self._buckets.take(actor.user.id):
            raise Denial(Why.TALK_RATE)
        await self._hub.broadcast(game, said := Said(actor.user.name, text, side is None), but=actor)
        return Spoken(said, side is not None and 1 - side not in live.attendance.present)
