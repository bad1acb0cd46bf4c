"""Joining and leaving a tournament: from how it stands and who is meant, the entrants that change."""

from collections.abc import Sequence

from server.play.denials import Denial, Why
from server.play.tournaments.settings import LARGEST_FIELD
from server.play.tournaments.tournament import Tournament
from server.store.people import Person
from server.store.tournament_rows import Entrant, Format, State, Withdrawal
from server.store.users import User


def joining(tournament: Tournament, people: Sequence[Person]) -> list[Entrant]:
    """One who is in already stays as they are. Latecomers follow in the start ranks."""
    header, form = tournament.header, tournament.settings.format
    if not (people := [each for each in people if each.user.id not in tournament.active]):
        return []
    if header.state is State.RUNNING and form is Format.ROUND_ROBIN:
        raise Denial(Why.FIELD_CLOSED)
    entrants, numbers, places = [], len(tournament.entrants), len(tournament.players)
    for person in sorted(people, key=lambda each: (-round(each.rating.rating), each.user.id)):
        if (entrant := tournament.by_user.get(person.user.id)) is None:
            entrant = Entrant(numbers := numbers + 1, person.user.id, person.user.name, 0)
        if entrant.start_rank is None:
            places += 1
            start_rank = places if header.state is State.RUNNING else None
            entrant = entrant._replace(rating=round(person.rating.rating), start_rank=start_rank)
        entrants.append(entrant._replace(withdrawn=None, joined_after=header.round, is_bot=person.profile.is_bot))
    if places > LARGEST_FIELD[form]:
        raise Denial(Why.FIELD_FULL, most=LARGEST_FIELD[form])
    return entrants


def leaving(tournament: Tournament, users: Sequence[User], why: Withdrawal) -> list[Entrant]:
    """A game that is running stays, and counts."""
    return [
        tournament.active[each.id]._replace(withdrawn=why, bye_round=0)
        for each in users
        if each.id in tournament.active
    ]


def entrant_of(tournament: Tournament, user: User) -> Entrant:
    if (entrant := tournament.active.get(user.id)) is None:
        raise Denial(Why.NOT_ENTERED, name=user.name)
    return entrant


def resting(tournament: Tournament, user: User) -> Entrant:
    """With a half-point bye in the next round."""
    if tournament.settings.format is not Format.SWISS or tournament.header.round == tournament.rounds:
        raise Denial(Why.NO_ROUND_FOR_A_BYE)
    return entrant_of(tournament, user)._replace(bye_round=tournament.header.round + 1)
