"""The referee of a game with two sides: it times moves, and does all that nobody asks for.

Flags, resumptions and the computer's moves take their turn in the game's queue like any command.
"""

import asyncio
import contextlib
import math
import weakref
from collections.abc import Callable, Sequence
from typing import cast

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.chess.match import ADJOURN, BETWEEN_THE_PLAYERS, RESUME, ChessMatch
from server.games.chess.terms import NAME_OF_SIDE
from server.games.interface import Answer, Game, GameCommand, Manual
from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Text, View
from server.play.live import Actor, Follower, LiveGame
from server.play.peers import Peers, event_of, user_notice
from server.play.people.presence import Presence
from server.play.refereeing.computer import play_while_on_turn
from server.play.refereeing.engines import Engines
from server.play.refereeing.playtime import PlayTime, Timer
from server.play.refereeing.timekeeping import CLAIM_AFTER_MS, MISSED_AFTER_MS, Timekeeper
from server.play.replay import ON_THE_LOOP
from server.play.replies import Event
from server.store.steps import StepEffects
from server.store.store import Store
from server.store.users import User

_RETRY_S = 0.5
_WHITE_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def step_command(run: Callable[[ChessMatch, str], Answer]) -> GameCommand:
    return GameCommand(Manual(run.__name__, ""), run, changes=True)


FORFEIT = step_command(ChessMatch.forfeit)
OFFER_TO_ADJOURN = step_command(ChessMatch.adjourn)
_FLAG = step_command(ChessMatch.flag)
_RESUME = step_command(ChessMatch.resume)


class _House:
    """The referee as an actor."""

    user = User("", "")
    worker = ON_THE_LOOP


class Referees:
    def __init__(
        self, store: Store, time: PlayTime, engines: Engines, tasks: BackgroundTasks, peers: Peers, presence: Presence
    ) -> None:
        self.peers = peers
        self.presence = presence
        self.store = store
        self.time = time
        self.now_ms = time.now_ms
        self.engines = engines
        self.tasks = tasks
        self.on_duty: dict[Referee, LiveGame] = {}  # those with an alarm set, which keeps their games in memory

    def appoint(self, live: LiveGame, state: Game, *, resumed: bool) -> "Referee | None":
        return Referee(self, live, state, resumed=resumed) if isinstance(state, ChessMatch) else None

    def hold_all(self) -> None:
        """As after a restart."""
        for referee in list(self.on_duty):
            referee.keeper.hold()
            referee.look_again_soon()

    def close(self) -> None:
        for referee in list(self.on_duty):
            referee.retire()


