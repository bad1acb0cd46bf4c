"""What a teacher's board holds: chapters, each a position with its tree of moves.

Going to a node by its id, or a step on or back, costs the same however large the tree is.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess
from msgspec.structs import replace

from server.games.chess import record
from server.games.chess.tree import Chapter, Node, movetext_of
from server.games.customs import thousands
from server.games.demo.boards import VARIANTS, push
from server.games.refusal import Code, Refusal
from server.words import tr

MOST_MOVES = 30_000  # a chapter of a Lichess study has at most 3,000
MOST_CHAPTERS = 200  # and a study 64 chapters
MOST_COMMENTED = 500_000  # characters

_BOARD_KEPT_EVERY = 16  # half-moves


class Place(NamedTuple):
    root: int  # of its chapter
    ply: int  # from there


def require_room(chapters: int, moves: int, commented: int) -> None:
    if chapters > MOST_CHAPTERS or moves > MOST_MOVES or commented > MOST_COMMENTED:
        raise too_large()


def too_large() -> Refusal:
    message = tr(
        "A teacher's board holds at most {chapters} chapters, {moves} moves and {characters} characters of comments.",
        chapters=MOST_CHAPTERS,
        moves=thousands(MOST_MOVES),
        characters=thousands(MOST_COMMENTED),
    )
    return Refusal(Code.TOO_LONG, message, "tree-too-large")


def length_of(node: Node) -> int:
    return len(node.comment) + len(node.preface)


class Study:
    def __init__(self, chapters: Iterable[Chapter]) -> None:
        self.chapters: dict[int, Chapter] = {}  # by root, and with no nodes
        self.nodes: dict[int, Node] = {}
        self.children: dict[int, list[int]] = {}  # the main move first
        self.places: dict[int, Place] = {}
        self.next_id = self._commented = 0
        self._boards: dict[int, chess.Board] = {}
        for chapter in chapters:
            self.add_chapter(chapter)

    def require_room(self, chapters: int = 0, moves: int = 0, commented: int = 0) -> None:
        """For so many more."""
        count = len(self.chapters)
        require_room(count + chapters, len(self.nodes) - count + moves, self._commented + commented)

    def add_chapter(self, chapter: Chapter) -> None:
        self.chapters[chapter.nodes[0].id] = replace(chapter, nodes=())
        for node in chapter.nodes:
            self.add(node)

    def add(self, node: Node) -> None:
        self.nodes[node.id], self.children[node.id] = node, []
        self.next_id, self._commented = max(self.next_id, node.id + 1), self._commented + length_of(node)
        if node.parent is None:
            self.places[node.id] = Place(node.id, 0)
        else:
            root, ply = self.places[node.parent]
            self.places[node.id] = Place(root, ply + 1)
            self.children[node.parent].append(node.id)

    def change(self, node: Node) -> None:
        self._commented += length_of(node) - length_of(self.nodes[node.id])
        self.nodes[node.id] = node

    def change_chapter(self, node: int, **changes: object) -> None:
        self.chapters[self.places[node].root] = replace(self.chapter_of(node), **changes)

    def cut(self, first: int) -> None:
        """That node and all that follow it."""
        if (parent := self.nodes[first].parent) is None:
            del self.chapters[first]
        else:
            self.children[parent].remove(first)
        for node in [*self._from(first)]:
            self._commented -= length_of(node)
            self._boards.pop(node.id, None)
            del self.nodes[node.id], self.children[node.id], self.places[node.id]

    def make_main(self, last: int) -> bool:
        """The line up to that node. Returns whether it was a variation."""
        was_variation = False
        for node in self.path(last):
            if node.parent is not None and (siblings := self.children[node.parent])[0] != node.id:
                siblings.remove(node.id)
                siblings.insert(0, node.id)
                was_variation = True
        return was_variation

    def path(self, last: int) -> list[Node]:
        """From the chapter's first position."""
        nodes = [self.nodes[last]]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(self.nodes[parent])
        return nodes[::-1]

    def along(self, start: int, ply: int) -> int:
        """Back from a node, or on by the main moves, to that half-move or as far as the line goes."""
        (root, here), nodes, children = self.places[start], self.nodes, self.children
        if ply <= 0:
            return root
        for _ in range(here - ply):
            start = nodes[start].parent or root
        for _ in range(ply - here):
            if not (ahead := children[start]):
                break
            start = ahead[0]
        return start

    def chapter_of(self, node: int) -> Chapter:
        return self.chapters[self.places[node].root]

    def board(self, at: int) -> chess.Board:
        """A new one, for the caller to keep."""
        behind = []
        while at not in self._boards and (node := self.nodes[at]).parent is not None:
            behind.append(node)
            at = node.parent
        if at not in self._boards:
            self._boards[at] = VARIANTS[self.chapters[at].rules].new_board(self.chapters[at].fen)
        board = self._boards[at].copy(stack=False)
        for node in reversed(behind):
            push(board, node.move)
            if not self.places[node.id].ply % _BOARD_KEPT_EVERY:
                self._boards[node.id] = board.copy(stack=False)
        return board

    def whole(self, root: int) -> Chapter:
        return replace(self.chapters[root], nodes=[*self._from(root)])

    def _from(self, first: int) -> Iterator[Node]:
        ahead = [first]
        while ahead:
            yield self.nodes[at := ahead.pop()]
            ahead += reversed(self.children[at])


def pgn_of(chapter: Chapter) -> list[str]:
    rules = VARIANTS[chapter.rules]
    named = {"Event": chapter.title, "ChapterName": chapter.title} if chapter.title else {}
    turned = {"Orientation": "black"} if chapter.turned else {}
    tags = record.ROSTER | named | turned | rules.pgn_tags(chapter.fen)
    return record.with_tags(tags, movetext_of(chapter.nodes, rules.new_board(chapter.fen).ply()))
