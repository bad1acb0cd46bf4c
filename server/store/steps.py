"""Writing steps, each together with all that follows from it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from msgspec import Struct

from infra.clock import calendar_ms
from infra.database import Dialect
from infra.sql import Transaction, Write, insert, marks
from server.store.audit import LogEntry, write_log
from server.store.bests import StoredBest, write_bests
from server.store.clocks import Clock, write_clocks
from server.store.corrections import Correction, correct
from server.store.game_facts import StoredResult, write_result
from server.store.pauses import write_pauses
from server.store.progress import MoreWork, write_progress
from server.store.ratings import rate
from server.store.scores import Score, write_score


@dataclass(slots=True)
class StepEffects:
    """What a step leads to. Most lead to nothing."""

    result: StoredResult | None = None
    rated_score: float | None = None  # White's
    bests: Sequence[StoredBest] = ()
    work: Sequence[MoreWork] = ()
    sets_aside: bool = False  # the game leaves its players' front
    correction: Correction | None = None  # in place of `rated_score`, if the game had a result already
    paused: bool | None = None  # by an organiser; None if that stays as it is
    clock: Clock | None = None  # likewise
    score: Score | None = None  # in a tournament
    log: LogEntry | None = None


class NewStep(Struct, gc=False):
    game: int
    number: int
    step: str
    effects: StepEffects | None = None
    turn: int | None = None  # between two users: the side that is then to move
    clock_ms: Callable[[], int] | None = None  # for other servers: when that side's clock starts


def write_steps(dialect: Dialect, steps: list[NewStep]) -> Transaction[Sequence[None]]:
    at_ms = calendar_ms()
    steps = sorted(steps, key=attrgetter("game"))
    # Two statements, since every value costs and most steps need only four.
    solo = [(s.game, s.number, s.step, at_ms) for s in steps if s.turn is None]
    yield from insert("INSERT INTO steps (game, number, step, at_ms)", solo)
    if len(solo) < len(steps):
        between_two = [
            (s.game, s.number, s.step, s.turn, s.clock_ms and s.clock_ms(), at_ms) for s in steps if s.turn is not None
        ]
        yield from insert("INSERT INTO steps (game, number, step, turn, clock_ms, at_ms)", between_two)
    if effects := {s.game: s.effects for s in steps if s.effects}:
        yield from _write_effects(dialect, effects)
    return [None] * len(steps)


def _write_effects(dialect: Dialect, effects: dict[int, StepEffects]) -> Transaction[None]:
    by_result: defaultdict[StoredResult, list[int]] = defaultdict(list)
    for game, each in effects.items():
        if each.result is not None:
            by_result[each.result].append(game)
        if each.sets_aside:
            seated = "SELECT user_id FROM seats WHERE game = ?"
            yield Write(f"UPDATE fronts SET game = NULL WHERE game = ? AND user_id IN ({seated})", (game, game))
            yield Write(f"UPDATE cookies SET front = NULL WHERE front = ? AND user_id IN ({seated})", (game, game))
            # Or a player on a server that has yet to hear of this would count as back already.
            yield Write("UPDATE visits SET side = NULL WHERE game = ?", (game,))
    for result, games in by_result.items():
        yield from write_result(games, result)
    if finished := [game for games in by_result.values() for game in games]:
        yield Write(f"UPDATE seats SET finished = 1 WHERE game IN {marks(len(finished))}", finished)
        yield Write(f"UPDATE matches SET finished = 1 WHERE game IN {marks(len(finished))}", finished)
    for paused in (True, False):
        yield from write_pauses([game for game, each in effects.items() if each.paused is paused], paused)
    for clock in {each.clock for each in effects.values() if each.clock}:
        yield from write_clocks([game for game, each in effects.items() if each.clock is clock], clock)
    yield from write_bests(dialect, [best for each in effects.values() for best in each.bests])
    yield from write_progress(dialect, [more for each in effects.values() for more in each.work])
    if scores := {game: each.rated_score for game, each in effects.items() if each.rated_score is not None}:
        yield from rate(dialect, scores)
    for game, each in effects.items():
        if each.correction:
            yield from correct(dialect, game, each.correction)
        if each.score:
            yield from write_score(game, each.score)
    yield from write_log([each.log for each in effects.values() if each.log])
