"""The next round of a Swiss or a round robin, with no games yet."""

from collections.abc import Sequence

from server.games.match.results import BOTH_FORFEIT, FORFEITS
from server.play.tournaments import fide
from server.play.tournaments.tournament import FULL_BYE, HALF_BYE, ZERO_BYE, Tournament
from server.store.tournament_rows import Entrant, Pairing

_Board = tuple[Entrant, Entrant | None, str | None]  # White, Black, and the result if no game is needed


async def swiss_round(tournament: Tournament, report: str) -> list[Pairing]:
    """Empty if no pairing is legal. `report` is the tournament's report file, written to pair."""
    number, players = tournament.header.round + 1, tournament.players
    resting = [each for each in tournament.active.values() if each.bye_round == number]
    boards: list[_Board] = []
    if len(resting) < len(tournament.active):
        if not (pairs := await fide.dutch_round(report, number)):
            return []
        boards += [(players[white - 1], players[black - 1], None) for white, black in pairs if black]
        boards += [(players[white - 1], None, FULL_BYE) for white, black in pairs if not black]
    return _numbered(number, [*boards, *((each, None, HALF_BYE) for each in resting)])


def round_robin_round(tournament: Tournament) -> list[Pairing]:
    number, players = tournament.header.round + 1, tournament.players
    boards: list[_Board] = []
    byes: list[_Board] = []
    for pair in fide.berger_round(len(players), _berger_number(tournament, number)):
        if max(pair) <= len(players):
            white, black = (players[rank - 1] for rank in pair)
            absent = [FORFEITS[side] for side, each in enumerate((white, black)) if each.withdrawn]
            boards.append((white, black, BOTH_FORFEIT if len(absent) == 2 else next(iter(absent), None)))
        elif not (odd := players[min(pair) - 1]).withdrawn:
            byes.append((odd, None, ZERO_BYE))
    return _numbered(number, [*boards, *byes])


def _berger_number(tournament: Tournament, number: int) -> int:
    """FIDE swaps the last two rounds of the first of two cycles, or some would get one colour three times running."""
    last = (tournament.rounds or 0) // 2
    if tournament.settings.length == 2 and tournament.header.rules_version >= 2 and last > 1:
        return {last - 1: last, last: last - 1}.get(number, number)
    return number


def _numbered(round_number: int, boards: Sequence[_Board]) -> list[Pairing]:
    return [
        Pairing(round_number, board, white.number, black and black.number, result=result)
        for board, (white, black, result) in enumerate(boards, 1)
    ]
