"""Games in memory, each with its one queue.

Whatever reads or changes a game takes its turn in that queue, and a change keeps the turn until its step is
committed. So nobody sees a step that is not stored. If the commit fails, the state in memory is thrown away,
and the next turn replays what the database holds.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol
from weakref import WeakValueDictionary

from infra.sql import Conflict, StorageError
from infra.workers import Worker
from server.games.interface import Game, GameCommand
from server.games.refusal import Code, Refusal
from server.games.views import Text, View
from server.play.materials import Materials
from server.play.replay import replay
from server.play.replies import Event, Place, Reply
from server.play.turns import Turns
from server.store.bests import StoredBest
from server.store.games import GameDao
from server.store.users import User

# Each further attempt means that another server took the step first, again.
_ATTEMPTS = 3


class Guard(NamedTuple):
    """The ` @GAME:COUNT` at the end of a command: what its sender last saw."""

    game: int | None
    step: int

    def check(self, game: int | None, step: int) -> None:
        if self.step != step or self.game not in (None, game):
            now = f"game {game} is in front, at step {step}" if game else "no game is in front"
            raise Refusal(Code.STALE, f"things have moved on: {now}")


class Follower(Protocol):
    """Has a game in front, and hears of every step in it."""

    @property
    def worker(self) -> Worker: ...

    @property
    def user(self) -> User: ...

    def tell(self, event: Event) -> None: ...

    def leave_front(self) -> None: ...


class LiveGame:
    __slots__ = ("__weakref__", "_games", "_state", "followers", "number", "over", "rules", "steps", "turn")

    rules: type[Game]  # known once the game has been replayed

    def __init__(self, games: "LiveGames", number: int) -> None:
        self.number = number
        self.steps = 0  # committed, and told to the followers
        self.over = False
        self.followers: list[Follower] = []
        self.turn = Turns()
        self._games = games
        self._state: Game | None = None

    @property
    def place(self) -> Place:
        return Place(self.rules.kind, self.number, self.steps)

    def begin(self, state: Game) -> None:
        """Take over a game that has just been stored, unless someone was quick enough to replay it."""
        if self._state is None and not self.turn.taken and not self.steps:
            self._state, self.over = state, state.result is not None
        self.rules = type(state)

    async def state(self, asker: Follower) -> Game:
        """The game as the database holds it. Call this during a turn, and touch the game only on a worker."""
        return self._state or await self._replay(asker)

    async def run(self, actor: Follower, command: GameCommand, arguments: str, guard: Guard | None) -> Reply:
        """The way of a move: a turn in the queue, the rules on the actor's worker, the commit, and the news."""
        if not self.turn.take():
            await self.turn.wait()
        failure = None
        try:
            for _ in range(_ATTEMPTS):
                state = self._state or await self._replay(actor)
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
                result = str(state.result) if state.result else None
                bests = [
                    StoredBest(actor.user.id, state.kind, best.task, best.measure, best.title, best.score)
                    for best in answer.bests
                ]
                try:
                    await self._games.dao.append(self.number, self.steps + 1, answer.step, result, bests)
                except Conflict:
                    continue
                return Reply(self._stored(actor, state, answer.views), bye=answer.bye)
            raise StorageError(f"game {self.number} keeps changing elsewhere")
        except StorageError as error:
            failure = error
            self._games.unsettled.add(self.number)
            raise
        finally:
            self.turn.end(failure)
            del failure  # its traceback holds this frame

    def _stored(self, actor: Follower, state: Game, views: Sequence[View]) -> Sequence[View]:
        self._state = state
        self.steps += 1
        if state.result:
            self.over = True
            views = [*views, state.result]
        if len(self.followers) > 1:
            self._tell_others(actor, Event("step", views, self.place))
        return views

    async def delete(self, actor: Follower) -> None:
        """Call this during a turn. It needs no replay, so a damaged game can be deleted."""
        self._state = None
        try:
            await self._games.dao.delete(self.number)
        except StorageError:
            self._games.unsettled.add(self.number)
            raise
        self._dismiss_followers(actor, f"Game {self.number} has been deleted.")

    async def _replay(self, asker: Follower) -> Game:
        games = self._games
        if self.number in games.unsettled:
            await games.dao.settle(self.number)
            games.unsettled.discard(self.number)
        try:
            replayed = await replay(self.number, games.dao, games.kinds, games.materials, asker.worker)
            if replayed is None:
                raise Refusal(Code.NO_GAME, f"game {self.number} has been deleted")
        except Refusal as refusal:
            self._dismiss_followers(asker, f"Game {self.number} is no longer in front: {refusal.message}.")
            raise
        state, steps = replayed
        # A step that was answered with `storage` may have landed after all.
        news = await asker.worker.run(shown, state) if self.followers and steps != self.steps else None
        self._state, self.steps, self.rules = state, steps, type(state)
        self.over = state.result is not None
        if news:
            self._tell_others(None, Event("step", [Text(f"Game {self.number} has moved on."), *news], self.place))
        return state

    def _tell_others(self, actor: Follower | None, event: Event) -> None:
        for follower in self.followers:
            if follower is not actor:
                follower.tell(event)

    def _dismiss_followers(self, actor: Follower, why: str) -> None:
        self._tell_others(actor, Event("gone", [Text(why)]))
        for follower in list(self.followers):
            follower.leave_front()


def with_result(game: Game, views: Sequence[View]) -> Sequence[View]:
    return [*views, game.result] if game.result else views


def shown(game: Game) -> Sequence[View]:
    return with_result(game, game.board())


class LiveGames:
    """At most one LiveGame for each number. It leaves memory with the last session or command that refers to it."""

    def __init__(self, dao: GameDao, kinds: Mapping[str, type[Game]], materials: Materials) -> None:
        self.materials = materials
        self.dao = dao
        self.kinds = kinds
        self.unsettled: set[int] = set()  # games with a write whose outcome is unknown
        self._games: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()

    def __len__(self) -> int:
        return len(self._games)

    def open(self, number: int) -> LiveGame:
        live = self._games.get(number)
        if live is None:
            live = self._games[number] = LiveGame(self, number)
        return live
