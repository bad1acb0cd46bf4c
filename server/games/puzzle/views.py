"""What a game of puzzles shows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import chess
from msgspec import Struct
from msgspec.structs import asdict

from server.games.chess.diagram import Diagram
from server.games.chess.endings import side_of
from server.games.chess.shortcuts import in_check
from server.games.chess.views import BoardView
from server.games.interface import Shelf
from server.games.layout import wrapped
from server.games.puzzle.puzzle import Puzzle
from server.games.puzzle.solving import Solving, Verdict
from server.games.views import View, Worded
from server.words import Words, joined, tr, trn

_MOST_TRIES_SHOWN = 50
_HINTS = {
    chess.PAWN: tr("Move the pawn on {square}."),
    chess.KNIGHT: tr("Move the knight on {square}."),
    chess.BISHOP: tr("Move the bishop on {square}."),
    chess.ROOK: tr("Move the rook on {square}."),
    chess.QUEEN: tr("Move the queen on {square}."),
    chess.KING: tr("Move the king on {square}."),
}
STARTER_THEMES = {
    theme.english: theme
    for theme in (tr("Mate in one"), tr("Mate in two"), tr("Win a piece"), tr("Win material in two moves"))
}


class PuzzleFacts(Struct):
    pack: Words  # or what stands for it, in a run that has none
    puzzle: int
    puzzles: int
    solver: Literal["white", "black"]
    mate_in: int | None
    tries: int
    solved: int
    skipped: int


class PuzzleShown(PuzzleFacts):
    task: Words | None
    comment: str | None  # on the opponent's last move
    mistakes_in: int | None  # the game, in a run through the player's own mistakes


class PuzzleHistory(PuzzleFacts):
    tried: Sequence[str]  # the last of the wrong moves at this puzzle


class PuzzleStatus(PuzzleFacts):
    fen: str
    turn: str
    result: None = None  # a Result view follows if there is one


class PuzzleOnPage(PuzzleShown):
    fen: str
    check: bool
    last_move: str | None
    legal: Sequence[str]


class PuzzleTry(Struct, omit_defaults=True):
    verdict: Verdict
    played: str
    played_fen: str
    feedback: str | None  # the author's
    answer: str | None = None  # the opponent's, to a move that is right
    undecided: bool = False  # the search for another mate gave up


class HintedPiece(Struct):
    square: str
    piece: str


class PuzzleHint(Struct):
    hint: HintedPiece
    hint_text: Words


class SolutionMove(Struct):
    move: str
    san: str
    fen: str
    comment: str | None


class PuzzleSolution(Struct):
    solution: Sequence[SolutionMove]
    solution_from: str


class PuzzlePicture(Struct):
    """For the teacher, beside its solution."""

    fen: str
    last_move: str | None
    task: str | None


class PackOfPuzzles(Struct):
    name: str
    puzzles: int


class PacksOfPuzzles(Struct):
    packs: Sequence[PackOfPuzzles]


class PuzzleView(Worded):
    """What stands under the board. Only a page gets the legal moves, so they are listed only when it asks."""

    __slots__ = ("_board", "_last_move")

    def __init__(self, shown: PuzzleShown, solving: Solving) -> None:
        super().__init__(shown, lambda _: [*_keyed("task", shown.task), *_keyed("comment", shown.comment)])
        self._board, self._last_move = solving.board.copy(stack=False), solving.last_move

    def page_fields(self) -> Mapping[str, object]:
        board, legal = self._board, [move.uci() for move in self._board.legal_moves]
        shown = asdict(self.value)
        return asdict(
            PuzzleOnPage(**shown, fen=board.fen(), check=in_check(board), last_move=self._last_move, legal=legal)
        )


def board(solving: Solving, caption: Words, *, over: bool = False) -> View:
    view = BoardView(solving.board, Diagram(solving.board), in_check(solving.board), caption, solving.last_move, over)
    return view.seen_by(side_of(solving.solver))


def tried(value: PuzzleTry, line: Words) -> View:
    return Worded(value, lambda _: [f"verdict: {value.verdict}", line, *_keyed("feedback", value.feedback)])


def hint(solving: Solving) -> View:
    origin = solving.solution[0].from_square
    piece, square = solving.board.piece_type_at(origin) or chess.PAWN, chess.square_name(origin)
    value = PuzzleHint(HintedPiece(square, chess.piece_name(piece)), _HINTS[piece].filled(square=square))
    return Worded(value, lambda _: [f"hint: {value.hint_text}"])


def solution(solving: Solving, number: int | None = None) -> View:
    """From the position on the board."""
    after, moves = solving.board.copy(stack=False), []
    notation, first_fen = after.variation_san(solving.solution), after.fen()
    for count, move in enumerate(solving.solution, 1):
        san, comment = after.san_and_push(move), solving.comment_after(*solving.solution[:count])
        moves.append(SolutionMove(move.uci(), san, after.fen(), comment))
    heading = tr("The solution of puzzle {number}: {moves}", number=number) if number else tr("The solution: {moves}")
    return Worded(PuzzleSolution(moves, first_fen), _solution_lines, heading.filled(moves=notation))


def picture(part: str) -> Sequence[View]:
    solving = Solving(puzzle := Puzzle.from_part(part))
    shown = PuzzlePicture(puzzle.fen, puzzle.last_move, puzzle.task or None)
    task = Worded(shown, lambda _: _keyed("task", puzzle.task))
    return [
        board(solving, STARTER_THEMES.get(puzzle.title) or puzzle.title or tr("The puzzle.")),
        task,
        solution(solving),
    ]


def history(facts: PuzzleFacts, wrong: Sequence[str]) -> View:
    return Worded(PuzzleHistory(**asdict(facts), tried=wrong[-_MOST_TRIES_SHOWN:]), _history_lines)


def status(facts: PuzzleFacts, position: chess.Board) -> View:
    shown = PuzzleStatus(**asdict(facts), fen=position.fen(), turn=chess.COLOR_NAMES[position.turn])
    keys = "pack", "puzzle", "puzzles", "turn", "fen"
    return Worded(shown, lambda _: [f"{key}: {getattr(shown, key)}" for key in keys])


def packs(shelf: Shelf) -> View:
    return Worded(PacksOfPuzzles([PackOfPuzzles(name, len(pack.parts)) for name, pack in shelf.items()]), _pack_lines)


def _pack_lines(listed: PacksOfPuzzles) -> Iterable[Words]:
    yield tr("Packs, for `start puzzle PACK [NUMBER]`:")
    for each in listed.packs:
        yield joined(": ", [f"  {each.name}", trn("{count} puzzle", "{count} puzzles", count=each.puzzles)])


def _history_lines(shown: PuzzleHistory) -> Iterable[Words]:
    yield tr("In this game: {solved} solved, and {skipped} skipped.", solved=shown.solved, skipped=shown.skipped)
    if count := len(shown.tried):
        line = tr("Tried at puzzle {number}: {moves}.")
        if count < shown.tries:
            line = tr("Tried at puzzle {number} (the last {count} of {all}): {moves}.", count=count, all=shown.tries)
        yield from _wrapped(line.filled(number=shown.puzzle, moves=", ".join(shown.tried)))


def _wrapped(text: Words) -> list[str]:
    return wrapped(text, at_hyphens=False)


def _solution_lines(shown: PuzzleSolution, heading: Words) -> Iterable[Words]:
    yield from _wrapped(heading)
    for each in shown.solution:
        yield from _keyed(f"  {each.san}", each.comment)


def _keyed(key: str, text: Words | None) -> list[str]:
    return _wrapped(f"{key}: {text}") if text else []
