"""Which step an organiser's action is, and what the players are told of that step."""

from collections.abc import Sequence

from server.games.actions import Arbitration, CorrectClock, PauseGame, Rule, Unpause
from server.games.match.results import NAME_OF_SIDE, RULINGS, UNFINISHED, MatchResult
from server.games.match.state import MatchState, Pause
from server.games.match.terms import LONGEST_MS, SHORTEST_MS
from server.games.refusal import Code, Refusal
from server.games.views import Text, View
from server.words import tr, trn

# By side.
_TIME_ADDED = (
    trn(
        "A teacher or organiser adds {n} second to White's clock.",
        "A teacher or organiser adds {n} seconds to White's clock.",
    ),
    trn(
        "A teacher or organiser adds {n} second to Black's clock.",
        "A teacher or organiser adds {n} seconds to Black's clock.",
    ),
)
_TIME_TAKEN = (
    trn(
        "A teacher or organiser takes {n} second from White's clock.",
        "A teacher or organiser takes {n} seconds from White's clock.",
    ),
    trn(
        "A teacher or organiser takes {n} second from Black's clock.",
        "A teacher or organiser takes {n} seconds from Black's clock.",
    ),
)
_OUT_OF_RANGE = (
    trn(
        "White has {seconds} second left, and must keep one second to 24 hours.",
        "White has {seconds} seconds left, and must keep one second to 24 hours.",
    ),
    trn(
        "Black has {seconds} second left, and must keep one second to 24 hours.",
        "Black has {seconds} seconds left, and must keep one second to 24 hours.",
    ),
)


def step_for(action: Arbitration, now: MatchState, result: MatchResult | None) -> str | None:
    """None if the game already is as the action would leave it."""
    match action:
        case Rule(ruling, seen):
            if RULINGS[ruling].is_forfeit and not now.info.tournament:
                raise Refusal(Code.BAD_ARGUMENT, tr("Only a tournament game can be forfeited."), "no-tournament-game")
            if result and result.ruling == ruling:
                return None
            _check_seen(seen, result)
            return f"ruling {ruling}"
        case CorrectClock(side, added_ms):
            _check_clock(now, side, added_ms)
            return f"~clock {side} {added_ms}"
        case PauseGame():
            return None if Pause.ORGANISER in now.pauses else "~pause"
        case Unpause(then_wait) if Pause.ORGANISER in now.pauses:
            return "~unpause wait" if then_wait else "~unpause"
    return None


def news(words: Sequence[str]) -> Sequence[View]:
    match words:
        case ["~unpause", *_]:
            return [Text(tr("A teacher or organiser lets the game go on."))]
        case ["~clock", side, added_ms]:
            ms = int(added_ms)
            line = (_TIME_ADDED if ms > 0 else _TIME_TAKEN)[int(side)].filled(n=abs(ms) // 1000)
            return [Text(line, clock_change={"side": NAME_OF_SIDE[int(side)], "ms": ms})]
    return ()


def _check_seen(seen: str | None, result: MatchResult | None) -> None:
    outcome = RULINGS[seen].outcome if seen in RULINGS else seen
    if not seen or outcome == (result.outcome if result else UNFINISHED):
        return
    if not result:
        raise Refusal(Code.STALE, tr("That game has no result yet."), "result-changed", stands=UNFINISHED, ended=None)
    message = tr("Meanwhile that game has the result {outcome}: {how}.", outcome=result.outcome, how=result.words)
    ended = {**result.fields(), "reason": result.words}
    raise Refusal(Code.STALE, message, "result-changed", stands=result.ruling, ended=ended)


def _check_clock(now: MatchState, side: int, added_ms: int) -> None:
    if not now.clocks:
        raise Refusal(Code.NOT_ALLOWED, tr("That game has no clock."), "no-clock")
    left_ms = now.clocks[side] + added_ms
    if left_ms < SHORTEST_MS if added_ms < 0 else left_ms > LONGEST_MS:
        raise Refusal(Code.BAD_ARGUMENT, _OUT_OF_RANGE[side].filled(seconds=now.clocks[side] // 1000), "clock-range")
