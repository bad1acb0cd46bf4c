"""The games that this server offers. A bare `start` begins the first."""

from server.games.chess.game import ChessGame
from server.games.interface import Game

GAMES: tuple[type[Game], ...] = (ChessGame,)
