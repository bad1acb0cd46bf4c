"""The games that this server offers. A bare `start` begins the first."""

from server.games.chess.game import ChessGame
from server.games.demo.game import DemoGame
from server.games.interface import Game
from server.games.learn.game import LearnGame
from server.games.mini.game import MiniGame
from server.games.puzzle.game import PuzzleGame
from server.games.race.game import RaceGame
from server.games.sokoban.game import SokobanGame

GAMES: tuple[type[Game], ...] = (ChessGame, SokobanGame, RaceGame, PuzzleGame, MiniGame, LearnGame, DemoGame)
