"""A race. Every draw is part of its setup, so it is over when it begins and has no steps."""

from collections.abc import Iterator, Sequence
from random import Random

from wcwidth import wcswidth

from server.games.interface import Answer, Game, Manual, Origin, Question, Setup, Supplies
from server.games.race.entries import LONGEST_NAME, MOST_CARS, MOST_ROUNDS, read_names, read_rounds, split_off_rounds
from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Result, Text, View

_LOWEST_TO_ADVANCE = 4
_WHO = f"car names of up to {LONGEST_NAME} letters or digits, separated by commas"
_HOW_LONG = f"how many rounds, from 1 to {MOST_ROUNDS}"


class RaceGame(Game):
    __slots__ = ("_cars", "_draws", "_winners")

    kind = "race"
    manual = Manual(
        "start race [NAMES [ROUNDS]]",
        "a car race, as in `start race pobi,woni,jun 5`",
        f"""\
Name up to {MOST_CARS} cars, with commas between them. A name has 1 to {LONGEST_NAME} letters or
digits. In each of up to {MOST_ROUNDS} rounds every car draws 0 to 9, and advances on
{_LOWEST_TO_ADVANCE} or more. The cars furthest ahead win. `history` shows the race again.""",
    )

    def __init__(self, origin: Origin) -> None:
        self._cars: list[str] = origin.facts["cars"]
        self._draws: list[str] = origin.facts["draws"]  # for each round, a digit a car
        *_, finish = self._rounds()
        lead = max(finish)
        self._winners = [car for car, place in zip(self._cars, finish, strict=True) if place == lead > 0]
        reason = f"with {', '.join(self._winners)} ahead" if self._winners else "with every car still at the start"
        self.result = Result("finished", reason)

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup | Question:
        def take_names(names: str) -> Question:
            cars = read_names(names)
            return Question(_HOW_LONG, lambda rounds: _draw(cars, read_rounds(rounds), supplies.chance))

        if not arguments:
            return Question(_WHO, take_names)
        names, rounds = split_off_rounds(arguments)
        question = take_names(names)
        return question.take_answer(rounds) if rounds else question

    def replay(self, step: str) -> None:
        raise ValueError("a race has no steps")

    def end(self) -> Answer:
        raise Refusal(Code.NO_GAME, "the race is over")

    def board(self) -> Sequence[View]:
        widths = [wcswidth(car) for car in self._cars]
        labels = [car + " " * (max(widths) - width) for car, width in zip(self._cars, widths, strict=True)]
        rounds = list(self._rounds())
        lines = []
        for places in rounds:
            lines += [f"{label} : {'-' * place}" for label, place in zip(labels, places, strict=True)]
            lines.append("")
        return [Text(*lines, cars=self._cars, rounds=rounds), self._verdict()]

    def history(self) -> Sequence[View]:
        return self.board()

    def status(self) -> Sequence[View]:
        lines = f"cars: {', '.join(self._cars)}", f"rounds: {len(self._draws)}"
        return [Text(*lines, cars=self._cars, rounds=list(self._rounds())), self._verdict()]

    def _rounds(self) -> Iterator[list[int]]:
        """Each car's place after each round."""
        places = [0] * len(self._cars)
        for draws in self._draws:
            places = [place + (int(draw) >= _LOWEST_TO_ADVANCE) for place, draw in zip(places, draws, strict=True)]
            yield places

    def _verdict(self) -> View:
        return Text(f"winners: {', '.join(self._winners)}" if self._winners else "no winner", winners=self._winners)


def _draw(cars: Sequence[str], rounds: int, chance: Random) -> Setup:
    # One number a round, since the system's source of chance costs a system call each time.
    draws = [f"{chance.randrange(10 ** len(cars)):0{len(cars)}}" for _ in range(rounds)]
    return Setup(f"{counted(len(cars), 'car')}, {counted(rounds, 'round')}", {"cars": list(cars), "draws": draws})
