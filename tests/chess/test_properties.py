"""Random games, held against python-chess and against their own replay."""

import io
from random import Random

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from server.games.chess.diagram import Diagram
from server.games.chess.position import Position
from server.games.chess.rules import CaptureBoard
from server.games.chess.shortcuts import in_check, plainly_has_a_move, plainly_legal, push
from server.games.refusal import Refusal
from tests.support.boards import Table, fields_of, text_of

RULES = ["capture", "standard", "960"]
# Rich in castling, en passant, promotion, pins, and like pieces that reach one square.
POSITIONS = [
    "r3k2r/1P4P1/8/2pP4/5p2/8/1p2P1p1/R3K2R w KQkq c6 0 20",
    "6k1/2b1b2p/8/2b1b3/1B1B4/8/1B1B3P/1K6 w - - 0 40",
    "1n2k1n1/3q4/1n4q1/8/8/1Q4N1/3Q4/1N2K1N1 b - - 0 40",
    "7k/6p1/8/8/8/2Q5/1P6/K7 w - - 120 90",
]
seeds = st.integers(0, 2**32)
fens = st.sampled_from([None, None, *POSITIONS])


def random_game(rules, fen, seed, plies):
    """Yields the table before each move, with that move in UCI spelling."""
    table, chance = Table(rules, fen, seed), Random(seed)
    while len(table.steps) < plies and not table.outcome:
        yield table, chance.choice(table.legal)


