"""A teacher against many at once. Its games are ordinary ones between two, and `hosts.py` keeps the teacher at them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from infra.sql import Transaction
from infra.tasks import BackgroundTasks
from server.games.actions import PauseGame, Rule
from server.games.match.results import UNFINISHED, VOID
from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal
from server.play import topics
from server.play.games import Games
from server.play.hub import Hub
from server.play.live.games import LiveGames
from server.play.organising.hosts import Hosts
from server.play.organising.matchmaker import NewPair
from server.play.organising.room_monitor import Attendee, RoomMonitor
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.starter import NewMatch, Starter
from server.play.wall import MOST_BOARDS, Wall, WallBoard
from server.store.audit import Deed, LogEntry
from server.store.open_matches import OpenMatchDao
from server.store.simuls import HOST, SimulDao, SimulGame
from server.words import tr, trn

LARGEST_SIMUL = MOST_BOARDS  # in opponents
# Each further attempt means that a game has begun meanwhile, in this simul or for one of its players.
_ATTEMPTS = 5


class LeftOut(StrEnum):
    AWAY = "away"
    PLAYING = "playing"
    SEATED = "seated"  # at an unfinished board of this simul


class Seated(NamedTuple):
    games: Sequence[NewPair]
    left_out: Sequence[tuple[Attendee, LeftOut]]
    is_new: bool = False  # they are the first games of a simul


class SimulScore(Struct):
    """The host's, over all of its games. One that is void or aborted counts for nothing."""

    won: int
    drawn: int
    lost: int
    playing: int


class SimulBoard(Struct):
    id: str  # the pupil's
    real_name: str | None
    board: WallBoard  # their latest game
    is_away: bool
    has_offer: bool  # for the host to answer


class Simul(Struct):
    boards: Sequence[SimulBoard]  # each keeps its place when it starts again. None if there is no simul
    waiting: Sequence[int]  # the games in which the host can move, the one that has waited longest first
    score: SimulScore


