"""What a tournament's players are told, from how it was at the last look and how it is now."""

from collections.abc import Iterator

from server.play.events import GivenBye, RoundOver, TournamentFinished, TournamentNews, Withdrawn
from server.play.tournaments.tournament import Encounter, Tournament
from server.store.tournament_rows import State, Withdrawal


def news(before: Tournament, now: Tournament) -> Iterator[tuple[str, TournamentNews]]:
    """Each with the id that it is for."""
    header = now.header
    about = header.number, header.settings.name, header.round
    for user_id, entrant in now.by_user.items():
        if entrant.withdrawn in (Withdrawal.FORFEITS, Withdrawal.ORGANISER) and user_id in before.active:
            yield user_id, Withdrawn(*about, entrant.withdrawn)
    if header.round > before.header.round:
        for bye in now.in_round(header.round):
            if bye.black is None and (rested := now.entrants[bye.white].user_id):
                yield rested, GivenBye(*about, Encounter(bye, 0).score or 0.0)
    for_all: TournamentNews | None = None
    if header.state is State.FINISHED and header.ending:
        for_all = TournamentFinished(*about, header.ending)
    elif now.is_between_rounds and not (before.is_between_rounds and before.header.round == header.round):
        for_all = RoundOver(*about, None if header.pause else header.left_ms)
    if for_all:
        yield from ((user_id, for_all) for user_id in now.active)
