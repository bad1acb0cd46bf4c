"""A tournament's standings, crosstable, pairings and boards."""

import asyncio
import contextlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import asdict

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.match.results import BOTH_FORFEIT, NAME_OF_SIDE, VOID
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import Changed
from server.play.hub import Hub
from server.play.tournaments.arena import points_by_game
from server.play.tournaments.service import Tournaments
from server.play.tournaments.standings import Standing, Standings
from server.play.tournaments.tournament import Encounter, Tournament
from server.play.wall import WallBoards
from server.protocol.caller import Caller
from server.protocol.messages import Number, Request
from server.protocol.tournament_news import whole_if_possible
from server.protocol.tournament_overview import TournamentFacts, TournamentFeed, facts_of
from server.store.tournament_rows import Format, Header, Pairing

_REST_A_ROW_S = 0.002  # before standings are worked out again for pages, since each player gets every row
_REST_AFTER_FAILURE_S = 2.0


class StandingRow(Struct):
    rank: int
    id: str
    entrant: int
    removed: bool
    points: float
    tiebreaks: Mapping[str, float]
    rating: int
    withdrawn: bool
    bot: bool
    bye_round: int | None


class StandingsTable(TournamentFacts, eq=False):  # so that it can be the key to its cached lines
    rounds: int | None
    standings: Sequence[StandingRow]


class CrosstableGame(Struct):
    round: int
    game: int | None
    opponent: str | None
    opponent_entrant: int | None
    opponent_rank: int | None
    side: str | None
    points: float | None
    played: bool


class CrosstableRow(StandingRow):
    games: Sequence[CrosstableGame]


class Crosstable(TournamentFacts, eq=False):
    rounds: int | None
    crosstable: Sequence[CrosstableRow]


class ShowStandings(Request[StandingsTable], frozen=True):
    tournament: Number


class ShowCrosstable(Request[Crosstable], frozen=True):
    tournament: Number


class ReadStandings(TournamentFeed[StandingsTable], frozen=True):
    """The last that were worked out. Newer ones follow."""


class ReadCrosstable(TournamentFeed[Crosstable], frozen=True):
    """Likewise."""


class PairingRow(Struct):
    round: int
    board: int
    game: int | None
    result: str | None
    white: str
    white_entrant: int
    white_removed: bool
    black: str | None
    black_entrant: int | None
    black_removed: bool | None


class PairingsTable(Struct):
    tournament: int
    name: str
    format: Format
    round: int
    pairings: Sequence[PairingRow]


class ReadPairings(TournamentFeed[PairingsTable], frozen=True):
    round: Number | None = None


class ReadTournamentWall(TournamentFeed[WallBoards], frozen=True):
    def games(self, answer: WallBoards) -> Iterable[int]:
        return [each.game for each in answer.boards]


class TableHandlers:
    def __init__(self, tournaments: Tournaments, hub: Hub, tasks: BackgroundTasks) -> None:
        self._tournaments = tournaments
        self._hub = hub
        self._tasks = tasks
        self._being_ranked: set[int] = set()

    async def show_standings(self, caller: Caller, request: ShowStandings) -> StandingsTable:
        return _standings_table(await self._tournaments.standings(request.tournament))

    async def show_crosstable(self, caller: Caller, request: ShowCrosstable) -> Crosstable:
        return await caller.actor.long_work.run(_crosstable, await self._tournaments.standings(request.tournament))

    async def read_standings(self, caller: Caller, request: ReadStandings) -> StandingsTable:
        return _standings_table(await self._last_standings(request.tournament))

    async def read_crosstable(self, caller: Caller, request: ReadCrosstable) -> Crosstable:
        return await caller.actor.long_work.run(_crosstable, await self._last_standings(request.tournament))

    async def read_pairings(self, caller: Caller, request: ReadPairings) -> PairingsTable:
        tournament, round_number, boards = await self._tournaments.pairings(request.tournament, request.round)
        settings, rows = tournament.settings, [_pairing_row(tournament, each) for each in boards]
        return PairingsTable(request.tournament, settings.name, settings.format, round_number, rows)

    async def read_wall(self, caller: Caller, request: ReadTournamentWall) -> WallBoards:
        return await self._tournaments.boards(request.tournament)

    async def _last_standings(self, number: int) -> Standings:
        """Tie-breaks can take seconds, and a feed that waited for them would hold up all other feeds."""
        standings, are_current = await self._tournaments.last_standings(number)
        if not are_current and number not in self._being_ranked:
            self._being_ranked.add(number)
            self._tasks.start(self._rank(number))
        return standings

    async def _rank(self, number: int) -> None:
        rest_s = _REST_AFTER_FAILURE_S
        try:
            with contextlib.suppress(Refusal, StorageError):  # the next reading tries again
                rest_s = _REST_A_ROW_S * len((await self._tournaments.standings(number)).rows)
                self._hub.publish(topics.tournament(number), Changed())
            await asyncio.sleep(rest_s)
        finally:
            self._being_ranked.remove(number)
        self._hub.publish(topics.tournament(number), Changed())  # for results that came in meanwhile


