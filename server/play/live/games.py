"""The games in memory, and the one way in which they change.

A step holds its game's lock from the rules, through the commit, until it is published. So nobody sees a step that
is not stored. If the commit fails, the state in memory is thrown away, and the next holder of the lock replays what
the database has.
"""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Iterator, Mapping, Sequence
from typing import cast
from weakref import WeakValueDictionary

from msgspec import Struct
from msgspec.structs import replace

from infra.clock import calendar_ms
from infra.sql import Conflict, StorageError
from server.games.actions import Action, End, Play, Rule
from server.games.interface import UNCOUNTED, Game
from server.games.match.match import Context, Match
from server.games.match.state import MatchState, StepKind
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import GameFinished, GameGone, GameRef, Renamed, SetAside, StepFailed, Stepped
from server.play.hub import Hub
from server.play.live.attendance import Attendance
from server.play.live.clock import GameClock
from server.play.live.effects import new_step
from server.play.live.game import LiveGame, MatchChanged, MatchInDoubt
from server.play.live.playtime import PlayTime
from server.play.live.replay import ON_THE_LOOP, STEP_SIZE, Replayed, Replays, Runner
from server.play.peers import Peers
from server.play.reasons import Reason
from server.store.audit import LogEntry
from server.store.games import GameDao
from server.store.ratings import Change, RatingDao
from server.store.steps import NewStep

_ATTEMPTS = 3  # an attempt fails when another server has stored a step with the same number first
_RESUMING = (StepKind.RESUME, StepKind.UNPAUSE)


class PendingAction(Struct):
    """An action on its way to the rules, with who sent it and when."""

    action: Action
    runner: Runner
    side: int | None = None  # None in a solo game, and for the server's own steps
    arrived_ms: int = 0
    user_id: str = ""
    owner: object = None  # its subscriptions get no event, since it gets the reply
    expect: int | None = None  # refuse unless the game has this many counted steps
    expect_stored: int | None = None  # refuse if any step, counted or not, was stored since this was decided
    log: LogEntry | None = None  # stored with the step
    thought_ms: int = 0  # for the computer, which is charged its thinking and not its wait for an engine


