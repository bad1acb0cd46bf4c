"""What is stored with a step: the result, the ratings, and whatever else must share its commit."""

from server.games.interface import Answer, Game, Outcome
from server.games.match.match import Match
from server.games.match.state import MatchState, Pause, StepKind
from server.play.live.game import LiveGame, stored_clock
from server.play.live.stored_facts import stored_result
from server.store.audit import LogEntry
from server.store.bests import StoredBest
from server.store.corrections import Correction
from server.store.progress import MoreWork, Work
from server.store.scores import Score
from server.store.steps import NewStep, StepEffects

_MOVE = StepKind.MOVE  # a member of an enum is slow to look up
_WORK = {
    Outcome.BEGUN: Work(),
    Outcome.RIGHT: Work(),
    Outcome.SOLVED: Work(solved=1),
    Outcome.WRONG: Work(wrong=1),
    Outcome.HINT: Work(hints=1),
    Outcome.SKIPPED: Work(skips=1),
}


def new_step(
    live: LiveGame, state: Game, match: MatchState | None, step: str, answer: Answer, user_id: str, log: LogEntry | None
) -> NewStep:
    """`live` is still as it was before the step, and `state` and `match` are as after it."""
    effects = (
        _scores_and_result(live, state, answer, user_id) if state.result or answer.bests or answer.attempts else None
    )
    if match is None or (match.info.computer and not match.clocks):
        return NewStep(live.number, live.stored_steps + 1, step, effects)
    if (kind := match.last_step) is not _MOVE or match.over:
        effects = effects or StepEffects()
        effects.sets_aside, effects.log = kind is StepKind.ADJOURN, log
        if live.match and Pause.ORGANISER in live.match.pauses ^ match.pauses:
            effects.paused = Pause.ORGANISER in match.pauses
        if live.match and stored_clock(live.match) is not (clock := stored_clock(match)):
            effects.clock = clock
    return NewStep(live.number, live.stored_steps + 1, step, effects, match.turn)


def _scores_and_result(live: LiveGame, state: Game, answer: Answer, user_id: str) -> StepEffects:
    bests = [StoredBest(user_id, state.kind, b.task, b.measure, b.title, b.score) for b in answer.bests]
    work = [MoreWork(user_id, a.task, _WORK[a.outcome], f"{a.outcome} {a.tried}".strip()) for a in answer.attempts]
    effects = StepEffects(stored_result(state.result) if state.result else None, bests=bests, work=work)
    if not (isinstance(state, Match) and state.result):
        return effects
    if event := state.info.tournament:
        effects.score = Score(event.tournament, state.result.ruling)
    if state.info.terms.rated:
        white_score = None if state.result.is_forfeit else state.result.white_score
        if live.result:
            at_start = [float(rating.rstrip("?")) for rating in state.info.ratings or ()]
            effects.correction = Correction(white_score, at_start)
        else:
            effects.rated_score = white_score
    return effects
