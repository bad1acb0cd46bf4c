"""What only chess and the mini-games have: beginning a game from values, and looking back through it."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from server.games.chess.base import ChessBase
from server.games.chess.game import ChessGame, solo_setup
from server.games.chess.rules import RuleSet
from server.games.chess.setup import checked_fen, first_fen
from server.games.chess.showing import ChessPosition
from server.games.interface import Game
from server.games.match.kinds import MatchKinds
from server.games.match.terms import Terms
from server.games.mini import game as mini
from server.games.mini.box import BOX, Box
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


class StartMini(Request[InFront], frozen=True):
    """The same, of a mini-game."""

    variant: str  # its name, or with a position its goal
    fen: str = ""


class ListMinis(Request[Box], frozen=True):
    pass


class CheckedPosition(Struct):
    fen: str


class CheckPosition(Request[CheckedPosition], frozen=True):
    """Refused, with the reason, if a game on these terms could not begin from it."""

    kind: str
    variant: str
    fen: str
    alone: bool = False  # a board of one's own may show a game of chess that is over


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

    async def start_mini(self, caller: Caller, request: StartMini) -> InFront:
        await self._starting.require_nothing_running(caller)
        terms = self._kinds.checked(Terms(mini.MiniGame.kind, variant=request.variant, position=request.fen or None))
        return await self._starting.begin(caller, mini.MiniGame, mini.solo_setup(terms))

    async def list_minis(self, caller: Caller, request: ListMinis) -> Box:
        return BOX

    async def check_position(self, caller: Caller, request: CheckPosition) -> CheckedPosition:
        if request.alone and request.kind == ChessGame.kind and request.variant in ChessGame.rule_sets:
            return CheckedPosition(checked_fen(RuleSet(request.variant), request.fen))
        terms = self._kinds.checked(Terms(request.kind, variant=request.variant, position=request.fen))
        return CheckedPosition(terms.position or first_fen(RuleSet.STANDARD, self._chance))

    async def show_chess(self, caller: Caller, request: ShowChess) -> ChessFront:
        def view(game: Game) -> Sequence[View]:
            return as_chess(game, request.game).for_a_page()

        return chess_front(await self._games.look(caller.actor, request.game, view, caller.hold_notifications))

    async def show_position(self, caller: Caller, request: ShowPosition) -> Studied:
        def read(game: Game) -> Studied:
            view, san = as_chess(game, request.game).looking_at(request.ply, request.tried, by_a_page=True)
            return Studied(request.ply, san, view.position)

        return await self._games.read(caller.actor, request.game, read)

    async def read_pgn(self, caller: Caller, request: ReadPgn) -> GamePgn:
        lines = await self._games.read(
            caller.actor, request.game, lambda game: as_chess(game, request.game).pgn_lines()
        )
        return GamePgn("\n".join(lines) + "\n")


def as_chess(game: Game, number: int) -> ChessBase:
    if not isinstance(game, ChessBase):
        raise Refusal(Code.NO_GAME, tr("Game {game} is no game of chess.", game=number), "other-kind")
    return game
