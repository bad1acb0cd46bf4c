"""The teacher's board by its rules alone."""

import io
import json
from random import Random

import chess
import chess.pgn
import pytest

from server.games.demo import sources, study
from server.games.demo.game import CLOSE, REVEAL, DemoGame
from server.games.interface import Origin
from server.games.refusal import Refusal
from server.games.views import AUDIENCE, Sided, Style, seen_by

STUDY = """[Event "Mates: Scholar"]
[StudyName "Mates"]
[ChapterName "Scholar"]

{ Watch f7. } 1. e4 e5 2. Bc4 { [%cal Gc4f7][%csl Rf7] } Nc6 3. Qh5 Nf6?? { Too late. [%clk 0:01:00] }
( { Better is } 3... g6 4. Qf3 (4. Qd1) ) 4. Qxf7# 1-0

[ChapterName "The rook"]
[Orientation "black"]
[FEN "8/8/8/3R4/8/8/8/8 w KQkq - 0 1"]

1. Rd8 -- 2. Ra8 *
"""
ROOK = "8/8/8/3R4/8/8/8/8 w - - 0 1"


class Board:
    def __init__(self, setup=None):
        self.origin = Origin(json.loads(json.dumps((setup or sources.from_fen("")).facts)), ["kim"], 0)
        self.game, self.steps = DemoGame(self.origin), []

    @classmethod
    def of(cls, pgn):
        return cls(sources.from_file(pgn.encode(), None, "file")[0])

    def run(self, command, text=""):
        answer = command.run(self.game, text)
        self.steps += [answer.step] * (answer.step is not None)
        return answer.views

    def do(self, *lines):
        for line in lines:
            word, _, rest = line.partition(" ")
            command = DemoGame.commands.get(word)
            views = self.run(command, rest) if command else self.run(DemoGame.commands["move"], line)
        return {name: value for view in views for name, value in view.fields().items()}

    def refused(self, line):
        with pytest.raises(Refusal) as refusal:
            self.do(line)
        return refusal.value.reason or refusal.value.code

    @property
    def moves(self):
        return " ".join(self.do("pgn")["pgn"].rpartition("]\n\n")[2].split())


def everything_in(game):
    return [*(view.page_fields() for view in game.board()), game.pgn("").views[0].fields(), game.tree()]


def test_a_move_off_the_line_is_a_variation_and_forwards_is_the_main_line():
    board = Board()
    assert board.do("e4", "e5", "Nf3", "goto 1", "c5", "goto back")["next"] == ["e5", "c5"]
    assert board.do("goto end")["last_move"] == "g1f3"
    assert board.moves == "1. e4 e5 ( 1... c5 ) 2. Nf3 *"
    board.do("goto 1", "c5", "line main")
    assert board.moves == "1. e4 c5 ( 1... e5 2. Nf3 ) *"
    assert board.do("line cut")["next"] == ["e5"]
    assert board.refused("goto 4") == board.refused("goto -1") == "no-such-ply"
    assert board.refused("goto #4") == board.refused("goto #x") == "no-such-node"


def test_a_study_keeps_its_chapters_comments_marks_and_arrows_through_an_export():
    board = Board.of(STUDY)
    assert board.do("chapter")["chapters"] == ["Scholar", "The rook"]
    assert [board.do(f"chapter {number}")["turned"] for number in (2, 1)] == [True, False]
    assert board.do("goto 3")["arrows"] == ["c4f7", "f7"]
    assert board.do("goto 6")["comment"] == "Too late."
    board.do("arrow h5f7 red", "arrow f6", "arrow f6", "arrow e5", "arrow e5 off", "comment A } brace")
    pgn = board.do("pgn")["pgn"]
    blunder = [*chess.pgn.read_game(io.StringIO(pgn)).mainline()][5]
    assert {each.pgn() for each in blunder.arrows()} == {"Rh5f7", "Gf6"}
    assert (blunder.nags, blunder.parent.variations[1].starting_comments) == ({4}, ["Better is"])
    assert "A ) brace" in pgn and Board.of(pgn).do("pgn")["pgn"] == pgn


def test_without_kings_either_side_moves_at_any_time():
    board = Board()
    assert board.refused("e5") and board.do("pass", "e5")["turn"] == "white"
    assert board.do(f"setup {ROOK}", "Rd8", "Ra8", "a8a1")["fen"].startswith("8/8/8/8/8/8/8/R7 b")
    assert board.do("goto back")["last_move"] == "d8a8"
    assert board.refused("Rb7") and board.do("ask")["asking"] == "open"
    assert board.game.read_answer("Rb8")[1].move == "a8b8"
    assert len(board.do("chapter")["chapters"]) == 2


