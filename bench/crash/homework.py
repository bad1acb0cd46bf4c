"""Bots that solve puzzles and follow the course, and the check of the progress that is stored with their steps."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from bench.crash.ledger import Breach, Ledger
from bench.crash.players import Soloist, any_move
from bench.crash.records import WORK, Record, Snapshot
from bench.crash.replay import Replay
from bench.crash.tally import Tally
from server.cli.shelves import load_shelves
from server.games.learn.exercise import Exercise
from server.games.learn.game import LearnGame
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.puzzle import Puzzle

_LONGEST_GAME = 40
_NO_WORK = (0,) * len(WORK)


@cache
def _parts(kind: str) -> Sequence[str]:
    [pack] = load_shelves(None)[kind].values()
    return pack.parts


@cache
def _starter() -> list[Puzzle]:
    return [*map(Puzzle.from_part, _parts(PuzzleGame.kind))]


@cache
def _course() -> list[Exercise]:
    return [*map(Exercise.from_part, _parts(LearnGame.kind))]


def right_move(number: int, fen: str) -> str | None:
    """In that puzzle of the pack in the box. None if play has left its solution for another that also mates."""
    board = (puzzle := _starter()[number - 1]).board()
    for move in puzzle.solutions[0].split():
        if board.fen() == fen:
            return move
        board.push_uci(move)
    return None


class Puzzler(Soloist):
    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        if view["step"] >= _LONGEST_GAME:
            await self.change("end")
        elif luck < 0.35:
            await self.change(any_move(view["fen"], self.chance))
        elif luck < 0.6:
            await self.change("hint" if luck < 0.52 else "skip")
        else:
            await self.change(right_move(view["puzzle"], view["fen"]) or "skip")


class Learner(Soloist):
    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        way = _course()[view["exercise"] - 1].moves[view["made"] :]
        if view["step"] >= _LONGEST_GAME:
            await self.change("end")
        elif luck < 0.1:
            await self.change(f"exercise {self.chance.randint(1, view['total'])}")
        elif luck < 0.3 or not way:
            await self.change(self.chance.choice(["hint", "again", "skip"]))
        else:
            await self.change(any_move(view["fen"], self.chance) if luck < 0.45 else way[0].uci())


class Progress:
    """An id's work on a task counts until it first solves it. Its games of one kind follow one another."""

    def __init__(self, ledger: Ledger, tally: Tally) -> None:
        self._ledger = ledger
        self._tally = tally
        # Its user and their `_work`, by start and number. Numbers alone can be out of order among several servers.
        self._games: dict[tuple[int, int], tuple[str, list[tuple[str, str]]]] = {}

    def take(self, record: Record, replay: Replay) -> None:
        if record.kind in (PuzzleGame.kind, LearnGame.kind):
            self._games[record.started_ms, record.number] = record.seats[0].user, [*_work(replay)]

    def check(self, snapshot: Snapshot) -> None:
        counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._tally.homework_steps.clear()
        for _, (user, work) in sorted(self._games.items()):
            for task, column in work:
                self._tally.homework_steps[column] += 1
                if not counts[user, task]["solved"]:
                    counts[user, task][column] += 1
        due = {key: tuple(each[column] for column in WORK) for key, each in counts.items()}
        exercises = {each.fingerprint for each in _course()}
        tasks = exercises | {each.fingerprint for each in _starter()}  # Sokoban's levels are in that table too
        for key in due.keys() | {(user, task) for user, task in snapshot.progress if task in tasks}:
            # A right move that does not yet solve the task makes a row, and counts nothing in it.
            if (stored := snapshot.progress.get(key, _NO_WORK)) != due.get(key, _NO_WORK):
                self._ledger.report(Breach.PROGRESS, f"{key}: {WORK} are {stored}, and the steps give {due.get(key)}")
        solved = {(user, task) for (user, task), each in counts.items() if each["solved"] and task in exercises}
        for key in solved ^ snapshot.starred:
            self._ledger.report(Breach.PROGRESS, f"{key}: it has stars and is not solved, or the reverse")


def _work(replay: Replay) -> Iterator[tuple[str, str]]:
    """For each step that is work: its task's fingerprint, and the column that counts it."""
    place, tasks = ("exercise", _course()) if isinstance(replay.game, LearnGame) else ("puzzle", _starter())
    for word, ([before], [after]) in zip(replay.counted, pairwise(replay.pictures), strict=True):
        task, is_a_move = tasks[before[place] - 1].fingerprint, word[1].isdigit()
        if word in ("hint", "skip"):
            yield task, f"{word}s"
        elif is_a_move and (after[place] > before[place] or after.get("result")):
            yield task, "solved"
        elif is_a_move and after["tries"] > before["tries"]:
            yield task, "wrong"
