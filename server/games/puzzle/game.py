"""A game of puzzles: one pack, from a chosen puzzle to its last. A step is a move in UCI, `hint`, `skip` or `end`."""

import re
import textwrap
from collections.abc import Sequence

import chess

from server.games.chess.diagram import Diagram
from server.games.chess.endings import NAME_OF_COLOUR, side_of
from server.games.chess.moves import find_move
from server.games.chess.shortcuts import in_check
from server.games.chess.spelling import looks_like_a_move
from server.games.chess.views import BoardView
from server.games.interface import (
    Answer,
    Attempt,
    Best,
    Game,
    GameCommand,
    Manual,
    Origin,
    Outcome,
    PackRules,
    Setup,
    Shelf,
    ShelfCommand,
    Supplies,
    by_name,
)
from server.games.packs import read_choice
from server.games.puzzle.puzzle import Puzzle, checked_puzzle
from server.games.puzzle.solving import Solving, Verdict
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, whole_number
from server.games.views import Result, Text, View

BUILT_IN = "Starter"

_MOST_TRIES_SHOWN = 50
_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]*[.…]+")
_MANUAL = Manual(
    "start puzzle [PACK [NUMBER]]",
    "solve chess puzzles",
    """\
It begins at the first puzzle that you have not solved. Type a move, such as
`Qh7` or `d1h5`. A wrong one leaves the board as it is, so try again. Any
checkmate is right. Tries, hints and skips are kept, and a teacher sees those
in a pack that is your homework.""",
)


def _task_of(part: str) -> str:
    return Puzzle.from_part(part).fingerprint


def _picture_of(part: str) -> Sequence[View]:
    solving = Solving(Puzzle.from_part(part))
    return [_board_view(solving, solving.puzzle.title or "The puzzle."), _solution(solving, "The solution")]


def _compose(fen: str, solution: str) -> str:
    """A FEN does not say that it is of Chess960, but castling rights that standard chess cannot have do."""
    moves = _MOVE_NUMBER.sub("", solution).split()
    try:
        return checked_puzzle(fen, [moves]).part
    except Refusal as refusal:
        if refusal.reason != "impossible-position":
            raise
    return checked_puzzle(fen, [moves], is_960=True).part


