"""How strong the built-in opponent is: games with no server and no clock, judged by python-chess.

A pairing is GAME:PLAYER:PLAYER. A game is `chess` or a mini-game in the box. A player is a level from 1 to 8, `sf1` to
`sf8` for those levels when Stockfish plays them, `random`, or `child`. The child wins at once if it can, or else takes
the dearest piece on offer, safe or not, or else moves at random. The two change colours after each game, and a draw is
claimed as soon as it can be. Only games with Stockfish differ from one run to the next.
"""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import chess
import click
import uvloop

from bench.report import print_table
from server.games.mini.box import MINIS
from server.games.mini.rules import FirstCaptureBoard, MiniBoard, PromotionBoard
from server.games.search.choice import choose
from server.play.engines import Engines
from server.play.levels import Levels

_LEVELS = [str(level) for level in range(1, 9)]
_PLAYERS = ["child", "random", *_LEVELS, *(f"sf{level}" for level in _LEVELS)]
_BOARDS = {"standard": chess.Board, "promote": PromotionBoard, "first": FirstCaptureBoard, "all": MiniBoard}
_ALL = [
    *(f"{game}:{pair}" for pair in ("child:1", "3:random") for game in ("chess", *MINIS)),
    *(f"{game}:{level}:{level - 1}" for game in ("pawns", "chess") for level in range(2, 9)),
    *(f"chess:8:sf{level}" for level in range(2, 6)),
]


class Game:
    def __init__(self, fen: str, rules: str, seed: int) -> None:
        self.board = _BOARDS[rules](fen)
        self._fen, self._rules, self._chance = fen, rules, Random(seed)

    async def play(self, white: str, black: str) -> chess.Color | None:
        """Returns the winner."""
        board = self.board
        with contextlib.closing(Levels(None, self._chance)) as stockfish:
            while any(board.legal_moves):
                is_dead = self._rules == "standard" and board.is_insufficient_material()
                if is_dead or board.halfmove_clock >= 100 or board.is_repetition():
                    return None
                board.push_uci(await self._move(white if board.turn else black, stockfish))
        return not board.turn if self._is_won() else None

    async def _move(self, player: str, stockfish: Levels) -> str:
        search = partial(choose, self._fen, [move.uci() for move in self.board.move_stack], self._rules)
        if player in _LEVELS:
            return search(int(player), self._chance.getrandbits(64), math.inf)
        if player.startswith("sf"):
            choice = await stockfish.choose(self.board, search, int(player[2:]))
            assert choice
            return choice.move
        self._chance.shuffle(moves := list(self.board.legal_moves))
        return (max(moves, key=self._appeal) if player == "child" else moves[0]).uci()

    def _appeal(self, move: chess.Move) -> tuple[bool, int, int]:
        self.board.push(move)
        wins = self._is_won()
        self.board.pop()
        return wins, self.board.piece_type_at(move.to_square) or 0, move.promotion or 0

    def _is_won(self) -> bool:
        return self.board.is_checkmate() if self._rules == "standard" else not any(self.board.legal_moves)


def duel(name: str, first: str, second: str, games: int) -> Counter[tuple[chess.Color, float]]:
    """How often the first player had each colour and score."""
    fen, rules = (chess.STARTING_FEN, "standard") if name == "chess" else (MINIS[name].fen, MINIS[name].goal)
    results: Counter[tuple[chess.Color, float]] = Counter()
    for seed in range(games):
        colour = seed % 2 == 0
        winner = uvloop.run(Game(fen, rules, seed).play(*((first, second) if colour else (second, first))))
        results[colour, 0.5 if winner is None else winner == colour] += 1
    return results


def _rows(pairings: Sequence[list[str]], games: int) -> Iterator[list[str]]:
    for name, first, second in pairings:
        results = duel(name, first, second, games)
        white, black = ([results[colour, score] for score in (1, 0.5, 0)] for colour in chess.COLORS)
        share = sum(score * count for (_, score), count in results.items()) / games
        counts = [" / ".join(map(str, each)) for each in (map(sum, zip(white, black, strict=True)), white, black)]
        yield [name, f"{first} against {second}", f"{share:.0%}", *counts]


@click.command(help=__doc__)
@click.argument("pairings", nargs=-1)
@click.option("--games", type=click.IntRange(1), default=20, show_default=True, help="For each pairing.")
def main(pairings: Sequence[str], games: int) -> None:
    split = [each.split(":") for each in pairings or _ALL]
    for name, *players in split:
        if name not in ("chess", *MINIS) or len(players) != 2 or not set(players) <= set(_PLAYERS):
            raise click.UsageError(f"{':'.join([name, *players])} is not GAME:PLAYER:PLAYER")
        if any(each.startswith("sf") for each in players) and not (name == "chess" and Engines(None, 1, 0).installed()):
            raise click.UsageError("Stockfish must be installed, and plays only chess")
    heads = ("game", "pairing", "score", "won / drawn / lost", "as White", "as Black")
    print_table(f"{games} games each", heads, _rows(split, games))


if __name__ == "__main__":
    main()
