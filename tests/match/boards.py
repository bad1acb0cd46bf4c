"""A game of chess between two, with no server."""

from random import Random

from server.games.actions import Play
from server.games.chess.base import MOVE
from server.games.chess.match import ChessMatch
from server.games.interface import Origin
from server.games.match.match import Context


def match_of(terms="", moves="", *, as_first_released=False, rules_version=None):
    facts = ChessMatch.setup_for(ChessMatch.read_terms(terms), "", Random(0)).facts
    if as_first_released:
        del facts["match"]["version"]
    origin = Origin(facts, ["ann", "bob"], 0, rules_version=1 if as_first_released else rules_version)
    match = ChessMatch(origin)
    match.twin = ChessMatch(origin)
    for move in moves.split():
        act(match, Play(MOVE, move))
    return match


def act(match, action, side=None, spent_ms=0):
    """By the side to move, unless another is given. The step must replay to the same state."""
    if step := match.apply(action, Context(match.turn if side is None else side, spent_ms)).step:
        match.twin.replay(step)
    assert (match.twin.state(), match.twin.result, match.twin.plies) == (match.state(), match.result, match.plies)
    return match.result
