"""The standings, which are worked out from the pairings each time that they have changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from infra.pacing import paced
from server.play.live.replay import Runner
from server.play.tournaments import arena, fide
from server.play.tournaments.tournament import Tournament
from server.play.tournaments.trf import report_file
from server.store.tournament_rows import Entrant, Format

TIE_BREAKS = {Format.SWISS: ("BH/C1", "BH", "SB"), Format.ROUND_ROBIN: ("DE", "WIN", "SB"), Format.ARENA: ("TPR",)}


class Standing(NamedTuple):
    rank: int  # shared by those whom nothing tells apart
    entrant: Entrant
    points: float
    tie_breaks: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Standings:
    tournament: Tournament  # that they were worked out from
    rows: Sequence[Standing]  # best first

    @property
    def ranks(self) -> dict[int, int]:
        """By entrant."""
        return {each.entrant.number: each.rank for each in self.rows}


async def work_out(tournament: Tournament, runner: Runner) -> Standings:
    form, rounds = tournament.settings.format, tournament.header.round
    names = TIE_BREAKS[form]
    if form is Format.ARENA:
        return Standings(tournament, await _arena_rows(tournament))
    ranked = {}
    if rounds:
        report = await runner.run(report_file, tournament)
        ranked = await fide.tie_breaks(report, rounds, names, is_swiss=form is Format.SWISS)
    rows = []
    for start_rank, player in enumerate(tournament.players, 1):
        rank, values = ranked[start_rank] if rounds else (start_rank, [0.0] * len(names))
        points = sum(each.score or 0.0 for each in tournament.encounters[player.number])
        rows.append(Standing(rank, player, points, dict(zip(names, values, strict=True))))
    return Standings(tournament, sorted(rows, key=lambda each: each.rank))


async def _arena_rows(tournament: Tournament) -> list[Standing]:
    scored = []
    async for player in paced(tournament.players):
        encounters = tournament.encounters[player.number]
        played = [each for each in encounters if each.was_played and not each.pairing.is_late]
        ratings = [tournament.entrants[each.opponent].rating for each in played if each.opponent]
        performance = fide.performance(sum(each.score or 0 for each in played), ratings) if played else 0
        scored.append((sum(filter(None, arena.points_by_game(encounters))), performance, player))
    rows: list[Standing] = []
    scored.sort(key=lambda each: (-each[0], -each[1]))
    async for place, (points, performance, player) in paced(enumerate(scored, 1)):
        row = Standing(place, player, points, {"TPR": performance})
        rows.append(row._replace(rank=rows[-1].rank) if rows and rows[-1][2:] == row[2:] else row)
    return rows
