"""What players and staff can do with tournaments, and see of them."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from infra.token_bucket import KeyedBuckets
from server.games.match.results import RULINGS, VOID
from server.play.events import TournamentNews
from server.play.people.actor import Actor
from server.play.people.finder import People, PeopleFinder
from server.play.people.reach import Reach, seems_to_direct
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.tournaments import entries
from server.play.tournaments.countdown import Countdown
from server.play.tournaments.director import Directors
from server.play.tournaments.news import organisers_notices, players_notice
from server.play.tournaments.records import Records
from server.play.tournaments.settings import MOST_UNFINISHED
from server.play.tournaments.standings import Standings
from server.play.tournaments.tournament import Tournament
from server.play.wall import MOST_BOARDS, Wall, WallBoards
from server.store.audit import Deed, LogEntry
from server.store.paging import BEYOND_EVERY_NUMBER, upper_bound
from server.store.people import Person
from server.store.tournament_rows import (
    Entrant,
    Format,
    Header,
    Pairing,
    PauseCause,
    Settings,
    State,
    TournamentEnding,
    TournamentPause,
    Withdrawal,
)
from server.store.tournaments import Change, Listed, TournamentDao
from server.store.users import Profile, User

_FINISHED_A_PAGE = 20
_ATTEMPTS = 10  # each further one means that another server was quicker
_OWN_ENTRIES_A_SECOND, _OWN_ENTRIES_AT_ONCE = 0.2, 20


class Overview(NamedTuple):
    tournament: Tournament
    left_ms: int | None  # of its break, or of an arena
    is_held: bool  # by a restart, a sleep or a pause, until its players are back
    failure: str | None  # of the last attempt to pair


class Tournaments:
    def __init__(
        self,
        dao: TournamentDao,
        records: Records,
        directors: Directors,
        countdown: Countdown,
        roles: Roles,
        finder: PeopleFinder,
        wall: Wall,
    ) -> None:
        self._dao = dao
        self._records = records
        self._directors = directors
        self._countdown = countdown
        self._roles = roles
        self._finder = finder
        self._wall = wall
        self._changing = KeyedLocks()
        self._own_entries = KeyedBuckets(_OWN_ENTRIES_A_SECOND, _OWN_ENTRIES_AT_ONCE)

    async def listing(
        self, user_id: str = "", before: int | None = None, most_finished: int = _FINISHED_A_PAGE
    ) -> tuple[list[Listed], bool]:
        """The running, the open and a page of the finished, and whether there are more. Later pages hold only those."""
        newest = partial(self._dao.newest, user_id=user_id, before=upper_bound(before))
        # In the order of a tournament's life, so that one that moves on between two reads is not missed.
        states = (State.OPEN, State.RUNNING) if before is None else ()
        found = {each.header.number: each for state in states for each in await newest(state, most=BEYOND_EVERY_NUMBER)}
        finished = await newest(State.FINISHED, most=most_finished + 1)
        for each in finished:
            found.pop(each.header.number, None)
        unfinished = sorted(found.values(), key=lambda each: (each.header.state is State.OPEN, -each.header.number))
        return [*unfinished, *finished[:most_finished]], len(finished) > most_finished

    async def entries_by_id(self) -> dict[str, list[tuple[int, Withdrawal | None]]]:
        return await self._dao.entries()

    async def overview(self, number: int) -> Overview:
        tournament = await self._records.tournament(number)
        header = tournament.header
        is_held = header.state is State.RUNNING and self._countdown.is_held(header)
        return Overview(tournament, self._countdown.left_ms(header), is_held, self._directors.failure(header))

    async def at_login(self, actor: Actor) -> tuple[list[Overview], list[Tournament]]:
        """The running ones that they play in, and those of their directing that are paused because nobody came."""
        own = [await self.overview(number) for number in self._directors.with_player(actor.user.id)]
        numbers = self._directors.paused() if actor.seems_staff else []
        paused = [await self._records.tournament(number) for number in numbers]
        deserted = [each for each in paused if each.is_deserted and seems_to_direct(actor, each.header.owner)]
        return [each for each in own if _plays(each.tournament, actor.user)], deserted

    def concerning(self, actor: Actor) -> tuple[list[Tournament], list[TournamentNews]]:
        """The running ones that they play in, and the news that still holds. It is from memory, up to a look old."""
        running = self._directors.running()
        notices = [notice for each in running if (notice := players_notice(each, actor.user.id))]
        for each in running:
            if seems_to_direct(actor, each.header.owner):
                notices += organisers_notices(each, self._directors.failure(each.header))
        return [each for each in running if _plays(each, actor.user)], notices

    async def players(self, actor: Actor, number: int) -> list[Person]:
        """Those who are in, for whoever directs it. The real names are those that the actor may see."""
        await (await self._roles.reach(actor)).require_tournament(number)
        is_named, people = (
            await self._roles.names_seen_by(actor),
            await self._people_in(await self._records.tournament(number)),
        )
        return [each if is_named(each.user.id) else each._replace(profile=Profile()) for each in people]

    async def offline(self, tournament: Tournament) -> list[Entrant]:
        return await self._directors.offline(tournament)

    async def standings(self, number: int) -> Standings:
        return await self._records.standings(number)

    async def last_standings(self, number: int) -> tuple[Standings, bool]:
        return await self._records.last_standings(number)

    async def pairings(self, number: int, round_number: int | None) -> tuple[Tournament, int, list[Pairing]]:
        """By default of the last round, and in an arena also those of its earlier games that still run."""
        tournament = await self._records.tournament(number)
        last = tournament.header.round
        if round_number is None:
            return tournament, last, [*(p for p in tournament.unfinished if p.round < last), *tournament.in_round(last)]
        if not 1 <= round_number <= last:
            raise Reason.NO_SUCH_ROUND.refusal(last=last)
        return tournament, round_number, tournament.in_round(round_number)

    async def boards(self, number: int) -> WallBoards:
        _, _, pairings = await self.pairings(number, None)
        games = [each.game for each in pairings if each.game]
        return WallBoards(await self._wall.boards(games[:MOST_BOARDS]), len(games) > MOST_BOARDS)

    async def board(self, number: int, round_number: int, board: int) -> Pairing:
        pairing = (await self._records.tournament(number)).pairings.get((round_number, board))
        if pairing is None or pairing.black is None:
            raise Reason.NO_SUCH_BOARD.refusal(round=round_number, board=board)
        return pairing

    async def create(self, actor: Actor, settings: Settings, named: People | None) -> Overview:
        """With these people in it, or not at all."""
        reach = await self._roles.reach(actor)
        if len([*await self._dao.numbers(State.OPEN), *await self._dao.numbers(State.RUNNING)]) >= MOST_UNFINISHED:
            raise Reason.TOO_MANY_TOURNAMENTS.refusal(most=MOST_UNFINISHED)
        people = _candidates(named, await reach.people(named, to_play=True))[0] if named else []
        keys = await self._dao.admissible([each.user.id for each in people])
        entrants = entries.joining(Tournament(Header(0, settings)), people, by_staff=True)
        log = [LogEntry(actor.user.id, Deed.TOURNAMENT, detail="new"), *_entry_log(actor, entrants, "join")]
        if (
            len(keys) < len(people)
            or (number := await self._dao.create(settings, entrants, keys, log, reach.teacher)) is None
        ):
            raise Reason.PEOPLE_CHANGED.refusal()
        self._directors.announce(number)
        return await self.overview(number)

    async def join(self, actor: Actor, number: int, named: People | None = None) -> tuple[list[Entrant], list[User]]:
        """With nobody named, the actor. Returns those who are entered, and those who are left out as suspended."""
        named, reach = await self._allowed(actor, named)
        found = await (reach.people(named, to_play=True) if reach else self._finder.find(named))
        (people, suspended), by_id = _candidates(named, found), {each.id for each in named.users}
        # Accounts, since an id can be suspended, or removed and taken again, while this waits for its turn.
        meant = await self._dao.admissible(user_ids := [each.user.id for each in people])

        async def decide(tournament: Tournament) -> Change:
            keys = {key.user_id: key for key in meant & await self._dao.admissible(user_ids)}
            if by_id - keys.keys():
                raise Reason.PEOPLE_CHANGED.refusal()
            entrants = entries.joining(tournament, [p for p in people if p.user.id in keys], by_staff=bool(reach))
            return Change(tournament.header, entrants, admits=[keys[each.user_id or ""] for each in entrants])

        async with self._directors.turn(number):
            return await self._enter(actor, number, "join", decide), suspended

    async def withdraw(self, actor: Actor, number: int, named: People | None = None) -> list[Entrant]:
        """A round that is being paired is paired again without them. That happens once, and later ones wait for it."""
        named, reach = await self._allowed(actor, named)
        users = [each.user for each in await (reach.entrants(number, named) if reach else self._finder.find(named))]
        why = Withdrawal.OWN_WISH if users == [actor.user] else Withdrawal.ORGANISER

        async def decide(tournament: Tournament) -> Change:
            entrants = entries.leaving(tournament, users, why)
            leaving = {each.user_id for each in entrants}
            if absent := next((user for user in named.users if user.id not in leaving), None):
                raise Reason.NOT_ENTERED.refusal(name=absent.name)
            return Change(tournament.header, entrants)

        async with self._directors.turn(number, may_interrupt=True):
            return await self._enter(actor, number, "withdraw", decide)

    async def give_bye(self, actor: Actor, number: int, user: User, round_number: int | None) -> Entrant:
        async def decide(tournament: Tournament) -> Change:
            return Change(tournament.header, [entries.resting(tournament, user, round_number)])

        reach = await self._roles.reach(actor)
        if not (reach.teaches(user.id) or await reach.has_tournament(number)):
            raise Reason.NOT_THEIR_PUPIL.refusal(name=user.name)
        async with self._directors.turn(number):
            [entrant] = await self._enter(actor, number, "bye", decide)
        return entrant

    async def start(self, actor: Actor, number: int) -> Overview:
        async def decide(tournament: Tournament) -> Change:
            header, settings = _unless_finished(tournament).header, tournament.settings
            if header.state is State.RUNNING:
                raise Reason.TOURNAMENT_STARTED.refusal()
            if len(tournament.active) < 2:
                raise Reason.TOO_FEW_ENTRANTS.refusal()
            rated = [
                tournament.active[p.user.id]._replace(rating=round(p.rating.rating), is_bot=p.profile.is_bot)
                for p in await self._people_in(tournament)
            ]
            rated.sort(key=lambda each: (-each.rating, each.user_id))
            is_arena = settings.format is Format.ARENA
            header = header._replace(state=State.RUNNING, dated_ms=calendar_ms(), is_asked=not is_arena)
            header = await self._countdown.going(header, 60_000 * settings.length if is_arena else None)
            if is_arena and len(await self.offline(tournament)) == len(rated):
                header = self._countdown.held(header)._replace(left_ms=header.left_ms)
            return Change(header, [each._replace(start_rank=rank) for rank, each in enumerate(rated, 1)])

        return await self._run(actor, number, "start", decide)

    async def next_round(self, actor: Actor, number: int) -> Overview:
        """It also cuts a break short, and ends a pause. One that has just finished by itself is left as it is."""

        async def decide(tournament: Tournament) -> Change | None:
            header = tournament.header
            if header.state is State.OPEN:
                raise Reason.TOURNAMENT_NOT_STARTED.refusal(tournament=number)
            if tournament.settings.format is Format.ARENA:
                raise Reason.ARENA_HAS_NO_ROUNDS.refusal()
            if tournament.unfinished:
                raise Reason.ROUND_RUNNING.refusal(round=header.round)
            if tournament.waits_for_dropouts:
                raise Reason.TOO_FEW_ENTRANTS.refusal()
            asked = header._replace(is_asked=True, pause=None)
            return None if header.state is State.FINISHED or asked == header else Change(asked)

        return await self._run(actor, number, "next", decide)

    async def stop(self, actor: Actor, number: int) -> Overview:
        """No more is paired, and the running games still count."""

        async def decide(tournament: Tournament) -> Change | None:
            if (header := tournament.header).ending:
                return None
            if tournament.is_deserted:  # or its games would wait for ever
                header = await self._countdown.going(header._replace(pause=None), header.left_ms)
            state = State.FINISHED if header.state is State.OPEN else header.state
            return Change(header._replace(state=state, ending=TournamentEnding.STOPPED))

        return await self._run(actor, number, "stop", decide)

    async def resume(self, actor: Actor, number: int) -> Overview:
        """However it was paused. Its games are the arbiter's to resume."""

        async def decide(tournament: Tournament) -> Change | None:
            if (header := tournament.header).state is State.OPEN:
                raise Reason.TOURNAMENT_NOT_STARTED.refusal(tournament=number)
            return Change(header._replace(pause=None)) if header.pause else None

        return await self._run(actor, number, "resume", decide)

    async def set_paused(self, reach: Reach, user_ids: Collection[str] | None, is_paused: bool) -> list[int]:
        """The running ones in which these are at least half of the players, or all. Returns those that changed.

        Those whom a pause named can always end it, whoever has joined or withdrawn since.
        """

        async def decide(tournament: Tournament) -> Change | None:
            header, active = tournament.header, tournament.active
            if header.state is not State.RUNNING or not reach.may_pause(header.owner, active.keys()):
                return None
            named = [] if user_ids is None else sorted(active[each].number for each in active.keys() & user_ids)
            is_meant = user_ids is None or 2 * len(named) >= max(len(active), 1)
            if not is_paused:
                is_meant = is_meant or _are_named_by_its_pause(tournament, user_ids or ())
                return Change(header._replace(pause=None)) if header.pause and is_meant else None
            if not is_meant or (header.pause and header.pause.cause is PauseCause.ORGANISER):
                return None
            return Change(self._countdown.held(header)._replace(pause=TournamentPause(PauseCause.ORGANISER, named)))

        return [each for each in sorted(await self._dao.numbers(State.RUNNING)) if await self._change(each, decide)]

    async def rule_on_board(
        self, actor: Actor, number: int, round_number: int, board: int, ruling: str, seen: str | None
    ) -> bool:
        """For one that has no game. `seen` is the result that the actor saw. Returns whether the result has changed."""
        await (await self._roles.reach(actor)).require_tournament(number)
        log = LogEntry(actor.user.id, Deed.TOURNAMENT, detail=f"result {number} {round_number} {board} {ruling}")
        for _ in range(_ATTEMPTS):
            pairing = await self.board(number, round_number, board)
            if pairing.result == ruling:
                return False
            if seen and not _is_as_seen(pairing, seen):
                raise Reason.BOARD_CHANGED.refusal(board=board, stands=pairing.result)
            if await self._dao.rule(number, pairing, ruling, log):
                self._directors.announce(number, only_results=True)
                await self._directors.do_what_is_due(number)
                return True
        raise Reason.TOURNAMENT_BUSY.refusal()

    async def rule_on_deleted(self, actor: Actor, game: int, ruling: str, seen: str | None) -> bool | None:
        """A game goes when both its players are removed, but its board stays. None if there is no such board."""
        place = await self._dao.of_deleted_game(game)
        return None if place is None else await self.rule_on_board(actor, *place, ruling, seen)

    async def _people_in(self, tournament: Tournament) -> list[Person]:
        users = [User(user_id, each.name) for user_id, each in tournament.active.items()]
        return await self._finder.find(People(users)) if users else []

    async def _allowed(self, actor: Actor, named: People | None) -> tuple[People, Reach | None]:
        if named and (named.groups or any(each.id != actor.user.id for each in named.users)):
            return named, await self._roles.reach(actor)
        if not self._own_entries.take(actor.key):
            raise Reason.ENTRY_RATE.refusal()
        return named or People([actor.user]), await self._roles.reach_if_staff(actor)

    async def _enter(
        self, actor: Actor, number: int, verb: str, decide: Callable[[Tournament], Awaitable[Change]]
    ) -> list[Entrant]:
        async def change(tournament: Tournament) -> Change | None:
            decided = await decide(_unless_finished(tournament))
            log = _entry_log(actor, decided.entrants, f"{verb} {number}")
            return decided._replace(log=log) if decided.entrants else None

        done = await self._change(number, change)
        return [*done.entrants] if done else []

    async def _run(
        self, actor: Actor, number: int, verb: str, decide: Callable[[Tournament], Awaitable[Change | None]]
    ) -> Overview:
        """What follows from the change is done before the answer, though it would be done after a kill too."""
        await (await self._roles.reach(actor)).require_tournament(number)
        seen = await self._records.tournament(number)
        try:
            await self._change(number, decide, [LogEntry(actor.user.id, Deed.TOURNAMENT, detail=f"{verb} {number}")])
        except StorageError:
            self._directors.take_up(number)  # it may have been stored all the same
            raise
        if seen.header.state is not State.FINISHED:
            self._directors.take_up(number, seen)
            await self._directors.do_what_is_due(number)
        return await self.overview(number)

    async def _change(
        self, number: int, decide: Callable[[Tournament], Awaitable[Change | None]], log: Sequence[LogEntry] = ()
    ) -> Change | None:
        async with self._changing[number]:
            for _ in range(_ATTEMPTS):
                change = await decide(await self._records.tournament(number))
                if change is None:
                    return None
                try:
                    if await self._dao.change(change._replace(log=[*change.log, *log])):
                        return change
                finally:  # a commit that fails may have been stored all the same
                    self._directors.announce(number)
        raise Reason.TOURNAMENT_BUSY.refusal()


