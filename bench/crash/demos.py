"""The replay of a teacher's board, and the checks of what its class answered and was shown."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bench.crash.ledger import Attempt, Breach, Evidence, Ledger, Message, Outcome
from bench.crash.records import Record, Row
from bench.crash.replay import Replay
from bench.crash.tally import Tally
from server.games.demo.game import DemoGame
from server.games.interface import UNCOUNTED


class OnShow(NamedTuple):
    """What a pupil may know at one count of steps. It is read from the tree, and not from the server's views."""

    line: list[str]  # in SAN, up to the position
    allowed: set[str]  # the placement of that position and of its chapter's first, and its comments while shown


class DemoReplay(Replay):
    game: DemoGame

    def __init__(self, record: Record, materials: dict[str, list[str]]) -> None:
        super().__init__(record, materials)
        self.on_show: list[OnShow] = []  # by step count
        self.questions: dict[int, int] = {}  # by the count at which each was open
        self.revealed: dict[int, Counter[str]] = {}  # by question
        self._shows_comments = True
        self._note_the_position()

    def advance(self, row: Row) -> None:
        super().advance(row)
        match row.step.split():
            case ["~comments", state]:
                self._shows_comments = state == "on"
            case ["ask"]:
                assert self.game.question
                self.questions[len(self.counted)] = self.game.question
            case ["reveal", *counts]:
                assert self.game.question
                pairs = (each.split("=") for each in counts)
                self.revealed[self.game.question] = Counter({move: int(count) for move, count in pairs})
        self._note_the_position()

    def command_for(self, step: str) -> str:
        match step.split():
            case ["go", node]:
                return f"goto {self.game.study.places[int(node)].ply}"
            case ["~arrow", *shapes]:
                return f"arrow {shapes[-1][1:] if shapes else 'clear'}"
            case ["reveal", *_]:
                return "reveal"
        return step.removeprefix(UNCOUNTED)

    def pictures_now(self) -> list[Message]:
        """The class's, and the teacher's."""
        [for_the_class] = super().pictures_now()
        fields = self.game.view.fields()
        return [for_the_class, for_the_class | {name: fields[name] for name in ("comment", "next")}]

    def _note_the_position(self) -> None:
        study, at = self.game.study, self.game.at
        if len(self.on_show) == len(self.counted):
            first, *played = study.path(at)
            placements = {study.board(each).board_fen() for each in (first.id, at)}
            self.on_show.append(OnShow([node.san for node in played], placements))
        if self._shows_comments:
            self.on_show[-1].allowed.add(study.nodes[at].comment)


class Demos:
    def __init__(self, ledger: Ledger, tally: Tally) -> None:
        self._ledger = ledger
        self._tally = tally

    def check(self, record: Record, replay: DemoReplay, due: Evidence) -> None:
        self._tally.demos += 1
        self._check_answers(record, replay, due.answers)
        self._check_tallies(record, replay)
        for user, step, found, line in due.glimpses:
            self._tally.glimpses += 1
            if step < len(replay.on_show):  # or else it is reported as lost
                shown = replay.on_show[step]
                if (ahead := found - shown.allowed) or line not in (None, shown.line):
                    self._report(Breach.AHEAD, record, f"{user} was shown {ahead or line} at step {step}, on {shown}")

    def _check_answers(self, record: Record, replay: DemoReplay, due: Mapping[str, Sequence[Attempt]]) -> None:
        """A pupil's stored answer is the last that was acknowledged, or a later one that was not refused."""
        sent: defaultdict[tuple[int, str], list[Attempt]] = defaultdict(list)
        owed: dict[tuple[int, str], int] = {}  # the place in `sent` of the last that is due
        for user, attempts in self._ledger.games[record.number].answers.items():
            acknowledged = {*map(id, due.get(user, ()))}  # before the database was read
            for attempt in attempts:
                is_due = id(attempt) in acknowledged
                self._tally.answers[attempt.outcome] += 1
                if question := replay.questions.get(attempt.step):
                    if is_due:
                        owed[question, user] = len(sent[question, user])
                    sent[question, user].append(attempt)
                elif is_due:
                    self._report(Breach.LOST, record, f"{_named(user, attempt)} was acknowledged, with no question")
        for key in owed.keys() | record.answers.keys():
            (question, user), stored = key, record.answers.get(key)
            outcomes = {each.outcome for each in sent[key][owed.get(key) :] if each.word == stored}
            if outcomes - {Outcome.REFUSED}:
                continue
            detail = f"stored for question {question}: {stored}"
            if key in owed:
                self._report(Breach.LOST, record, f"{_named(user, sent[key][owed[key]])} was acknowledged; {detail}")
            if outcomes or key not in owed:
                self._report(Breach.REFUSED if outcomes else Breach.UNASKED, record, f"{user}'s answer, {detail}")

    def _check_tallies(self, record: Record, replay: DemoReplay) -> None:
        for question, revealed in replay.revealed.items():
            self._tally.tallies += 1
            stored = Counter(move for (number, _), move in record.answers.items() if number == question)
            if revealed != stored:
                self._report(Breach.TALLY, record, f"question {question} was revealed as {revealed}, and has {stored}")

    def _report(self, breach: Breach, record: Record, detail: str) -> None:
        self._ledger.report(breach, f"game {record.number}: {detail}")


def _named(user: str, attempt: Attempt) -> str:
    return f"{user}'s answer `{attempt.word} @{attempt.step}`"
