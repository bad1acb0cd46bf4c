"""Games as Lichess's objects."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from server.games.actions import Offer
from server.games.chess.endings import ChessEnding
from server.games.chess.match import ChessMatch
from server.games.interface import Game
from server.games.match.results import NAME_OF_SIDE, Ending, MatchResult
from server.games.match.state import MatchInfo, MatchState
from server.games.match.terms import STANDARD
from server.games.text import fold
from server.games.views import Result, Text, View
from server.lichess import terms
from server.lichess.answers import no_such_game
from server.lichess.people import light_user
from server.play.games import Snapshot
from server.play.public_ids import id_of_game

COMPAT = {"bot": True, "board": True}  # every game and challenge can be played through both of Lichess's APIs
_NO_CLOCK_MS = 2**31 - 1
_STATUS_IDS = {
    "started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32, "timeout": 33, "draw": 34,
    "outoftime": 35, "noStart": 37, "unknownFinish": 38,
}  # fmt: skip
_STATUSES: dict[str, str] = {
    ChessEnding.CHECKMATE: "mate",
    ChessEnding.STALEMATE: "stalemate",
    Ending.ABORTED: "aborted",
    Ending.ABANDONMENT: "timeout",
    Ending.TIME: "outoftime",
    Ending.FORFEIT: "noStart",
}
_OFFER_FIELDS = {Offer.DRAW: ("wdraw", "bdraw"), Offer.TAKEBACK: ("wtakeback", "btakeback")}


class Seen(NamedTuple):
    """A game that Lichess's clients can play, at one moment."""

    number: int
    side: int | None
    match: MatchState
    result: Result | None
    details: dict[str, Any]  # from `outline`, or `written_out`
    gains: dict[int, int]  # in rating, by side

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Seen":
        if not (snapshot.match and terms.is_served(snapshot.match.info.terms)):
            raise no_such_game()
        details = {name: value for view in snapshot.views for name, value in view.fields().items()}
        gains = {side: each.after - each.before for side, each in (snapshot.rating_changes or {}).items()}
        return cls(snapshot.game.number, snapshot.side, snapshot.match, snapshot.result, details, gains)

    @property
    def id(self) -> str:
        return id_of_game(self.number, self.match.info)

    @property
    def is_my_turn(self) -> bool:
        return self.match.turn == self.side and not self.match.over


def outline(game: Game) -> Sequence[View]:
    """The moves in UCI, and the first and last positions. Unlike `written_out`, it replays nothing."""
    if not isinstance(game, ChessMatch):
        return ()
    return [Text(moves=[ply.move for ply in game.plies], first_fen=game.first_fen), *game.fen("").views]