def _list_packs(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    lines = [f"  {name}: {counted(len(pack.parts), 'puzzle')}" for name, pack in shelf.items()]
    packs = [{"name": name, "puzzles": len(pack.parts)} for name, pack in shelf.items()]
    return [Text("Packs, for `start puzzle PACK [NUMBER]`:", *lines, packs=packs)]


class PuzzleGame(Game):
    __slots__ = ("_number", "_pack", "_puzzles", "_skipped", "_solved", "_solving")

    kind = "puzzle"
    manual = _MANUAL
    packs = PackRules(_task_of, _picture_of, _compose)
    shelf_commands = (ShelfCommand(Manual("puzzles", "list the packs of puzzles"), _list_packs),)

    def __init__(self, origin: Origin) -> None:
        assert origin.material is not None
        self._puzzles = origin.material
        self._pack: str = origin.facts["pack"]
        self._solved = self._skipped = 0
        self.result = None
        self._enter(origin.facts["puzzle"])

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        name, word = read_choice(supplies.shelf, arguments, BUILT_IN, "puzzles")
        parts = supplies.shelf[name].parts
        unsolved = (number for number, part in enumerate(parts, 1) if _task_of(part) not in supplies.solved)
        number = whole_number(word) if word else next(unsolved, 1)
        if number is None or not 1 <= number <= len(parts):
            message = f"{quoted(name)} has puzzles 1 to {len(parts)}, and no puzzle {quoted(word)}"
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-puzzle", pack=name, puzzles=len(parts))
        title = name if number == 1 else f"{name} from puzzle {number}"
        return Setup(title, {"pack": name, "puzzle": number}, supplies.shelf[name])

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return cls.commands["move"] if looks_like_a_move(line) else None

    def replay(self, step: str) -> None:
        if step == "end":
            self.end()
        elif step == "hint":
            self._solving.hinted = True
        elif step == "skip":
            self._go_on(solved=False)
        elif self._solving.play(self._read(step)) is Verdict.SOLVED:
            self._go_on(solved=True)

    def move(self, text: str) -> Answer:
        solving, move = self._solving, self._read(text)
        before, task = solving.board.copy(stack=False), solving.puzzle.fingerprint
        san, verdict = before.san_and_push(move), solving.play(move)
        fields: dict[str, object] = {"played": move.uci(), "played_fen": before.fen()}
        attempts = []
        if verdict is Verdict.WRONG:
            line, attempts = (
                f"{san} is not it. Try again, or say `hint` or `skip`.",
                [Attempt(task, Outcome.WRONG, san)],
            )
        elif verdict is Verdict.RIGHT:
            fields["answer"] = solving.last_move
            line = f"{san} is right, and {NAME_OF_COLOUR[before.turn]} answers {before.san(solving.board.peek())}."
        else:
            line, attempts = f"{san} solves puzzle {self._number}.", [Attempt(task, Outcome.SOLVED, san)]
            self._go_on(solved=True)
        said = Text(f"verdict: {verdict}", line, verdict=verdict, **fields)
        return Answer([said, *self.board()], move.uci(), attempts=attempts)

    def hint(self, _: str) -> Answer:
        solving, square = self._solving, self._solving.solution[0].from_square
        piece, name = chess.piece_name(solving.board.piece_type_at(square) or 0), chess.square_name(square)
        views = [*self.board(), Text(f"hint: move the {piece} on {name}", hint={"square": name, "piece": piece})]
        if solving.hinted:
            return Answer(views)
        solving.hinted = True
        return Answer(views, "hint", attempts=[Attempt(solving.puzzle.fingerprint, Outcome.HINT)])

    def skip(self, _: str) -> Answer:
        solving, solution = self._solving, _solution(self._solving, f"The solution of puzzle {self._number}")
        self._go_on(solved=False)
        return Answer(
            [solution, *self.board()], "skip", attempts=[Attempt(solving.puzzle.fingerprint, Outcome.SKIPPED)]
        )

    def legal_moves(self, _: str) -> Answer:
        moves = [] if self.result else sorted(move.uci() for move in self._solving.board.legal_moves)
        return Answer([Text(*textwrap.wrap(" ".join(moves), 79), moves=moves)])

    def end(self) -> Answer:
        self.result = Result("ended", f"with {counted(self._solved, 'puzzle')} solved")
        return Answer((), "end")

    def board(self) -> Sequence[View]:
        solving, total = self._solving, len(self._puzzles.parts)
        goal = f"mate in {solving.mate_in}" if solving.mate_in else "find the best move"
        caption = f"Puzzle {self._number} of {total} in {self._pack}: {goal}."
        return [_board_view(solving, caption, over=self.result is not None), self._facts()]

    def history(self) -> Sequence[View]:
        wrong = self._solving.wrong[-_MOST_TRIES_SHOWN:]
        so_far = f"In this game: {self._solved} solved, and {self._skipped} skipped."
        tried = textwrap.wrap(f"Tried at puzzle {self._number}: {', '.join(wrong)}.", 79) if wrong else []
        return [Text(so_far, *tried, tried=wrong), self._facts()]

    def status(self) -> Sequence[View]:
        fen, turn = self._solving.board.fen(), chess.COLOR_NAMES[self._solving.board.turn]
        lines = [f"pack: {self._pack}", f"puzzle: {self._number}", f"puzzles: {len(self._puzzles.parts)}"]
        return [Text(*lines, f"turn: {turn}", f"fen: {fen}", fen=fen, turn=turn, result=None), self._facts()]

    def _facts(self) -> View:
        solving = self._solving
        return Text(
            pack=self._pack,
            puzzle=self._number,
            puzzles=len(self._puzzles.parts),
            solver=chess.COLOR_NAMES[solving.solver],
            mate_in=solving.mate_in,
            tries=len(solving.wrong),
            solved=self._solved,
            skipped=self._skipped,
        )

    def _read(self, text: str) -> chess.Move:
        return find_move(self._solving.board, text, in_check(self._solving.board))

    def _enter(self, number: int) -> None:
        self._number, self._solving = number, Solving(Puzzle.from_part(self._puzzles.parts[number - 1]))

    def _go_on(self, *, solved: bool) -> None:
        self._solved += solved
        self._skipped += not solved
        if self._number < len(self._puzzles.parts):
            self._enter(self._number + 1)
        else:
            self.result = Result("finished", f"the last puzzle of {self._pack}, with {self._solved} solved")

    commands = by_name(
        # A move that is not in the solution may still force the mate, and finding out takes a search.
        GameCommand(Manual("move MOVE", "try a move; the word `move` may be left out"), move, changes=True, slow=True),
        GameCommand(Manual("hint", "name the piece to move"), hint, changes=True),
        GameCommand(Manual("skip", "show the solution, and go on to the next"), skip, changes=True),
        GameCommand(Manual("moves", "list the legal moves"), legal_moves),
    )


def _board_view(solving: Solving, caption: str, *, over: bool = False) -> View:
    board = solving.board
    view = BoardView(board, Diagram(board), in_check(board), caption, solving.last_move, over)
    return view.seen_by(side_of(solving.solver))


def _solution(solving: Solving, heading: str) -> View:
    board, moves = solving.board.copy(stack=False), []
    text, first_fen = board.variation_san(solving.solution), board.fen()
    for move in solving.solution:
        moves.append({"move": move.uci(), "san": board.san_and_push(move), "fen": board.fen()})
    return Text(*textwrap.wrap(f"{heading}: {text}", 79), solution=moves, solution_from=first_fen)
