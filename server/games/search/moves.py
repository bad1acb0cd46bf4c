"""How the pieces move, several times as fast as in python-chess. Whether a king is left in check is not asked here."""

from server.games.search.position import EMPTY, PIECES, Move, Position, castled_squares

_Steps = list[tuple[int, int]]  # files and ranks
_Ray = list[tuple[int, Move]]  # each square on it, with the move that goes there

_STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
_DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
_JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def _rays(steps: _Steps, reach: int) -> list[list[_Ray]]:
    """From each square."""

    def ray(source: int, files: int, ranks: int) -> _Ray:
        places = [(source % 8 + files * count, source // 8 + ranks * count) for count in range(1, reach + 1)]
        targets = [8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]
        return [(target, Move(source, target)) for target in targets]

    return [[each for step in steps if (each := ray(source, *step))] for source in range(64)]


def _targets(rays: list[list[_Ray]]) -> list[list[int]]:
    return [[target for ray in each for target, _ in ray] for each in rays]


_BISHOP, _ROOK, _KNIGHT, _KING = (
    _rays(_DIAGONAL, 7),
    _rays(_STRAIGHT, 7),
    _rays(_JUMPS, 1),
    _rays(_STRAIGHT + _DIAGONAL, 1),
)
_QUEEN = [diagonal + straight for diagonal, straight in zip(_BISHOP, _ROOK, strict=True)]
_RAYS = dict(zip("NBRQKnbrqk", 2 * [_KNIGHT, _BISHOP, _ROOK, _QUEEN, _KING], strict=True))
_KNIGHT_TARGETS, _KING_TARGETS = _targets(_KNIGHT), _targets(_KING)
_PAWN_TAKES = {True: _targets(_rays([(-1, 1), (1, 1)], 1)), False: _targets(_rays([(-1, -1), (1, -1)], 1))}
_PAWN_PUSHES = {
    white: [
        rays[0][: 2 if source // 8 == home else 1] if rays else []
        for source, rays in enumerate(_rays([(0, forward)], 2))
    ]
    for white, home, forward in ((True, 1, 1), (False, 6, -1))
}


def plain_moves(position: Position) -> tuple[list[Move], list[Move]]:
    """Those that take or make a queen, and the rest. Neither has castling or en passant."""
    squares, white = position.squares, position.white
    ours, theirs, takes, pushes = PIECES[white], PIECES[not white], _PAWN_TAKES[white], _PAWN_PUSHES[white]
    pawn, seventh_rank = ours[0], 6 if white else 1
    loud: list[Move] = []
    quiet: list[Move] = []
    for source, piece in enumerate(squares):
        if piece not in ours:
            continue
        if piece != pawn:
            for ray in _RAYS[piece][source]:
                for target, move in ray:
                    if squares[target] != EMPTY:
                        if squares[target] in theirs:
                            loud.append(move)
                        break
                    quiet.append(move)
        elif source >> 3 == seventh_rank:
            targets = [target for target in takes[source] if squares[target] in theirs]
            for target in targets + [target for target, _ in pushes[source] if squares[target] == EMPTY]:
                loud.append(Move(source, target, ours[4]))
                quiet += [Move(source, target, lesser) for lesser in ours[1:4]]
        else:
            for target in takes[source]:
                if squares[target] in theirs:
                    loud.append(Move(source, target))
            for target, move in pushes[source]:
                if squares[target] != EMPTY:
                    break
                quiet.append(move)
    return loud, quiet


def en_passant_moves(position: Position) -> list[Move]:
    squares, white, _, target = position
    if target is None:
        return []
    return [Move(source, target) for source in _PAWN_TAKES[not white][target] if squares[source] == PIECES[white][0]]


def castling_moves(position: Position) -> list[Move]:
    squares, white, castling, _ = position
    king = squares.index(PIECES[white][5])
    return [Move(king, rook) for rook in castling if (rook < 8) == white and _may_castle(squares, white, king, rook)]


def _may_castle(squares: str, white: bool, king: int, rook: int) -> bool:
    ends = (king, rook, *castled_squares(king, rook))
    way = squares[min(ends) : max(ends) + 1]
    if way.count(EMPTY) != len(way) - 2:
        return False
    first, last = sorted((king, ends[2]))
    return not any(is_attacked(squares, square, not white) for square in range(first, last + 1))


def is_attacked(squares: str, square: int, by_white: bool) -> bool:
    pawn, knight, bishop, rook, queen, king = tuple(PIECES[by_white])
    for slider, rays in ((bishop, _BISHOP[square]), (rook, _ROOK[square])):
        if slider in squares or queen in squares:
            for ray in rays:
                for source, _ in ray:
                    if (piece := squares[source]) != EMPTY:
                        if piece in (slider, queen):
                            return True
                        break
    for piece, sources in ((pawn, _PAWN_TAKES[not by_white]), (knight, _KNIGHT_TARGETS), (king, _KING_TARGETS)):
        for source in sources[square]:
            if squares[source] == piece:
                return True
    return False
