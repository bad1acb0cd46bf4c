"""The checks: the ledger against the database.

Play goes on meanwhile. What must be stored is therefore noted before the database is read, and what may be
stored is looked up after.
"""

import asyncio
from collections import Counter, defaultdict

from bench.crash.demos import DemoReplay, Demos
from bench.crash.homework import Progress
from bench.crash.imports import Imports
from bench.crash.ledger import CLOCK_TOLERANCE_MS, Attempt, Breach, Evidence, Ledger, Outcome, Thing
from bench.crash.passwords import Passwords
from bench.crash.ratings import Ladder
from bench.crash.records import Record, Snapshot, read_games_by_challenge, read_snapshot
from bench.crash.replay import Charge, Replay
from bench.crash.tally import Tally
from bench.crash.tournaments import Tournaments
from server.games.demo.game import DemoGame
from server.store.clocks import Clock

_REFEREES_WORDS = ("flag", "noshow", "resume", "wait")


class Audit:
    """It remembers its replays, so each `check` costs only what is new. A new Audit starts from nothing."""

    def __init__(self, ledger: Ledger, db: str, *, clocks: bool = True) -> None:
        self.tally = Tally()  # true after the first check
        self._ledger = ledger
        self._db = db
        self._checks_clocks = clocks
        self._replays: dict[int, Replay] = {}
        self._sightings_checked: Counter[int] = Counter()
        self._glimpses_checked: Counter[int] = Counter()
        self._demos = Demos(ledger, self.tally)
        self._ladder = Ladder(ledger)
        self._passwords = Passwords(ledger, self.tally)
        self._imports = Imports(ledger, self.tally)
        self._progress = Progress(ledger, self.tally)
        self._tournaments = Tournaments(ledger, db, self.tally, countdowns=clocks)

    async def check(self, *, everything: bool = False) -> Snapshot:
        """`everything` is for the end, when play has stopped."""
        ledger = self._ledger
        was_cut_short = bool(ledger.findings)
        await self._number_api_games()
        numbers = set(ledger.games) if everything else ledger.touched
        ledger.touched = set()
        due, users = {number: self._due(number) for number in numbers}, set(ledger.users)
        made = ledger.made | {Thing("game", number) for number in numbers}
        removed = {thing for thing, attempts in ledger.removals.items() if any(each.stored for each in attempts)}
        passwords, uploads, tournaments = self._passwords.due(), self._imports.due(), self._tournaments.due()
        known = None if everything else {number: len(replay.rows) for number, replay in self._replays.items()}
        snapshot = await asyncio.to_thread(read_snapshot, self._db, numbers, known)
        await self._number_api_games()  # any that have begun meanwhile
        self._check_removals(snapshot, made, removed)
        replays = {}
        for number, record in snapshot.games.items():
            if replay := self._replay(record, snapshot):
                replays[number] = replay
            await asyncio.sleep(0)
        self._ladder.check(snapshot, replays)
        for number, replay in replays.items():
            record, evidence = snapshot.games[number], due.get(number, Evidence())
            self._check_acknowledged(record, replay, evidence)
            self._check_shown(record, replay, evidence)
            self._check_orders(record, replay, evidence)
            if isinstance(replay, DemoReplay):
                self._demos.check(record, replay, evidence)
            self._tournaments.take(record, replay)
            self._progress.take(record, replay)
            if not self._imports.take(record):
                self._check_asked_for(record, replay)
            await asyncio.sleep(0)
        for user in users - snapshot.users.keys():
            ledger.report(Breach.LOST, f"{user} logged in, and is not stored")
        self._check_starts(snapshot)
        self._progress.check(snapshot)
        self._imports.check(uploads)
        await self._passwords.check(snapshot, passwords)
        self._tournaments.check(snapshot, tournaments)
        if everything and not was_cut_short:
            self._tournaments.check_that_all_have_ended(snapshot)
            await self._tournaments.ask_gacrux(snapshot)
        self.tally.corrections = self._ladder.corrections
        self.tally.games, self.tally.rated = len(self._replays), len(self._ladder.rated)
        return snapshot

    async def _number_api_games(self) -> None:
        if shown := set(self._ledger.unnumbered):
            self._ledger.number_games(await asyncio.to_thread(read_games_by_challenge, self._db))
        for challenge in shown & self._ledger.unnumbered.keys():
            self._ledger.report(Breach.LOST, f"the game of challenge {challenge} was shown, and is not stored")

    def _due(self, number: int) -> Evidence:
        evidence = self._ledger.games[number]
        first, self._sightings_checked[number] = self._sightings_checked[number], len(evidence.sightings)
        stored = [attempt for attempt in evidence.attempts if attempt.stored]
        orders = [order for order in evidence.orders if order.stored]
        answers = {user: [each for each in sent if each.stored] for user, sent in evidence.answers.items()}
        glimpses, self._glimpses_checked[number] = (
            evidence.glimpses[self._glimpses_checked[number] :],
            len(evidence.glimpses),
        )
        return Evidence(stored, evidence.sightings[first:], dict(evidence.names), orders, answers, glimpses)

    def _check_removals(self, snapshot: Snapshot, made: set[Thing], removed: set[Thing]) -> None:
        for kind, key in made - snapshot.things:
            if not self._ledger.may_be_gone(Thing(kind, key)):
                self._ledger.report(Breach.LOST, f"{kind} {key} was shown, and is not stored")
        for kind, key in removed & snapshot.things:
            self._ledger.report(Breach.KEPT, f"{kind} {key} was said to be gone, and is stored")
        for number in snapshot.remains:
            self._ledger.report(Breach.PART, f"game {number} is gone, and its steps, seats or answers are not")
        kinds = Counter(thing.kind for thing in self._ledger.made)
        self.tally.seeks, self.tally.cookies = kinds["seek"], kinds["cookie"]
        self.tally.deleted = sum(thing.kind == "game" for thing in removed)

    def _report(self, breach: Breach, record: Record, detail: str) -> None:
        self._ledger.report(breach, f"game {record.number}: {detail}")

    def _replay(self, record: Record, snapshot: Snapshot) -> Replay | None:
        row = None
        try:
            kind = DemoReplay if record.kind == DemoGame.kind else Replay
            replay = self._replays.get(record.number) or kind(record, snapshot.materials)
            if record.rows[: len(replay.rows)] != replay.rows:
                self._report(Breach.LOST, record, "rows that an earlier audit read have changed")
                return None
            for row in record.rows[len(replay.rows) :]:
                replay.advance(row)
                self.tally.rows += 1
                self.tally.flags += row.step.startswith("flag")
        except Exception as error:
            self._report(Breach.REPLAY, record, f"{row or 'its setup'}: {error!r}")
            return None
        self._replays[record.number] = replay
        result = replay.game.result and str(replay.game.result)
        if record.result != result or any(seat.finished != bool(result) for seat in record.seats):
            self._report(Breach.REPLAY, record, f"its steps lead to {result}, not to {record.result} {record.seats}")
        if record.is_paused != replay.is_paused:
            self._report(Breach.REPLAY, record, "its steps and the table `pauses` differ on whether it is paused")
        if record.clocks != ([] if replay.clock is Clock.STANDS else [replay.clock] * len(record.seats)):
            self._report(Breach.REPLAY, record, f"its clock {replay.clock}, and the table `clocks` has {record.clocks}")
        while self._checks_clocks and replay.charges:
            self.tally.timed_over_an_outage += self._check_time(Breach.CLOCK, record, replay.charges.pop())
        while replay.forfeits:
            self.tally.forfeits += 1
            self.tally.forfeits_over_an_outage += self._check_time(Breach.FORFEIT, record, replay.forfeits.pop())
        return replay

    def _check_acknowledged(self, record: Record, replay: Replay, due: Evidence) -> None:
        self.tally.acknowledged += len(due.attempts)
        self.tally.by_api += sum(attempt.by_api for attempt in due.attempts)
        rows, steps = replay.words.copy(), dict(enumerate(replay.counted))
        for attempt in due.attempts:
            rows[attempt.step, attempt.word] -= 1
            if rows[attempt.step, attempt.word] < 0 or (attempt.counted and steps.pop(attempt.step, 0) != attempt.word):
                self._report(Breach.LOST, record, f"`{attempt.word} @{attempt.step}` was acknowledged")
        for user, name in due.names.items():
            if (user, name) not in [(seat.user, seat.name) for seat in record.seats]:
                self._report(Breach.LOST, record, f"`save {name}` was acknowledged")

    def _check_shown(self, record: Record, replay: Replay, due: Evidence) -> None:
        self.tally.shown += len(due.sightings)
        for user, step, picture in due.sightings:
            stored = replay.pictures[step] if step < len(replay.pictures) else []
            changes = self._ladder.changes_since(record.number, step) or [{}]
            stored = [each | {"rating_changes": change} for each in stored for change in changes]
            if not any(picture.items() <= each.items() for each in stored):
                self._report(Breach.LOST, record, f"{user} saw {picture} at step {step}; stored: {stored}")

    def _check_orders(self, record: Record, replay: Replay, due: Evidence) -> None:
        self.tally.orders += len(due.orders)
        for words in Counter(order.word for order in due.orders) - replay.orders:
            self._report(Breach.LOST, record, f"an organiser's `{words}` was acknowledged")
        sent = self._ledger.games[record.number].orders
        allowed = Counter(order.word for order in sent if order.stored or order.outcome is Outcome.UNKNOWN)
        for words in replay.orders - allowed:
            self._report(Breach.TWICE if allowed[words] else Breach.UNASKED, record, f"an organiser's `{words}`")

    def _check_asked_for(self, record: Record, replay: Replay) -> None:
        self.tally.computers_moves += len(replay.by_the_computer)
        attempts: defaultdict[tuple[int, str], list[Attempt]] = defaultdict(list)
        for attempt in self._ledger.games[record.number].attempts:
            attempts[attempt.step, attempt.word].append(attempt)
            self.tally.refused += attempt.outcome is Outcome.REFUSED
            self.tally.in_doubt += attempt.outcome is Outcome.UNKNOWN
        for (step, word), rows in replay.words.items():
            if word in _REFEREES_WORDS or (step in replay.by_the_computer and word == replay.counted[step]):
                continue
            outcomes = Counter(attempt.outcome for attempt in attempts[step, word])
            self.tally.in_doubt_and_stored += max(0, rows - outcomes[Outcome.ACKNOWLEDGED])
            if rows > outcomes[Outcome.ACKNOWLEDGED] + outcomes[Outcome.UNKNOWN]:
                repeats = outcomes or (step - 1, word) in replay.words
                breach = Breach.REFUSED if outcomes[Outcome.REFUSED] else Breach.TWICE if repeats else Breach.UNASKED
                self._report(breach, record, f"`{word}` after step {step}")

    def _check_starts(self, snapshot: Snapshot) -> None:
        boards = [board for each in snapshot.tournaments.values() for board in each.boards if board.game]
        paired = Counter(player for board in boards for player in board.players)
        for user, games in snapshot.games_by_user.items():
            lines = [attempt.word for attempt in self._ledger.starts[user] if attempt.outcome is not Outcome.REFUSED]
            # A seek's id is good for one game, however often it is accepted.
            asked = sum(1 if line.startswith("accept #") else times for line, times in Counter(lines).items())
            asked += sum(len(upload.games) for upload in self._ledger.uploads if upload.user == user)
            if games > asked + paired[user]:
                self._ledger.report(Breach.UNASKED, f"{user} has {games} games, and asked for {asked}")

    def _check_time(self, breach: Breach, record: Record, charge: Charge) -> bool:
        """A player loses no more than the time between two steps, less the outages in it. True if there was one."""
        row, since_ms, charged_ms = charge
        out_ms = self._ledger.out_ms(since_ms, row.at_ms, record.started_ms, [seat.user for seat in record.seats])
        if not 0 <= charged_ms <= row.at_ms - since_ms - out_ms + CLOCK_TOLERANCE_MS:
            took = f"{charged_ms} ms of {row.at_ms - since_ms}, of which {out_ms:.0f} were an outage"
            self._report(breach, record, f"row {row.number}, `{row.step}`, was charged {took}")
        return out_ms > CLOCK_TOLERANCE_MS
