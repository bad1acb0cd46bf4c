"""The server's own steps in a game with two sides: calling flags, restarting clocks, and announcing absences.

Its steps take the game's lock like anyone's, so a flag that races a move has one outcome.
"""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.actions import Action, ClaimWin, Flag, NoShow, Resume, Unpause, Wait
from server.games.match.results import MatchResult
from server.games.match.state import PAUSES_UNTIL_BOTH_COME, ClockState, MatchState, Pause, StepKind
from server.games.refusal import Refusal
from server.play.events import (
    ClocksCorrected,
    ClocksRestarted,
    FinishedMeanwhile,
    Missed,
    PresenceChanged,
    TurnCame,
    Unpaused,
    Woke,
)
from server.play.hub import Hub
from server.play.live.game import LiveGame, MatchChanged, MatchInDoubt, WaitsAlone
from server.play.live.games import LiveGames, PendingAction
from server.play.live.playtime import PlayTime, Timer
from server.play.live.reminders import HostReminders
from server.play.live.replay import ON_THE_LOOP, is_gone
from server.play.peers import Peers
from server.play.reasons import Reason
from server.store.games import GameDao

_CLAIM_AFTER_MS = 30_000  # at least
# A page that reloads, or a client that reconnects, is not worth an event.
MISSED_AFTER_MS = 5_000
# A player's own server times their move, so the others wait this much longer before they call the flag.
_ELSEWHERE_MS = 1000
_RETRY_S = 0.5