class LiveGames:
    """At most one LiveGame for each number. It leaves memory with the last watcher, request or clock that needs it."""

    def __init__(
        self, dao: GameDao, ratings: RatingDao, replays: Replays, time: PlayTime, hub: Hub, peers: Peers
    ) -> None:
        self._dao = dao
        self._ratings = ratings
        self._replays = replays
        self._time = time
        self._hub = hub
        self._peers = peers
        self._games: WeakValueDictionary[int, LiveGame] = WeakValueDictionary()
        self._restart_ms = calendar_ms()
        self.in_doubt: set[int] = set()  # games with a write whose outcome is unknown
        self.back_since_restart: set[int] = set()  # games whose restart's pause has ended before their clocks started

    def __len__(self) -> int:
        return len(self._games)

    def matches(self) -> list[LiveGame]:
        """The unfinished games with two sides that are in memory."""
        return [live for live in [*self._games.values()] if live.match and not live.match.over]

    def numbers(self) -> list[int]:
        return [*self._games]

    def note_restart(self) -> None:
        """Treat this moment as a restart: games that began before it wait for their players when they are loaded."""
        self._restart_ms = calendar_ms()
        self.back_since_restart.clear()

    def get(self, number: int) -> LiveGame | None:
        """Only if it is in memory."""
        return self._games.get(number)

    def open(self, number: int) -> LiveGame:
        live = self._games.get(number)
        if live is None:
            live = self._games[number] = LiveGame(number)
        return live

    def begin(self, number: int, state: Game) -> LiveGame:
        """Put a newly stored game into memory, unless a request has already loaded it from the database."""
        live = self.open(number)
        if not (live.loaded or live.lock.locked):
            self._set_up(live, state)
            if isinstance(state, Match) and (event := state.info.tournament) and event.paired_ms is None:
                live.clock.begin_restart_pause()
            self._set_state(live, state, Replayed(number))
        return live

    @contextlib.asynccontextmanager
    async def reading(self, live: LiveGame, runner: Runner) -> AsyncIterator[Game]:
        """The game as the database holds it, under its lock. Other servers' steps are looked for before locking."""
        behind = await self.is_behind(live)
        async with live.lock:
            if behind:
                await self._catch_up(live, runner)
            yield live.state or await self._replay(live, runner)

    async def is_behind(self, live: LiveGame) -> bool:
        if not (self._peers.exist and live.loaded):
            return False
        return bool((await self._dao.steps_after(live.number, live.stored_steps)).steps)

    async def current(self, live: LiveGame, runner: Runner) -> Game:
        """As `reading`, for the holder of the lock."""
        if self._peers.exist:
            await self._catch_up(live, runner)
        return live.state or await self._replay(live, runner)

    async def reread(self, live: LiveGame) -> None:
        """Replay a game that another program may have deleted. If it has, the replay tells the watchers."""
        with contextlib.suppress(Refusal):
            async with live.lock:
                live.state = None
                await self._replay(live, ON_THE_LOOP)

    async def follow_renaming(self, number: int, players: Sequence[str], has_notes: bool) -> None:
        """After a forgetting, with the names that are stored now. A game's notes can name people too."""
        live = self._games.get(number)
        if live is None or (live.loaded and live.players in (players, ()) and not has_notes):
            return
        with contextlib.suppress(Refusal):
            async with live.lock:  # whose holder may be loading the old names
                live.state = None
                if live.loaded and live.players not in (players, ()):
                    await self._replay(live, ON_THE_LOOP)

    def apply(self, live: LiveGame, pending: PendingAction) -> Awaitable[Stepped]:
        """Run the rules, commit the step and publish it. Hold the lock."""
        return self._apply_among_peers(live, pending) if self._peers.exist else self._apply(live, pending)

    async def delete(self, live: LiveGame, owner: object) -> bool:
        """Hold the lock. It needs no replay, so a damaged game can be deleted. Returns what `GameDao.delete` does."""
        live.state = None
        try:
            is_gone = await self._dao.delete(live.number)
        except StorageError:
            self.in_doubt.add(live.number)
            raise
        self._peers.deleted(live.number)
        self._hub.publish(live.number, GameGone(live.number, Reason.GAME_DELETED.refusal(game=live.number)), owner)
        return is_gone

    async def _apply_among_peers(self, live: LiveGame, pending: PendingAction) -> Stepped:
        """Another server may have stored steps that this one lacks, and then the database refuses our step's number.

        A refusal, or an answer with no step, gets no such check. So we look for news, and try again if there is any.
        """
        if live.match and (live.match.clocks or live.match.can_run_out) and self._time.is_in_a_gap():
            await self._time.confirm()  # our play time is stale, and the step would store a wrong start for the clock
        try:
            stepped = await self._apply(live, pending)
        except Refusal:
            if not await self._catch_up(live, pending.runner):
                raise
        else:
            if stepped.step is not None or not await self._catch_up(live, pending.runner):
                return stepped
        return await self._apply(live, pending)

    async def _apply(self, live: LiveGame, pending: PendingAction) -> Stepped:
        try:
            for _ in range(_ATTEMPTS):
                state = live.state or await self._replay(live, pending.runner)
                _check(live, pending)
                live.state = None
                # Play time goes back when an outage is cut out of it, so an arrival can seem to lie in the future.
                if live.match:
                    pending.arrived_ms = min(pending.arrived_ms, self._time.now_ms())
                try:
                    context = _context(live, pending) if live.match else None
                    stepped, step = await pending.runner.run(_run_rules, live, state, pending, context)
                except Refusal:
                    live.state = state
                    raise
                if step is None:
                    live.state = state
                    return replace(stepped, match=live.match_at(pending.arrived_ms), result=None)
                if match := stepped.match:
                    step.clock_ms = live.clock.start_to_store(match, resumes=match.last_step in _RESUMING)
                try:
                    await self._dao.append(step)
                except Conflict:
                    continue
                if match and match.over and (changes := await self._rating_changes(live, match)):
                    stepped = replace(stepped, rating_changes=changes)
                return self._publish_step(live, state, stepped, step.step, pending)
            raise Reason.CONTENDED.refusal(game=live.number)
        except StorageError:
            self.in_doubt.add(live.number)
            self._hub.notify(StepFailed(live.number, live.stored_steps + 1))
            if live.match:
                self._hub.notify(MatchInDoubt(live))
            raise

    def _publish_step(
        self, live: LiveGame, state: Game, stepped: Stepped, step: str, pending: PendingAction
    ) -> Stepped:
        live.state, live.result, live.ref = state, stepped.result, stepped.game
        live.stored_steps += 1
        live.size += STEP_SIZE + len(step)
        self._peers.stepped(live.number, live.stored_steps)
        if (match := stepped.match) is None:
            self._hub.publish(live.number, stepped, pending.owner)
            if stepped.is_attempt or stepped.result:
                self._hub.changed(topics.user(pending.user_id))
            return stepped
        live.match, live.rating_changes, live.stalled = match, stepped.rating_changes, None
        live.clock.follow(match)
        self._follow_step(live, step, match)
        if step.startswith(UNCOUNTED) or live.clock.paused_by_restart:  # any other has just set the clocks
            stepped = replace(stepped, match=live.match_at(self._time.now_ms()))
        self._publish(live, stepped, pending.owner)
        self._hub.notify(MatchChanged(live, stepped_here=True))
        if match.over or match.last_step is not StepKind.MOVE:
            self._hub.changed(topics.MATCHES)
            self._hub.changed(topics.board(live.number))
        if match.over:
            self._hub.notify(GameFinished(live.number, match.info))
        return stepped

    def _follow_step(self, live: LiveGame, step: str, match: MatchState) -> None:
        """Bring a match's reading copies, restart's pause and attendance up to date with a step from any server."""
        for copy in live.copies.values():
            copy.add(step)
        if match.last_step in _RESUMING:  # both players are back, or the step itself says to wait
            live.clock.end_restart_pause()
            if not match.can_run_out:
                self.back_since_restart.add(live.number)
        elif match.last_step is StepKind.ADJOURN:
            live.attendance.dismiss(self._time.now_ms())

    def _publish(self, live: LiveGame, stepped: Stepped, owner: object = None) -> None:
        self._hub.publish(live.number, stepped, owner)
        if stepped.match and stepped.match.last_step is StepKind.ADJOURN:
            self._hub.publish(live.number, SetAside(live.number))

    async def _rating_changes(self, live: LiveGame, match: MatchState | Match) -> Mapping[int, Change] | None:
        if match.info.terms.rated:
            with contextlib.suppress(StorageError):  # the ratings are stored, and only this event goes without them
                return await self._ratings.changes(live.number)
        return None

    async def _replay(self, live: LiveGame, runner: Runner) -> Game:
        if live.number in self.in_doubt:  # a step that was answered with `storage` may have landed after all
            await self._dao.settle(live.number)
        with self._telling_watchers_if_gone(live):
            replayed = await self._replays.replay(live.number, runner, live.stored_steps if live.loaded else None)
        if not live.loaded:
            self._set_up(live, replayed.game)
            if isinstance(replayed.game, Match) and self._waits_for_its_players(live, replayed):
                live.clock.begin_restart_pause()
        is_renamed, live.players = live.players not in (replayed.players, ()), replayed.players
        if is_renamed:
            live.copies = {}
        await self._publish_replayed(live, replayed)
        if is_renamed:
            self._hub.publish(live.number, Renamed(live.ref, live.players))
        self.in_doubt.discard(live.number)
        return replayed.game

    async def _catch_up(self, live: LiveGame, runner: Runner) -> bool:
        """Take in the steps that other servers have stored, and say whether there were any."""
        if live.state is None:
            return False
        page = await self._dao.steps_after(live.number, live.stored_steps)
        if not page.steps:
            return False
        replayed = Replayed(live.number, live.stored_steps, live.stored_steps, live.ref.step)
        replayed.game, replayed.size, live.state = live.state, live.size, None
        with self._telling_watchers_if_gone(live):
            await self._replays.go_on(runner, replayed, page, live.stored_steps)
        await self._publish_replayed(live, replayed)
        return True

    async def _publish_replayed(self, live: LiveGame, replayed: Replayed) -> None:
        """Take over a replay's state, and publish the steps in it that this server's subscribers have not seen."""
        state, news = replayed.game, list(replayed.news)
        if isinstance(state, Match) and state.result:
            live.rating_changes = await self._rating_changes(live, state)
        for each in news:
            if each.match and each.step:
                self._follow_step(live, each.step, each.match)
        self._set_state(live, state, replayed)
        if news:
            match = live.match_at(self._time.now_ms())
            news[-1] = replace(news[-1], match=match, result=state.result, rating_changes=live.rating_changes)
        for each in news:
            self._publish(live, each)

    def _set_up(self, live: LiveGame, state: Game) -> None:
        live.rules, live.loaded = type(state), True
        if isinstance(state, Match):
            computer = state.info.computer.side if state.info.computer else None
            live.attendance = Attendance(self._time.now_ms(), computer)
            live.clock, live.copies, live.players = GameClock(self._time), {}, state.info.players
        self._peers.follow(live.number)

    def _set_state(self, live: LiveGame, state: Game, replayed: Replayed) -> None:
        live.state, live.result, live.stored_steps = state, state.result, replayed.stored_steps
        live.ref, live.size = GameRef(state.kind, live.number, replayed.counted_steps), replayed.size
        if isinstance(state, Match):
            live.match = state.state()
            event = None if replayed.stored_steps else state.info.tournament
            live.clock.catch_up(live.match, event.paired_ms if event else replayed.clock_ms)
            self._hub.notify(MatchChanged(live))

    def _waits_for_its_players(self, live: LiveGame, replayed: Replayed) -> bool:
        """Whether a match that comes into memory was cut off by a restart, and not merely left by its players."""
        assert isinstance(replayed.game, Match)
        match, restarted_ms = replayed.game.state(), self._time.restarted_ms
        if match.can_run_out:  # a running clock keeps its game in memory, so this server was not running it
            return True  # `GameClock.catch_up` releases it if another server was
        if not match.on_the_clock:
            return False
        # Among peers the restart is known in play time, which leaves out outages, so the date worked out here can be
        # too late. That is harmless: a game that began just after the restart then waits for its players too.
        restart_ms = self._restart_ms if restarted_ms is None else calendar_ms() - self._time.now_ms() + restarted_ms
        return replayed.started_ms < restart_ms and live.number not in self.back_since_restart

    @contextlib.contextmanager
    def _telling_watchers_if_gone(self, live: LiveGame) -> Iterator[None]:
        """Around a replay, which refuses only if the game is deleted or damaged."""
        try:
            yield
        except Refusal as refusal:
            self.in_doubt.discard(live.number)
            self._hub.publish(live.number, GameGone(live.number, refusal))
            raise