class Simuls:
    def __init__(
        self,
        dao: SimulDao,
        open_matches: OpenMatchDao,
        roles: Roles,
        room_monitor: RoomMonitor,
        starter: Starter,
        games: Games,
        live: LiveGames,
        wall: Wall,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._dao = dao
        self._matches = open_matches
        self._roles = roles
        self._room = room_monitor
        self._starter = starter
        self._games = games
        self._live = live
        self._wall = wall
        self._hub = hub
        self._hosts = Hosts(dao, games, live, hub, tasks)

    async def seat(self, actor: Actor, named: People | None, terms: Terms | None, *, goes_on: bool = False) -> Seated:
        """Give each a board. They join the actor's simul if a game of it is unfinished, or with `goes_on`.

        As in pairing, those named by id need not be online, and of a group or of all only the free who are online play.
        With no `terms`, each has those of their last game in the simul, or else those of its first.
        """
        reach = await self._roles.reach(actor)
        _check(terms)
        for _ in range(_ATTEMPTS):
            if seated := await self._try_to_seat(actor, reach, named, terms, goes_on):
                return seated
        raise Reason.PEOPLE_CHANGED.refusal()

    async def next_game(self, actor: Actor, *, or_call: bool = False) -> int:
        """The one that has waited longest for the actor's move. With `or_call`, they are told when there is one."""
        games = await self._require_simul(actor)
        if waiting := _waiting(games):
            return waiting[0]
        if all(each.is_over for each in games):
            raise Refusal(Code.NO_GAME, tr("All the games of the simul are over."), "simul-over")
        is_called = or_call and self._hosts.call_when_due(actor.user.id)
        if is_called and (waiting := _waiting(await self._dao.games(actor.user.id))):  # a move has just come
            return waiting[0]
        advice = tr("You will be told when one does.") if is_called else ""
        raise Refusal(Code.NOT_YOUR_TURN, tr("No board waits for your move."), "no-board-waits", advice=advice)

    async def look(self, actor: Actor) -> Simul:
        reach = await self._roles.reach(actor)
        latest = _latest(games := await self._dao.games(actor.user.id))
        names = {each.number: each.real_name if reach.teaches(pupil_id) else None for pupil_id, each in latest.items()}
        present = await self._games.sides_present([each.number for each in latest.values() if not each.is_over])
        boards = []
        for board in await self._wall.boards(names, adjourned_too=True):
            live, is_away = self._live.get(board.game), 1 - HOST not in present.get(board.game, [1 - HOST])
            has_offer = bool(live and live.match and live.match.offers_to(HOST))
            boards.append(SimulBoard(board.players.black, names[board.game], board, is_away, has_offer))
        return Simul(boards, _waiting(games), _score(games))

    async def end(self, actor: Actor, *, keep: bool = False) -> SimulScore:
        """Its unfinished games become void, or with `keep` are paused and stay as ordinary games."""
        games = await self._require_simul(actor)
        action, deed, detail = (PauseGame(), Deed.PAUSE, "") if keep else (Rule(VOID, UNFINISHED), Deed.RESULT, VOID)
        instant_ms = self._games.now_ms()

        async def stop(game: int) -> None:
            log = LogEntry(actor.user.id, deed, game=game, detail=detail)
            try:
                await self._games.arbitrate(game, action, instant_ms, log)
            except Refusal as refusal:
                if refusal.code not in (Code.NO_GAME, Code.STALE):  # it has just ended, or is damaged
                    raise

        await asyncio.gather(*(stop(each.number) for each in games if not each.is_over))
        score = _score(await self._dao.games(actor.user.id))
        await self._dao.drop(actor.user.id, [each.number for each in games])
        self._hub.changed(topics.user(actor.user.id))
        return score

    async def _require_simul(self, actor: Actor) -> list[SimulGame]:
        await self._roles.reach(actor)
        if games := await self._dao.games(actor.user.id):
            return games
        raise Refusal(Code.NO_GAME, tr("You are giving no simul."), "no-simul", advice=tr("`simul PEOPLE` begins one."))

    async def _try_to_seat(
        self, actor: Actor, reach: Reach, named: People | None, terms: Terms | None, goes_on: bool
    ) -> Seated | None:
        """None if a game has begun since things were looked at."""
        host, by_id = actor.user, {user.id for user in named.users} if named else set()
        if host.id in by_id:
            raise Reason.PAIRED_WITH_SELF.refusal()
        found = await (reach.people(named) if named else self._room.online(reach))
        wanted = [each for each in found if each.user.id in by_id or not each.profile.is_staff]
        people, hosts_games = await self._room.attendees(wanted), await self._matches.of([host.id])
        on_the_clock = await self._matches.on_the_clock(host.id)
        stored = await self._dao.games(host.id)  # last, so that a game which it has just begun is not taken for another
        seen = {each.number for each in stored}
        if other := next((number for number in on_the_clock if number not in seen), None):
            raise Reason.NOT_FREE.refusal(name=host.name, game=other)
        earlier = stored if goes_on or not all(each.is_over for each in stored) else []
        latest = _latest(earlier)
        verdicts = [(each, _why_not(each, latest, each.person.user.id in by_id)) for each in people]
        pupils, left_out = [each for each, why in verdicts if not why], [(each, why) for each, why in verdicts if why]
        users = [each.person.user for each in pupils]
        if not users:
            return Seated([], left_out)
        if len({*latest, *(user.id for user in users)}) > LARGEST_SIMUL:
            message = trn("A simul has at most {most} board.", "A simul has at most {most} boards.", most=LARGEST_SIMUL)
            raise Refusal(Code.TOO_LONG, message, "simul-too-large")
        new = [
            NewMatch(terms or await self._terms_for(user.id, earlier), (host, user), in_simul=True) for user in users
        ]
        known = {match.number for each in (*hosts_games.values(), *(p.matches for p in pupils)) for match in each}

        def before(numbers: Sequence[int]) -> Transaction[None]:
            log = [
                LogEntry(host.id, Deed.PAIR, game=number, about=[user.id])
                for number, user in zip(numbers, users, strict=True)
            ]
            yield from self._matches.reserve_players([host.id, *(user.id for user in users)], known | seen, log)
            yield from self._dao.add(host.id, numbers, seen, anew=not earlier)

        if (numbers := await self._starter.start_together(new, before)) is None:
            return None
        await self._games.presence_stored()
        pairs = [NewPair(game, host.name, user.name) for game, user in zip(numbers, users, strict=True)]
        return Seated(pairs, left_out, is_new=not earlier)

    async def _terms_for(self, pupil_id: str, games: Sequence[SimulGame]) -> Terms:
        if not games:
            return Terms()
        return (await self._games.match(_latest(games).get(pupil_id, games[0]).number)).info.terms


def _check(terms: Terms | None) -> None:
    if terms and terms.rated:
        raise Refusal(Code.BAD_ARGUMENT, tr("A simul is never rated."), "rated-simul")
    if terms and terms.side not in (None, HOST):
        raise Refusal(Code.BAD_ARGUMENT, tr("In a simul you have White on every board."), "simul-colour")


def _why_not(attendee: Attendee, latest: dict[str, SimulGame], is_named: bool) -> LeftOut | None:
    """One who is named by id and cannot play refuses it all."""
    user, busy_in = attendee.person.user, attendee.busy_in
    if user.id in latest and not latest[user.id].is_over:
        return LeftOut.SEATED
    if not is_named:
        is_here = attendee.is_online and not attendee.person.profile.is_suspended
        return LeftOut.AWAY if not is_here else LeftOut.PLAYING if busy_in else None
    if attendee.person.profile.is_suspended:
        raise Reason.PLAYER_SUSPENDED.refusal(name=user.name)
    if busy_in:
        raise Reason.NOT_FREE.refusal(name=user.name, game=busy_in.number)
    return None


def _latest(games: Sequence[SimulGame]) -> dict[str, SimulGame]:
    """By the pupil's id, in the order of their first games."""
    return {each.pupil_id: each for each in games if each.pupil_id}


def _waiting(games: Sequence[SimulGame]) -> list[int]:
    waits = [(each.waits_since_ms, each.number) for each in games if each.waits_since_ms is not None and each.pupil_id]
    return [number for _, number in sorted(waits)]


def _score(games: Sequence[SimulGame]) -> SimulScore:
    outcomes = Counter(each.outcome for each in games)
    return SimulScore(outcomes["1-0"], outcomes["1/2-1/2"], outcomes["0-1"], sum(not each.is_over for each in games))
