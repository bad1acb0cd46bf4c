"""Tournaments in memory. A look reads one row to see whether anything has changed, and then only what has."""

from collections import OrderedDict
from dataclasses import dataclass, field

from infra.locks import FairLock
from server.play.live.replay import Runner
from server.play.reasons import Reason
from server.play.tournaments.fide import GacruxFailed
from server.play.tournaments.standings import Standings, work_out
from server.play.tournaments.tournament import Tournament
from server.store.tournaments import TournamentDao

_MOST_KEPT = 150


@dataclass
class _Kept:
    tournament: Tournament
    standings: Standings | None = None
    reading: FairLock = field(default_factory=FairLock)
    ranking: FairLock = field(default_factory=FairLock)


class Records:
    """What these return is at least as new as the last commit before the call. Callers share the work."""

    def __init__(self, dao: TournamentDao, runner: Runner) -> None:
        self._dao = dao
        self._runner = runner
        self._kept: OrderedDict[int, _Kept] = OrderedDict()

    def forget(self) -> None:
        """As a restart does. A countdown is stored as it runs with no new version, so what is kept lags behind."""
        self._kept.clear()

    async def tournament(self, number: int) -> Tournament:
        return (await self._fresh(number)).tournament

    async def standings(self, number: int) -> Standings:
        kept = await self._fresh(number)
        version = kept.tournament.header.version
        async with kept.ranking:
            if kept.standings is None or kept.standings.tournament.header.version < version:
                try:
                    kept.standings = await work_out(kept.tournament, self._runner)
                except GacruxFailed as failure:
                    raise Reason.TIE_BREAKS_FAILED.refusal(cause=str(failure)) from None
            return kept.standings

    async def last_standings(self, number: int) -> tuple[Standings, bool]:
        """The last that were worked out, and whether they are up to date. It waits only if there are none."""
        kept = await self._fresh(number)
        standings = kept.standings or await self.standings(number)
        return standings, standings.tournament.header.version >= kept.tournament.header.version

    async def _fresh(self, number: int) -> _Kept:
        if (header := await self._dao.header(number)) is None:
            raise Reason.NO_SUCH_TOURNAMENT.refusal(tournament=number)
        kept = self._kept.pop(number, None) or _Kept(Tournament(header._replace(version=-1)))
        self._kept[number] = kept
        if len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        async with kept.reading:
            if (known := kept.tournament.header.version) < header.version:
                kept.tournament = kept.tournament.updated(header, *await self._dao.rows_after(number, known))
        return kept
