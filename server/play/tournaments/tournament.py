"""A tournament as it was stored at one version, and what follows from that. It never changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from server.games.match.results import BOTH_FORFEIT, FORFEITS, RULINGS
from server.store.tournament_rows import (
    Entrant,
    Format,
    Header,
    Pairing,
    PauseCause,
    Settings,
    State,
    TournamentEnding,
    Withdrawal,
)

FULL_BYE, HALF_BYE, ZERO_BYE = "1", "1/2", "0"

_BYE_POINTS = {FULL_BYE: 1.0, HALF_BYE: 0.5, ZERO_BYE: 0.0}
_FORFEITS_TO_BE_OUT = 2


class Encounter(NamedTuple):
    """A pairing, as one of its players has it."""

    pairing: Pairing
    side: int

    @property
    def opponent(self) -> int | None:
        return self.pairing.white if self.side else self.pairing.black

    @property
    def score(self) -> float | None:
        """1, 0.5 or 0. None while it runs."""
        if (result := self.pairing.result) is None:
            return None
        if result in _BYE_POINTS:
            return _BYE_POINTS[result]
        white_score = RULINGS[result].white_score
        return 0.0 if white_score is None else abs(self.side - white_score)

    @property
    def was_played(self) -> bool:
        result = RULINGS.get(self.pairing.result or "")
        return result is not None and result.white_score is not None and not result.is_forfeit

    @property
    def is_forfeited(self) -> bool:
        return self.pairing.result in (FORFEITS[self.side], BOTH_FORFEIT)


@dataclass(frozen=True)
class Tournament:
    header: Header
    entrants: Mapping[int, Entrant] = field(default_factory=dict)  # by number
    pairings: Mapping[tuple[int, int], Pairing] = field(default_factory=dict)  # by round and board, in that order
    encounters: Mapping[int, Sequence[Encounter]] = field(default_factory=dict)  # by entrant, oldest first

    def updated(self, header: Header, entrants: Iterable[Entrant], pairings: Iterable[Pairing]) -> "Tournament":
        """A round that was paired after the header was read is left for the next time."""
        everyone = {**self.entrants, **{each.number: each for each in entrants}}
        changed = {(each.round, each.board): each for each in sorted(pairings) if each.round <= header.round}
        by_round: dict[int, dict[int, Encounter]] = {}
        for pairing in changed.values():
            for side, number in enumerate(filter(None, (pairing.white, pairing.black))):
                if number not in by_round:
                    by_round[number] = {each.pairing.round: each for each in self.encounters.get(number, ())}
                by_round[number][pairing.round] = Encounter(pairing, side)
        encounters = {number: self.encounters.get(number, ()) for number in everyone}
        encounters |= {number: [*each.values()] for number, each in by_round.items()}
        return Tournament(header, everyone, {**self.pairings, **changed}, encounters)

    @property
    def settings(self) -> Settings:
        return self.header.settings

    @property
    def rounds(self) -> int | None:
        """As planned. An arena has none."""
        settings, players = self.settings, len(self.players)
        if settings.format is Format.ROUND_ROBIN:
            return settings.length * max(players + players % 2 - 1, 0)
        return settings.length if settings.format is Format.SWISS else None

    @property
    def is_between_rounds(self) -> bool:
        """In a break, or waiting for an organiser to ask for the next round."""
        header, settings = self.header, self.settings
        if header.state is not State.RUNNING or settings.format is Format.ARENA or header.is_asked or self.unfinished:
            return False
        return self.ending is None and (settings.is_manual or header.left_ms is not None)

    @property
    def ending(self) -> TournamentEnding | None:
        """Why it is over once its running games are, if it is. An arena's time is not looked at."""
        header, too_few = self.header, len(self.active) < 2 and not self.waits_for_dropouts
        if header.ending:
            return header.ending
        if self.settings.format is Format.ROUND_ROBIN:  # it goes on to its last round, if only with forfeits
            were_too_few = too_few and not any(each.game for each in self.in_round(header.round))
            if header.round < (self.rounds or 0):
                return None
            return TournamentEnding.TOO_FEW if were_too_few else TournamentEnding.PLAYED_OUT
        if header.round == self.rounds:
            return TournamentEnding.PLAYED_OUT
        return TournamentEnding.TOO_FEW if too_few else None

    @cached_property
    def players(self) -> Sequence[Entrant]:
        """By start rank, or before the start as those would be. One who left with no start rank is not among them."""
        entrants = self.entrants.values()
        if self.header.state is State.OPEN or not any(each.start_rank for each in entrants):
            return sorted((each for each in entrants if not each.withdrawn), key=lambda e: (-e.rating, e.user_id or ""))
        return sorted((each for each in entrants if each.start_rank), key=lambda each: each.start_rank or 0)

    @cached_property
    def active(self) -> Mapping[str, Entrant]:
        """Those who have not withdrawn, by user id and in the order of start ranks."""
        return {each.user_id: each for each in self.players if each.user_id and not each.withdrawn}

    @cached_property
    def by_user(self) -> Mapping[str, Entrant]:
        return {each.user_id: each for each in self.entrants.values() if each.user_id}

    @cached_property
    def unfinished(self) -> Sequence[Pairing]:
        return [each for each in self.pairings.values() if each.result is None]

    def in_round(self, number: int) -> list[Pairing]:
        found: list[Pairing] = []
        while pairing := self.pairings.get((number, len(found) + 1)):
            found.append(pairing)
        return found

    @cached_property
    def games(self) -> Mapping[str, int]:
        """The unfinished one of each player who has one, by user id."""
        seats = (
            (self.entrants[n].user_id, each.game) for each in self.unfinished for n in (each.white, each.black) if n
        )
        return {user_id: game for user_id, game in seats if user_id and game}

    @property
    def is_deserted(self) -> bool:
        """Paused, because no player was online."""
        return self.header.pause is not None and self.header.pause.cause is PauseCause.NOBODY_CAME

    @property
    def waits_for_dropouts(self) -> bool:
        """Whether this round's forfeits have left fewer than two of a larger field, as when a class has gone home.

        An end could not be undone, so it stands until two are in again, or until it is stopped.
        """
        if len(self.active) >= 2 or len(self.players) <= 2 or self.header.ending:
            return False
        boards = [each for each in self.in_round(self.header.round) if each.game]
        return any(entrant.number in (each.white, each.black) for entrant in self.out_for_forfeits for each in boards)

    def expected(self) -> list[str]:
        """The ids of those who have a game in this round. An arena expects everyone."""
        is_arena = self.settings.format is Format.ARENA
        boards = self.unfinished if is_arena else [each for each in self.in_round(self.header.round) if each.game]
        seated = [self.entrants[number].user_id for each in boards for number in (each.white, each.black) if number]
        return [*{*filter(None, seated), *(self.active if is_arena else ())}]

    @cached_property
    def out_for_forfeits(self) -> Sequence[Entrant]:
        return [each for each in self.by_user.values() if each.withdrawn is Withdrawal.FORFEITS]

    @property
    def may_bring_back(self) -> bool:
        """Whether a game is left for one who returns."""
        return self.header.round != self.rounds and not self.header.ending

    def dropouts(self) -> list[Entrant]:
        """Those who are still in, and have forfeited their last two games."""
        return [each for each in self.active.values() if self._has_forfeited_twice(each)]

    def cleared(self) -> list[Entrant]:
        """Those who are out for two forfeits in a row, where a result has since been corrected."""
        return [each for each in self.out_for_forfeits if not self._has_forfeited_twice(each)]

    def _has_forfeited_twice(self, entrant: Entrant) -> bool:
        count = 0
        for each in reversed(self.encounters[entrant.number]):
            # The withdrawn of a round robin lose boards that have no game. Those do not count against them.
            if each.opponent is None or not (each.pairing.game or each.score or each.was_played):
                continue
            if each.pairing.round <= entrant.joined_after or not each.is_forfeited:
                break
            count += 1
        return count >= _FORFEITS_TO_BE_OUT