class Referee:
    __slots__ = (
        "_acting", "_adjourned", "_alarm", "_all", "_live_game", "_look_again", "_looking", "_missed", "_steps_told",
        "_thinking", "_time", "card", "keeper", "now_ms",
    )  # fmt: skip

    def __init__(self, all_referees: Referees, live: LiveGame, match: ChessMatch, *, resumed: bool) -> None:
        self.card = match.card
        self.keeper = Timekeeper(all_referees.time, match, resumed=resumed)
        self._all = all_referees
        self._time = all_referees.time
        self.now_ms = all_referees.now_ms
        self._live_game = weakref.ref(live)  # or the two would keep each other in memory
        # Of the command that has the turn: its side, when it arrived, and the stored steps that it counts on.
        self._acting: tuple[int, int, int | None] = (0, 0, None)
        self._adjourned = False
        self._steps_told = 0
        self._missed = [False, False]
        self._alarm: tuple[int, Timer] | None = None
        self._looking = self._look_again = self._thinking = False

    @property
    def _live(self) -> LiveGame:
        return cast(LiveGame, self._live_game())

    @property
    def is_timed(self) -> bool:
        return self.card.terms.clock is not None and not (self._adjourned or self._live.over)

    def admit(self, side: int | None, command: GameCommand, arrived: int) -> bool:
        """A command has the turn. Unless this says that all is plainly in order, `examine` it."""
        self._acting = (side or 0, arrived, None)
        in_time = (falls := self.keeper.flag_falls) is None or arrived < falls
        return not command.changes or (side is not None and in_time and command is not FORFEIT)

    async def examine(self, side: int | None, command: GameCommand, arrived: int) -> None:
        if side is None:
            raise Refusal(Code.NOT_ALLOWED, f"you have no seat in game {self._live.number}; `unwatch` leaves it")
        if self._is_out_of_time(arrived):
            await self._call_the_flag(arrived)
        if command is FORFEIT and not self._live.over:
            await self._require_absence(1 - side)
        self._acting = (side, min(arrived, self.now_ms()), None)

    def brief(self, state: Game, rows: int) -> None:
        """Before a command: who acts, and how long the side to move had thought when it arrived."""
        match = cast(ChessMatch, state)
        match.actor, arrived, meant_for = self._acting
        if meant_for is not None and meant_for != rows:
            raise Refusal(Code.STALE, "the game has moved on")
        match.spent_ms, match.held = self.keeper.spent_ms(arrived), self.keeper.held

    def show_the_time(self, state: Game) -> None:
        match = cast(ChessMatch, state)
        match.spent_ms, match.held = self.keeper.spent_ms(self.now_ms()), self.keeper.held

    def what_follows(self, state: Game, step: str) -> tuple[int | None, int | None, StepEffects | None]:
        match = cast(ChessMatch, state)
        turn = None if self.card.computer else match.turn
        if match.result:
            score = _WHITE_SCORES.get(match.result.outcome) if self.card.terms.rated else None
            return turn, None, StepEffects(str(match.result), score)
        return turn, self.keeper.stamp(match), StepEffects(sets_aside=True) if step.startswith(ADJOURN) else None

    async def rating_changes(self, state: Game) -> Sequence[View]:
        changes = {}
        if self.card.terms.rated:
            with contextlib.suppress(StorageError):  # they are stored all the same, and `top` shows them
                changes = await self._all.store.ratings.changes(self._live.number)
        lines = [
            f"{self.card.players[side]} is now rated {new} ({new - old:+})." for side, (old, new) in changes.items()
        ]
        fields = {NAME_OF_SIDE[side]: change._asdict() for side, change in changes.items()}
        return [Text(*lines, rating_changes=fields)] if changes else []

    def announce(self, actor: Actor | None, step: str, views: Sequence[View]) -> None:
        """Of a step that is not counted."""
        live = self._live
        live.tell("standing", views, but=actor, spectators=not step.startswith(BETWEEN_THE_PLAYERS))
        if step.startswith(RESUME):
            self.keeper.release()
        elif step.startswith(ADJOURN):
            for player in [follower for follower, side in live.followers.items() if side is not None]:
                player.tell(
                    Event("gone", [Text(f"Game {live.number} is set aside. `load {live.number}` brings it back.")])
                )
                player.leave_front()

    def note(self, live: LiveGame, state: Game) -> None:
        """After a step that this server has stored."""
        match = cast(ChessMatch, state)
        self.keeper.note(match)
        self._carry_on(match)
        if live.steps != self._steps_told and not (self.keeper.both_present or self.card.computer):
            concerned = (0, 1) if match.result else (match.turn,)
            if absent := [side for side in concerned if not self.keeper.is_present(side)]:
                clock = ", and your clock runs" if self.keeper.running else ""
                news = f" has ended: {match.result}" if match.result else f": it is your turn{clock}."
                self._all.tasks.start(self._tell_elsewhere(live.number, absent, news, can_go_on=not match.result))
        self._steps_told = live.steps

    def learn(self, state: Game, clock_ms: int | None) -> None:
        """After reading the game, or more of it, from the database."""
        self._steps_told = self._live.steps
        self.keeper.learn(cast(ChessMatch, state), clock_ms)
        self._carry_on(cast(ChessMatch, state))

    def welcome(self, player: Follower, side: int, state: Game | None) -> None:
        """Call this during a turn."""
        keeper = self.keeper
        keeper.count_here(side, 1)
        if not keeper.is_present(1 - side):
            self._missed[1 - side] = False  # so that this connection hears of it too
        # Only other servers would need it as a step that the clocks go on.
        if keeper.held and keeper.both_present and state and not self._all.peers.exist:
            keeper.release()
            self.show_the_time(state)
            self._live.tell("standing", cast(ChessMatch, state).news(RESUME), but=player)
        self._note_presence()

    def see_off(self, side: int) -> None:
        self.keeper.count_here(side, -1)
        self._note_presence()

    def place_elsewhere(self, sides: frozenset[int]) -> None:
        self.keeper.place_elsewhere(sides)
        self._note_presence()

    async def act(self, command: GameCommand, rows: int, arguments: str = "", side: int = 0) -> None:
        """Take a step unasked, unless the game has got past `rows` steps. Call this during a turn."""
        self._acting = (side, self.now_ms(), rows)
        try:
            await self._live.perform(_House(), command, arguments, None)
        except Refusal as refusal:
            if refusal.code is not Code.STALE:
                raise

    def look_again_soon(self) -> None:
        self._look_again = True
        if not self._looking:
            self._looking = True
            self._all.tasks.start(self._look(self._live))

    def retire(self) -> None:
        self.keeper.stop()
        self._set_alarm()

    def _carry_on(self, match: ChessMatch) -> None:
        self._adjourned = match.adjourned and not match.result
        computer = self.card.computer
        if computer and computer["side"] == match.turn and not match.result and not self._thinking:
            self._thinking = True
            self._all.tasks.start(self._play_for_the_computer(self._live, computer["side"], computer["level"]))
        self._set_alarm()

    def _note_presence(self) -> None:
        for side in (0, 1):
            if self._missed[side] and self.keeper.is_present(side):
                self._missed[side] = False
                self._tell_the_opponent(side, Text(f"{self.card.players[side]} is back.", absent=None))
        if (self._adjourned or self.keeper.held) and self.keeper.both_present and not self._live.over:
            self.look_again_soon()
        self._set_alarm()

    def _is_out_of_time(self, now: int) -> bool:
        falls = self.keeper.flag_falls
        return falls is not None and now >= falls

    async def _call_the_flag(self, at: int) -> None:
        """Only once the database has answered, since an outage may yet give the time back."""
        await self._time.confirm()
        await self._live.state(ON_THE_LOOP)
        if self._is_out_of_time(min(at, self.now_ms())):
            await self.act(_FLAG, self._live.rows)

    async def _require_absence(self, side: int) -> None:
        await self._live.state(ON_THE_LOOP)
        await self._all.peers.find_players(self._live)
        name, since = self.card.players[side], self.keeper.absent_since(side)
        if since is not None and self.now_ms() >= since + CLAIM_AFTER_MS:
            return
        if not self.card.computer and side not in await self._all.store.games.seated(self._live.number):
            return  # removed by the operator, and so never coming back
        if not self.keeper.running:
            raise Refusal(Code.NOT_ALLOWED, "a win can be claimed only while a clock runs")
        if since is None:
            raise Refusal(Code.NOT_ALLOWED, f"{name} is still here")
        raise Refusal(Code.NOT_ALLOWED, f"{name} has {self._grace_left(since)} to come back")

    def _grace_left(self, absent_since: int) -> str:
        return counted(max(0, math.ceil((absent_since + CLAIM_AFTER_MS - self.now_ms()) / 1000)), "second")

    def _tell_the_opponent(self, side: int, text: Text) -> None:
        for follower, its_side in list(self._live.followers.items()):
            if its_side == 1 - side:
                follower.tell(Event("presence", [text], self._live.place))

    async def _tell_elsewhere(self, game: int, sides: Sequence[int], news: str, *, can_go_on: bool) -> None:
        """Players who may be online, but have something else in front."""
        line = f"Game {game} ({' - '.join(self.card.players)}){news}" + (
            f" `load {game}` opens it." if can_go_on else ""
        )
        with contextlib.suppress(StorageError):
            for side, user in (await self._all.store.games.seated(game)).items():
                if side in sides:
                    notice = user_notice(user.id, "elsewhere", line, other_game=game)
                    self._all.presence.tell(user.id, event_of(notice))
                    await self._all.peers.send(notice, user.id)

    def _unannounced_absences(self) -> dict[int, int]:
        sides = [side for side in (0, 1) if not self._missed[side]]
        return {side: since for side in sides if (since := self.keeper.absent_since(side)) is not None}

    def _set_alarm(self) -> None:
        """An alarm that comes too early does no harm, so most moves leave it as it is."""
        keeper = self.keeper
        due = keeper.hold_ends() if keeper.held else keeper.flag_falls
        if due is not None and not keeper.both_present:
            due = min([due, *(since + MISSED_AFTER_MS for since in self._unannounced_absences().values())])
        if self._alarm:
            if due is not None and self._alarm[0] <= due:
                return
            self._alarm[1].cancel()
        if due is None:
            self._alarm = None
            self._all.on_duty.pop(self, None)
        else:
            self._alarm = due, self._time.call_at(due, self._ring)
            self._all.on_duty[self] = self._live

    def _ring(self) -> None:
        self._alarm = None
        self.look_again_soon()

    async def _look(self, live: LiveGame) -> None:
        try:
            while self._look_again:
                self._look_again = False
                try:
                    async with live.turn:
                        await self._do_what_is_due(live, self.now_ms())
                except StorageError:
                    self._look_again = True
                    await asyncio.sleep(_RETRY_S)
        except Refusal as refusal:
            if refusal.code is Code.NO_GAME:  # it is deleted or damaged
                self.keeper.stop()
        finally:
            self._looking = False
        self._set_alarm()

    async def _do_what_is_due(self, live: LiveGame, now: int) -> None:
        await live.state(ON_THE_LOOP)
        keeper = self.keeper
        if self._adjourned:
            await self._all.peers.find_players(live)
        hold_is_over = (ends := keeper.hold_ends()) is not None and now >= ends
        if (self._adjourned and keeper.both_present) or (hold_is_over and keeper.ticking):
            await self.act(_RESUME, live.rows)
        elif hold_is_over:
            keeper.release()
        elif self._is_out_of_time(now):
            await self._call_the_flag(now)
        for side, since in self._unannounced_absences().items():
            if now >= since + MISSED_AFTER_MS:
                self._missed[side] = True
                self._announce_absence(side, since)

    def _announce_absence(self, side: int, since: int) -> None:
        left_ms = max(0, since + CLAIM_AFTER_MS - self.now_ms())
        when = f"In {self._grace_left(since)}" if left_ms else "Now"
        line = f"{self.card.players[side]} has left. {when}, `claim` wins the game."
        self._tell_the_opponent(side, Text(line, absent=NAME_OF_SIDE[side], claim_in_ms=left_ms))
        if left_ms:
            warning = f": return within {self._grace_left(since)}, or your opponent can claim the win."
            self._all.tasks.start(self._tell_elsewhere(self._live.number, [side], warning, can_go_on=True))

    async def _play_for_the_computer(self, live: LiveGame, side: int, level: int) -> None:
        try:
            await play_while_on_turn(live, self, self._all.engines, side, level)
        finally:
            self._thinking = False