def scattered(chance):
    """A valid position of a few pieces, in which pins and stalemates are common."""
    while True:
        board = chess.Board.empty()
        board.turn = chance.random() < 0.5
        letters = "Kk" + "".join(chance.choices("PPPpppQqRrBbNn", k=chance.randrange(1, 12)))
        for square, letter in zip(chance.sample(chess.SQUARES, len(letters)), letters, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid():
            return board


def every_move(board):
    for source in chess.SquareSet(board.occupied):
        for target in chess.SQUARES:
            yield chess.Move(source, target)
            if board.piece_type_at(source) == chess.PAWN:
                yield chess.Move(source, target, chess.QUEEN)


@pytest.mark.parametrize("rules", RULES)
@settings(max_examples=15)
@given(fens, seeds)
def test_replay_gives_what_live_play_gave(rules, fen, seed):
    for table, move in random_game(rules, fen, seed, 150):
        shown = fields_of(table.play(move).views)
        assert shown["fen"] == table.fen  # the view spells its own FEN
        assert shown["board"] == str(chess.Board(table.fen)).replace(" ", "").swapcase().split()
    live, replayed = table.game, table.replayed()
    assert replayed.result == live.result
    for look in ("board", "status", "history"):
        assert text_of(getattr(replayed, look)()) == text_of(getattr(live, look)())
        assert fields_of(getattr(replayed, look)()) == fields_of(getattr(live, look)())


@settings(max_examples=40)
@given(fens, st.integers(0, 959), seeds)
def test_a_diagram_follows_and_tells_every_legal_move(fen, number, seed):
    board, chance = chess.Board(fen) if fen else chess.Board.from_chess960_pos(number), Random(seed)
    for square in chess.SquareSet(board.knights | board.bishops | board.queens) if board.chess960 else ():
        board.remove_piece_at(square)  # so that castling is common
    while len(board.move_stack) < 8 and (moves := list(board.legal_moves)):
        for move in moves:
            diagram, after = Diagram(board), board.copy()
            diagram.play(move)
            after.push(move)
            assert diagram.rows() == str(after).replace(" ", "").swapcase().split()
            caption = str(diagram.caption)
            assert caption.lower().startswith(chess.COLOR_NAMES[board.turn])
            assert ("castles kingside" in caption) == board.is_kingside_castling(move)
            assert ("castles queenside" in caption) == board.is_queenside_castling(move)
            assert ("takes" in caption) == (board.is_capture(move) and not board.is_castling(move))
            assert ("en passant" in caption) == board.is_en_passant(move)
            assert ("becomes" in caption) == bool(move.promotion)
        board.push(chance.choice(moves))


@pytest.mark.parametrize("rules", ["standard", "960"])
@settings(max_examples=15)
@given(fens, seeds)
def test_a_game_in_san_goes_as_in_python_chess_and_so_does_its_pgn(rules, fen, seed):
    board = None
    for table, move in random_game(rules, fen, seed, 150):
        board = board or chess.Board(table.fen, chess960=rules == "960")
        assert table.legal == sorted(each.uci() for each in board.legal_moves)
        assert table.play(board.san_and_push(chess.Move.from_uci(move))).step == move
        assert table.fen == board.fen()
        assert (table.outcome or "*") == board.result()
    read = chess.pgn.read_game(io.StringIO(text_of(table.run("pgn").views)))
    assert (read.errors, read.headers["Result"]) == ([], board.result())
    assert [move.uci() for move in read.mainline_moves()] == table.steps


@settings(max_examples=15)
@given(fens, seeds)
def test_the_capture_rules_allow_every_move_but_a_kings_step_into_attack(fen, seed):
    for table, move in random_game("capture", fen, seed, 60):
        board, allowed = chess.Board(table.fen), []
        for each in board.pseudo_legal_moves:
            after = board.copy()
            after.push(each)
            if each.from_square != board.king(board.turn) or not after.is_attacked_by(after.turn, each.to_square):
                allowed.append(each.uci())
        assert table.legal == sorted(allowed)
        table.play(move)


@settings(max_examples=300)
@given(seeds)
def test_a_shortcut_says_yes_only_where_python_chess_does(seed):
    board = scattered(Random(seed))
    check, legal = board.is_check(), set(board.legal_moves)
    assert in_check(board) == check
    plain = {move for move in legal if not move.promotion}  # there is no castling or en passant here
    for assumed in (check, True):
        assert {move for move in every_move(board) if plainly_legal(board, move, assumed)} == plain
    assert legal or not plainly_has_a_move(board, check)


def contents(board):
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return board.fen(), board.castling_rights, pieces, [*board.occupied_co], board.occupied


@pytest.mark.parametrize("kind", [chess.Board, CaptureBoard])
@settings(max_examples=20)
@given(fens, st.integers(0, 959), seeds)
def test_the_short_push_leaves_what_python_chess_leaves_after_every_legal_move(kind, fen, number, seed):
    ours, chance = kind(fen) if fen else kind.from_chess960_pos(number), Random(seed)
    for square in chess.SquareSet(ours.knights | ours.queens) if ours.chess960 else ():
        ours.remove_piece_at(square)  # so that castling is common
    theirs = ours.copy()
    while len(theirs.move_stack) < 30 and (moves := list(theirs.legal_moves)):
        assert {move for move in every_move(ours) if plainly_legal(ours, move, in_check(ours))} <= set(moves)
        for move in moves:
            push(after := ours.copy(), move)
            theirs.push(move)
            assert contents(after) == contents(theirs)
            theirs.pop()
        push(ours, move := chance.choice(moves))
        theirs.push(move)


@settings(max_examples=60)
@given(st.sampled_from([*POSITIONS, "r3k3/8/8/8/2pP4/8/8/4K2R b Kq d3 7 9"]), seeds)
def test_a_position_counts_repetitions_as_python_chess_does(fen, seed):
    position, board, chance = Position(chess.Board(fen)), chess.Board(fen), Random(seed)
    while len(board.move_stack) < 60 and (moves := list(board.legal_moves)):
        last = board.move_stack[-2] if len(board.move_stack) > 1 else None
        back = last and chess.Move(last.to_square, last.from_square)
        move = back if back in moves and chance.random() < 0.9 else chance.choice(moves)
        tried = position.after(move)
        position.play(move)
        board.push(move)
        assert tried.occurrences == position.occurrences
        assert board.is_repetition(position.occurrences)
        assert not board.is_repetition(position.occurrences + 1)


@pytest.mark.parametrize("rules", RULES)
@settings(max_examples=10)
@given(seeds)
def test_every_illegal_move_is_refused_with_a_reason(rules, seed):
    board = scattered(Random(seed))
    table = Table(rules, board.fen())
    legal = table.legal
    for move in every_move(board):
        if not table.outcome and move.uci() not in legal and move:
            with pytest.raises(Refusal) as refused:
                table.run("move", move.uci())
            own = board.color_at(move.from_square) == board.turn
            assert refused.value.code == ("illegal-move" if own else "not-your-turn")


@settings(max_examples=500)
@given(
    st.sampled_from(RULES),
    st.sampled_from(POSITIONS),
    st.text(max_size=8) | st.from_regex(r"[NBRQKb]?[a-h]?[1-8]?x?[a-h][1-8](=?[QNKb])?|[O0](-?[O0])+", fullmatch=True),
)
def test_any_text_is_a_legal_move_or_a_refusal(rules, fen, text):
    table = Table(rules, fen)
    legal, before = table.legal, table.fen
    try:
        assert table.run("move", text).step in legal
    except Refusal:
        assert table.fen == before
