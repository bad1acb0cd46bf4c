"""The list of tournaments, and how one of them stands."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from server.games.match.kinds import MatchKinds
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import Topic
from server.play.people.actor import Actor
from server.play.people.reach import seems_to_direct
from server.play.tournaments.service import Overview, Tournaments
from server.play.tournaments.tournament import Tournament
from server.protocol.caller import Caller
from server.protocol.messages import Feed, Number, R, Request
from server.protocol.tailored import Tailored
from server.protocol.tournament_news import ENDINGS, cause_of_failure
from server.store.tournament_rows import Entrant, Format, Header, PauseCause, State, TournamentEnding, Withdrawal
from server.words import Words, joined, tr, trn

WaitsFor = Literal["start", "resume", "pairing", "games", "entrants", "organiser", "players", "time", "break"]


class TournamentFacts(Struct, rename={"break_s": "break"}):
    tournament: int
    name: str
    format: Format
    length: int
    manual: bool
    break_s: int
    noshow: int
    terms: str
    state: State
    round: int
    ending: TournamentEnding | None
    pause: PauseCause | None
    dated_ms: int
    version: int


def facts_of(header: Header) -> dict[str, Any]:
    """As arguments for a subclass of `TournamentFacts`."""
    pause = header.pause.cause if header.pause and header.state is State.RUNNING else None
    progress = header.state, header.round, header.ending, pause, header.dated_ms, header.version
    return asdict(TournamentFacts(header.number, *header.settings, *progress))


class ListedTournament(TournamentFacts, omit_defaults=True):
    about: Sequence[Words]  # its format, its terms, and how many play
    players: int
    joined: bool
    shut_out: bool = False  # by an organiser. Only feeds and overviews tell


class TournamentList(Tailored):
    tournaments: Sequence[ListedTournament]
    more: bool


class ListTournaments(Request[TournamentList], frozen=True):
    before: Number | None = None


class ReadTournaments(Feed[TournamentList], frozen=True):
    """It does not tell who was in one that is finished."""

    finished: Number = 0  # how many of those to list

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.TOURNAMENTS]

    def is_public(self) -> bool:
        return True


class TournamentOverview(ListedTournament, Tailored, kw_only=True, omit_defaults=True):
    rounds: int | None
    waits_for: WaitsFor | None
    status: Words  # that in words. During a break or an arena it is the label for `left_ms`
    running: int
    running_games: Sequence[int]
    own_game: int | None
    own_withdrawal: Withdrawal | None
    left_ms: int | None
    held: bool
    failure: str | None
    too_many_rounds: bool
    # Only for staff.
    may_direct: bool = False
    dropouts: Sequence[str] | None = None
    offline: Sequence[str] | None = None  # before the start, and in the reply to it


class TournamentFeed(Feed[R], frozen=True):
    tournament: Number

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.tournament(self.tournament), topics.TOURNAMENTS]  # only the second tells of suspensions

    def is_public(self) -> bool:
        return True


class ReadTournament(TournamentFeed[TournamentOverview], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [*super().topics(actor), *([topics.PEOPLE] if actor.seems_staff else [])]

    def lasts_s(self, answer: TournamentOverview) -> float | None:
        """An outage gives time back, so a countdown may not be over when the page's is."""
        return answer.left_ms / 1000 if answer.left_ms and answer.waits_for in ("break", "time") else None


class OverviewHandlers:
    def __init__(self, tournaments: Tournaments, kinds: MatchKinds) -> None:
        self._tournaments = tournaments
        self._kinds = kinds

    async def list_tournaments(self, caller: Caller, request: ListTournaments) -> TournamentList:
        found, more = await self._tournaments.listing(caller.actor.user.id, request.before)
        return TournamentList([_listed(self._kinds, *each) for each in found], more)

    async def read_tournaments(self, caller: Caller, request: ReadTournaments) -> TournamentList:
        found, more = await self._tournaments.listing(most_finished=request.finished)
        entries = await self._tournaments.entries_by_id()

        @cache
        def with_own(own: frozenset[tuple[int, Withdrawal | None]]) -> TournamentList:
            why = dict(own)
            rows = [
                _listed(self._kinds, e.header, e.players, e.header.number in why, why.get(e.header.number))
                for e in found
            ]
            return TournamentList(rows, more)

        return TournamentList.of(caller.actor, lambda reader: with_own(frozenset(entries.get(reader.user.id, ()))))

    async def read_tournament(self, caller: Caller, request: ReadTournament) -> TournamentOverview:
        overview = await self._tournaments.overview(request.tournament)
        tournament, offline = overview.tournament, None
        if caller.actor.seems_staff and tournament.header.state is State.OPEN and len(tournament.active) > 1:
            offline = await self._tournaments.offline(tournament)
        return overview_of(self._kinds, overview, caller.actor, offline)


