"""Games in memory, each with its one queue.

Whatever reads or changes a game takes its turn in that queue, and a change keeps the turn until its step is
committed. So nobody sees a step that is not stored. If the commit fails, the state in memory is thrown away,
and the next turn replays what the database holds.
"""

import contextlib
from collections.abc import Awaitable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol
from weakref import WeakValueDictionary

from infra.locks import FairLock
from infra.sql import Conflict, StorageError
from server.games.interface import UNCOUNTED, Answer, Game, GameCommand
from server.games.refusal import Code, Refusal
from server.games.views import Text, View, seen_by
from server.play.peers import Peers
from server.play.replay import Replayed, Replays, Runner
from server.play.replies import Event, Place, Reply
from server.store.bests import StoredBest
from server.store.games import GameDao
from server.store.steps import NewStep, StepEffects
from server.store.users import User

if TYPE_CHECKING:
    from server.play.refereeing.referee import Referee, Referees

# Each further attempt means that another server took the step first, again.
_ATTEMPTS = 3
_A_CROWD = 10


class Guard(NamedTuple):
    """The ` @GAME:COUNT` at the end of a command: what its sender last saw."""

    game: int | None
    step: int

    def check(self, game: int | None, step: int) -> None:
        if self.step != step or self.game not in (None, game):
            now = f"game {game} is in front, at step {step}" if game else "no game is in front"
            raise Refusal(Code.STALE, f"things have moved on: {now}")


class Actor(Protocol):
    @property
    def worker(self) -> Runner: ...

    @property
    def user(self) -> User: ...


class Follower(Actor, Protocol):
    """Has a game in front, and hears of every step in it."""

    def tell(self, event: Event) -> None: ...

    def tell_soon(self, event: Event) -> None: ...

    def leave_front(self) -> None: ...


