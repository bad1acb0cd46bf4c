"""Acting in games, and looking at them.

Three things are kept apart. The right to `act` comes from a seat. `look` and `watch` only read. And attending says
that someone is at the board, which is what restarts an adjourned game and keeps an opponent from claiming it.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import Struct

from server.games.actions import Action, Arbitration, End, Flag, NoShow, Play, Resume, Wait
from server.games.interface import Deferred, Game
from server.games.match.state import MatchState
from server.games.refusal import Refusal
from server.games.views import AUDIENCE, Result, View
from server.play import topics
from server.play.events import GameRef, Stepped
from server.play.hub import Hub, Sink, Subscription
from server.play.live.game import Committed, HostMoved, LiveGame
from server.play.live.games import LiveGames, PendingAction
from server.play.live.reading import ReadingCopy
from server.play.live.referee import Referee
from server.play.live.replay import ON_THE_LOOP, Runner
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.audiences import Audiences
from server.play.people.onlookers import Onlookers
from server.play.reasons import Reason
from server.store.audit import LogEntry
from server.store.games import GameDao
from server.store.ratings import Change
from server.store.users import User

T = TypeVar("T")

Look = Callable[[Game], Sequence[View]]

_NOT_FOR_PLAYERS = (Flag, NoShow, Resume, Wait, Arbitration)


def board(game: Game) -> Sequence[View]:
    return game.board()


class Snapshot(Struct):
    """A game at one moment, for one actor."""

    game: GameRef
    side: int | None
    match: MatchState | None
    result: Result | None
    views: Sequence[View] = ()
    rating_changes: Mapping[int, Change] | None = None
    stalled: Refusal | None = None  # why the computer has not moved yet

    @property
    def is_spectators(self) -> bool:
        return self.side == AUDIENCE or (self.match is not None and self.side is None)


class Watch(Subscription):
    """A subscription to a game, which keeps the game in memory."""

    __slots__ = ("game", "is_spectators", "visit")

    owner: Actor
    game: Committed
    is_spectators: bool
    visit: "Visit | None"


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    """Someone at the board, as a player or a spectator, of a game with two sides."""

    user_id: str
    game: LiveGame
    side: int | None
    is_hosts_own: bool = False  # the host of a simul is there in person, and not by a stand-in


class Games:
    def __init__(
        self,
        dao: GameDao,
        live: LiveGames,
        referee: Referee,
        onlookers: Onlookers,
        audiences: Audiences,
        now_ms: Callable[[], int],
        hub: Hub,
        peers: Peers,
    ) -> None:
        self._dao = dao
        self._live = live
        self._referee = referee
        self._onlookers = onlookers
        self._audiences = audiences
        self.now_ms = now_ms
        self._hub = hub
        self._peers = peers
        self._visits: dict[str, list[Visit]] = {}  # by user id
        # Set by simuls. It waits until a host who has just come to one board counts as being at the others.
        self.stand_ins_seated: Callable[[], Awaitable[None]] = _no_wait

    async def side_in(self, actor: Actor, game: int) -> int | None:
        """None for a spectator, and in a solo game. Another id's solo game looks just like one that does not exist."""
        if self._audiences.follows(actor, game):
            return None
        if game not in actor.sides and not await self.has_seat(actor, game):
            if await self._dao.is_between_two(game):
                actor.note_side(game, None)
            elif await self._admits_for_now(actor, game):
                return None  # which is not noted, since that right can end
            else:
                raise Reason.NO_SUCH_GAME.refusal(game=game)
        return actor.sides[game]

    async def require_watchable(self, actor: Actor, game: int) -> None:
        if not (await self._dao.is_between_two(game) or await self._admits_for_now(actor, game)):
            raise Reason.NO_PUBLIC_GAME.refusal(game=game)

    async def has_seat(self, actor: Actor, game: int) -> bool:
        if seat := await self._dao.find(actor.user.id, game):
            actor.note_side(*seat)
        return seat is not None

    async def open(self, actor: Actor, game: int) -> tuple[LiveGame, int | None]:
        """For other services: the game in memory, and the actor's side in it."""
        side, live = await self.side_in(actor, game), self._live.open(game)
        if not live.loaded:
            await self.snapshot(actor, game)
        return live, side

    async def players(self, game: int) -> dict[int, User]:
        """Of a game between two, by side. One who has been removed is missing."""
        return await self._dao.seated(game)

    async def act(
        self, actor: Actor, game: int, action: Action, expect: int | None = None, arrived_ms: int | None = None
    ) -> Stepped:
        """Returns once the step is stored. `expect` is the count of steps that the actor last saw.

        It is timed from `arrived_ms`, or else from now, so that the server's own delays cost the player nothing.
        """
        live = self._live.get(game)
        if arrived_ms is None:
            arrived_ms = 0 if live and live.loaded and not live.match else self.now_ms()  # a solo game has no clock
        if live and live.loaded and game in actor.sides:
            side = actor.sides[game]
        else:
            live, side = await self.open(actor, game)
            if is_in_audience(actor, live):
                raise Reason.TEACHER_STEERS.refusal()
        if live.match and (side is None or isinstance(action, _NOT_FOR_PLAYERS)):
            raise Reason.NO_SEAT.refusal(game=game)
        if not live.match and not isinstance(action, (Play, End)):
            raise Reason.SOLO_GAME.refusal()
        runner = _runner_for(actor, live, action)
        pending = PendingAction(action, runner, side, arrived_ms, actor.user.id, actor, expect)
        async with live.lock:
            if live.match:
                await self._referee.examine(live, pending)
            try:
                return await self._live.apply(live, pending)
            except Deferred as deferred:
                step, job, finish = live.ref.step, deferred.job, deferred.finish
        # The command needs a long search. That runs while the game is free, and counts unless the game has moved on.
        assert isinstance(action, Play)
        found = await actor.processes.run(job)
        command = replace(action.command, run=lambda state, _: finish(state, found))
        return await self.act(actor, game, Play(command), step, arrived_ms)

    async def arbitrate(
        self, game: int, action: Arbitration, at_ms: int, log: LogEntry | None = None, expect: int | None = None
    ) -> Stepped:
        """For a service that has checked the right to it, in a game between two. Clocks are read as of `at_ms`."""
        live, pending = (
            self._live.open(game),
            PendingAction(action, ON_THE_LOOP, arrived_ms=at_ms, expect=expect, log=log),
        )
        async with live.lock:
            await self._live.current(live, ON_THE_LOOP)
            await self._referee.examine(live, pending)
            return await self._live.apply(live, pending)

    async def match(self, game: int) -> MatchState:
        """For a service: how a game with two sides stands."""
        live = self._live.open(game)
        async with self._live.reading(live, ON_THE_LOOP):
            assert live.match is not None
            return live.match

    def is_in_memory(self, game: int) -> bool:
        return self._live.get(game) is not None

    async def snapshot(self, actor: Actor, game: int) -> Snapshot:
        """How the game stands, with no views."""
        side, live = await self.side_in(actor, game), self._live.open(game)
        if live.state and not (live.lock.locked or self._peers.exist):  # then what is in memory is up to date
            return self._snapshot(actor, live, side)
        async with self._live.reading(live, actor.worker):
            return self._snapshot(actor, live, side)

    async def look(
        self, actor: Actor, game: int, view: Look = board, on_snapshot: Callable[[], None] | None = None
    ) -> Snapshot:
        """`on_snapshot` is called at the moment that the snapshot shows. Steps may be published before it returns."""
        live, side = await self.open(actor, game)
        # No opponent waits for the lock of a solo or finished game, and a game in doubt must be replayed under it.
        if not live.between_two or live.result or game in self._live.in_doubt:
            async with self._live.reading(live, actor.worker) as state:
                seen = state.on_show() if is_in_audience(actor, live) else state
                return self._snapshot(actor, live, side, await actor.runner_for(live.size).run(view, seen))
        copy = live.copies.get(side) or live.copies.setdefault(side, ReadingCopy())
        async with copy.lock:
            if await self._live.is_behind(live) or not copy.is_made:
                async with self._live.reading(live, ON_THE_LOOP) as state:
                    if not copy.is_made:
                        copy.make(state)
            snapshot = self._snapshot(actor, live, side)
            if on_snapshot:
                on_snapshot()
            snapshot.views = await copy.look(actor.runner_for(live.size), view)
            return snapshot

    async def read(self, actor: Actor, game: int, reader: Callable[[Game], T]) -> T:
        """As `look`, for a service that wants values and no views."""
        values: list[T] = []

        def view(state: Game) -> Sequence[View]:
            values.append(reader(state))
            return ()

        await self.look(actor, game, view)
        return values[0]

    async def watch(
        self, actor: Actor, game: int, sink: Sink, *, attend: bool = False, view: Look = board
    ) -> tuple[Snapshot, Watch]:
        """The board, and from then on every event, and with `attend` presence too, until `unwatch`.

        All begin together under the game's lock, so no event falls between them.
        """
        side, live = await self.side_in(actor, game), self._live.open(game)
        async with self._live.reading(live, actor.worker) as state:
            if is_in_audience(actor, live):
                if not self._audiences.follows(actor, game):  # then nothing would end the subscription
                    raise Reason.SHOW_OVER.refusal()
                side, views = AUDIENCE, view(state.on_show())
            elif live.between_two:  # drawn on the loop: their moves wait for this lock, and a worker may be busy
                views = view(state)
            else:
                views = await actor.runner_for(live.size).run(view, state)
            watch = Watch(game, sink, actor, side)
            watch.game, watch.visit = live, self._arrive(actor, live, side) if attend else None
            self._hub.subscribe(watch)
            if live.match and side is None and not live.between_two:
                self._onlookers.add(watch, actor, game)
            snapshot = self._snapshot(actor, live, side, views)
            watch.is_spectators = snapshot.is_spectators
            return snapshot, watch

    def unwatch(self, watch: Watch) -> None:
        self._hub.unsubscribe(watch)
        self.leave(watch.visit)

    async def attend_briefly(self, actor: Actor, game: int, *, only_on_the_clock: bool = False) -> None:
        """Put a player with no connection at the board, for as long as the referee needs to resume the game.

        With `only_on_the_clock` a game whose clocks stand is left alone, so this only puts off the opponent's claim.
        """
        live, side = await self.open(actor, game)
        if side is not None and (live.clock.running or not only_on_the_clock):
            visit = self._arrive(actor, live, side)
            try:
                await self.presence_stored()
                await self._referee.resume_if_due(live)
            finally:
                self.leave(visit)

    async def presence_stored(self) -> None:
        """Wait until other servers can know who attends here."""
        await self.stand_ins_seated()
        await self._peers.presence_stored()

    async def sides_present(self, games: Sequence[int]) -> dict[int, frozenset[int]]:
        """For each game, the sides that attend it on any server."""
        present = dict.fromkeys(games, frozenset[int]()) | await self._peers.attended_elsewhere(games)
        for game in games:
            if (live := self._live.get(game)) and live.match:
                present[game] |= live.attendance.present
        return present

    def visits(self, user_id: str) -> Collection[Visit]:
        """The boards that the user attends on this server."""
        return self._visits.get(user_id, ())

    def stand_in(self, user_id: str, live: LiveGame, side: int) -> Visit:
        """Count a player as being at the board of a loaded game, until `leave`."""
        return self._add(Visit(user_id, live, side))

    def leave(self, visit: Visit | None) -> None:
        if visit:
            (visits := self._visits[visit.user_id]).remove(visit)
            if not visits:
                del self._visits[visit.user_id]
            if visit.side is not None:
                self._referee.leave(visit.game, visit.side, visit)
            self._announce(visit)

    async def _admits_for_now(self, actor: Actor, game: int) -> bool:
        return await self._audiences.admit(actor, game) or await self._onlookers.admit(actor, game)

    def _arrive(self, actor: Actor, live: LiveGame, side: int | None) -> Visit | None:
        return self._add(Visit(actor.user.id, live, side, live.match.info.is_host(side))) if live.match else None

    def _add(self, visit: Visit) -> Visit:
        self._visits.setdefault(visit.user_id, []).append(visit)
        if visit.side is not None:
            self._referee.arrive(visit.game, visit.side, visit)
        self._announce(visit)
        return visit

    def _announce(self, visit: Visit) -> None:
        if visit.side is not None:
            self._hub.changed(topics.board(visit.game.number))
            self._hub.changed(topics.PEOPLE)  # which shows who is playing which game
        self._peers.presence_changed(visit.user_id)
        if visit.is_hosts_own:
            self._hub.notify(HostMoved(visit.user_id))

    def _snapshot(self, actor: Actor, live: LiveGame, side: int | None, views: Sequence[View] = ()) -> Snapshot:
        match, side = live.match_at(self.now_ms()), AUDIENCE if is_in_audience(actor, live) else side
        return Snapshot(live.ref, side, match, live.result, views, live.rating_changes, live.stalled)


def is_in_audience(actor: Actor, game: Committed) -> bool:
    """For a game that they have opened. Only its owner has a seat in it."""
    return game.rules.has_audience and game.number not in actor.sides


async def _no_wait() -> None:
    pass


def _runner_for(actor: Actor, live: LiveGame, action: Action) -> Runner:
    """The cost of a move grows with what was typed, and that of anything else with the game."""
    if not isinstance(action, Play):
        return actor.runner_for(live.size)
    if action.command.slow:
        return actor.long_work
    return actor.runner_for(len(action.arguments) if action.command.changes else live.size)
