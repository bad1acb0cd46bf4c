"""Directors do what nobody asks for in running tournaments: they pair rounds, time breaks, and finish.

A director keeps nothing that matters in memory. It looks at what is stored, does the one thing that is due, and looks
again. Each server has one for every running tournament, and when two act at once the database lets one of them.

    it stands                                   the director
    paused                                      pairs nobody, and leaves it held
    held by a restart, a sleep or a past pause  waits for the players, or for two minutes after the first
    with games running                          keeps them in memory, so that their clocks run
    with a no-show due, and no player online    pauses it, and nobody forfeits
    with a dropout whose forfeit is corrected   brings them back
    with a player who has forfeited twice       withdraws them
    left with fewer than two by such dropouts   waits for them to be brought back
    with an ending and no game running          finishes it
    asked for a round, or its break is over     pairs
    between rounds, and not manual              starts the break
    an arena with time left                     pairs whoever is free
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from infra.locks import FairLock, KeyedLocks
from infra.pacing import paced
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.match.state import Pause
from server.games.refusal import Code, Refusal
from server.play import topics
from server.play.events import Changed, DroppedOut, GameFinished, NobodyCame, PairingFailed, Woke
from server.play.hub import Hub
from server.play.live.clock import RESTART_PAUSE_MS
from server.play.live.game import LiveGame
from server.play.live.games import LiveGames
from server.play.live.playtime import PlayTime
from server.play.live.referee import Referee
from server.play.live.replay import ON_THE_LOOP
from server.play.people.presence import Presence
from server.play.reasons import Reason
from server.play.tournaments.countdown import Countdown
from server.play.tournaments.fide import GacruxFailed
from server.play.tournaments.news import concerned, news, player_topic
from server.play.tournaments.pairer import Pairer
from server.play.tournaments.records import Records
from server.play.tournaments.tournament import Tournament
from server.store.people import PeopleDao
from server.store.tournament_rows import (
    Entrant,
    Format,
    Header,
    Pairing,
    PauseCause,
    State,
    TournamentEnding,
    TournamentPause,
    Withdrawal,
)
from server.store.tournaments import Change, TournamentDao

log = logging.getLogger(__name__)

LOOK_EVERY_S = 1.0
_PATIENCE_S = 5.0  # of a command, while a round is being paired
_LONGEST_RETRY_S = 30.0


@dataclass
class _Desk:
    """One tournament's director."""

    number: int
    lock: FairLock = field(default_factory=FairLock)
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    seen: Tournament | None = None
    games: dict[int, LiveGame] = field(default_factory=dict)
    free_since_ms: dict[int, int] = field(default_factory=dict)
    first_back_ms: int | None = None
    attempts: int = 0  # to pair the coming round
    failure: str | None = None
    failures: int = 0
    retries_at: float = 0.0