@lru_cache(maxsize=8)
def _standings_table(standings: Standings) -> StandingsTable:
    tournament = standings.tournament
    rows = [_standing_row(each, tournament.header) for each in standings.rows]
    return StandingsTable(**facts_of(tournament.header), rounds=tournament.rounds, standings=rows)


@lru_cache(maxsize=4)
def _crosstable(standings: Standings) -> Crosstable:
    tournament, ranks, rows = standings.tournament, standings.ranks, []
    for each in standings.rows:
        encounters = tournament.encounters[each.entrant.number]
        is_arena = tournament.settings.format is Format.ARENA
        points = points_by_game(encounters) if is_arena else [encounter.score for encounter in encounters]
        games = [_crosstable_game(tournament, ranks, *pair) for pair in zip(encounters, points, strict=True)]
        rows.append(CrosstableRow(**asdict(_standing_row(each, tournament.header)), games=games))
    return Crosstable(**facts_of(tournament.header), rounds=tournament.rounds, crosstable=rows)


def _standing_row(standing: Standing, header: Header) -> StandingRow:
    entrant = standing.entrant
    return StandingRow(
        rank=standing.rank,
        id=entrant.name,
        entrant=entrant.number,
        removed=not entrant.user_id,
        points=whole_if_possible(standing.points),
        tiebreaks={name: whole_if_possible(value) for name, value in standing.tie_breaks.items()},
        rating=entrant.rating,
        withdrawn=entrant.withdrawn is not None,
        bot=entrant.is_bot,
        bye_round=entrant.bye_round if entrant.bye_round > header.round and not header.ending else None,
    )


def _crosstable_game(
    tournament: Tournament, ranks: Mapping[int, int], encounter: Encounter, points: float | None
) -> CrosstableGame:
    opponent = encounter.opponent
    return CrosstableGame(
        round=encounter.pairing.round,
        game=encounter.pairing.game,
        opponent=tournament.entrants[opponent].name if opponent else None,
        opponent_entrant=opponent,
        opponent_rank=opponent and ranks[opponent],
        side=NAME_OF_SIDE[encounter.side] if opponent else None,
        points=None if points is None else whole_if_possible(points),
        played=encounter.was_played,
    )


def _pairing_row(tournament: Tournament, pairing: Pairing) -> PairingRow:
    white, black = tournament.entrants[pairing.white], tournament.entrants[pairing.black] if pairing.black else None
    return PairingRow(
        round=pairing.round,
        board=pairing.board,
        game=pairing.game,
        result=BOTH_FORFEIT if pairing.result == VOID else pairing.result,
        white=white.name,
        white_entrant=white.number,
        white_removed=not white.user_id,
        black=black.name if black else None,
        black_entrant=pairing.black,
        black_removed=not black.user_id if black else None,
    )
