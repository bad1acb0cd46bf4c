"""A game of puzzles: one pack, from a chosen puzzle to its last. A step is a move in UCI, `hint`, `skip` or `end`.

A move that a search has found to force mate is followed in its step by the rest of that mate, so a replay needs none.
"""

import re
import textwrap
from collections.abc import Sequence
from functools import partial

import chess
from msgspec.structs import asdict, replace

from server.games.chess.moves import find_move
from server.games.chess.shortcuts import in_check
from server.games.chess.spelling import looks_like_a_move
from server.games.interface import (
    Answer,
    Attempt,
    Best,
    Deferred,
    Game,
    GameCommand,
    Manual,
    Material,
    Origin,
    Outcome,
    PackRules,
    Place,
    Setup,
    Shelf,
    ShelfCommand,
    Supplies,
    by_name,
)
from server.games.packs import read_choice
from server.games.puzzle import views
from server.games.puzzle.mates import Finding, examine
from server.games.puzzle.puzzle import Puzzle, composed
from server.games.puzzle.solving import Solving, SolvingByVersion1, Verdict
from server.games.puzzle.views import PuzzleFacts, PuzzleShown, PuzzleTry, PuzzleView
from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.games.views import Result, Text, View
from server.words import Words, tr, trn

BUILT_IN = "Starter"

# Moves that a search for mate may try: on the spot, and then in a process. That is about 20 ms, and a few seconds.
QUICK_SEARCH, LONG_SEARCH = 800, 150_000

_MOVE_NUMBER = re.compile(r"(?<!\S)[0-9]*[.…]+")
_ANSWERS = {
    chess.WHITE: tr("{move} is right, and White answers {answer}."),
    chess.BLACK: tr("{move} is right, and Black answers {answer}."),
}
_MANUAL = Manual(
    "start puzzle [PACK [NUMBER]]",
    tr("solve chess puzzles"),
    tr(
        "It begins at the first puzzle that you have not solved. Type a move, such as `Qh7` or `d1h5`. A wrong one "
        "leaves the board as it is, so try again. Any checkmate is right, as is a move that forces a mate in up to "
        "four as quickly. Tries, hints and skips are kept, and a teacher sees those in your homework."
    ),
)


def _task_of(part: str) -> str:
    return Puzzle.from_part(part).fingerprint


def _solution_of(part: str) -> tuple[str, Sequence[str]]:
    puzzle = Puzzle.from_part(part)
    return puzzle.fen, puzzle.solutions[0].split()


def _compose(fen: str, solution: str) -> str:
    """A FEN does not say that it is of Chess960, but castling rights that standard chess cannot have do."""
    moves = _MOVE_NUMBER.sub("", solution).split()
    try:
        return composed(fen, moves).part
    except Refusal as refusal:
        if refusal.reason != "impossible-position":
            raise
        return composed(fen, moves, is_960=True).part


def _list_packs(shelf: Shelf, bests: Sequence[Best], _: str) -> Sequence[View]:
    return [views.packs(shelf)]