def written_out(game: Game, *, clocks: bool) -> Sequence[View]:
    """`clocks` is whether the PGN has them."""
    if not isinstance(game, ChessMatch):
        return ()
    left_cs = [ply.left_ms // 10 for ply in game.plies if ply.left_ms is not None]
    return [*game.history(), *game.fen("").views, Text(pgn=game.pgn_lines(clocks=clocks), left_cs=left_cs)]


def state(match: MatchState, result: Result | None, moves: Sequence[str]) -> dict[str, object]:
    clocks, control = match.clocks or (_NO_CLOCK_MS, _NO_CLOCK_MS), match.info.terms.clock
    increment_ms = 1000 * control.added_s if control else 0
    line: dict[str, object] = {
        "type": "gameState",
        "moves": " ".join(moves),
        "wtime": clocks[0],
        "btime": clocks[1],
        "winc": increment_ms,
        "binc": increment_ms,
        "status": "started",
    }
    if match.offers:
        line |= {_OFFER_FIELDS[offer][by]: True for offer, by in match.offers.items() if offer in _OFFER_FIELDS}
    return line | {"status": _status(result), **_winner(result)} if result else line


def full(game: Seen, ratings: Sequence[int]) -> dict[str, object]:
    info, clock = game.match.info, game.match.info.terms.clock
    is_usual = info.terms.variant == STANDARD and not info.terms.position
    return {
        "type": "gameFull",
        **_about(game),
        "variant": terms.variant(info.terms),
        "perf": {"name": terms.perf_name(info.terms)},
        "createdAt": info.started_ms,
        **{colour: _player(info, side, ratings[side]) for side, colour in enumerate(NAME_OF_SIDE)},
        "initialFen": "startpos" if is_usual else game.details["first_fen"],
        **({"clock": {"initial": clock.base_ms, "increment": 1000 * clock.added_s}} if clock else {}),
        "state": state(game.match, game.result, game.details["moves"]),
    }


def summary(game: Seen, ratings: Sequence[int]) -> dict[str, object]:
    """For one of its players."""
    match, info, side, moves = game.match, game.match.info, game.side or 0, game.details["moves"]
    name, status = info.players[1 - side], _status(game.result)
    opponent = (
        {"id": None, "ai": info.computer.level} if info.computer else {"id": fold(name), "rating": ratings[1 - side]}
    )
    return {
        **_about(game),
        "gameId": game.id,
        "fullId": f"{game.id}{side:04}",
        "variant": terms.variant(info.terms),
        "perf": terms.perf(info.terms),
        "source": _source(info),
        "color": NAME_OF_SIDE[side],
        "fen": game.details["fen"],
        "lastMove": moves[-1] if moves else "",
        "hasMoved": len(moves) > (match.turn == side),
        "isMyTurn": game.is_my_turn,
        "rating": ratings[side],
        **_gain(game, side),
        "opponent": {**opponent, "username": name, **_gain(game, 1 - side)},
        **({"secondsLeft": match.clocks[side] // 1000} if match.clocks else {}),
        "status": {"id": _STATUS_IDS[status], "name": status},
        **_winner(game.result),
        "compat": COMPAT,
    }


def exported(game: Seen, ratings: Sequence[int], last_step_ms: int | None) -> dict[str, object]:
    info, clock = game.match.info, game.match.info.terms.clock
    players = {}
    for side, colour in enumerate(NAME_OF_SIDE):
        player = _player(info, side, ratings[side])
        if "aiLevel" not in player:
            player = {"rating": player.pop("rating"), "user": player, **_gain(game, side)}
        players[colour] = player
    variant = terms.variant(info.terms)["key"]
    return {
        **_about(game),
        "variant": variant,
        "perf": terms.perf(info.terms),
        "source": _source(info),
        "createdAt": info.started_ms,
        "lastMoveAt": last_step_ms or info.started_ms,
        "status": _status(game.result),
        **_winner(game.result),
        "players": players,
        **({} if variant == "standard" else {"initialFen": game.details["first_fen"]}),
        **({"clock": terms.exported_clock(clock)} if clock else {}),
    }


def _about(game: Seen) -> dict[str, object]:
    wanted = game.match.info.terms
    return {"id": game.id, "rated": wanted.rated, "speed": terms.speed(wanted)}


def _player(info: MatchInfo, side: int, rating: int) -> dict[str, object]:
    if info.computer and info.computer.side == side:
        return {"aiLevel": info.computer.level}
    name = info.players[side]
    return light_user(fold(name), name, is_bot=side in info.bots) | {"rating": rating}


def _gain(game: Seen, side: int) -> dict[str, int]:
    return {"ratingDiff": game.gains[side]} if side in game.gains else {}


def _source(info: MatchInfo) -> str:
    return "ai" if info.computer else "tournament" if info.tournament else "friend"


def _status(result: Result | None) -> str:
    if not isinstance(result, MatchResult):
        return "started"
    if result.ending in _STATUSES:
        return _STATUSES[result.ending]
    if result.white_score == 0.5:
        return "draw"
    return "resign" if result.ending == Ending.RESIGNATION else "unknownFinish"


def _winner(result: Result | None) -> dict[str, str]:
    winner = result.winner if isinstance(result, MatchResult) else None
    return {} if winner is None else {"winner": NAME_OF_SIDE[winner]}
