"""What a teacher should know of a puzzle's solution before it is stored."""

import asyncio
import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from server.games.refusal import Refusal
from server.play.analysis import Analysis, JudgedMove
from server.play.people.actor import Actor
from server.words import Words, tr

_CHECKED_WITHIN_S = 6.0  # a page gives up on a reply after 13
_DOUBTS = {
    "inaccuracy": tr("The engine calls {move} an inaccuracy: {best} is better."),
    "mistake": tr("The engine calls {move} a mistake: {best} is better."),
    "blunder": tr("The engine calls {move} a blunder: {best} is better."),
}
_TURNED = tr("The side that moves first is mated, so that move is played, and the pupil has the other side.")


class Checked(NamedTuple):
    doubts: Sequence[JudgedMove] | None  # None if no engine has seen every line
    turned_round: bool
    warnings: Sequence[Words]


async def check_solutions(
    analysis: Analysis, actor: Actor, given: str, fen: str, lines: Sequence[Sequence[str]]
) -> Checked:
    """`given` is the position as the teacher gave it, and `fen` the one that the pupil gets."""
    is_turned_round, is_whole = fen.split()[1] != [*given.split(), "w"][1], False
    doubts: dict[tuple[str, ...], JudgedMove] = {}  # by the moves up to each, since lines may begin alike
    with contextlib.suppress(Refusal, TimeoutError):  # there is no engine, or none for them just now
        async with asyncio.timeout(_CHECKED_WITHIN_S):
            for moves in lines:
                judged = [*enumerate(await analysis.judge_line(actor, fen, moves), 1)][::2]
                doubts |= {tuple(moves[:count]): each for count, each in judged if each.judgement}
        is_whole = True
    warnings = [_TURNED] if is_turned_round else []
    for each in doubts.values():
        warnings.append(_DOUBTS[str(each.judgement)].filled(move=f"{each.number} {each.san}", best=each.best_san))
    return Checked([*doubts.values()] if is_whole else None, is_turned_round, warnings)
