"""An arena's points, and who plays whom next."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from server.play.tournaments.tournament import Encounter, Tournament
from server.store.tournament_rows import Pairing

_WINS_FOR_A_STREAK = 2


def points_by_game(encounters: Sequence[Encounter]) -> list[int | None]:
    """None for a game that still runs, or that ended after the time."""
    points: list[int | None] = []
    wins = 0
    for each in encounters:
        if each.score is None or each.pairing.is_late:
            points.append(None)
        else:
            points.append(round(2 * each.score) * (2 if wins >= _WINS_FOR_A_STREAK else 1))
            wins = wins + 1 if each.score == 1 else 0
    return points


def pair(tournament: Tournament, waited_ms: Mapping[int, int], *, may_repeat: bool) -> list[Pairing]:
    """`waited_ms` holds the free entrants, best first. `may_repeat` lets two who are alone in it meet again."""
    encounters = tournament.encounters

    def is_rematch(one: int, other: int) -> bool:
        return any(encounters[a] and encounters[a][-1].opponent == b for a, b in ((one, other), (other, one)))

    free = [*waited_ms]
    if len(free) % 2:  # whoever has waited least sits out, unless that would force a rematch
        sitters = sorted(free, key=waited_ms.__getitem__, reverse=True)[::-1]
        keep = [two for two in combinations(free, 2) if not is_rematch(*two)] if len(free) == 3 else []
        free.remove(next((each for each in sitters if any(each not in two for two in keep)), sitters[0]))
    pairs: list[tuple[int, int]] = []
    while free:
        best = free.pop(0)
        if (nearest := next((each for each in free if not is_rematch(best, each)), None)) is not None:
            pairs.append((best, nearest))
            free.remove(nearest)
            continue
        # Only a rematch is left for them, so they change partners with the nearest pair that allows it.
        last = free.pop(0)
        for index in reversed(range(len(pairs))):
            one, other = pairs[index]
            swaps = [[(a, best), (b, last)] for a, b in ((one, other), (other, one))]
            if swap := next((two for two in swaps if not any(is_rematch(*each) for each in two)), None):
                pairs[index : index + 1] = swap
                break
        else:
            pairs += [(best, last)] if may_repeat else []
    number = tournament.header.round + 1
    colours = (sorted(two, key=lambda each: _whites_ahead(encounters[each])) for two in pairs)
    return [Pairing(number, board, white, black) for board, (white, black) in enumerate(colours, 1)]


def _whites_ahead(encounters: Sequence[Encounter]) -> tuple[int, int]:
    """In all, and in the last game. Of two players, the one with less has White."""
    leads = [1 - 2 * each.side for each in encounters]
    return sum(leads), sum(leads[-1:])
