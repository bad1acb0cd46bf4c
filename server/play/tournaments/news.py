"""What a tournament's players and organisers are told: what holds now, and what is new since the last look."""

from collections.abc import Iterator

from server.play import topics
from server.play.events import (
    DroppedOut,
    GivenBye,
    NobodyCame,
    PairingFailed,
    RoundOver,
    TournamentFinished,
    TournamentNews,
    Withdrawn,
)
from server.play.tournaments.tournament import Tournament
from server.store.tournament_rows import State, Withdrawal

_NOT_BY_CHOICE = (Withdrawal.FORFEITS, Withdrawal.ORGANISER)


def player_topic(user_id: str) -> str:
    """For changes to their own part in a running tournament. Other people's results are not announced on it."""
    return f"{topics.TOURNAMENTS} {user_id}"


def news(before: Tournament, now: Tournament) -> Iterator[tuple[str, TournamentNews]]:
    """Each with the id that it is for."""
    header = now.header
    for user_id, entrant in now.by_user.items():
        if entrant.withdrawn in _NOT_BY_CHOICE and user_id in before.active:
            yield user_id, Withdrawn(*_about(now), entrant.withdrawn)
        if header.round > before.header.round and (bye := _bye(now, user_id)):
            yield user_id, bye
    for_all: TournamentNews | None = None
    if header.state is State.FINISHED and header.ending:
        for_all = TournamentFinished(*_about(now), header.ending)
    elif now.is_between_rounds and not (before.is_between_rounds and before.header.round == header.round):
        for_all = RoundOver(*_about(now), None if header.pause else header.left_ms)
    if for_all:
        yield from ((user_id, for_all) for user_id in now.active)


def players_notice(tournament: Tournament, user_id: str) -> TournamentNews | None:
    """Why they have no game, for as long as that holds."""
    if (entrant := tournament.by_user.get(user_id)) and entrant.withdrawn in _NOT_BY_CHOICE:
        return Withdrawn(*_about(tournament), entrant.withdrawn)
    return _bye(tournament, user_id) if entrant and tournament.unfinished else None


def organisers_notices(tournament: Tournament, failure: str | None) -> Iterator[TournamentNews]:
    """What waits for an organiser. `failure` is that of the last attempt to pair."""
    number, name, last_round = _about(tournament)
    if tournament.is_deserted:
        yield NobodyCame(number, name, last_round)
    if failure:
        yield PairingFailed(number, name, last_round + 1, failure)
    if tournament.may_bring_back and (dropouts := tournament.out_for_forfeits):
        yield DroppedOut(number, name, last_round, [each.name for each in dropouts])


def concerned(before: Tournament | None, now: Tournament) -> Iterator[str]:
    """The ids of those whose own part in it has changed."""
    if before is None or before.header.state is not now.header.state:
        return iter(now.by_user)
    return (user_id for user_id in now.by_user if _part_in(before, user_id) != _part_in(now, user_id))


def _part_in(tournament: Tournament, user_id: str) -> tuple[object, ...]:
    return user_id in tournament.active, tournament.games.get(user_id), players_notice(tournament, user_id)


def _bye(tournament: Tournament, user_id: str) -> GivenBye | None:
    """In the last round that was paired."""
    for last in tournament.encounters[tournament.by_user[user_id].number][-1:]:
        if last.opponent is None and last.pairing.round == tournament.header.round:
            return GivenBye(*_about(tournament), last.score or 0.0)
    return None


def _about(tournament: Tournament) -> tuple[int, str, int]:
    return tournament.header.number, tournament.settings.name, tournament.header.round
