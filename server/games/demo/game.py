"""The teacher's board. Its steps are edits.

A move in UCI, `go NODE`, `setup FEN`, `cut`, `ask`, `reveal MOVE=COUNT…` and `end` are counted, so an answer that
crosses one is stale. The rest leave the position as it is, and are not: `~arrow`, `~comment`, `~comments`, `~turn`,
`~main`, `~name` and `~close`. Answers are stored apart, and `reveal` holds only their tally.
"""

import re
from collections.abc import Callable, Sequence

import chess
from msgspec.structs import replace

from server.games.chess import manual as chess_manual
from server.games.chess.spelling import looks_like_a_move
from server.games.chess.tree import COLOURS, MOST_SHAPES, PASS, Chapter, Node
from server.games.demo import manual
from server.games.demo.boards import any_position, find_either_sides, legal_in, out_of_turn, push
from server.games.demo.shown import Shown
from server.games.demo.sources import LONGEST_TITLE, from_fen, from_position
from server.games.demo.stored import unpacked
from server.games.demo.study import Study
from server.games.demo.views import (
    Asking,
    ChapterName,
    DemoPlace,
    DemoTree,
    DemoView,
    Part,
    Tally,
    TeachersOnly,
    position_at,
)
from server.games.interface import UNCOUNTED, Answer, Game, GameCommand, Manual, Origin, Setup, Supplies, by_name
from server.games.refusal import Code, Refusal
from server.games.text import whole_number
from server.games.views import AUDIENCE, Result, Text, View
from server.words import tr, trn

LONGEST_COMMENT = 4000  # that is typed here

_ARROW = re.compile(rf"([a-h][1-8]) ?-? ?([a-h][1-8])?(?: ({'|'.join(COLOURS)}|off))?")
_PARTS = {
    "~arrow": Part.SHAPES, "~comment": Part.COMMENT, "~comments": Part.COMMENT, "ask": Part.QUESTION,
    "reveal": Part.QUESTION,
}  # fmt: skip


def _misuse(about: Manual) -> Refusal:
    message = tr("Say `{usage}`. `help {command}` explains it.", usage=about.usage, command=about.name)
    return Refusal(Code.BAD_ARGUMENT, message, "usage")


def _require_within(text: str, most: int) -> None:
    if len(text) > most:
        message = trn("That has over {most} character.", "That has over {most} characters.", most=most)
        raise Refusal(Code.TOO_LONG, message, "text-too-long")