def overview_of(
    kinds: MatchKinds, overview: Overview, actor: Actor, offline: Sequence[Entrant] | None = None
) -> TournamentOverview:
    tournament = overview.tournament
    waits_for, status = _what_next(overview)
    # Well before everyone has met everyone, the rules on colours and byes can leave no legal pairing.
    swiss_rounds = tournament.settings.length if tournament.settings.format is Format.SWISS else 0
    outsiders = TournamentOverview(
        **asdict(_listed(kinds, tournament.header, len(tournament.players))),
        rounds=tournament.rounds,
        waits_for=waits_for,
        status=status,
        running=len(tournament.unfinished),
        running_games=[each.game for each in tournament.unfinished if each.game],
        own_game=None,
        own_withdrawal=None,
        left_ms=overview.left_ms,
        held=overview.is_held,
        failure=overview.failure,
        too_many_rounds=swiss_rounds > 1 and 3 * swiss_rounds > 2 * len(tournament.players),
        may_direct=seems_to_direct(actor, tournament.header.owner),
        dropouts=_dropouts(tournament) if actor.seems_staff else None,
        offline=None if offline is None else [each.name for each in offline],
    )

    def tailor(reader: Actor) -> TournamentOverview:
        if (entrant := tournament.by_user.get(reader.user.id)) is None:
            return outsiders
        why, game = entrant.withdrawn, tournament.games.get(reader.user.id)
        return replace(
            outsiders,
            joined=reader.user.id in tournament.active,
            shut_out=why is Withdrawal.ORGANISER,
            own_withdrawal=why,
            own_game=game,
        )

    return TournamentOverview.of(actor, tailor)


def _listed(
    kinds: MatchKinds, header: Header, players: int, has_entered: bool = False, withdrawal: Withdrawal | None = None
) -> ListedTournament:
    settings = header.settings
    about = (
        _format_words(settings.format, settings.length),
        _terms_words(kinds, settings.terms),
        trn("{n} player", "{n} players", n=players),
    )
    is_in, is_shut_out = has_entered and not withdrawal, withdrawal is Withdrawal.ORGANISER
    return ListedTournament(**facts_of(header), about=about, players=players, joined=is_in, shut_out=is_shut_out)


def _format_words(form: Format, length: int) -> Words:
    if form is Format.SWISS:
        return trn("Swiss of {n} round", "Swiss of {n} rounds", n=length)
    if form is Format.ARENA:
        return trn("arena of {n} minute", "arena of {n} minutes", n=length)
    return tr("double round robin") if length > 1 else tr("round robin")


@lru_cache(maxsize=256)
def _terms_words(kinds: MatchKinds, terms: str) -> Words:
    try:
        return kinds.read_terms(terms).words
    except Refusal:  # they are for a game that this server no longer offers
        return terms


def _dropouts(tournament: Tournament) -> list[str]:
    """Only where it matters: they forfeit the rest of a round robin, or too few are left."""
    matters = tournament.settings.format is Format.ROUND_ROBIN or tournament.waits_for_dropouts
    return [each.name for each in tournament.out_for_forfeits] if matters and tournament.may_bring_back else []


def _what_next(overview: Overview) -> tuple[WaitsFor | None, Words]:
    tournament = overview.tournament
    header, running, is_arena = tournament.header, len(tournament.unfinished), tournament.rounds is None
    coming = {"round": header.round + 1, "rounds": tournament.rounds}
    if header.state is State.FINISHED and header.ending:
        return None, joined(" ", [tr("The tournament is over."), ENDINGS[header.ending]])
    if header.state is State.OPEN:
        return "start", tr("Open for entries. An organiser starts it.")
    if tournament.is_deserted:
        return "resume", tr("Paused, as no player was online. An organiser can resume it.")
    if header.pause:
        return "resume", tr("An organiser has paused the tournament, and can resume it.")
    if overview.failure:
        failed = tr("The next round is not paired yet. It is being tried again.")
        return "pairing", joined(" ", [failed, cause_of_failure(overview.failure)])
    if running and header.ending:
        return "games", trn(
            "No more is paired. It ends after {n} running game.",
            "No more is paired. It ends after {n} running games.",
            n=running,
        )
    if running and not is_arena:
        return "games", trn(
            "Round {round} of {rounds} waits for {n} game.", "Round {round} of {rounds} waits for {n} games.", n=running
        ).filled(round=header.round, rounds=tournament.rounds)
    if tournament.waits_for_dropouts:
        return "entrants", tr(
            "Forfeits have left fewer than two players. It goes on once two are in, unless it is stopped."
        )
    if header.settings.is_manual and not header.is_asked:
        return "organiser", tr("Round {round} of {rounds} begins when an organiser says so.", **coming)
    if overview.is_held and not header.is_asked:
        return "players", tr("Its time waits for the players, at most two minutes after the first is back.")
    if is_arena:
        return "time", tr("The arena ends in")
    if overview.left_ms and not header.is_asked:
        return "break", tr("Round {round} of {rounds} begins in", **coming)
    return "pairing", tr("Round {round} of {rounds} is being paired.", **coming)
