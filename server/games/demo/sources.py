"""What a teacher's board begins from: a position, a game, a puzzle or a file of PGN."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import chess
from msgspec import Struct
from msgspec.structs import replace

from server.games.chess.base import ChessBase
from server.games.chess.pgn.checking import dropped_variations, rules_named
from server.games.chess.pgn.findings import Fault, Finding, Unplayable
from server.games.chess.pgn.languages import other_language
from server.games.chess.pgn.reader import read_games
from server.games.chess.pgn.written import WrittenGame
from server.games.chess.rules import RuleSet
from server.games.chess.showing import ChessHistory, ChessRecord
from server.games.chess.tree import Chapter, Node, TreeReader, nodes_in, title_in
from server.games.demo.boards import VARIANTS, any_position
from server.games.demo.shown import Shown
from server.games.demo.stored import packed
from server.games.demo.study import length_of, require_room, too_large
from server.games.interface import Game, Setup
from server.games.puzzle.game import PuzzleGame
from server.games.puzzle.puzzle import Puzzle
from server.games.refusal import Code, Refusal
from server.words import Words, tr

LONGEST_TITLE = 100
MOST_REMARKS = 50

_SAMPLE = 40  # characters
_BY_TAG = {each.pgn_tag: name for name, each in VARIANTS.items() if each.pgn_tag}


class Remark(Struct):
    """On something in a file that is not kept as it came."""

    line: int
    chapter: str
    text: Words
    is_left_out: bool  # the whole chapter


class FileRead(NamedTuple):
    setup: Setup | None  # None if no game can be used
    remarks: Sequence[Remark]
    guess: tuple[str, str] | None = None  # of the first game that was not Unicode: its encoding, and some of its text


def demo_setup(chapters: Sequence[Chapter], title: str = "", ply: int = 0) -> Setup:
    """It opens in the first chapter, after so many moves of its main line or as many as there are."""
    nodes = [node for chapter in chapters for node in chapter.nodes]
    require_room(len(chapters), len(nodes) - len(chapters), sum(map(length_of, nodes)))
    facts = {"chapters": packed(chapters), "ply": ply}
    return Setup((title or chapters[0].title)[:LONGEST_TITLE] or "demo", facts)


def from_position(fen: str) -> Chapter:
    return Chapter("", *any_position(fen), [Node(0)])


def from_fen(fen: str) -> Setup:
    return demo_setup([from_position(fen or chess.STARTING_FEN)])


def from_moves(rules: str, first: chess.Board, lines: Sequence[Sequence[str]]) -> Chapter:
    """The first line is the main one."""
    nodes, known = [Node(0)], dict[tuple[int, str], int]()
    for line in lines:
        at, board = 0, first.copy(stack=False)
        for text in line:
            san = board.san_and_push(chess.Move.from_uci(text))
            if (at, text) not in known:
                known[at, text] = len(nodes)
                nodes.append(Node(len(nodes), at, text, san))
            at = known[at, text]
    return Chapter("", rules, first.fen(), nodes)


def from_game(game: Game, ply: int) -> Callable[[], Setup]:
    """The work that is left once the game has been looked at, to be done in a process. It names no player."""
    if isinstance(game, ChessBase):
        record = game.for_a_page()[0]
        assert isinstance(record, ChessRecord)
        pgn = "\n".join(game.pgn_lines()) if record.tags else None
        return partial(_from_record, record.rules, record.history, record.tags or {}, pgn, ply)
    fields = {name: each for view in game.board() for name, each in view.fields().items()}
    if isinstance(game, PuzzleGame):
        return partial(from_puzzle, game.place().material.parts[int(str(fields["puzzle"])) - 1])
    if isinstance(game, Shown):
        return partial(demo_setup, game.chapters())
    if "fen" not in fields:
        raise Refusal(Code.BAD_ARGUMENT, tr("That game is not played on a chess board."), "no-chess-board")
    return partial(demo_setup, [from_position(str(fields["fen"]))])


def _from_record(rules: str, history: ChessHistory, tags: Mapping[str, str], pgn: str | None, ply: int) -> Setup:
    first = VARIANTS[rules].new_board(history.first_fen)
    if pgn is None:
        return demo_setup([from_moves(rules, first, [history.moves])], ply=ply)
    chapter = Chapter(title_in(tags)[:LONGEST_TITLE], rules, history.first_fen, nodes_in(pgn, first), _is_turned(tags))
    return demo_setup([chapter], ply=ply)


def from_puzzle(part: str) -> Setup:
    puzzle = Puzzle.from_part(part)
    rules, first = (RuleSet.CHESS960 if puzzle.is_960 else RuleSet.STANDARD).value, puzzle.board()
    chapter = from_moves(rules, first, [line.split() for line in (*puzzle.solutions, *puzzle.alternatives)])
    nodes, paths = [replace(chapter.nodes[0], comment=puzzle.task)], {0: ""}
    for node in chapter.nodes[1:]:
        paths[node.id] = f"{paths[node.parent or 0]} {node.move}".strip()
        nodes.append(replace(node, comment=puzzle.comments.get(paths[node.id], "")))
    return demo_setup([replace(chapter, title=puzzle.title, nodes=nodes, turned=first.turn == chess.BLACK)])


def from_file(data: bytes, encoding: str | None, name: str) -> FileRead:
    """Each game is a chapter. It stops as soon as the tree is too large."""
    reader, chapters, remarks, first_tags = TreeReader(), list[Chapter](), list[Remark](), dict[str, str]()
    moves, commented, guess = 0, 0, None
    for game in read_games(iter([data]), encoding):
        if not isinstance(game, WrittenGame):
            continue
        tags = {name: game.charset.legible(value) for name, value in game.tags.items()}
        title, reader.bad_variations = title_in(tags)[:LONGEST_TITLE], []
        try:
            chapter, findings = _chapter_in(game, reader, title)
        except Refusal as refusal:
            remarks.append(Remark(game.line_number, title, refusal.message, is_left_out=True))
            require_room(len(chapters) + sum(each.is_left_out for each in remarks), 0, 0)
            continue
        remarks += [Remark(game.line_number, title, each.text, is_left_out=False) for each in findings]
        chapters.append(chapter)
        first_tags = first_tags or tags
        if game.charset.guessed and not guess:
            guess = game.charset.encoding, game.sample(_SAMPLE)
        moves, commented = moves + len(chapter.nodes) - 1, commented + sum(map(length_of, chapter.nodes))
        require_room(len(chapters), moves, commented)
    title = first_tags.get("StudyName") or (name if len(chapters) > 1 else "")
    setup = demo_setup(chapters, title) if chapters else None
    return FileRead(setup, sorted(remarks, key=lambda each: not each.is_left_out)[:MOST_REMARKS], guess)


def _chapter_in(game: WrittenGame, reader: TreeReader, title: str) -> tuple[Chapter, list[Finding]]:
    if game.fault:
        raise Unplayable(game.fault)
    if any(each.reason is Fault.NOTES_DROPPED for each in game.remarks):
        raise too_large()
    variant = game.tags.get("Variant", "")
    rules, fen = any_position(
        game.tags.get("FEN", "").strip() or chess.STARTING_FEN, _BY_TAG.get(variant) or rules_named(variant).value
    )
    board, findings = VARIANTS[rules].new_board(fen), game.remarks.copy()
    if doubt := other_language(game.main, board):
        if doubt.reason is Fault.PIECE_LETTERS:
            raise Unplayable(doubt)
        findings.append(doubt)
    chapter = Chapter(title, rules, fen, reader.nodes(game, board), _is_turned(game.tags))
    return chapter, [*findings, *dropped_variations(reader.bad_variations)]


def _is_turned(tags: Mapping[str, str]) -> bool:
    return tags.get("Orientation", "").lower() == "black"
