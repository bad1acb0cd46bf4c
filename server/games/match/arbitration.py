"""From what an organiser does to the words of its step, and from those words to what the players are told."""

from collections.abc import Sequence

from server.games.actions import Arbitration, CorrectClock, Halt, LiftHalt, Rule
from server.games.match.results import NAME_OF_SIDE, RULINGS, UNFINISHED, MatchResult
from server.games.match.state import MatchState
from server.games.match.terms import LONGEST_MS, SHORTEST_MS
from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Text, View


def words_for(action: Arbitration, now: MatchState, result: MatchResult | None) -> str | None:
    """None if the game already is as the action would leave it."""
    match action:
        case Rule(ruling, seen):
            if RULINGS[ruling].is_forfeit and not now.info.tournament:
                raise Refusal(Code.BAD_ARGUMENT, "only a tournament game can be forfeited", "no-tournament-game")
            if result and result.ruling == ruling:
                return None
            _check_seen(seen, result)
            return f"ruling {ruling}"
        case CorrectClock(side, added_ms):
            _check_clock(now, side, added_ms)
            return f"~clock {side} {added_ms}"
        case Halt():
            return None if now.halted else "~pause"
        case LiftHalt(then_wait) if now.halted:
            return "~unpause wait" if then_wait else "~unpause"
    return None


def news(words: Sequence[str]) -> Sequence[View]:
    match words:
        case ["~unpause", *_]:
            return [Text("An organiser lets the game go on.")]
        case ["~clock", side, added_ms]:
            colour, seconds = NAME_OF_SIDE[int(side)], counted(abs(int(added_ms)) // 1000, "second")
            change = f"adds {seconds} to" if int(added_ms) > 0 else f"takes {seconds} from"
            line = f"An organiser {change} {colour.title()}'s clock."
            return [Text(line, clock_change={"side": colour, "ms": int(added_ms)})]
    return ()


def _check_seen(seen: str | None, result: MatchResult | None) -> None:
    outcome = RULINGS[seen].outcome if seen in RULINGS else seen
    if seen and outcome != (result.outcome if result else UNFINISHED):
        message = f"meanwhile that game has the result {result}" if result else "that game has no result yet"
        stands = result.ruling if result else UNFINISHED
        raise Refusal(Code.STALE, message, "result-changed", stands=stands, ended=result and result.fields())


def _check_clock(now: MatchState, side: int, added_ms: int) -> None:
    if not now.clocks:
        raise Refusal(Code.NOT_ALLOWED, "that game has no clock", "no-clock")
    left_ms = now.clocks[side] + added_ms
    if left_ms < SHORTEST_MS if added_ms < 0 else left_ms > LONGEST_MS:
        seconds = now.clocks[side] // 1000
        has = f"{NAME_OF_SIDE[side].title()} has {counted(seconds, 'second')} left"
        raise Refusal(Code.BAD_ARGUMENT, f"{has}, and must keep one second to 24 hours", "clock-range", seconds=seconds)
