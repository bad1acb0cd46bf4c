"""What the search must know of each game. Whoever has no move has lost, but for a stalemate in chess."""

from server.games.search.moves import castling_moves, en_passant_moves, is_attacked, plain_moves
from server.games.search.position import EMPTY, PIECES, Move, Position, after
from server.games.search.worth import ChessWorth, worth_in_a_race, worth_in_material, worth_in_room


class Rules:
    """As they stand, these are the rules of the goal `all`, since a side with no piece has no move."""

    has_check = False

    def moves(self, position: Position) -> tuple[list[Move], list[Move]]:
        """The loud ones, which take or make a queen, and the quiet ones. `play` may yet refuse some."""
        return plain_moves(position)

    def play(self, position: Position, move: Move) -> Position | None:
        return after(position, move)

    def legal_moves(self, position: Position) -> list[Move]:
        """Without stalemate, a lesser piece is never better than a queen."""
        loud, quiet = self.moves(position)
        return loud + [move for move in quiet if not move.promotion]

    def is_in_check(self, position: Position) -> bool:
        return False

    def wins(self, position: Position, move: Move) -> bool:
        """At once, by the goal. Only a loud move does."""
        return False

    def worth(self, position: Position) -> int:
        """To White."""
        return worth_in_material(position)


class FirstToPromote(Rules):
    def wins(self, position: Position, move: Move) -> bool:
        return bool(move.promotion)

    def worth(self, position: Position) -> int:
        return worth_in_a_race(position)


class FirstToCapture(Rules):
    def wins(self, position: Position, move: Move) -> bool:
        return position.squares[move.target] != EMPTY

    def worth(self, position: Position) -> int:
        return worth_in_room(position)


class Chess(Rules):
    has_check = True

    def __init__(self, root: Position) -> None:
        self._worth = ChessWorth(root)

    def moves(self, position: Position) -> tuple[list[Move], list[Move]]:
        loud, quiet = plain_moves(position)
        if position.en_passant:
            loud += en_passant_moves(position)
        if position.castling:
            quiet += castling_moves(position)
        return loud, quiet

    def play(self, position: Position, move: Move) -> Position | None:
        then = after(position, move)
        return None if is_attacked(then.squares, then.squares.index(PIECES[position.white][5]), then.white) else then

    def legal_moves(self, position: Position) -> list[Move]:
        loud, quiet = self.moves(position)
        return [move for move in loud + quiet if self.play(position, move)]

    def is_in_check(self, position: Position) -> bool:
        return is_attacked(position.squares, position.squares.index(PIECES[position.white][5]), not position.white)

    def worth(self, position: Position) -> int:
        return self._worth(position)


def rules_named(name: str, root: Position) -> Rules:
    if name in ("standard", "960"):
        return Chess(root)
    return {"promote": FirstToPromote, "first": FirstToCapture, "all": Rules}[name]()