class DemoGame(Shown):
    """Each command checks what was typed and names its step, and only `replay` changes anything."""

    __slots__ = ("_answers", "_asked", "_asking", "_questions", "_shows_comments", "_version")

    manual = manual.DEMO

    def __init__(self, origin: Origin) -> None:
        study = Study(unpacked(origin.facts["chapters"]))
        super().__init__(study, study.along(0, origin.facts["ply"]), None, None)
        self._shows_comments = True
        self._version = self._asked = 0
        self._questions: dict[int, int] = {}  # by node
        self._asking: Asking | None = None
        self._answers: Sequence[Tally] = ()

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        """Its other beginnings need a game or a pack, and so are a request of their own."""
        return from_fen(arguments)

    @classmethod
    def shorthand(cls, line: str) -> GameCommand | None:
        return cls.commands["move"] if looks_like_a_move(line) else None

    @property
    def view(self) -> DemoView:
        """It is made once, however many come to look."""
        if self._view is None:
            study, node = self.study, self.study.nodes[self.at]
            board, drawn, shown = position_at(study, self.at)
            shown.shapes, shown.comment = node.shapes, node.comment if self._shows_comments else ""
            shown.asking, shown.answers = self._asking, self._answers
            before = study.nodes[node.parent] if node.parent is not None else node
            place = DemoPlace(
                self.at, study.places[self.at].root, self._version, [before, node] if before.move == PASS else [node],
                [study.nodes[each].san for each in study.children[self.at]], legal_in(out_of_turn(board)),
                self._shows_comments, study.chapter_of(self.at).rules,
            )  # fmt: skip
            self._view = DemoView(drawn, shown, place)
        return self._view

    def on_show(self) -> Game:
        return Shown(self.study, self.at, self.view.seen_by(AUDIENCE), self.question)

    def chapters(self) -> list[Chapter]:
        return [*map(self.study.whole, self.study.chapters)]

    def tree(self) -> DemoTree:
        names = [ChapterName(root, each.title) for root, each in self.study.chapters.items()]
        return DemoTree(self._version, names, self.study.whole(self.study.places[self.at].root))

    def _along(self, ply: int) -> int:
        return self.study.along(self.at, ply)

    # The commands.

    def move(self, text: str) -> Answer:
        passes, move = find_either_sides(self.study.board(self.at), text)
        at = self._child(self.at, PASS) if passes else self.at
        if at is None or self._child(at, move.uci()) is None:
            self.study.require_room(moves=1 + (at is None))
        return self._take(move.uci())

    def give_the_move(self, _: str) -> Answer:
        if self.study.board(self.at).is_check():
            raise Refusal(Code.ILLEGAL_MOVE, tr("A side that is in check cannot pass."), "pass-in-check")
        self.study.require_room(moves=self._child(self.at, PASS) is None)
        return self._take(PASS)

    def goto(self, text: str) -> Answer:
        study, ply = self.study, self.study.places[self.at].ply
        if way := {"next": 1, "back": -1}.get(word := text.lower()):
            node = self._along(ply + way)
            if study.nodes[node].move == PASS and study.children[node]:  # nothing would seem to happen
                node = self._along(ply + 2 * way)
        elif word == "end":
            node = self._along(len(study.nodes))
        elif word[:1] == "#":  # as a page names a node
            node = whole_number(word[1:]) or 0
            if word[1:] != str(node) or node not in study.nodes:
                raise Refusal(Code.STALE, tr("That move is no longer on this board."), "no-such-node")
        else:
            node = self.node_at(text)
        return self._take(f"go {node}") if node != self.at else Answer(self.board())

    def set_up(self, text: str) -> Answer:
        if not text:
            raise _misuse(manual.SETUP)
        _, fen = any_position(text)
        self.study.require_room(chapters=not self._is_blank_chapter)
        return self._take(f"setup {fen}")

    def arrow(self, text: str) -> Answer:
        shapes = self.study.nodes[self.at].shapes
        if (text := text.lower()) == "clear":
            kept = []
        elif found := _ARROW.fullmatch(text):
            squares, colour = found[1] + (found[2] or "").removeprefix(found[1]), found[3] or "green"
            kept = [each for each in shapes if each[1:] != squares]
            kept += [] if colour == "off" else [COLOURS[colour] + squares]
        else:
            raise _misuse(manual.ARROW)
        if len(kept) > MOST_SHAPES:
            message = trn("A position has at most {most} arrow.", "A position has at most {most} arrows.")
            raise Refusal(Code.TOO_LONG, message.filled(most=MOST_SHAPES), "too-many-arrows")
        return self._take(f"~arrow {' '.join(kept)}".strip()) if {*kept} != {*shapes} else Answer(self.board())

    def comment(self, text: str) -> Answer:
        _require_within(text := " ".join(text.split()), LONGEST_COMMENT)
        self.study.require_room(commented=len(text) - len(self.study.nodes[self.at].comment))
        return self._take(f"~comment {text}".strip())

    def comments(self, text: str) -> Answer:
        if text.lower() not in ("on", "off"):
            raise _misuse(manual.COMMENTS)
        return self._take(f"~comments {text.lower()}")

    def turn(self, text: str) -> Answer:
        if (side := text.lower() or chess.COLOR_NAMES[self.view.board.turned]) not in ("white", "black"):
            raise _misuse(manual.TURN)
        return self._take(f"~turn {side}")

    def line(self, text: str) -> Answer:
        if text.lower() not in ("main", "cut"):
            raise _misuse(manual.LINE)
        return self._take("cut" if text.lower() == "cut" else "~main")

    def chapter(self, text: str) -> Answer:
        word, _, title = text.partition(" ")
        roots = [*self.study.chapters]
        if word.lower() == "name":
            _require_within(title := " ".join(title.split()), LONGEST_TITLE)
            return self._take(f"~name {title}".strip())
        if not text:
            return Answer([self._chapter_list()])
        if not 1 <= (number := whole_number(text) or 0) <= len(roots):
            message = tr("Give a chapter's number, from 1 to {most}.", most=len(roots))
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-chapter")
        return self.goto(f"#{roots[number - 1]}")

    def ask(self, _: str) -> Answer:
        if not self.view.board.legal:
            raise Refusal(Code.NOT_ALLOWED, tr("There is no move to ask for in this position."), "no-move-to-ask")
        return Answer(self.board()) if self._asking is Asking.OPEN else self._take("ask")

    def close(self, _: str) -> Answer:
        """So that no answer can come between counting them and `reveal`."""
        if self._asking is None:
            raise Refusal(Code.NOT_ALLOWED, tr("Nothing has been asked in this position."), "no-question")
        return self._take("~close") if self._asking is Asking.OPEN else Answer(())

    def leave(self, _: str) -> Answer:
        """As if the teacher had gone to another position and come back."""
        return self._take(f"go {self.at}")

    def reveal(self, counts: str) -> Answer:
        return Answer(self.board()) if self._asking is Asking.REVEALED else self._take(f"reveal {counts}".strip())

    def end(self) -> Answer:
        self.replay("end")
        return Answer(self.board(), "end")

    # The steps.

    def retell(self, step: str) -> Sequence[View]:
        self.replay(step)
        view, word = self.view, step.partition(" ")[0]
        if word in _PARTS:
            view = view.about(_PARTS[word])
        if word in ("~main", "~name") or (word == "~comment" and not self._shows_comments):
            return [TeachersOnly(view)]
        return () if word == "~close" else [view]

    def replay(self, step: str) -> None:
        word, _, rest = step.partition(" ")
        study, node = self.study, self.study.nodes[self.at]
        match word.removeprefix(UNCOUNTED):
            case "go":
                self._arrive(study.nodes[int(rest)].id)
            case "setup":
                self._begin_chapter(rest)
            case "cut":
                self._cut(node)
            case "ask":
                self._ask()
            case "close":
                self._asking = Asking.CLOSED
            case "reveal":
                self._reveal([(move, int(count)) for move, count in (each.split("=") for each in rest.split())])
            case "arrow":
                study.change(replace(node, shapes=tuple(rest.split())))
            case "comment":
                study.change(replace(node, comment=rest))
            case "comments":
                self._shows_comments = rest == "on"
            case "turn":
                study.change_chapter(self.at, turned=rest == "black")
            case "main":
                self._version += study.make_main(self.at)
            case "name":
                study.change_chapter(self.at, title=rest)
                self._version += 1
            case "end":
                self.result = Result.of("ended", tr("ended by its teacher"))
            case _:
                self._play(step)
        self._view = None

    def _take(self, step: str) -> Answer:
        return Answer(self.retell(step), step)

    def _arrive(self, node: int) -> None:
        self.at, self.question, self._answers = node, self._questions.get(node), ()
        self._asking = Asking.CLOSED if self.question else None

    def _child(self, parent: int, move: str) -> int | None:
        return next((each for each in self.study.children[parent] if self.study.nodes[each].move == move), None)

    def _play(self, step: str) -> None:
        board = self.study.board(self.at)
        passes = step != PASS and find_either_sides(board, step)[0]
        for move in [PASS] * passes + [step]:
            if (node := self._child(self.at, move)) is None:
                node = self.study.next_id
                self.study.add(Node(node, self.at, move, board.san(chess.Move.from_uci(move))))
            push(board, move)
            self._arrive(node)

    @property
    def _is_blank_chapter(self) -> bool:
        """Nothing would be lost with it. A position that was set up is worth keeping."""
        study = self.study
        is_bare = study.nodes[self.at] == Node(self.at) and not study.children[self.at] and not self.question
        return is_bare and (chapter := study.chapter_of(self.at)).fen == chess.STARTING_FEN and not chapter.title

    def _begin_chapter(self, fen: str) -> None:
        root, turned = self.study.next_id, self.study.chapter_of(self.at).turned
        chapter = replace(from_position(fen), nodes=[Node(root)], turned=turned)
        if self._is_blank_chapter:
            self.study.cut(self.at)
        self.study.add_chapter(chapter)
        self._version += 1
        self._arrive(root)

    def _cut(self, node: Node) -> None:
        roots = [*self.study.chapters]
        self.study.cut(node.id)
        self._version += 1
        if node.parent is not None:
            self._arrive(node.parent)
        elif len(roots) > 1:
            self._arrive([*self.study.chapters][max(roots.index(node.id) - 1, 0)])
        else:
            self.study.add_chapter(replace(from_position(chess.STARTING_FEN), nodes=[Node(self.study.next_id)]))
            self._arrive(self.study.next_id - 1)

    def _ask(self) -> None:
        self.question = self._questions[self.at] = self._asked = self._asked + 1
        self._asking, self._answers = Asking.OPEN, ()

    def _reveal(self, counts: Sequence[tuple[str, int]]) -> None:
        self._asking, self._answers = Asking.REVEALED, self.asked().tally(counts)

    def _chapter_list(self) -> View:
        here, chapters = self.study.places[self.at].root, self.study.chapters
        lines = [
            f"{'>' if root == here else ' '}{number:3}  {each.title or each.fen}"
            for number, (root, each) in enumerate(chapters.items(), 1)
        ]
        return Text(*lines, chapter=[*chapters].index(here) + 1, chapters=[each.title for each in chapters.values()])