def test_setting_up_loses_nothing_and_the_last_chapter_leaves_a_blank_one():
    board = Board()
    assert board.refused(f"setup 8/8/8/3R4/8/8/8/8 w - - {'9' * 96}") and board.do("goto 0")["ply"] == 0
    assert len(board.do(f"setup {ROOK}", "setup 8/8/8/8/8/8/8/8 w - - 0 1", "chapter")["chapters"]) == 2
    assert board.refused("ask") == "no-move-to-ask"
    assert board.refused("setup 8/8/9") == "unreadable-fen"
    assert board.do("line cut")["fen"] == ROOK
    assert board.do("line cut")["fen"] == chess.STARTING_FEN


def test_a_tree_stops_at_its_limits(monkeypatch):
    monkeypatch.setattr(study, "MOST_MOVES", 3)
    monkeypatch.setattr(study, "MOST_COMMENTED", 5)
    board = Board()
    board.do("e4", "e5", "Nf3", "comment hello")
    assert board.refused("Nc6") == board.refused("comment hello!") == "tree-too-large"
    board.do("goto 0", "e4", "goto end", "line cut", "Nc3", "comment again")
    with pytest.raises(Refusal, match="at most"):
        Board.of(STUDY)


def test_a_chapter_that_cannot_be_played_is_named_and_the_rest_are_kept():
    text = '\ufeff[Event "Slip"]\r\n\r\n1. e4 e4 *\r\n\r\n[Event "Fine"]\r\n\r\n1. d4 (1. Ke2) *\r\n'
    setup, remarks, _ = sources.from_file(text.encode(), None, "")
    assert [(each.line, each.chapter, each.is_left_out) for each in remarks] == [(1, "Slip", True), (5, "Fine", False)]
    assert Board(setup).moves == "1. d4 *"
    assert sources.from_file(b"a shopping list", None, "") == (None, [], None)
    assert sources.from_file("{ très bien joué } 1. e4 *".encode("cp1252"), None, "").guess[1] == "très bien joué"


def test_variations_that_nest_without_end_are_written():
    board = Board()
    for turn in range(1500):
        main, other = (("Nc3", "Nf3"), ("Nc6", "Nf6"), ("Nd4", "Ng1"), ("Nd5", "Ng8"))[turn % 4]
        board.do(main, "goto back", other)
    assert board.moves.count("(") == 1500


def random_line(chance, game):
    shown, place = game.view.board, game.view.place
    if (moves := [*shown.legal, *place.out_of_turn]) and chance.random() < 0.55:
        return chance.choice(moves)
    pieces = {square: chess.Piece.from_symbol(chance.choice("KQRBNPkqrbnp")) for square in chance.sample(range(64), 7)}
    (odd := chess.Board(None)).set_piece_map(pieces)
    return chance.choice(
        [
            *(f"goto {each}" for each in ("back", "back", "next", "end", chance.randrange(4))),
            *("pass", "ask", "reveal", "turn", "line main", "line cut", "arrow e2e4", "arrow clear", "chapter 1"),
            *(f"comment note{len(game.study.nodes)}x", "comments off", "comments on", "chapter name secret"),
            f"setup {odd.board_fen()} {chance.choice('wb')} KQkq e3 0 1",
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_replay_alike_and_show_the_class_nothing_that_lies_ahead(seed):
    chance, board = Random(seed), Board.of(STUDY)
    for _ in range(150):
        try:
            if (line := random_line(chance, board.game)) == "reveal":
                board.run(CLOSE)
                board.run(REVEAL, " ".join(f"{move}=1" for move in board.game.view.board.legal[:2]))
            else:
                board.do(line)
        except Refusal:
            continue
        game, shown = board.game, board.game.on_show()
        looks = [*shown.board(), *shown.history(), *shown.status(), *shown.pgn("").views]
        told = str([(view.fields(), view.lines(Style.PLAIN)) for view in (*looks, *seen_by(AUDIENCE, game.board()))])
        own = game.study.nodes[game.at].comment
        assert not [
            node for node in game.study.nodes.values() if node.comment not in ("", own) and node.comment in told
        ]
        assert "secret" not in told and "'next'" not in told
        assert len(shown.chapters()[0].nodes) == game.view.board.ply + 1
    replayed = DemoGame(board.origin)
    for step in board.steps:
        for view in replayed.retell(step):
            assert not isinstance(view, Sided) or view.seen_by(AUDIENCE).page_fields()["place"] is None
    assert everything_in(replayed) == everything_in(board.game)
    again = Board.of(pgn := board.do("pgn")["pgn"])
    assert again.do("pgn")["pgn"] == pgn
