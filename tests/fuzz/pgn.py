"""A PGN file reads alike however it is split. A game that is kept replays, and its export reads as the same game."""

import json

from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of
from server.games.chess.pgn.checking import check as check_game
from server.games.chess.pgn.reader import read_games
from server.games.chess.pgn.written import StrayText
from server.games.interface import Origin
from server.games.refusal import Refusal
from tests.fuzz.shared import ENCODING_MARKS, ODD_NUMBERS, ODD_TEXT, assert_safe_to_show, pieces, words

SEEDS = [
    b'[Event "A \\"b\\""]\n[White "Zo\xeb"]\n[Result "1-0"]\n\n'
    b"1. e4 {good} e5!? (1... c5 $1 (1... --)) 2. Nf3 ; x\n1-0\n",
    b'Title\n%skip\n[FEN "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9"]\n\n'
    b"9. exd6 e.p. O-O 10. b8=Q *\n\n1.d4 d5 1/2-1/2",
    b'[Variant "Chess960"]\n[FEN "1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1"]\n\n1. O-O-O {[%clk 0:01]} 0-1',
    '[Variant "capture"]\n\n1. e4 f6 2. Qh5 a6 3. Qxe8 1-0'.encode("utf-16"),
]
WORDS = [
    *words('[Event [Result [FEN [SetUp [Variant "] \\" { } ( ) ; % $1 $255 ... 1-0 0-1 1/2-1/2 ½-½ * 0-0 -- Z0'),
    *words("e.p. =Q (Q) !! ?! +- ♘ → ⨀ =∞ (=) , “ ” a3 a6 Nc3"),
    *ENCODING_MARKS,
    *ODD_TEXT,
    *ODD_NUMBERS,
]


def check(data):
    try:
        found = list(read_games(iter([data])))
    except Refusal:
        return
    assert list(read_games(iter(pieces(data, 1 + len(data) % 50)))) == found
    for written in found:
        if isinstance(written, StrayText):
            assert_safe_to_show(written.start)
            continue
        try:
            checked = check_game(written)
        except Refusal as refusal:
            assert_safe_to_show(refusal.message)
            continue
        exported = _export(checked)
        assert_safe_to_show(checked.setup.title, *(text for remark in checked.remarks for text in remark), *exported)
        [again] = read_games(iter(["\n".join(exported).encode()]))
        assert check_game(again).steps == checked.steps


def _export(checked):
    facts = json.loads(json.dumps(checked.setup.facts))
    game = ChessGame.begin(Origin(facts, players_of(facts), 0))
    for step in checked.steps:
        game.replay(step)
    assert game.result is not None
    return game.pgn_lines()
