"""A game of chess as pages get it: once as a whole, and then in steps. Call these in the reader's language."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

from msgspec import Struct

from server.games.chess.showing import ChessHistory, ChessPosition, ChessRecord, Goal
from server.games.chess.views import BoardView
from server.games.match.results import NAME_OF_SIDE
from server.games.match.state import MatchState, Pause, StepKind
from server.games.views import Style
from server.play.events import GameRef, Stepped
from server.play.games import Snapshot
from server.protocol.messages import News
from server.words import Words

T = TypeVar("T")

_TOLD = (StepKind.TAKEBACK, StepKind.DECLINE, StepKind.CLOCK)  # the steps that a page's picture does not explain


class RatingMove(Struct):
    before: int
    after: int


class ChessEnd(Struct):
    result: str
    reason: Words
    rating_changes: Mapping[str, RatingMove]  # by colour, as are all pairs here


class ChessStep(News, tag="chess-step", omit_defaults=True, gc=False):
    """How a game stands after a step, or after its clocks have stopped or started. A page needs to ask nothing more.

    `position` and `ended` are left out if they have not changed. Any other field that is left out has its default.
    """

    game: int
    step: int
    position: ChessPosition | None = None  # with no `san`, the moves after it are taken back
    caption: str | None = None  # the move, for a screen reader
    note: str | None = None  # what has happened, if it was no move
    ended: ChessEnd | None = None
    clocks: Mapping[str, int] | None = None
    running: str | None = None
    paused: Pause | None = None
    waits_for_both: bool = False
    can_abort: bool = False
    first_move_ms: int | None = None
    offers: Mapping[str, str] | None = None  # each with the colour that made it. Spectators get none


class PlaceInTournament(Struct):
    number: int
    name: str
    format: str
    round: int
    board: int


class ChessPlayers(Struct):
    """What never changes in a game with two sides."""

    players: Mapping[str, str]
    ratings: Mapping[str, str] | None
    bots: Sequence[str]
    side: str | None  # None for a spectator
    computer: int | None  # its level
    terms: Words
    in_tournament: PlaceInTournament | None
    in_simul: bool


class ChessFront(Struct):
    """A whole game, which a page gets once. Steps keep it up to date."""

    kind: Literal["chess"]  # the page, also for a mini-game
    game: int
    name: str | None  # only in the greeting
    rules: str
    goal: Goal | None
    tags: Mapping[str, str] | None
    match: ChessPlayers | None
    history: ChessHistory  # of a very long game, only `show-chess` has all
    stalled: Words | None  # why the computer has not moved
    now: ChessStep
    has_notes: bool  # which `read-annotations` gives


class ComputerStalled(News, tag="chess-stalled"):
    why: Words


def chess_front(snapshot: Snapshot, name: str | None = None) -> ChessFront:
    """Its views are those of `ChessBase.for_a_page`."""
    record, match = snapshot.views[0], snapshot.match
    assert isinstance(record, ChessRecord)
    players, now = _players(match, snapshot.side) if match else None, chess_step(snapshot, snapshot.side)
    stalled = snapshot.stalled.message if snapshot.stalled else None
    about = record.rules, record.goal, record.tags
    return ChessFront("chess", now.game, name, *about, players, record.history, stalled, now, record.has_notes)


def chess_step(shown: Stepped | Snapshot, side: int | None) -> ChessStep:
    match = shown.match
    step = chess_standing(shown.game, match, side)
    for view in shown.views:
        if type(view) is BoardView:
            step.position = position = view.position
            step.caption = str(view.caption) if position.san else None
        elif match and match.last_step in _TOLD:
            step.note = " ".join(view.lines(Style.PLAIN)) or None
    if result := shown.result:
        changes = {NAME_OF_SIDE[each]: RatingMove(*change) for each, change in (shown.rating_changes or {}).items()}
        step.ended = ChessEnd(result.outcome, result.words, changes)
    return step


def chess_standing(game: GameRef, match: MatchState | None, side: int | None) -> ChessStep:
    step = ChessStep(game.number, game.step)
    if match:
        step.clocks, running = _by_colour(match.clocks), match.running_side
        step.running = None if running is None else NAME_OF_SIDE[running]
        step.paused, step.waits_for_both = match.pause, Pause.ABSENCE in match.pauses
        step.can_abort, step.first_move_ms = match.can_abort, match.first_move_ms
        if match.offers and side is not None:
            step.offers = {offer: NAME_OF_SIDE[by] for offer, by in match.offers.items()}
    return step


def _players(match: MatchState, side: int | None) -> ChessPlayers:
    info, event = match.info, match.info.tournament
    return ChessPlayers(
        players=dict(zip(NAME_OF_SIDE, info.players, strict=True)),
        ratings=_by_colour(info.ratings),
        bots=[NAME_OF_SIDE[each] for each in info.bots],
        side=None if side is None else NAME_OF_SIDE[side],
        computer=info.computer.level if info.computer else None,
        terms=info.terms.words,
        in_tournament=event and PlaceInTournament(event.tournament, event.name, event.format, event.round, event.board),
        in_simul=info.in_simul,
    )


def _by_colour(pair: Sequence[T] | None) -> Mapping[str, T] | None:
    return None if pair is None else {"white": pair[0], "black": pair[1]}
