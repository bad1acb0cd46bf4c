"""The list of tournaments, and how one of them stands."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from server.games.match.kinds import MatchKinds
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import Topic
from server.play.people.actor import Actor
from server.play.tournaments.service import Overview, Tournaments
from server.play.tournaments.tournament import Tournament
from server.protocol.caller import Caller
from server.protocol.messages import Feed, Number, R, Request
from server.protocol.tournament_news import ENDINGS, cause_of_failure
from server.store.tournament_rows import Format, Header, PauseCause, State, TournamentEnding, Withdrawal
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


class ListedTournament(TournamentFacts):
    players: int
    joined: bool


class TournamentList(Struct):
    tournaments: Sequence[ListedTournament]
    more: bool


class ListTournaments(Request[TournamentList], frozen=True):
    before: Number | None = None


class SharedListing(TournamentFacts):
    about: Words
    entered: Sequence[str]  # nobody, once it is finished


class SharedList(Struct):
    tournaments: Sequence[SharedListing]
    more: bool


class ReadTournaments(Feed[SharedList], frozen=True):
    finished: Number = 0  # how many of those to list

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.TOURNAMENTS]

    def is_public(self) -> bool:
        return True


class TournamentOverview(TournamentFacts, kw_only=True, omit_defaults=True):
    rounds: int | None
    players: int
    waits_for: WaitsFor | None
    status: Words  # that in words. During a break or an arena it is the label for `left_ms`
    running: int
    left_ms: int | None
    held: bool
    failure: str | None
    too_many_rounds: bool
    # Only for an organiser.
    dropouts: Sequence[str] | None = None
    offline: Sequence[str] | None = None  # before the start, and in the reply to it


class OwnOverview(TournamentOverview, kw_only=True):
    joined: bool
    own_withdrawal: Withdrawal | None
    own_game: int | None
    running_games: Sequence[int]


class SharedOverview(TournamentOverview, kw_only=True):
    about: Words
    entered: Sequence[str]


class ShowTournament(Request[OwnOverview], frozen=True):
    tournament: Number


class TournamentFeed(Feed[R], frozen=True):
    """All players share one answer, in which a page finds its own user."""

    tournament: Number

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.tournament(self.tournament), topics.TOURNAMENTS]  # only the second tells of suspensions

    def is_public(self) -> bool:
        return True


class ReadTournament(TournamentFeed[SharedOverview], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [*super().topics(actor), *([topics.PEOPLE] if actor.seems_organiser else [])]

    def lasts_s(self, answer: SharedOverview) -> float | None:
        """An outage gives time back, so a countdown may not be over when the page's is."""
        return answer.left_ms / 1000 if answer.left_ms and answer.waits_for in ("break", "time") else None


class OverviewHandlers:
    def __init__(self, tournaments: Tournaments, kinds: MatchKinds) -> None:
        self._tournaments = tournaments
        self._kinds = kinds

    async def list_tournaments(self, caller: Caller, request: ListTournaments) -> TournamentList:
        found, more = await self._tournaments.listing(caller.actor.user.id, request.before)
        listed = [ListedTournament(**facts_of(e.header), players=e.players, joined=e.joined) for e in found]
        return TournamentList(listed, more)

    async def read_tournaments(self, caller: Caller, request: ReadTournaments) -> SharedList:
        found, more = await self._tournaments.listing(most_finished=request.finished)
        names = await self._tournaments.entered()
        listed = [
            SharedListing(**facts_of(header), about=self._about(header, players), entered=names.get(header.number, ()))
            for header, players, _ in found
        ]
        return SharedList(listed, more)

    async def show_tournament(self, caller: Caller, request: ShowTournament) -> OwnOverview:
        overview = await self._tournaments.overview(request.tournament)
        shown = own_overview(overview, caller.actor)
        shown.offline = await self._offline(overview.tournament, caller.actor)
        return shown

    async def read_tournament(self, caller: Caller, request: ReadTournament) -> SharedOverview:
        overview = await self._tournaments.overview(request.tournament)
        tournament = overview.tournament
        shown = SharedOverview(
            **asdict(_overview(overview, caller.actor)),
            about=self._about(tournament.header, len(tournament.players)),
            entered=[each.name for each in tournament.active.values()],
        )
        shown.offline = await self._offline(tournament, caller.actor)
        return shown

    async def _offline(self, tournament: Tournament, actor: Actor) -> list[str] | None:
        if actor.seems_organiser and tournament.header.state is State.OPEN and len(tournament.active) > 1:
            return [each.name for each in await self._tournaments.offline(tournament)]
        return None

    def _about(self, header: Header, players: int) -> Words:
        form, terms = format_name(header.settings.format, header.settings.length), header.settings.terms
        return joined(" · ", [form, _terms_words(self._kinds, terms), player_count(players)])


def own_overview(overview: Overview, actor: Actor) -> OwnOverview:
    tournament, user_id = overview.tournament, actor.user.id
    entrant = tournament.by_user.get(user_id)
    return OwnOverview(
        **asdict(_overview(overview, actor)),
        joined=user_id in tournament.active,
        own_withdrawal=entrant.withdrawn if entrant else None,
        own_game=tournament.games.get(user_id),
        running_games=[each.game for each in tournament.unfinished if each.game],
    )


def format_name(form: Format, length: int) -> Words:
    if form is Format.SWISS:
        return trn("Swiss of {n} round", "Swiss of {n} rounds", n=length)
    if form is Format.ARENA:
        return trn("arena of {n} minute", "arena of {n} minutes", n=length)
    return tr("double round robin") if length > 1 else tr("round robin")


def player_count(players: int) -> Words:
    return trn("{n} player", "{n} players", n=players)


@lru_cache(maxsize=256)
def _terms_words(kinds: MatchKinds, terms: str) -> Words:
    try:
        return kinds.read_terms(terms).words
    except Refusal:  # they are for a game that this server no longer offers
        return terms


def _overview(overview: Overview, actor: Actor) -> TournamentOverview:
    tournament = overview.tournament
    waits_for, status = _what_next(overview)
    # Well before everyone has met everyone, the rules on colours and byes can leave no legal pairing.
    swiss_rounds = tournament.settings.length if tournament.settings.format is Format.SWISS else 0
    return TournamentOverview(
        **facts_of(tournament.header),
        rounds=tournament.rounds,
        players=len(tournament.players),
        waits_for=waits_for,
        status=status,
        running=len(tournament.unfinished),
        left_ms=overview.left_ms,
        held=overview.is_held,
        failure=overview.failure,
        too_many_rounds=swiss_rounds > 1 and 3 * swiss_rounds > 2 * len(tournament.players),
        dropouts=_dropouts(tournament) if actor.seems_organiser else None,
    )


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
