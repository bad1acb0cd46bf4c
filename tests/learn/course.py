"""The course in the box, and games of it with no server."""

from random import Random

from server.cli.shelves import load_shelves
from server.games.interface import Origin, Supplies
from server.games.learn.exercise import Exercise
from server.games.learn.game import LearnGame

SHELF = load_shelves(None)["learn"]
EXERCISES = [*map(Exercise.from_part, SHELF["Learn"].parts)]


def first_of(stage):
    return [each.stage for each in EXERCISES].index(stage) + 1


def game_at(number):
    setup = LearnGame.prepare(str(number), Supplies(Random(0), SHELF))
    return LearnGame(Origin(setup.facts, ["ann"], 0, setup.material))


def fields_of(views):
    return {name: each for view in views for name, each in view.fields().items()}
