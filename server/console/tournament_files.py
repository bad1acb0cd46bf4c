"""A tournament as a file, for the shell and the web."""

from collections.abc import AsyncIterator

from server.console import tournament_views, views
from server.console.spreadsheet import as_csv
from server.play.archive import Archive
from server.play.denials import Denial, Why
from server.play.tournaments.standings import Standings
from server.play.tournaments.trf import report_file
from server.store.tournament_rows import Format

FORMATS = ("trf", "pgn", "csv")


async def exported(standings: Standings, file_format: str, archive: Archive, turn: str) -> AsyncIterator[bytes]:
    """In pieces. Whatever refuses it does so before the first. `turn` is the id whose share of the work this takes."""
    tournament = standings.tournament
    if file_format == "csv":
        yield as_csv(tournament_views.standings_table(standings))
    elif file_format == "pgn":
        async for game in archive.export_games([each.game for each in tournament.pairings.values() if each.game], turn):
            yield views.exported(game).encode()
    elif tournament.settings.format is Format.ARENA:
        raise Denial(Why.ARENA_HAS_NO_ROUNDS)
    else:
        yield report_file(tournament, standings.ranks).encode()