class Referee:
    def __init__(
        self, games: LiveGames, dao: GameDao, time: PlayTime, hub: Hub, peers: Peers, tasks: BackgroundTasks
    ) -> None:
        self._games = games
        self._dao = dao
        self._time = time
        self._hub = hub
        self._peers = peers
        self._tasks = tasks
        self._host_reminders = HostReminders()
        self._alarms: dict[LiveGame, tuple[int, Timer]] = {}  # each keeps its game in memory
        self._reviewing: dict[LiveGame, bool] = {}  # each with whether another review must follow this one
        # Set by tournaments, and asked under the game's lock. If it returns true, a no-show waits and is not forfeited.
        self.spares_no_show: Callable[[LiveGame], Awaitable[bool]] = _never_spare
        hub.listen(MatchChanged, self._on_match_changed)
        if not peers.exist:  # among peers `Node` does this, and only if every server slept
            hub.listen(Woke, lambda _: self.pause_all_for_restart())
        hub.listen(MatchInDoubt, lambda event: self._review_soon(event.game))
        time.on_gap = self._correct_the_clocks

    async def examine(self, live: LiveGame, pending: PendingAction) -> None:
        """Before an action: call a flag that fell before it arrived, and refuse a claim that is not due."""
        if self._is_out_of_time(live, pending.arrived_ms):
            await self._call_the_flag(live, pending.arrived_ms)
        if isinstance(pending.action, ClaimWin) and pending.side is not None and not live.result:
            await self._require_absence(live, 1 - pending.side)
            pending.expect_stored = live.stored_steps
        if isinstance(pending.action, Unpause):
            pending.action = Unpause(then_wait=await self._must_wait(live))

    def arrive(self, live: LiveGame, side: int, token: object) -> None:
        attendance, clock = live.attendance, live.clock
        attendance.arrive(side, token, self._time.now_ms())
        if 1 - side not in attendance.present:
            attendance.missed[1 - side] = False  # announce the absence again, for the player who has just come
        # A lone server restarts the clocks in memory. Among peers it stores a step, so that the others learn of it.
        in_memory = not self._peers.exist and live.number not in self._games.in_doubt
        if in_memory and clock.paused_by_restart and _match(live).can_run_out and len(attendance.present) == 2:
            clock.end_restart_pause()
            self._hub.publish(live.number, ClocksRestarted(live.ref, _match(live)))
        self._on_presence_changed(live)
        if _waits_for_both(_match(live)) and len(attendance.present) == 1:
            self._hub.notify(WaitsAlone(live, side))

    def leave(self, live: LiveGame, side: int, token: object) -> None:
        live.attendance.leave(side, token, self._time.now_ms())
        self._on_presence_changed(live)

    def place_elsewhere(self, live: LiveGame, sides: frozenset[int]) -> None:
        live.attendance.place_elsewhere(sides, self._time.now_ms())
        self._on_presence_changed(live)

    async def resume_if_due(self, live: LiveGame) -> None:
        """Resume it before returning, since a player who attends for one request is gone before any later review."""
        if _waits_for_both(_match(live)) or live.clock.paused_by_restart:
            async with live.lock:
                await self._do_what_is_due(live, self._time.now_ms())

    def start_the_wait(self, live: LiveGame) -> None:
        """Count a restart's pause down with nobody at the board, since a tournament cannot wait for ever."""
        if live.clock.paused_by_restart:
            live.clock.restart_pause_ends(players_present=1)
            self._set_alarm(live)

    async def wait_no_longer(self, live: LiveGame) -> None:
        """Resume a waiting game though a player is missing, such as one who has left the tournament."""
        async with live.lock:
            if Pause.ABSENCE in _match(live).pauses:
                await self._take_step(live, Resume())

    def pause_all_for_restart(self) -> None:
        """Stop each clock until its players are back, as after a restart."""
        self._games.note_restart()
        for live in self._games.matches():
            match, is_attended = _match(live), len(live.attendance.present) == 2
            if (match.on_the_clock or match.can_run_out) and (self._peers.exist or not is_attended):
                live.clock.begin_restart_pause()
                self._hub.publish(live.number, ClocksCorrected(live.ref, match.at(0, live.clock.pause)))
                self._review_soon(live)

    def close(self) -> None:
        for live in list(self._alarms):
            live.clock.stop_for_good()
            self._set_alarm(live)

    def _correct_the_clocks(self) -> None:
        for live in list(self._alarms):
            if live.clock.running and (match := live.match_at(self._time.now_ms())):
                self._hub.publish(live.number, ClocksCorrected(live.ref, match))

    def _on_match_changed(self, event: MatchChanged) -> None:
        live = event.game
        if event.stepped_here and len(live.attendance.present) < 2 and live.between_two:
            self._tell_the_absent(live)
        elif event.stepped_here and (_waits_for_both(_match(live)) or _is_left_to_the_computer(live)):
            self._review_soon(live)  # both may have come back during an organiser's pause
        self._set_alarm(live)

    def _tell_the_absent(self, live: LiveGame) -> None:
        game, match = (live.number, live.ref.kind, _match(live).info.players), _match(live)
        if isinstance(live.result, MatchResult):
            self._remind(live, {0, 1}, FinishedMeanwhile(*game, live.result))
        elif match.last_step is StepKind.UNPAUSE:
            self._remind(live, {0, 1}, Unpaused(*game))
        elif match.last_step in (StepKind.MOVE, StepKind.TAKEBACK):
            self._remind(live, {match.turn}, TurnCame(*game, _players_clock_runs(live)))

    def _on_presence_changed(self, live: LiveGame) -> None:
        attendance, match = live.attendance, _match(live)
        for side in attendance.present:
            if attendance.missed[side]:
                attendance.missed[side] = False
                self._hub.publish(live.number, PresenceChanged(side, match.info.players[side], None))
        if len(attendance.present) == 2:
            if live.clock.paused_by_restart and not match.can_run_out:
                self._end_the_wait(live)
            if _waits_for_both(match) or live.clock.paused_by_restart:
                self._review_soon(live)
        elif _is_left_to_the_computer(live):
            self._review_soon(live)
        self._set_alarm(live)

    def _end_the_wait(self, live: LiveGame) -> None:
        """End a restart's pause before the clocks have started. None starts by that, so no step is stored."""
        live.clock.end_restart_pause()
        self._games.back_since_restart.add(live.number)

    def _flag_falls(self, live: LiveGame) -> int | None:
        falls = live.clock.flag_falls
        return falls + _ELSEWHERE_MS if falls and live.attendance.is_only_elsewhere(_match(live).turn) else falls

    def _is_out_of_time(self, live: LiveGame, at_ms: int) -> bool:
        return (falls := self._flag_falls(live)) is not None and at_ms >= falls

    async def _call_the_flag(self, live: LiveGame, at_ms: int) -> None:
        """Check the database first: if it was away, that time is given back and the flag may not have fallen."""
        await self._time.confirm()
        await self._games.current(live, ON_THE_LOOP)
        if not self._is_out_of_time(live, min(at_ms, self._time.now_ms())):
            return
        if _match(live).clock is ClockState.RUNNING:
            await self._take_step(live, Flag())
        elif await self.spares_no_show(live):
            await self._take_step(live, Wait())
            self._tasks.start(self._wait_at_empty_boards(live))
        else:
            await self._take_step(live, NoShow(await self._other_is_away(live)))

    async def _wait_at_empty_boards(self, spared: LiveGame) -> None:
        """Stop the clocks in the same tournament's other games that nobody attends."""

        def runs_unattended(live: LiveGame) -> bool:
            ours, theirs = _match(spared).info.tournament, _match(live).info.tournament
            is_sibling = ours and theirs and ours.tournament == theirs.tournament
            return bool(is_sibling) and live.clock.running and not live.attendance.present

        for live in self._games.matches():
            try:
                if runs_unattended(live):
                    async with live.lock:
                        if runs_unattended(live):
                            await self._take_step(live, Wait())
            except StorageError:
                pass  # its own alarm will ring
            except Refusal as refusal:
                if not (is_gone(refusal) or Reason.GAME_OVER.matches(refusal) or Reason.CONTENDED.matches(refusal)):
                    raise

    async def _is_busy_elsewhere(self, live: LiveGame) -> bool:
        """Whether a player's clock runs in another game, so this one must not resume.

        A bot can play both, and so can the host of a simul.
        """
        info = _match(live).info
        for other, side in await self._dao.other_clocks(live.number):
            there = self._games.get(other)
            runs = _players_clock_runs(there) if there and there.match else self._peers.exist
            if runs and side not in info.bots and not info.is_host(side):
                return True
        return False

    async def _other_is_away(self, live: LiveGame) -> bool:
        attendance, now_ms, other = live.attendance, self._time.now_ms(), 1 - _match(live).turn
        attendance.place_elsewhere(await self._peers.sides_elsewhere(live.number), now_ms)
        has_just_left = attendance.left_ms[other] > max(live.clock.running_since, now_ms - MISSED_AFTER_MS)
        return other not in attendance.present and not has_just_left

    async def _take_step(self, live: LiveGame, action: Action) -> None:
        """Take a step as the server. It is dropped if another server has stored a step since it was decided on."""
        pending = PendingAction(action, ON_THE_LOOP, arrived_ms=self._time.now_ms(), expect_stored=live.stored_steps)
        try:
            await self._games.apply(live, pending)
        except Refusal as refusal:
            if not Reason.MOVED_ON.matches(refusal):
                raise

    async def _must_wait(self, live: LiveGame) -> bool:
        """Whether ending an organiser's pause would start a clock while a player is away."""
        live.attendance.place_elsewhere(await self._peers.sides_elsewhere(live.number), self._time.now_ms())
        match, event = _match(live), _match(live).info.tournament
        is_timed = match.clocks or (event and event.noshow_s and match.plies < 2)
        return bool(is_timed) and Pause.ADJOURNED not in match.pauses and len(live.attendance.present) < 2

    async def _require_absence(self, live: LiveGame, side: int) -> None:
        await self._games.current(live, ON_THE_LOOP)
        self.place_elsewhere(live, await self._peers.sides_elsewhere(live.number))
        name, since = _match(live).info.players[side], _absent_since(live, side)
        if since is not None and self._time.now_ms() >= since + claim_after_ms(_match(live)):
            return
        if live.between_two and side not in await self._dao.seated(live.number):
            return  # the opponent was removed, and up to stored format 7 that did not end their games
        if not _players_clock_runs(live):
            raise Reason.CLOCK_STOPPED.refusal()
        if since is None:
            raise Reason.OPPONENT_PRESENT.refusal(name=name)
        raise Reason.OPPONENT_MAY_RETURN.refusal(name=name, seconds=math.ceil(self._claim_in_ms(live, since) / 1000))

    def _claim_in_ms(self, live: LiveGame, absent_since: int) -> int:
        return max(0, absent_since + claim_after_ms(_match(live)) - self._time.now_ms())

    def _remind(
        self, live: LiveGame, sides: set[int], reminder: TurnCame | Missed | Unpaused | FinishedMeanwhile
    ) -> None:
        """Tell those of these sides who do not attend the game. They may be online all the same."""

        async def send(number: int, absent: set[int]) -> None:
            with contextlib.suppress(StorageError):
                for side, user in (await self._dao.seated(number)).items():
                    if side in absent:
                        await self._hub.broadcast(user.id, reminder)

        info, away = _match(live).info, sides - live.attendance.present
        if absent := {side for side in away if self._host_reminders.lets_through(info, side, reminder)}:
            self._tasks.start(send(live.number, absent))

    def _set_alarm(self, live: LiveGame) -> None:
        """Set a timer for the next flag, absence or end of a pause. An earlier one stays: a review does no harm."""
        clock, present, alarm = live.clock, len(live.attendance.present), self._alarms.get(live)
        due = clock.restart_pause_ends(present) if clock.paused_by_restart else self._flag_falls(live)
        if due is not None and present < 2:
            due = min([due, *(since + MISSED_AFTER_MS for since in _unannounced_absences(live).values())])
        if alarm:
            if due is not None and alarm[0] <= due:
                return
            self._alarms.pop(live)[1].cancel()
        if due is not None:
            self._alarms[live] = due, self._time.call_at(due, lambda: self._on_alarm(live))

    def _on_alarm(self, live: LiveGame) -> None:
        del self._alarms[live]
        self._review_soon(live)

    def _review_soon(self, live: LiveGame) -> None:
        if live not in self._reviewing:
            self._tasks.start(self._review(live))
        self._reviewing[live] = True

    async def _review(self, live: LiveGame) -> None:
        try:
            while self._reviewing[live]:
                self._reviewing[live] = False
                try:
                    async with live.lock:
                        await self._do_what_is_due(live, self._time.now_ms())
                except StorageError:
                    self._reviewing[live] = True
                    await asyncio.sleep(_RETRY_S)
        except Refusal as refusal:
            if is_gone(refusal) or Reason.GAME_OVER.matches(refusal):
                live.clock.stop_for_good()
            elif not Reason.CONTENDED.matches(refusal):  # the rules have refused the referee's own step: a bug
                raise
        finally:
            del self._reviewing[live]
        self._set_alarm(live)

    async def _do_what_is_due(self, live: LiveGame, now_ms: int) -> None:
        await self._games.current(live, ON_THE_LOOP)
        clock, attendance, match = live.clock, live.attendance, _match(live)
        if _waits_for_both(match) or _is_left_to_the_computer(live):
            attendance.place_elsewhere(await self._peers.sides_elsewhere(live.number), now_ms)
        pause_is_over = (ends := clock.restart_pause_ends(len(attendance.present))) is not None and now_ms >= ends
        both_are_back = _waits_for_both(match) and len(attendance.present) == 2 and Pause.ORGANISER not in match.pauses
        if both_are_back and Pause.ABSENCE in match.pauses and live.between_two:
            both_are_back = not await self._is_busy_elsewhere(live)
        if both_are_back or (pause_is_over and match.can_run_out):
            await self._take_step(live, Resume())
        elif pause_is_over:
            self._end_the_wait(live)
        elif self._is_out_of_time(live, now_ms):
            await self._call_the_flag(live, now_ms)
        elif _is_left_to_the_computer(live):
            await self._take_step(live, Wait())
        for side, since in _unannounced_absences(live).items():
            if now_ms >= since + MISSED_AFTER_MS:
                attendance.missed[side], claim_in_ms = True, self._claim_in_ms(live, since)
                self._hub.publish(live.number, PresenceChanged(side, match.info.players[side], claim_in_ms))
                if claim_in_ms:
                    self._remind(live, {side}, Missed(live.number, live.ref.kind, match.info.players, claim_in_ms))


