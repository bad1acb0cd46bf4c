"""How the steps of a game between two are written.

A step records what was then left on the clock of the side to move, as in `e2e4 @58300`. Apart from moves they are

    resign SIDE, forfeit SIDE, takeback SIDE, abort, flag, agree, draw, end                         counted
    abandon SIDE, ruling RESULT, noshow RESULT                                                      counted
    ~offer SIDE OFFER, ~decline SIDE [OFFER], ~adjourn, ~wait, ~resume                              not counted
    ~pause, ~unpause [wait], ~clock SIDE MS                                                         not counted

where SIDE is 0 for White, who moves first, and 1 for Black. Only a ruling can follow the end of a game.
"""

from server.games.interface import UNCOUNTED

# These stored words do not say what they mean, so the code goes by their names.
ABANDONMENT = "forfeit"  # SIDE has left, and the other has claimed the win
ABANDONMENT_DRAWN = "abandon"  # SIDE has left, and the other has claimed only a draw
FORFEIT = "noshow"  # in a tournament, a first move was not made in time

_COUNTED_WORDS = frozenset(
    {"resign", "takeback", "abort", "flag", "agree", "draw", "end", "ruling", ABANDONMENT, ABANDONMENT_DRAWN, FORFEIT}
)


def timed(words: str, left_ms: int | None) -> str:
    return words if left_ms is None else f"{words} @{left_ms}"


def untimed(step: str) -> tuple[str, int | None]:
    words, _, left = step.partition(" @")
    return words, int(left) if left else None


def is_move(words: str) -> bool:
    return words[0] != UNCOUNTED and words.partition(" ")[0] not in _COUNTED_WORDS


def is_ruling(step: str) -> bool:
    return step.startswith("ruling ")
