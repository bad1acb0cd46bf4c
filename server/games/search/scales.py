"""Weighing the moves of one position of chess against each other. A score is in hundredths of a pawn, for the mover."""

from server.games.search.position import read_fen, read_uci, write_uci
from server.games.search.rules import Chess
from server.games.search.tree import Tree


class Scales:
    """Moves are in UCI. Once it has seen `most_positions` in all, each method raises `OutOfPositions`."""

    def __init__(self, fen: str, is_960: bool, most_positions: int) -> None:
        self._root, self._is_960 = read_fen(fen, is_960)[0], is_960
        rules = Chess(self._root)
        self._moves = rules.legal_moves(self._root)
        self._tree = Tree(rules, (), most_positions)

    def score(self, move: str, depth: int) -> int:
        return self._tree.score(self._root, read_uci(self._root, move), depth)

    def best_above(self, bar: int, depth: int) -> tuple[str, int] | None:
        """The best move and its score, if that is above the bar."""
        best = None
        for move in self._moves:
            if self._tree.score(self._root, move, depth, bar, bar + 1) > bar:
                score = self._tree.score(self._root, move, depth, bar)
                if score > bar:
                    best, bar = move, score
        return (write_uci(self._root, best, self._is_960), bar) if best else None

    def has_rival(self, move: str, bar: int, depth: int) -> bool:
        """Whether any other move scores above the bar."""
        key = read_uci(self._root, move)
        return any(self._tree.score(self._root, each, depth, bar, bar + 1) > bar for each in self._moves if each != key)
