"""What only chess has: beginning a game from values, and looking back through it."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from server.games.chess.base import ChessBase
from server.games.chess.game import ChessGame, solo_setup
from server.games.chess.match import against_the_computer
from server.games.chess.rules import RuleSet
from server.games.chess.setup import checked_fen, first_fen
from server.games.chess.showing import ChessPosition
from server.games.interface import Game
from server.games.match.kinds import MatchKinds
from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal
from server.games.views import View
from server.play.games import Games
from server.protocol.caller import Caller, InFront
from server.protocol.chess_steps import ChessFront, chess_front
from server.protocol.messages import Number, Request
from server.protocol.starting import StartingHandlers
from server.words import tr


class StartChess(Request[InFront], frozen=True):
    """A game in which the user moves both sides."""

    rules: RuleSet = RuleSet.STANDARD
    fen: str = ""


class PlayComputer(Request[InFront], frozen=True):
    level: int
    terms: Terms


class ShowChess(Request[ChessFront], frozen=True):
    game: Number


class Studied(Struct):
    looking_at: int
    tried: Sequence[str]  # in SAN
    position: ChessPosition  # with no legal moves while others are playing the game


class ShowPosition(Request[Studied], frozen=True):
    """After so many half-moves, and then the moves to try. Nothing is stored."""

    game: Number
    ply: Number
    tried: Sequence[str] = ()


class GamePgn(Struct):
    pgn: str


class ReadPgn(Request[GamePgn], frozen=True):
    game: Number


class ChessHandlers:
    def __init__(self, starting: StartingHandlers, games: Games, kinds: MatchKinds, chance: Random) -> None:
        self._starting = starting
        self._games = games
        self._kinds = kinds
        self._chance = chance

    async def start_chess(self, caller: Caller, request: StartChess) -> InFront:
        await self._starting.require_nothing_running(caller)
        rules = request.rules
        fen = checked_fen(rules, request.fen) if request.fen else first_fen(rules, self._chance)
        return await self._starting.begin(caller, ChessGame, solo_setup(rules, fen))

    async def play_computer(self, caller: Caller, request: PlayComputer) -> InFront:
        await self._starting.require_nothing_running(caller)
        setup = against_the_computer(request.level, self._kinds.checked(request.terms), self._chance)
        return await self._starting.begin(caller, ChessGame, setup)

    async def show_chess(self, caller: Caller, request: ShowChess) -> ChessFront:
        def view(game: Game) -> Sequence[View]:
            return _chess(game, request.game).for_a_page()

        return chess_front(await self._games.look(caller.actor, request.game, view, caller.hold_notifications))

    async def show_position(self, caller: Caller, request: ShowPosition) -> Studied:
        def read(game: Game) -> Studied:
            view, san = _chess(game, request.game).looking_at(request.ply, request.tried)
            return Studied(request.ply, san, view.position)

        return await self._games.read(caller.actor, request.game, read)

    async def read_pgn(self, caller: Caller, request: ReadPgn) -> GamePgn:
        lines = await self._games.read(caller.actor, request.game, lambda game: _chess(game, request.game).pgn_lines())
        return GamePgn("\n".join(lines) + "\n")


def _chess(game: Game, number: int) -> ChessBase:
    if not isinstance(game, ChessBase):
        raise Refusal(Code.NO_GAME, tr("Game {game} is no game of chess.", game=number), "other-kind")
    return game
