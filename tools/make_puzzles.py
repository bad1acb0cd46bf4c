"""Makes the pack of puzzles in the box: `python -m tools.make_puzzles > server/games/puzzle/Starter.jsonl`.

Stockfish plays itself from seeded openings, and at each turn a few blind moves are tried to see what they allow.
A position is kept only if it has one answer: a mate is proved by trying every move, and a win of material by the
engine's two best lines. The same seed gives the same pack with the same version of Stockfish.
"""

import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from random import Random

import chess
import chess.engine

from server.games.puzzle.mates import forces_mate_in_two, mates_in_one
from server.games.puzzle.puzzle import Puzzle, checked_puzzle
from server.play.engines import SEARCH_PATH

SEED = 64
WANTED = {"Mate in one": 70, "Win a piece": 30, "Win material in two moves": 40, "Mate in two": 60}  # easiest first

_SLIPS_A_TURN = 3
_PLAYING_DEPTH, _PROVING_DEPTH = 4, 11
_LONGEST_GAME, _OPENING = 100, 12
_VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
_MATE_CP = 10_000
_MATES = {_MATE_CP - 1: "Mate in one", _MATE_CP - 2: "Mate in two"}
_WINNING_CP, _ONLY_MOVE_CP = 250, 250  # how good the answer must be, and how much better than any other move

Engine = chess.engine.SimpleEngine


def quick_look(engine: Engine, board: chess.Board) -> tuple[list[chess.Move], int]:
    """The engine's line, and its evaluation for the side to move."""
    found = engine.analyse(board, chess.engine.Limit(depth=_PLAYING_DEPTH))
    return found["pv"], found["score"].relative.score(mate_score=_MATE_CP)


def slips(engine: Engine, chance: Random) -> Iterator[tuple[chess.Board, int]]:
    """Plays one game. At each turn it gives the position after a blind move, and how the mover stood before it."""
    board = chess.Board()
    while not board.is_game_over() and board.ply() < _LONGEST_GAME:
        (move, *_), cp = quick_look(engine, board)
        moves = [*board.legal_moves]
        for blind in chance.sample(moves, min(len(moves), _SLIPS_A_TURN)) if board.ply() >= _OPENING else ():
            after = board.copy(stack=False)
            after.push(blind)
            if not after.is_game_over():
                yield after, cp
        board.push(chance.choice(moves) if board.ply() < _OPENING // 3 else move)


def mate(board: chess.Board) -> tuple[str, list[chess.Move]] | None:
    if at_once := [*mates_in_one(board)]:
        return ("Mate in one", at_once) if len(at_once) == 1 else None
    keys = [*islice((move for move in board.legal_moves if forces_mate_in_two(board, move)), 2)]
    if len(keys) != 1:
        return None
    after = board.copy()
    after.push(keys[0])
    for reply in [*after.legal_moves]:
        after.push(reply)
        if len(mates := [*mates_in_one(after)]) == 1:
            return "Mate in two", [keys[0], reply, mates[0]]
        after.pop()
    return None


def looks_like(board: chess.Board, line: list[chess.Move]) -> str | None:
    """A guess from a quick line, which spares most positions the proof."""
    if gain(board, line[:2]) > 0:
        return "Win a piece" if gain(board, line[:2]) >= 3 else None
    return "Win material in two moves" if gain(board, line[:4]) >= 2 else None


def win_of_material(engine: Engine, board: chess.Board) -> tuple[str, list[chess.Move]] | None:
    before = board.copy()
    was_a_capture = before.is_capture(before.pop())  # then the answer would merely take back
    if was_a_capture or board.is_check() or (line := only_line(engine, board)) is None:
        return None
    if board.is_capture(line[0]) and gain(board, line[:2]) > 0:
        return ("Win a piece", line[:1]) if gain(board, line[:2]) >= 3 else None
    after = board.copy()
    for move in line[:2]:
        after.push(move)
    if (rest := only_line(engine, after)) and after.is_capture(rest[0]) and gain(board, line[:2] + rest[:2]) >= 2:
        return "Win material in two moves", [*line[:2], rest[0]]
    return None


def only_line(engine: Engine, board: chess.Board) -> list[chess.Move] | None:
    """The engine's, if its first move wins without a mate, and no other comes near."""
    lines = engine.analyse(board, chess.engine.Limit(depth=_PROVING_DEPTH), multipv=2, game=object())
    best, *others = [each["score"].relative.score(mate_score=_MATE_CP) for each in lines]
    is_only = others and _WINNING_CP <= best < _MATE_CP // 2 and others[0] <= best - _ONLY_MOVE_CP
    return lines[0]["pv"] if is_only and len(lines[0]["pv"]) > 1 else None


def gain(board: chess.Board, moves: list[chess.Move]) -> int:
    def lead(position: chess.Board) -> int:
        own, other = board.turn, not board.turn
        return sum(v * (len(position.pieces(p, own)) - len(position.pieces(p, other))) for p, v in _VALUES.items())

    after = board.copy()
    for move in moves:
        after.push(move)
    return lead(after) - lead(board)


def make(engine: Engine, chance: Random) -> list[Puzzle]:
    found: dict[str, list[Puzzle]] = {title: [] for title in WANTED}
    while lacking := {title for title, count in WANTED.items() if len(found[title]) < count}:
        for board, before_cp in slips(engine, chance):
            line, cp = quick_look(engine, board)
            answer = None
            if _MATES.get(cp) in lacking:
                answer = mate(board)
            elif cp >= _WINNING_CP > -before_cp and looks_like(board, line) in lacking:
                answer = win_of_material(engine, board)
            if answer and answer[0] in lacking:
                title, moves = answer
                last_move = board.pop().uci()
                found[title].append(checked_puzzle(board.fen(), [[m.uci() for m in moves]], title, after=last_move))
                lacking.remove(title)  # or one game would give the same idea again and again
        print(*(len(each) for each in found.values()), end="\r", file=sys.stderr)
    return [each for some in found.values() for each in sorted(some, key=lambda p: p.board().legal_moves.count())]


def main() -> None:
    with Engine.popen_uci(shutil.which("stockfish", path=SEARCH_PATH) or sys.exit("This needs Stockfish.")) as engine:
        engine.configure({"Threads": 1, "Hash": 1})
        print(*(each.part for each in make(engine, Random(SEED))), sep="\n")


if __name__ == "__main__":
    main()
