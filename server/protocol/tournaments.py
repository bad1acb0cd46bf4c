"""Making, entering and running a tournament."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from server.games.customs import all_of
from server.games.match.kinds import MatchKinds
from server.games.match.results import RULINGS, VOID
from server.games.match.terms import Terms
from server.games.refusal import Refusal
from server.play.events import NobodyCame
from server.play.organising.arbiter import Arbiter, Ruled
from server.play.people.accounts import read_user
from server.play.reasons import Reason
from server.play.tournaments.service import Tournaments
from server.play.tournaments.settings import checked_settings
from server.protocol.caller import Caller
from server.protocol.lessons import checked_rule, gains_words
from server.protocol.messages import Named, Number, Request
from server.protocol.tournament_news import TournamentNotice, notice_of
from server.protocol.tournament_overview import TournamentOverview, overview_of
from server.store.tournament_rows import Format
from server.words import Words, joined, tr


class CreateTournament(Request[TournamentOverview], frozen=True):
    name: str
    format: Format
    length: Number  # a Swiss's rounds, an arena's minutes, or how often two meet in a round robin
    terms: Terms
    manual: bool = False
    break_s: Number | None = None
    noshow_s: Number | None = None
    people: Named | None = None  # to enter


class EntriesChanged(TournamentOverview, kw_only=True):
    changed: Sequence[str]
    suspended: Sequence[str]  # and so left out
    summary: Words


class JoinTournament(Request[EntriesChanged], frozen=True):
    tournament: Number
    people: Named | None = None  # None is the caller


class LeaveTournament(Request[EntriesChanged], frozen=True):
    tournament: Number
    people: Named | None = None


class ByeGiven(Struct):
    round: int
    summary: Words


class GiveBye(Request[ByeGiven], frozen=True):
    tournament: Number
    id: str
    round: Number | None = None  # it is refused unless this is the next


class BoardRuling(Struct):
    round: int
    board: int
    game: int | None
    result: str
    changed: bool


class BoardRuled(Struct):
    ruled: BoardRuling
    summary: Words


class RuleBoard(Request[BoardRuled], frozen=True):
    tournament: Number
    round: Number
    board: Number
    ruling: str
    was: str | None = None  # it is refused if the result is another by now


class RunTournament(Request[TournamentOverview], frozen=True):
    tournament: Number
    action: Literal["start", "next", "resume", "stop"]


class NamedEntrant(Struct):
    id: str
    real_name: str | None


class NamedEntrants(Struct):
    people: Sequence[NamedEntrant]


class NameEntrants(Request[NamedEntrants], frozen=True):
    """For an organiser, who is to confirm something that hits them."""

    tournament: Number


class TournamentsAtLogin(Struct):
    playing: Sequence[TournamentOverview]
    deserted: Sequence[TournamentNotice]


class CatchUpOnTournaments(Request[TournamentsAtLogin], frozen=True):
    is_urgent = True  # a login is admitted as a whole


class TournamentHandlers:
    def __init__(self, tournaments: Tournaments, arbiter: Arbiter, kinds: MatchKinds) -> None:
        self._tournaments = tournaments
        self._arbiter = arbiter
        self._kinds = kinds

    async def create(self, caller: Caller, request: CreateTournament) -> TournamentOverview:
        settings = checked_settings(
            request.name,
            request.format,
            request.length,
            self._kinds.checked(request.terms),
            is_manual=request.manual,
            break_s=request.break_s,
            noshow_s=request.noshow_s,
        )
        made = await self._tournaments.create(
            caller.actor, settings, request.people.people() if request.people else None
        )
        return overview_of(self._kinds, made, caller.actor)

    async def join(self, caller: Caller, request: JoinTournament) -> EntriesChanged:
        named = request.people.people() if request.people else None
        entered, left_out = await self._tournaments.join(caller.actor, request.tournament, named)
        names, suspended = [each.name for each in entered], [each.name for each in left_out]
        said = [tr("Entered: {names}.", names=all_of(names)) if names else tr("Nobody new is entered.")]
        if suspended:
            said.append(tr("Left out, as they are suspended: {names}.", names=all_of(suspended)))
        shown = overview_of(self._kinds, await self._tournaments.overview(request.tournament), caller.actor)
        return EntriesChanged(**asdict(shown), changed=names, suspended=suspended, summary=joined(" ", said))

    async def leave(self, caller: Caller, request: LeaveTournament) -> EntriesChanged:
        named = request.people.people() if request.people else None
        names = [each.name for each in await self._tournaments.withdraw(caller.actor, request.tournament, named)]
        summary = tr("Withdrawn: {names}.", names=all_of(names)) if names else tr("None of them was playing.")
        shown = overview_of(self._kinds, await self._tournaments.overview(request.tournament), caller.actor)
        return EntriesChanged(**asdict(shown), changed=names, suspended=(), summary=summary)

    async def give_bye(self, caller: Caller, request: GiveBye) -> ByeGiven:
        given = await self._tournaments.give_bye(caller.actor, request.tournament, read_user(request.id), request.round)
        summary = tr("{name} has a half-point bye in round {round}.", name=given.name, round=given.bye_round)
        return ByeGiven(given.bye_round, summary)

    async def rule(self, caller: Caller, request: RuleBoard) -> BoardRuled:
        place, rule = (request.tournament, request.round, request.board), checked_rule(request.ruling, request.was)
        if game := (await self._tournaments.board(*place)).game:
            ruled = await self._arbiter.rule(caller.actor, game, rule)
        else:
            ruled = Ruled(await self._tournaments.rule_on_board(caller.actor, *place, rule.ruling, rule.seen), {})
        result = rule.ruling if RULINGS[rule.ruling].is_forfeit else RULINGS[rule.ruling].outcome
        said = (
            tr("Board {board} of round {round} now has the result {result}.")
            if ruled.has_changed
            else tr("Board {board} of round {round} already has the result {result}.")
        ).filled(board=request.board, round=request.round, result=VOID if rule.ruling == VOID else result)
        ruling = BoardRuling(request.round, request.board, game, result, ruled.has_changed)
        return BoardRuled(ruling, joined(" ", [said, *gains_words(ruled.gains)]))

    async def run(self, caller: Caller, request: RunTournament) -> TournamentOverview:
        service = self._tournaments
        actions = {"start": service.start, "next": service.next_round, "resume": service.resume, "stop": service.stop}
        overview = await actions[request.action](caller.actor, request.tournament)
        offline = await service.offline(overview.tournament) if request.action == "start" else None
        shown = overview_of(self._kinds, overview, caller.actor, offline)
        for game in shown.running_games if request.action == "resume" else ():
            try:
                await self._arbiter.resume(caller.actor, game)
            except Refusal as refusal:
                if not Reason.GAME_OVER.matches(refusal):
                    raise
        return shown

    async def name_entrants(self, caller: Caller, request: NameEntrants) -> NamedEntrants:
        people = await self._tournaments.players(caller.actor, request.tournament)
        return NamedEntrants([NamedEntrant(each.user.name, each.profile.real_name) for each in people])

    async def catch_up(self, caller: Caller, request: CatchUpOnTournaments) -> TournamentsAtLogin:
        playing, deserted = await self._tournaments.at_login(caller.actor)
        notices = [notice_of(NobodyCame(e.header.number, e.settings.name, e.header.round)) for e in deserted]
        return TournamentsAtLogin([overview_of(self._kinds, each, caller.actor) for each in playing], notices)