def claim_after_ms(match: MatchState) -> int:
    """How long a player may be away: half a minute, or a tenth of the base time if that is longer."""
    control = match.info.terms.clock
    return max(_CLAIM_AFTER_MS, control.base_ms // 10 if control else 0)


async def _never_spare(live: LiveGame) -> bool:
    return False


def _players_clock_runs(live: LiveGame) -> bool:
    """And not merely the time for a first move."""
    return live.clock.running and _match(live).clock is ClockState.RUNNING


def _waits_for_both(match: MatchState) -> bool:
    return bool(match.pauses & PAUSES_UNTIL_BOTH_COME)


def _is_left_to_the_computer(live: LiveGame) -> bool:
    """Whether the user has left a game against the computer while the clock runs."""
    return not live.attendance.present and live.clock.running and not live.between_two


def _match(live: LiveGame) -> MatchState:
    assert live.match is not None
    return live.match


def _absent_since(live: LiveGame, side: int) -> int | None:
    """An absence counts only while a clock runs."""
    if _players_clock_runs(live) and live.between_two and side not in live.attendance.present:
        return max(live.attendance.left_ms[side], live.clock.running_since)
    return None


def _unannounced_absences(live: LiveGame) -> dict[int, int]:
    sides = [side for side in (0, 1) if not live.attendance.missed[side]]
    return {side: since for side in sides if (since := _absent_since(live, side)) is not None}