class PuzzleGame(Game):
    __slots__ = (
        "_blunders",
        "_mistakes_in",
        "_number",
        "_pack",
        "_puzzles",
        "_rules",
        "_skipped",
        "_solved",
        "_solving",
    )

    kind = "puzzle"
    manual = _MANUAL
    rules_version = 2  # see `SolvingByVersion1`
    shelf_commands = (ShelfCommand(Manual("puzzles", tr("list the packs of puzzles")), _list_packs),)

    def __init__(self, origin: Origin) -> None:
        assert origin.material is not None
        self._puzzles = origin.material
        self._pack: str = origin.facts["pack"]
        self._mistakes_in: int | None = origin.facts.get("mistakes_in")
        self._blunders: Sequence[str] = origin.facts.get("blunders", ())
        self._rules = SolvingByVersion1 if origin.rules_version == 1 else Solving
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
            message = tr('"{pack}" has puzzles 1 to {puzzles}, and no puzzle "{number}".', number=shortened(word))
            raise Refusal(Code.BAD_ARGUMENT, message.filled(pack=name, puzzles=len(parts)), "no-such-puzzle")
        title = name if number == 1 else f"{name} from puzzle {number}"
        return Setup(title, {"pack": name, "puzzle": number}, supplies.shelf[name])

    @staticmethod
    def practice(game: int, puzzles: Sequence[Puzzle], blunders: Sequence[str]) -> Setup:
        """A run that belongs to no pack, through a player's mistakes in a game. `blunders` are their moves, in SAN."""
        # With a title of their own, a pack of the same puzzles is not taken for this run's pack under a new name.
        material = Material.of([replace(each, title="Own mistake").part for each in puzzles])
        facts = {"pack": "", "puzzle": 1, "mistakes_in": game, "blunders": blunders}
        return Setup(f"Mistakes in game {game}", facts, material)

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
        elif self._solving.play(*self._moves_in(step.split())) is Verdict.SOLVED:
            self._go_on(solved=True)

    def move(self, text: str) -> Answer:
        move = self._read(text)
        question = self._solving.question_about(move)
        finding = examine(question, QUICK_SEARCH) if question else Finding()
        if question and finding.gave_up:
            raise Deferred(partial(examine, question, LONG_SEARCH), lambda game, found: game._play(move, found))
        return self._play(move, finding)

    def _play(self, move: chess.Move, finding: Finding) -> Answer:
        solving, step = self._solving, finding.line or (move.uci(),)
        before, task = solving.board.copy(stack=False), solving.puzzle.fingerprint
        comment, is_expected = solving.comment_after(move), solving.expects(move)
        san, verdict = before.san_and_push(move), solving.play(*self._moves_in(step))
        # An author who has overlooked that a move mates too will have called it wrong.
        feedback = comment if is_expected or verdict is Verdict.WRONG else None
        tried = PuzzleTry(verdict, move.uci(), before.fen(), feedback or None)
        if verdict is Verdict.WRONG and finding.gave_up:
            tried.undecided = True
            line = tr(
                "{move} is not the solution, and it would take too long to tell if it mates too. Look for another."
            )
        elif verdict is Verdict.WRONG:
            line = tr("{move} is not it. Try again, or say `hint` or `skip`.")
        elif verdict is Verdict.RIGHT:
            tried.answer = solving.last_move
            line = _ANSWERS[before.turn].filled(answer=before.san(solving.board.peek()))
        else:
            line = tr("{move} solves puzzle {number}.", number=self._number)
            self._go_on(solved=True)
        shown = [views.tried(tried, line.filled(move=san)), *self.board()]
        return Answer(shown, " ".join(step), attempts=[Attempt(task, Outcome(verdict), san)])

    def hint(self, _: str) -> Answer:
        solving, shown = self._solving, [*self.board(), views.hint(self._solving)]
        if solving.hinted:
            return Answer(shown)
        solving.hinted = True
        return Answer(shown, "hint", attempts=[Attempt(solving.puzzle.fingerprint, Outcome.HINT)])

    def skip(self, _: str) -> Answer:
        solving, solution = self._solving, views.solution(self._solving, self._number)
        self._go_on(solved=False)
        return Answer(
            [solution, *self.board()], "skip", attempts=[Attempt(solving.puzzle.fingerprint, Outcome.SKIPPED)]
        )

    def legal_moves(self, _: str) -> Answer:
        moves = [] if self.result else sorted(move.uci() for move in self._solving.board.legal_moves)
        return Answer([Text(*textwrap.wrap(" ".join(moves), 79), moves=moves)])

    def end(self) -> Answer:
        phrase = trn("ended with {n} puzzle solved", "ended with {n} puzzles solved", n=self._solved)
        self.result = Result.of("ended", phrase)
        return Answer((), "end")

    def board(self) -> Sequence[View]:
        solving, over = self._solving, self.result is not None
        task: Words = solving.puzzle.task
        if self._mistakes_in:
            task = tr("In the game you played {move}. There was a better move.", move=self._blunders[self._number - 1])
            if solving.mate_in:
                caption = tr("Puzzle {number} of {total}: mate in {moves}.", moves=solving.mate_in)
            else:
                caption = tr("Puzzle {number} of {total}: find the best move.")
        elif solving.mate_in:
            caption = tr("Puzzle {number} of {total} in {pack}: mate in {moves}.", moves=solving.mate_in)
        else:
            caption = tr("Puzzle {number} of {total} in {pack}: find the best move.")
        caption = caption.filled(number=self._number, total=len(self._puzzles.parts), pack=self._pack)
        asked, comment = (None, None) if over else (task or None, solving.comment_after() or None)
        shown = PuzzleShown(**asdict(self._facts()), task=asked, comment=comment, mistakes_in=self._mistakes_in)
        return [views.board(solving, caption, over=over), PuzzleView(shown, solving)]

    def history(self) -> Sequence[View]:
        return [views.history(self._facts(), self._solving.wrong)]

    def status(self) -> Sequence[View]:
        return [views.status(self._facts(), self._solving.board)]

    def place(self) -> Place:
        is_begun = self._solving.is_begun and not self.result
        return Place(self._pack, self._puzzles, self._solving.puzzle.fingerprint if is_begun else None)

    def _facts(self) -> PuzzleFacts:
        solving = self._solving
        return PuzzleFacts(
            pack=tr("Your mistakes in game {game}", game=self._mistakes_in) if self._mistakes_in else self._pack,
            puzzle=self._number,
            puzzles=len(self._puzzles.parts),
            solver="white" if solving.solver else "black",
            mate_in=solving.mate_in,
            tries=len(solving.wrong),
            solved=self._solved,
            skipped=self._skipped,
        )

    def _read(self, text: str) -> chess.Move:
        return find_move(self._solving.board, text, in_check(self._solving.board))

    def _moves_in(self, step: Sequence[str]) -> tuple[chess.Move, list[chess.Move]]:
        return self._read(step[0]), [*map(chess.Move.from_uci, step[1:])]

    def _enter(self, number: int) -> None:
        self._number, self._solving = number, self._rules(Puzzle.from_part(self._puzzles.parts[number - 1]))

    def _go_on(self, *, solved: bool) -> None:
        self._solved += solved
        self._skipped += not solved
        if self._number < len(self._puzzles.parts):
            self._enter(self._number + 1)
        elif self._mistakes_in:
            phrase = trn("finished the last puzzle, with {n} solved", "finished the last puzzle, with {n} solved")
            self.result = Result.of("finished", phrase.filled(n=self._solved))
        else:
            phrase = trn(
                "finished the last puzzle of {pack}, with {n} solved",
                "finished the last puzzle of {pack}, with {n} solved",
            )
            self.result = Result.of("finished", phrase.filled(pack=self._pack, n=self._solved))

    packs = PackRules(_task_of, views.picture, _compose, _solution_of, place, reads_only_named=True)
    commands = by_name(
        # A move that is not in the solution may still force the mate, and finding out takes a search.
        GameCommand(
            Manual("move MOVE", tr("try a move; the word `move` may be left out")), move, changes=True, slow=True
        ),
        GameCommand(Manual("hint", tr("name the piece to move")), hint, changes=True),
        GameCommand(Manual("skip", tr("show the solution, and go on to the next")), skip, changes=True),
        GameCommand(Manual("moves", tr("list the legal moves")), legal_moves),
    )