def _check(live: LiveGame, pending: PendingAction) -> None:
    if pending.expect not in (None, live.ref.step) or pending.expect_stored not in (None, live.stored_steps):
        raise Reason.MOVED_ON.refusal(game=live.number, step=live.ref.step)
    action = pending.action
    if live.result and (action.command.changes if isinstance(action, Play) else not isinstance(action, Rule)):
        raise Reason.GAME_OVER.refusal(game=live.number)


def _context(live: LiveGame, pending: PendingAction) -> Context:
    return Context(pending.side or 0, pending.thought_ms or live.clock.spent_ms(pending.arrived_ms))


def _run_rules(
    live: LiveGame, state: Game, pending: PendingAction, context: Context | None
) -> tuple[Stepped, NewStep | None]:
    """On the worker: the rules, and what is then to be published and stored. It only reads `live`."""
    action, ref, match = pending.action, live.ref, None
    if context:
        answer, match = cast(Match, state).apply(action, context), cast(Match, state).state()
    elif isinstance(action, Play):
        answer = action.command.run(state, action.arguments)
    elif isinstance(action, End):
        answer = state.end()
    else:
        raise Reason.SOLO_GAME.refusal()
    if (step := answer.step) is not None and not step.startswith(UNCOUNTED):
        ref = GameRef(ref.kind, ref.number, ref.step + 1)
    stepped = Stepped(
        ref,
        step,
        answer.views,
        match,
        state.result,
        side=pending.side,
        bye=answer.bye,
        is_attempt=bool(answer.attempts),
    )
    if step is None:
        return stepped, None
    return stepped, new_step(live, state, match, step, answer, pending.user_id, pending.log)
