"""Each exercise's answer and par, proved by searches that share no code with the course's own."""

import re
from collections import Counter
from itertools import count, groupby
from pathlib import Path

import chess
import pytest

from server.games.learn.exercise import after
from server.games.learn.stages import STAGES
from server.games.refusal import Refusal
from tests.learn.course import EXERCISES, fields_of, game_at

WORTH = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 0), strict=True))
NUMBERED = [*enumerate(EXERCISES, 1)]


def pushed(board, move):
    (moved := board.copy(stack=False)).push(move)
    return moved


def fewest_moves(fen, stars):
    board = chess.Board(fen)
    for name in stars.split():
        board.set_piece_at(chess.parse_square(name), chess.Piece(chess.ROOK, chess.BLACK))
    level, seen = [board], set()
    for depth in count(1):
        assert level, "a star is out of reach"
        level, earlier = [], level
        for moved in (pushed(each, move) for each in earlier for move in each.pseudo_legal_moves):
            if not moved.occupied_co[chess.BLACK]:
                return depth
            moved.turn, moved.ep_square = chess.WHITE, None
            if (key := (*moved.occupied_co, moved.knights, moved.bishops, moved.rooks, moved.queens)) not in seen:
                seen.add(key)
                level.append(moved)
    return None


def taken(board, move):
    return WORTH.get(board.piece_type_at(move.to_square), 0)


def can_win(board):
    """What the side to move wins by the best series of captures, anywhere on the board."""
    return max([0, *(taken(board, each) - can_win(pushed(board, each)) for each in board.generate_legal_captures())])


def is_safe(board, move):
    return not can_win(pushed(board, move))


def takes_the_dearest(board, move):
    return taken(board, move) == max(WORTH[each.piece_type] for each in board.piece_map().values() if not each.color)


MEETS = {
    "capture": chess.Board.is_capture,
    "capture-most": takes_the_dearest,
    "capture-safely": lambda board, move: board.is_capture(move) and is_safe(board, move),
    "escape": is_safe,
    "protect": is_safe,
    "check": chess.Board.gives_check,
    "leave-check": chess.Board.is_legal,
    "mate": lambda board, move: pushed(board, move).is_checkmate(),
    "castle": chess.Board.is_castling,
    "en-passant": chess.Board.is_en_passant,
    "stalemate": lambda board, move: pushed(board, move).is_stalemate(),
}


def test_the_course_has_every_stage_in_one_piece_as_the_manual_lists_it():
    sizes = {name: len([*each]) for name, each in groupby(EXERCISES, lambda each: each.stage)}
    assert sizes == Counter(each.stage for each in EXERCISES) and [*sizes] == [*STAGES]
    assert len(sizes) >= 14 and len({each.fingerprint for each in EXERCISES}) == len(EXERCISES) >= 90
    manual = (Path(__file__).parents[2] / "docs/learn.md").read_text()
    listed = [(int(first), int(last)) for first, last in re.findall(r"^\| (\d+)–(\d+) \|", manual, re.MULTILINE)]
    assert [each.stage for each in EXERCISES] == [
        name for name, (first, last) in zip(sizes, listed, strict=True) for _ in range(first, last + 1)
    ]
    assert listed[-1][1] == len(EXERCISES)


def test_each_par_is_the_fewest_moves_and_its_answer_earns_three_stars():
    for number, exercise in NUMBERED:
        if exercise.stars:
            assert fewest_moves(exercise.fen, exercise.stars) == exercise.par, number
        game = game_at(number)
        *early, last = [fields_of(game.move(move).views) for move in exercise.answer.split()]
        assert [each["verdict"] for each in early] == ["right"] * len(early), number
        assert (last["verdict"], last["earned"]) == ("solved", 3), number


@pytest.mark.parametrize("goal", MEETS)
def test_every_right_move_is_accepted_and_every_other_is_shown_to_be_wrong(goal):
    for number, exercise in (each for each in NUMBERED if each[1].goal == goal):
        board, verdicts = chess.Board(exercise.fen), set()
        assert board.is_valid() or not board.kings, number
        assert board.is_check() == (goal == "leave-check"), number
        for move in board.pseudo_legal_moves if goal == "leave-check" else board.legal_moves:
            reply = fields_of(game_at(number).move(move.uci()).views)
            assert reply["verdict"] == ("solved" if MEETS[goal](board, move) else "wrong"), (number, move)
            assert reply["earned"] or (reply["why"] and reply["frames"][-1]["shapes"]), (number, move)
            verdicts.add(reply["verdict"])
        assert "wrong" in verdicts or exercise.stage == "escape", number


def test_a_piece_that_is_to_be_saved_is_in_danger_and_only_the_task_saves_it():
    for number, exercise in (each for each in NUMBERED if each[1].goal in ("escape", "protect")):
        board = chess.Board(exercise.fen)
        waiting = pushed(board, chess.Move.null())
        [attacked] = {each.to_square for each in waiting.generate_legal_captures()}
        assert can_win(waiting), number
        runs = {move.from_square == attacked for move in board.legal_moves if is_safe(board, move)}
        assert runs == {exercise.goal == "escape"}, number


def test_each_example_is_legal_and_shows_what_its_stage_teaches():
    for name, stage in STAGES.items():
        board, goal = stage.board(), next(each.goal for each in EXERCISES if each.stage == name)
        own = next(move for move in stage.line if board.color_at(move.from_square))
        for move in stage.line:
            assert board.is_legal(move), name
            assert stage.stars or move != own or MEETS[goal](board, move), name
            board = after(board, move)
        assert not (stage.stars and board.occupied_co[chess.BLACK]), name


def test_no_text_that_looks_like_a_move_breaks_an_exercise():
    texts = ["O-O", "O-O-O", "Ke2", "Nf3", "Bb5", "exd6", "e8", "e8=K", "d5", "a1a1", "e1g1", "e1h1", "e1c1", "--", ""]
    for number, exercise in NUMBERED:
        occupied = [*map(chess.square_name, exercise.board().piece_map())][:5]
        for text in [*texts, *(one + other for one in occupied for other in occupied)]:
            try:
                game_at(number).move(text)
            except Refusal as refusal:
                assert not (exercise.stars and "knight on" in str(refusal)) or "N" in exercise.fen, number
