"""A race. Every draw is part of its setup, so it is over when it begins and has no steps."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import Struct
from wcwidth import ljust, width

from server.games.interface import Answer, Game, Manual, Origin, Question, Setup, Supplies
from server.games.race.entries import LONGEST_NAME, MOST_CARS, MOST_ROUNDS, read_names, read_rounds, split_off_rounds
from server.games.refusal import Code, Refusal
from server.games.views import Result, View, Worded
from server.words import tr

_LOWEST_TO_ADVANCE = 4
_WHO = tr("car names of up to {most} letters or digits, separated by commas", most=LONGEST_NAME)
_HOW_LONG = tr("how many rounds, from 1 to {most}", most=MOST_ROUNDS)


class Race(Struct):
    cars: Sequence[str]
    rounds: Sequence[Sequence[int]]  # each car's place after each
    winners: Sequence[str]


class RaceGame(Game):
    __slots__ = ("_cars", "_draws")

    kind = "race"
    manual = Manual(
        "start race [NAMES [ROUNDS]]",
        tr("a car race, as in `start race pobi,woni,jun 5`"),
        tr(
            "Name up to {cars} cars, with commas between them. A name has 1 to {letters} letters or digits. In each of "
            "up to {rounds} rounds every car draws 0 to 9, and advances on {lowest} or more. The cars furthest ahead "
            "win. `history` shows the race again.",
        ).filled(cars=MOST_CARS, letters=LONGEST_NAME, rounds=MOST_ROUNDS, lowest=_LOWEST_TO_ADVANCE),
    )

    def __init__(self, origin: Origin) -> None:
        self._cars: list[str] = origin.facts["cars"]
        self._draws: list[str] = origin.facts["draws"]  # for each round, a digit a car
        winners = ", ".join(self._race().winners)
        phrase = tr("finished with {cars} ahead") if winners else tr("finished with every car still at the start")
        self.result = Result.of("finished", phrase.filled(cars=winners))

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
        raise Refusal(Code.NO_GAME, tr("The race is over."), "game-over")

    def board(self) -> Sequence[View]:
        return [Worded(self._race(), _track_lines)]

    def history(self) -> Sequence[View]:
        return self.board()

    def status(self) -> Sequence[View]:
        return [Worded(self._race(), _status_lines)]

    def _race(self) -> Race:
        places, rounds = [0] * len(self._cars), []
        for draws in self._draws:
            places = [place + (int(draw) >= _LOWEST_TO_ADVANCE) for place, draw in zip(places, draws, strict=True)]
            rounds.append(places)
        lead = max(places)
        return Race(
            self._cars, rounds, [car for car, place in zip(self._cars, places, strict=True) if place == lead > 0]
        )


def _track_lines(race: Race) -> Iterable[str]:
    """Programs read all of a race's lines, so none is translated."""
    room = max(map(width, race.cars))
    labels = [ljust(car, room) for car in race.cars]
    for places in race.rounds:
        yield from (f"{label} : {'-' * place}" for label, place in zip(labels, places, strict=True))
        yield ""
    yield _verdict(race)


def _status_lines(race: Race) -> Iterable[str]:
    return f"cars: {', '.join(race.cars)}", f"rounds: {len(race.rounds)}", _verdict(race)


def _verdict(race: Race) -> str:
    return f"winners: {', '.join(race.winners)}" if race.winners else "no winner"


def _draw(cars: Sequence[str], rounds: int, chance: Random) -> Setup:
    # One number a round, since the system's source of chance costs a system call each time.
    draws = [f"{chance.randrange(10 ** len(cars)):0{len(cars)}}" for _ in range(rounds)]
    title = f"{len(cars)} {'car' if len(cars) == 1 else 'cars'}, {rounds} {'round' if rounds == 1 else 'rounds'}"
    return Setup(title, {"cars": list(cars), "draws": draws})
