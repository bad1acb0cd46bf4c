"""A tournament as a file, for the shell and the web."""

from collections.abc import AsyncIterator, Iterator, Sequence

from server.console import views
from server.console.spreadsheet import ID, RATING, Spreadsheet
from server.play.archive import Archive
from server.play.reasons import Reason
from server.play.tournaments.standings import TIE_BREAKS, Standings
from server.play.tournaments.trf import report_file
from server.protocol.tournament_news import whole_if_possible
from server.store.tournament_rows import Format
from server.words import trc

FORMATS = ("trf", "pgn", "csv")

_IN_THE_SHELL = Spreadsheet()


async def exported(
    standings: Standings, file_format: str, archive: Archive, turn: str, sheet: Spreadsheet = _IN_THE_SHELL
) -> AsyncIterator[bytes]:
    """In pieces. Whatever refuses it does so before the first. `turn` is the id whose share of the work this takes."""
    tournament = standings.tournament
    if file_format == "csv":
        yield sheet.csv(_table(standings))
    elif file_format == "pgn":
        boards = [each for each in tournament.pairings.values() if each.game]
        games = archive.export_games([each.game for each in boards if each.game], turn)
        for board in boards:
            # The tags end at the first blank line. These two tell a removed id from its next owner.
            keys = f'\n[WhiteEntrant "{board.white}"]\n[BlackEntrant "{board.black}"]\n\n'
            game = await anext(games)
            yield views.exported(game.replace("\n\n", keys, 1) if isinstance(game, str) else game).encode()
    elif tournament.settings.format is Format.ARENA:
        raise Reason.ARENA_HAS_NO_ROUNDS.refusal()
    else:
        yield report_file(tournament, standings.ranks).encode()


def _table(standings: Standings) -> Iterator[Sequence[object]]:
    yield (
        trc("a spreadsheet's heading", "rank"),
        ID,
        RATING,
        trc("a spreadsheet's heading", "points"),
        *TIE_BREAKS[standings.tournament.settings.format],
        trc("a spreadsheet's heading, over each player's entry number", "entrant"),
    )
    for rank, entrant, points, tie_breaks in standings.rows:
        scores = map(whole_if_possible, (points, *tie_breaks.values()))
        yield rank, entrant.name, entrant.rating, *scores, entrant.number