class Directors:
    def __init__(
        self,
        dao: TournamentDao,
        people: PeopleDao,
        records: Records,
        pairer: Pairer,
        countdown: Countdown,
        live: LiveGames,
        referee: Referee,
        presence: Presence,
        time: PlayTime,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._dao = dao
        self._people = people
        self._records = records
        self._pairer = pairer
        self._countdown = countdown
        self._live = live
        self._referee = referee
        self._presence = presence
        self._time = time
        self._hub = hub
        self._tasks = tasks
        self._desks: dict[int, _Desk] = {}
        self._sparing = KeyedLocks()
        hub.listen(GameFinished, self._note_result)
        hub.listen(Woke, self._note_sleep)
        referee.spares_no_show = self._spares_no_show

    async def watch(self, *, has_peers: bool) -> None:
        """Take up the tournaments that were running at the start, and those that other servers start."""
        while True:
            with contextlib.suppress(StorageError):
                for number in await self._dao.numbers(State.RUNNING):
                    self.take_up(number)
                if not has_peers:
                    return
            await asyncio.sleep(LOOK_EVERY_S)

    def take_up(self, number: int, seen: Tournament | None = None) -> None:
        """Its players are told of what has happened since it was `seen`."""
        if number not in self._desks:
            self._desks[number] = _Desk(number, seen=seen)
            self._tasks.start(self._direct(self._desks[number]))

    @contextlib.asynccontextmanager
    async def turn(self, number: int, *, may_interrupt: bool = False) -> AsyncIterator[None]:
        """Change entrants within this, or a large round could be paired in vain again and again.

        With `may_interrupt` it does not wait for the first attempt at a round, which is then paired anew.
        """
        async with contextlib.AsyncExitStack() as stack:
            if (desk := self._desks.get(number)) and not (may_interrupt and desk.attempts <= 1):
                try:
                    async with asyncio.timeout(_PATIENCE_S):
                        await stack.enter_async_context(desk.lock)
                except TimeoutError:
                    raise Reason.TOURNAMENT_BUSY.refusal() from None
            yield

    async def do_what_is_due(self, number: int) -> None:
        """Now. What fails or takes long is left to the director."""
        if (desk := self._desks.get(number)) and (advancing := self._tasks.start(self._advance(desk))):
            desk.retries_at = 0
            await asyncio.wait([advancing], timeout=_PATIENCE_S)
            desk.woken.set()

    def failure(self, header: Header) -> str | None:
        """Why the round after this one is not paired yet. Its reader may have seen a new round before the director."""
        desk = self._desks.get(header.number)
        return desk.failure if desk and desk.seen and _stage(desk.seen.header) == _stage(header) else None

    def announce(self, number: int, *, only_results: bool = False) -> None:
        """Have pages read it again, on every server. The list of tournaments shows no results."""
        self._hub.changed(topics.tournament(number))
        if not only_results:
            self._hub.changed(topics.TOURNAMENTS)

    def running(self) -> list[Tournament]:
        """As of the last look."""
        return [desk.seen for desk in self._desks.values() if desk.seen and desk.seen.header.state is State.RUNNING]

    def with_player(self, user_id: str) -> list[int]:
        """As of the last look."""
        return [number for number, desk in self._desks.items() if not desk.seen or user_id in desk.seen.by_user]

    def paused(self) -> list[int]:
        """As of the last look."""
        return [number for number, desk in self._desks.items() if not desk.seen or desk.seen.header.pause]

    async def offline(self, tournament: Tournament) -> list[Entrant]:
        """Of those who have not withdrawn."""
        online = await self._presence.online_among([*tournament.active])
        return [each for user_id, each in tournament.active.items() if user_id not in online]

    def _note_result(self, event: GameFinished) -> None:
        """Only a round's last result or a correction makes anything due. The others wait for the next look."""
        if event.info.tournament is None:
            return
        self.announce(number := event.info.tournament.tournament, only_results=True)
        desk = self._desks.get(number)
        has_rounds = desk and desk.seen and desk.seen.settings.format is not Format.ARENA
        if desk and has_rounds and (event.game not in desk.games or all(live.result for live in desk.games.values())):
            desk.woken.set()

    def _note_sleep(self, _: Woke) -> None:
        self._countdown.note_restart()
        self._records.forget()
        for desk in self._desks.values():
            desk.first_back_ms = None
            self.announce(desk.number)

    async def _spares_no_show(self, live: LiveGame) -> bool:
        """The referee holds the game's lock, which a director may be waiting for, so this must not take the desk's."""
        assert live.match and live.match.info.tournament
        async with self._sparing[number := live.match.info.tournament.tournament]:
            while True:
                tournament = await self._records.tournament(number)
                header = tournament.header
                if tournament.is_deserted:
                    return True
                # One that is stopped must be able to end, even if its players never come.
                if header.ending or await self._presence.online_among(tournament.expected()):
                    return False
                if header.pause:
                    return True
                paused = self._countdown.held(header)._replace(pause=TournamentPause(PauseCause.NOBODY_CAME))
                if await self._dao.change(Change(paused)):
                    self._tasks.start(self._tell_organisers(NobodyCame(number, header.settings.name, header.round)))
                    return True

    async def _direct(self, desk: _Desk) -> None:
        try:
            while not desk.seen or desk.seen.header.state is not State.FINISHED:
                desk.woken.clear()
                await self._advance(desk)
                await self._wait(desk)
        finally:
            del self._desks[desk.number]

    async def _wait(self, desk: _Desk) -> None:
        header = desk.seen.header if desk.seen else None
        with contextlib.ExitStack() as stack, contextlib.suppress(TimeoutError):
            if header and not self._countdown.is_held(header) and (left_ms := self._countdown.left_ms(header)):
                stack.callback(self._time.call_at(self._time.now_ms() + left_ms, desk.woken.set).cancel)
            async with asyncio.timeout(LOOK_EVERY_S):
                await desk.woken.wait()

    async def _advance(self, desk: _Desk) -> None:
        try:
            async with desk.lock:
                while await self._step(desk, await self._look(desk)):
                    pass
        except StorageError:
            pass
        except Exception as error:
            await self._report(desk, error)

    async def _look(self, desk: _Desk) -> Tournament:
        before, now = desk.seen, await self._records.tournament(desk.number)
        desk.seen = now
        # Outages are cut out of play time only while something is known to be timed.
        self._time.count_clocks(_is_timed(now) - _is_timed(before))
        if before and _stage(before.header) != _stage(now.header):
            desk.attempts, desk.failure, desk.failures = 0, None, 0
        if before is not now:
            await self._tell_of_changes(before, now)
        return now

    async def _tell_of_changes(self, before: Tournament | None, now: Tournament) -> None:
        """Whoever made them: this director, a command, another server or the shell."""
        self.announce(now.header.number, only_results=bool(before and before.header.revision == now.header.revision))
        async for user_id, event in paced(news(before, now) if before else ()):
            self._hub.publish(user_id, event)
        async for user_id in paced(concerned(before, now)):
            self._hub.publish(player_topic(user_id), Changed())

    async def _step(self, desk: _Desk, tournament: Tournament) -> bool:
        """Returns whether to look again at once."""
        header = tournament.header
        if header.state is not State.RUNNING:
            return False
        is_held, is_arena = self._countdown.is_held(header), header.settings.format is Format.ARENA
        if not is_held or header.pause:
            desk.first_back_ms = None
        elif await self._players_are_back(desk, tournament):
            return await self._change(Change(await self._countdown.going(header, header.left_ms)))
        await self._mind_the_games(desk, tournament, players_are_due=not is_held or desk.first_back_ms is not None)
        if cleared := tournament.cleared():
            return await self._bring_back(header, cleared)
        if is_arena and await self._time_is_up(tournament):
            return await self._finish(tournament, header.ending or TournamentEnding.PLAYED_OUT)
        if tournament.unfinished and not is_arena:
            return False
        if tournament.ending and not tournament.unfinished:
            return await self._finish(tournament, tournament.ending)
        if dropouts := tournament.dropouts():
            return await self._withdraw(header, dropouts)
        if not is_arena:
            return await self._between_rounds(desk, tournament)
        if not (header.ending or header.pause):
            desk.attempts += 1
            await self._pairer.pair_the_free(tournament, desk.free_since_ms)
        return False

    async def _withdraw(self, header: Header, dropouts: Sequence[Entrant]) -> bool:
        withdrawn = [each._replace(withdrawn=Withdrawal.FORFEITS) for each in dropouts]
        if await self._dao.change(Change(header, withdrawn, heeds_results=True)):
            names = [each.name for each in dropouts]
            await self._tell_organisers(DroppedOut(header.number, header.settings.name, header.round, names))
        return True

    async def _bring_back(self, header: Header, cleared: Sequence[Entrant]) -> bool:
        """One who has been suspended meanwhile stays out."""
        keys = await self._dao.admissible([each.user_id for each in cleared if each.user_id])
        admitted = {each.user_id for each in keys}
        back = [each._replace(withdrawn=None if each.user_id in admitted else Withdrawal.BARRED) for each in cleared]
        return await self._change(Change(header, back, admits=keys))

    async def _between_rounds(self, desk: _Desk, tournament: Tournament) -> bool:
        header, settings = tournament.header, tournament.settings
        if tournament.waits_for_dropouts:
            return False
        if not (header.is_asked or len(tournament.active) < 2):
            if settings.is_manual:
                return False
            if header.left_ms is None and (settings.break_s or self._countdown.is_held(header)):
                return await self._change(Change(await self._countdown.set(header, 1000 * settings.break_s)))
            if header.left_ms is not None and not await self._time_is_up(tournament):
                return False
        if header.pause or time.monotonic() < desk.retries_at:
            return False
        desk.attempts += 1
        await self._pairer.pair_round(tournament)
        return True

    async def _time_is_up(self, tournament: Tournament) -> bool:
        """Only once the database has answered, since an outage may yet give time back."""
        header = tournament.header
        if self._countdown.is_held(header):
            return False
        if self._countdown.left_ms(header):
            await self._dao.note_countdown(self._countdown.noted(header))
            return False
        await self._time.confirm()
        return not self._countdown.left_ms(header)

    async def _players_are_back(self, desk: _Desk, tournament: Tournament) -> bool:
        offline, now_ms = await self.offline(tournament), self._time.now_ms()
        if len(offline) < len(tournament.active) and desk.first_back_ms is None:
            desk.first_back_ms = now_ms
        has_waited = desk.first_back_ms is not None and now_ms >= desk.first_back_ms + RESTART_PAUSE_MS
        return has_waited or not offline

    async def _mind_the_games(self, desk: _Desk, tournament: Tournament, *, players_are_due: bool) -> None:
        desk.games = {each.game: self._live.open(each.game) for each in tournament.unfinished if each.game}
        pairings = {each.game: each for each in tournament.unfinished}
        for number, live in desk.games.items():
            try:
                if not live.loaded:
                    async with live.lock:
                        await self._live.current(live, ON_THE_LOOP)
            except Refusal as refusal:
                if refusal.code is not Code.NO_GAME:
                    raise
                if refusal.reason != "newer-rules":  # which a newer server of the cluster looks after
                    await self._dao.void(number)  # it is damaged or deleted, so not even an organiser could rule on it
            else:
                if players_are_due:
                    self._referee.start_the_wait(live)
                if _is_given_up(tournament, pairings[number], live):
                    await self._referee.wait_no_longer(live)

    async def _finish(self, tournament: Tournament, ending: TournamentEnding) -> bool:
        header = tournament.header._replace(state=State.FINISHED, ending=ending)
        return await self._change(Change(header._replace(is_asked=False, pause=None, left_ms=None)))

    async def _change(self, change: Change) -> bool:
        await self._dao.change(change)
        return True  # also if someone else was quicker

    async def _report(self, desk: _Desk, error: Exception) -> None:
        """The organisers hear of the first failure in a row, and `failure` tells of it until the next round."""
        is_foreseen = isinstance(error, GacruxFailed)
        desk.failure = f"the pairing program failed: {error}" if is_foreseen else "the server failed; its log says why"
        desk.failures += 1
        desk.retries_at = time.monotonic() + min(2.0 ** min(desk.failures - 1, 10) - 1, _LONGEST_RETRY_S)
        log.error("tournament %d: %s", desk.number, desk.failure, exc_info=None if is_foreseen else error)
        self.announce(desk.number)
        if desk.failures == 1 and desk.seen:
            about = desk.number, desk.seen.settings.name, desk.seen.header.round + 1
            await self._tell_organisers(PairingFailed(*about, desk.failure))

    async def _tell_organisers(self, event: DroppedOut | NobodyCame | PairingFailed) -> None:
        with contextlib.suppress(StorageError):
            user_ids = {each.id for each in await self._people.organisers()}
            if (header := await self._dao.header(event.tournament)) and header.owner:
                user_ids.add(header.owner)
            for user_id in user_ids:
                await self._hub.broadcast(user_id, event)


def _is_given_up(tournament: Tournament, pairing: Pairing, live: LiveGame) -> bool:
    """Whether a board waits for a first move from nobody who is still expected, so that a no-show should end it."""
    if tournament.header.pause or not (live.match and Pause.ABSENCE in live.match.pauses and live.match.plies < 2):
        return False
    absent = [each for side, each in enumerate((pairing.white, pairing.black)) if side not in live.attendance.present]
    return bool(tournament.header.ending or (absent and all(tournament.entrants[e].withdrawn for e in absent if e)))


def _stage(header: Header) -> tuple[State, int]:
    return header.state, header.round


def _is_timed(tournament: Tournament | None) -> bool:
    return tournament is not None and tournament.header.left_ms is not None