def _candidates(named: People, people: Sequence[Person]) -> tuple[list[Person], list[User]]:
    """Of a group, staff are passed over, and so are the suspended, who are returned second."""
    by_id, suspended = {each.id for each in named.users}, [each.user for each in people if each.profile.is_suspended]
    if barred := next((each for each in suspended if each.id in by_id), None):
        raise Reason.PLAYER_SUSPENDED.refusal(name=barred.name)
    return [p for p in people if p.user.id in by_id or not (p.profile.is_suspended or p.profile.is_staff)], suspended


def _unless_finished(tournament: Tournament) -> Tournament:
    if tournament.header.ending:
        raise Reason.TOURNAMENT_OVER.refusal(tournament=tournament.header.number)
    return tournament


def _are_named_by_its_pause(tournament: Tournament, user_ids: Collection[str]) -> bool:
    named = tournament.header.pause.named if tournament.header.pause else ()
    remaining = {tournament.entrants[number].user_id for number in named} - {None}
    return bool(remaining) and remaining.issubset(user_ids)


def _is_as_seen(pairing: Pairing, seen: str) -> bool:
    """By outcome, as for a game: a void board is shown as a double forfeit."""
    return RULINGS[pairing.result or VOID].outcome == (RULINGS[seen].outcome if seen in RULINGS else seen)


def _entry_log(actor: Actor, entrants: Sequence[Entrant], detail: str) -> list[LogEntry]:
    others = [each.user_id for each in entrants if each.user_id != actor.user.id]
    return [LogEntry(actor.user.id, Deed.TOURNAMENT, each, detail=detail) for each in others]


def _plays(tournament: Tournament, user: User) -> bool:
    return tournament.header.state is State.RUNNING and (user.id in tournament.active or user.id in tournament.games)
