"""Being at one board of a simul is being at all.

While a host attends one of their boards on this server, a stand-in attends each of the unfinished ones. A stand-in is a
visit like any other, so the referee, the room and the other servers need no rules of their own for it.
"""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.match.state import PAUSES_OF_MOVES, ClockState, StepKind
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import Changed, Event, GameGone, SetAside, Stepped, TurnCame
from server.play.games import Games, Visit
from server.play.hub import Hub, Subscription
from server.play.live.game import HostMoved
from server.play.live.games import LiveGames
from server.play.live.replay import ON_THE_LOOP
from server.store.simuls import HOST, SimulDao

_RETRY_S = 0.5


class _Ear(NamedTuple):
    hear: Callable[[Event], None]


@dataclass(eq=False)
class _Host:
    user_id: str
    new_games: Subscription
    games: frozenset[int] = frozenset()  # of their simul, as last read
    stand_ins: dict[int, tuple[Visit, Subscription]] = field(default_factory=dict)
    is_stale: bool = False
    wants_a_call: bool = False


class Hosts:
    def __init__(self, dao: SimulDao, games: Games, live: LiveGames, hub: Hub, tasks: BackgroundTasks) -> None:
        self._dao = dao
        self._games = games
        self._live = live
        self._hub = hub
        self._tasks = tasks
        self._hosts: dict[str, _Host] = {}  # those who are at a board here
        self._seating: dict[_Host, asyncio.Task[None]] = {}
        hub.listen(HostMoved, self._on_moved)
        games.stand_ins_seated = self._seated

    def call_when_due(self, user_id: str) -> bool:
        """Have the host told, once, that it is their turn at another board. False if they are at none."""
        if host := self._hosts.get(user_id):
            host.wants_a_call = True
        return host is not None

    async def _seated(self) -> None:
        if self._seating:
            await asyncio.wait([*self._seating.values()])

    def _in_person(self, user_id: str) -> set[int]:
        return {visit.game.number for visit in self._games.visits(user_id) if visit.is_hosts_own}

    def _on_moved(self, event: HostMoved) -> None:
        user_id, host = event.user_id, self._hosts.get(event.user_id)
        if at := self._in_person(user_id):
            host = host or self._admit(user_id)
            host.wants_a_call = False
            if at.isdisjoint(host.games) or not host.stand_ins:
                self._seat_soon(user_id)
        elif host:
            self._hub.unsubscribe(self._hosts.pop(user_id).new_games)
            for number in [*host.stand_ins]:
                self._release(host, number)

    def _admit(self, user_id: str) -> _Host:
        new_games = Subscription(topics.user(user_id), _Ear(lambda _: self._seat_soon(user_id)), self)
        self._hub.subscribe(new_games)
        self._hosts[user_id] = _Host(user_id, new_games)
        return self._hosts[user_id]

    def _seat_soon(self, user_id: str) -> None:
        if host := self._hosts.get(user_id):
            host.is_stale = True
            if host not in self._seating and (task := self._tasks.start(self._keep_seating(host))):
                self._seating[host] = task

    async def _keep_seating(self, host: _Host) -> None:
        try:
            while host.is_stale:
                host.is_stale = False
                await self._seat(host)
        except StorageError:  # requests wait for this task, so the next attempt is another
            asyncio.get_running_loop().call_later(_RETRY_S, self._seat_soon, host.user_id)
        finally:
            del self._seating[host]

    async def _seat(self, host: _Host) -> None:
        games = await self._dao.games(host.user_id)
        host.games = frozenset(each.number for each in games)
        is_there = not host.games.isdisjoint(self._in_person(host.user_id))  # and not at a board of an earlier simul
        wanted = {each.number for each in games if is_there and not each.is_over}
        for number in host.stand_ins.keys() - wanted:
            self._release(host, number)
        for number in sorted(wanted - host.stand_ins.keys()):
            with contextlib.suppress(Refusal):  # it is damaged
                async with self._live.reading(live := self._live.open(number), ON_THE_LOOP):
                    if self._hosts.get(host.user_id) is not host:
                        return
                    steps = Subscription(number, _Ear(partial(self._hear, host, number)), self, HOST)
                    host.stand_ins[number] = self._games.stand_in(host.user_id, live, HOST), steps
                    self._hub.subscribe(steps)

    def _release(self, host: _Host, number: int) -> None:
        visit, steps = host.stand_ins.pop(number)
        self._hub.unsubscribe(steps)
        self._games.leave(visit)

    def _hear(self, host: _Host, number: int, event: Event) -> None:
        if isinstance(event, SetAside | GameGone):
            self._release(host, number)
            if isinstance(event, SetAside):  # which sends both players away, though the host may be at another board
                self._seat_soon(host.user_id)
        elif isinstance(event, Stepped) and (match := event.match):
            if match.last_step in (StepKind.OFFER, StepKind.DECLINE):  # which no feed hears by itself
                self._hub.publish(topics.board(number), Changed())
            if match.over:
                self._release(host, number)
            elif host.wants_a_call and match.turn == HOST and not match.pauses & PAUSES_OF_MOVES:
                host.wants_a_call = False
                if number not in self._in_person(host.user_id):
                    call = TurnCame(number, event.game.kind, match.info.players, match.clock is ClockState.RUNNING)
                    self._hub.publish(host.user_id, call)