class LiveGame:
    __slots__ = (
        "__weakref__", "_games", "_state", "followers", "number", "over", "referee", "rows", "rules", "steps", "turn",
    )  # fmt: skip

    rules: type[Game]  # known once the game has been replayed

    def __init__(self, games: "LiveGames", number: int) -> None:
        self.number = number
        self.rows = 0  # steps that are committed, and told to the followers
        self.steps = 0  # those of them that count
        self.over = False
        self.followers: dict[Follower, int | None] = {}  # each with its side
        self.referee: Referee | None = None  # if the game has two sides
        self.turn = FairLock()
        self._games = games
        self._state: Game | None = None

    @property
    def place(self) -> Place:
        return Place(self.rules.kind, self.number, self.steps)

    @property
    def between_two(self) -> bool:
        """Two users, that is: not one against the computer."""
        return self.referee is not None and not self.referee.card.computer

    def begin(self, state: Game) -> None:
        """Take over a game that has just been stored, unless someone was quick enough to replay it."""
        if not hasattr(self, "rules") and not self.turn.locked:
            self._take_over(state, resumed=False)

    def add_follower(self, follower: Follower, side: int | None) -> None:
        self.followers[follower] = side
        if self.referee and side is not None:
            self.referee.welcome(follower, side, self._state)

    def remove_follower(self, follower: Follower) -> None:
        side = self.followers.pop(follower)
        if self.referee and side is not None:
            self.referee.see_off(side)

    async def state(self, runner: Runner) -> Game:
        """The game as the database holds it. Call this during a turn, and run its rules only on a worker."""
        if self._state and self._games.peers.exist:
            await self._catch_up(runner)
        state = self._state or await self._replay(runner)
        if self.referee:
            self.referee.show_the_time(state)
        return state

    def forget(self) -> None:
        """Call this during a turn. The next one replays the game."""
        self._state = None

    async def run(self, actor: Follower, command: GameCommand, arguments: str, guard: Guard | None) -> Reply:
        """The way of a move: a turn in the queue, the rules on the actor's worker, the commit, and the news."""
        referee = self.referee
        arrived = referee.now_ms() if referee else 0
        if not self.turn.try_acquire():
            await self.turn.wait()
        try:
            side = self.followers.get(actor)
            if referee and not referee.admit(side, command, arrived):
                await referee.examine(side, command, arrived)
            reply = await self.perform(actor, command, arguments, guard)
        except BaseException as error:
            self.turn.release(error)
            raise
        self.turn.release()
        if side is not None:
            reply.views = seen_by(side, reply.views)
        return reply

    def perform(self, actor: Actor, command: GameCommand, arguments: str, guard: Guard | None) -> Awaitable[Reply]:
        """Call this during a turn."""
        if self._games.peers.exist:
            return self._perform_among_peers(actor, command, arguments, guard)
        return self._perform(actor, command, arguments, guard)

    async def _perform_among_peers(
        self, actor: Actor, command: GameCommand, arguments: str, guard: Guard | None
    ) -> Reply:
        """A stored step proves by its key that we were not behind. Any other answer takes a look at the database."""
        if not command.changes:
            await self.state(actor.worker)
            return await self._perform(actor, command, arguments, guard)
        rows = self.rows
        try:
            reply = await self._perform(actor, command, arguments, guard)
        except Refusal:
            if not await self._catch_up(actor.worker):
                raise
        else:
            if self.rows != rows or not await self._catch_up(actor.worker):
                return reply
        return await self._perform(actor, command, arguments, guard)

    async def _perform(self, actor: Actor, command: GameCommand, arguments: str, guard: Guard | None) -> Reply:
        referee, attempts = self.referee, _ATTEMPTS
        try:
            while attempts:
                state = self._state or await self._replay(actor.worker)
                if referee:
                    referee.brief(state, self.rows)
                if command.changes:
                    if guard:
                        guard.check(self.number, self.steps)
                    if state.result:
                        raise Refusal(Code.NO_GAME, f"game {self.number} is over; `start` begins another")
                self._state = None  # not to be trusted until the step is stored
                try:
                    answer = await actor.worker.run(command.run, state, arguments)
                except Refusal:
                    self._state = state
                    raise
                if answer.step is None:
                    self._state = state
                    return Reply(answer.views, bye=answer.bye)
                try:
                    await self._games.dao.append(self._new_step(actor, state, answer.step, answer))
                except Conflict:
                    attempts -= 1
                    continue
                views = await self._with_ending(state, answer.views) if state.result else answer.views
                self._state, self.over = state, state.result is not None
                self.rows += 1
                self._games.peers.stepped(self)
                self._announce(actor, answer.step, views, self.steps + (answer.step[:1] != UNCOUNTED))
                if referee:
                    referee.note(self, state)
                return Reply(views, answer.bye)
            raise Refusal(Code.BUSY, f"game {self.number} keeps changing on another server; try again")
        except StorageError:
            self._games.unsettled.add(self.number)
            if referee:
                referee.look_again_soon()
            raise

    async def delete(self, actor: Follower) -> None:
        """Call this during a turn. It needs no replay, so a damaged game can be deleted."""
        self._state = None
        try:
            await self._games.dao.delete(self.number)
        except StorageError:
            self._games.unsettled.add(self.number)
            raise
        self._games.peers.deleted(self)
        self._dismiss_followers(actor, f"Game {self.number} has been deleted.")

    def tell(self, name: str, views: Sequence[View], *, but: Actor | None = None, spectators: bool = True) -> None:
        """Tell the followers, each as seen from their side."""
        events: dict[int | None, Event] = {}
        for follower, side in self.followers.items():
            if follower is not but and (spectators or side is not None):
                if side not in events:
                    events[side] = Event(name, seen_by(side, views), self.place)
                self.tell_one(follower, events[side])

    def tell_one(self, follower: Follower, event: Event) -> None:
        if len(self.followers) > _A_CROWD and self.followers[follower] is None:
            follower.tell_soon(event)
        else:
            follower.tell(event)

    def _new_step(self, actor: Actor, state: Game, step: str, answer: Answer) -> NewStep:
        if self.referee:
            return self.number, self.rows + 1, step, *self.referee.what_follows(state, step)
        if state.result is None and not answer.bests:
            return self.number, self.rows + 1, step, None, None, None
        bests = [StoredBest(actor.user.id, state.kind, b.task, b.measure, b.title, b.score) for b in answer.bests]
        return (
            self.number,
            self.rows + 1,
            step,
            None,
            None,
            StepEffects(str(state.result) if state.result else None, bests=bests),
        )

    async def _with_ending(self, state: Game, views: Sequence[View]) -> Sequence[View]:
        return [*with_result(state, views), *(await self.referee.rating_changes(state) if self.referee else ())]

    def _announce(self, actor: Actor | None, step: str, views: Sequence[View], steps: int) -> None:
        self.steps = steps
        if self.referee and step.startswith(UNCOUNTED):
            self.referee.announce(actor, step, views)
        elif len(self.followers) > 1 or actor not in self.followers:
            self.tell("step", views, but=actor)

    def _take_over(self, state: Game, *, resumed: bool, clock_ms: int | None = None) -> None:
        if not hasattr(self, "rules"):
            self.referee = self._games.referees.appoint(self, state, resumed=resumed)
            self._games.peers.follow(self)
        self._state, self.rules, self.over = state, type(state), state.result is not None
        if self.referee:
            self.referee.learn(state, clock_ms)

    async def _replay(self, runner: Runner) -> Game:
        games = self._games
        if self.number in games.unsettled:
            # A step that was answered with `storage` may have landed after all.
            await games.dao.settle(self.number)
            games.unsettled.discard(self.number)
        with self._dismissing_if_refused():
            replayed = await games.replays.replay(self.number, runner, self.rows if self.followers else None)
        await self._learn(replayed)
        return replayed.game

    async def _catch_up(self, runner: Runner) -> bool:
        """Take in the steps that other servers have stored, and say whether there were any."""
        if self._state is None:
            return False
        page = await self._games.dao.steps_after(self.number, self.rows)
        if not page.steps:
            return False
        replayed = Replayed(self.rows, self.rows, self.steps)
        replayed.game, self._state = self._state, None
        with self._dismissing_if_refused():
            await self._games.replays.go_on(self.number, runner, replayed, page, self.rows)
        await self._learn(replayed)
        return True

    async def _learn(self, replayed: Replayed) -> None:
        state, news = replayed.game, replayed.news
        if news and state.result:
            news[-1] = news[-1]._replace(views=await self._with_ending(state, news[-1].views))
        for each in news:
            self._announce(None, *each)
        self.rows, self.steps = replayed.rows, replayed.steps
        self._take_over(state, resumed=True, clock_ms=replayed.clock_ms)

    @contextlib.contextmanager
    def _dismissing_if_refused(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._dismiss_followers(None, f"Game {self.number} is no longer in front: {refusal.message}.")
            raise

    def _dismiss_followers(self, actor: Follower | None, why: str) -> None:
        event = Event("gone", [Text(why)])
        for follower in list(self.followers):
            if follower is not actor:
                follower.tell(event)
            follower.leave_front()


def with_result(game: Game, views: Sequence[View]) -> Sequence[View]:
    return [*views, game.result] if game.result else views


def shown(game: Game) -> Sequence[View]:
    return with_result(game, game.board())


class LiveGames:
    """At most one LiveGame for each number. It leaves memory with the last session, command or clock that needs it."""

    def __init__(self, dao: GameDao, replays: Replays, referees: "Referees", peers: Peers) -> None:
        self.peers = peers
        self.dao = dao
        self.replays = replays
        self.referees = referees
        self.unsettled: set[int] = set()  # games with a write whose outcome is unknown
        self._games: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()

    def __len__(self) -> int:
        return len(self._games)

    def get(self, number: int) -> LiveGame | None:
        return self._games.get(number)

    def open(self, number: int) -> LiveGame:
        live = self._games.get(number)
        if live is None:
            live = self._games[number] = LiveGame(self, number)
        return live