def _changing(about: Manual, run: Callable[[DemoGame, str], Answer]) -> GameCommand:
    return GameCommand(about, run, changes=True)


DemoGame.commands = by_name(
    _changing(chess_manual.MOVE, DemoGame.move),
    _changing(manual.GOTO, DemoGame.goto),
    _changing(manual.SETUP, DemoGame.set_up),
    _changing(manual.ARROW, DemoGame.arrow),
    _changing(manual.ASK, DemoGame.ask),
    _changing(manual.COMMENT, DemoGame.comment),
    _changing(manual.COMMENTS, DemoGame.comments),
    _changing(manual.TURN, DemoGame.turn),
    _changing(manual.PASS, DemoGame.give_the_move),
    _changing(manual.LINE, DemoGame.line),
    _changing(manual.CHAPTER, DemoGame.chapter),
    GameCommand(chess_manual.MOVES, Shown.legal_moves),
    GameCommand(chess_manual.POSITION, Shown.position),
    GameCommand(chess_manual.FEN, Shown.fen),
    GameCommand(chess_manual.PGN, Shown.pgn, slow=True),
)
# The two halves of `reveal`, between which the answers are counted.
CLOSE, REVEAL = _changing(manual.ASK, DemoGame.close), _changing(manual.ASK, DemoGame.reveal)
ASK, LEAVE = DemoGame.commands["ask"], _changing(manual.GOTO, DemoGame.leave)
