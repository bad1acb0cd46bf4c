"""Joining and leaving a tournament: from how it stands and who is meant, the entrants that change."""

from collections.abc import Sequence

from server.play.reasons import Reason
from server.play.tournaments.settings import LARGEST_FIELD
from server.play.tournaments.tournament import Tournament
from server.store.people import Person
from server.store.tournament_rows import Entrant, Format, State, Withdrawal
from server.store.users import User

_MOST_LISTED_A_PLACE = 3


def joining(tournament: Tournament, people: Sequence[Person], *, by_staff: bool) -> list[Entrant]:
    """One who is in already stays as they are. Latecomers follow in the start ranks."""
    header = tournament.header
    if not (people := [each for each in people if each.user.id not in tournament.active]):
        return []
    entrants, numbers = [], len(tournament.entrants)
    last_rank = max((each.start_rank or 0 for each in tournament.players), default=0)
    for person in sorted(people, key=lambda each: (-round(each.rating.rating), each.user.id)):
        if (entrant := tournament.by_user.get(person.user.id)) is None:
            entrant = Entrant(numbers := numbers + 1, person.user.id, person.user.name, 0)
        _check_entry(tournament, entrant, by_staff)
        if entrant.start_rank is None:
            start_rank = (last_rank := last_rank + 1) if header.state is State.RUNNING else None
            entrant = entrant._replace(rating=round(person.rating.rating), start_rank=start_rank)
        entrants.append(entrant._replace(withdrawn=None, joined_after=header.round, is_bot=person.profile.is_bot))
    _check_room(tournament, {each.number for each in entrants})
    return entrants


def _check_entry(tournament: Tournament, entrant: Entrant, by_staff: bool) -> None:
    if entrant.withdrawn is Withdrawal.ORGANISER and not by_staff:
        raise Reason.WITHDRAWN_BY_STAFF.refusal()
    if tournament.header.state is State.RUNNING:
        if tournament.settings.format is Format.ROUND_ROBIN and not (by_staff and entrant.start_rank):
            raise Reason.FIELD_CLOSED.refusal()
        if tournament.header.round == tournament.rounds:
            raise Reason.LAST_ROUND.refusal()


def _check_room(tournament: Tournament, joining: set[int]) -> None:
    """A place is held by those who are in, and by those who have played a game."""
    most, listed = LARGEST_FIELD[tournament.settings.format], {each.number for each in tournament.players}
    holders = {
        each.number
        for each in tournament.players
        if not each.withdrawn or any(encounter.was_played for encounter in tournament.encounters[each.number])
    }
    # Those who only forfeited stay in the standings, as their opponents' tie-breaks need them, so that has a bound too.
    if len(holders | joining) > most or len(listed | joining) > _MOST_LISTED_A_PLACE * most:
        raise Reason.FIELD_FULL.refusal(most=most)


def leaving(tournament: Tournament, users: Sequence[User], why: Withdrawal) -> list[Entrant]:
    """A game that is running stays, and counts. Staff can also withdraw one who has left, who then cannot return."""
    entrants = []
    for entrant in filter(None, (tournament.by_user.get(each.id) for each in users)):
        if entrant.withdrawn is None or (why is Withdrawal.ORGANISER and entrant.withdrawn is not why):
            keeps_rank = tournament.settings.format is Format.ROUND_ROBIN or tournament.encounters[entrant.number]
            entrants.append(
                entrant._replace(withdrawn=why, bye_round=0, start_rank=entrant.start_rank if keeps_rank else None)
            )
    return entrants


def resting(tournament: Tournament, user: User, round_number: int | None) -> Entrant:
    """With a half-point bye in the next round, which must be `round_number` if that is given."""
    coming = tournament.header.round + 1
    if tournament.settings.format is not Format.SWISS or tournament.header.round == tournament.rounds:
        raise Reason.NO_ROUND_FOR_A_BYE.refusal()
    if round_number not in (None, coming):
        raise Reason.ROUND_PAIRED.refusal(round=coming)
    if (entrant := tournament.active.get(user.id)) is None:
        raise Reason.NOT_ENTERED.refusal(name=user.name)
    return entrant._replace(bye_round=coming)
