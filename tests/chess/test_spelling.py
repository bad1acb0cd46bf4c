"""Every way to write a move, and what a refusal says."""

import pytest

from tests.support.boards import Table

CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTING = "3r3k/4P3/8/8/8/8/8/K7 w - - 0 1"
PAWN_OR_BISHOP = "k7/8/8/8/2n5/1P6/8/K4B2 w - - 0 1"
TWO_KNIGHTS = "k7/8/8/8/8/8/8/KN3N2 w - - 0 1"
TWO_BISHOPS = "k7/8/8/8/3B4/2n5/1P1B4/7K w - - 0 1"

SPELLINGS = [
    (None, "e2e4", ["e2 e4", "e2e4", "E2  E4", "e2-e4", "e4", "E4", "e4!?", "Pe4"]),
    (None, "g1f3", ["Nf3", "nf3", "NF3", "Ng1f3", "Ng1-f3", "Ngf3", "N1f3", "g1 f3"]),
    (None, "b2b4", ["b4", "B4", "B2B4", "B2 B4", "B2b4"]),
    (CASTLING, "e1g1", ["O-O", "0-0", "o-o", "OO", "e1g1", "e1h1", "e1 g1", "O-O+"]),
    (CASTLING, "e1c1", ["O-O-O", "0-0-0", "o-o-o", "e1c1", "e1a1"]),
    (PROMOTING, "e7e8q", ["e8=Q", "e8Q", "e8=q", "e7e8q", "e7 e8 q", "E7 E8 Q", "e7 e8 queen", "e8=Q+"]),
    (PROMOTING, "e7d8b", ["exd8=B", "ed8b", "e7xd8=b", "e7 d8 b"]),
    (PAWN_OR_BISHOP, "b3c4", ["bxc4", "bc4", "b3xc4", "B3c4"]),
    (PAWN_OR_BISHOP, "f1c4", ["Bxc4", "Bc4", "BXC4"]),
    (PAWN_OR_BISHOP, "f1d3", ["Bd3", "bd3"]),
    (TWO_KNIGHTS, "b1d2", ["Nbd2", "nbd2", "Nb1d2"]),
    (TWO_BISHOPS, "d2c3", ["B2xc3", "B2c3", "Bd2xc3"]),
    (TWO_BISHOPS, "d4c3", ["B4xc3", "B4c3"]),
    (TWO_BISHOPS, "b2c3", ["b2xc3", "b2c3", "B2C3", "B2 c3", "bxc3"]),
    ("k7/8/8/3pP3/8/8/8/K7 w - d6 0 2", "e5d6", ["exd6", "exd6 e.p.", "e5 d6"]),
]


@pytest.mark.parametrize("rules", ["capture", "standard"])
@pytest.mark.parametrize(("fen", "stored", "spellings"), SPELLINGS, ids=[row[1] for row in SPELLINGS])
def test_all_spellings_of_a_move_are_stored_alike(rules, fen, stored, spellings):
    for spelling in spellings:
        table = Table(rules, fen)
        assert table.game.shorthand(spelling), spelling
        assert table.run("move", spelling).step == stored, spelling


@pytest.mark.parametrize(
    ("fen", "move", "code", "words"),
    [
        (None, "", "bad-argument", "Which move"),
        (None, "e2 e9", "bad-argument", "a1 to h8"),
        (None, "i2 i4", "bad-argument", "a1 to h8"),
        (None, "e2 e4 e5", "bad-argument", "is not a move"),
        (None, "e２ e４", "bad-argument", "is not a move"),
        (None, "e4" * 5000, "bad-argument", "is not a move"),
        *((None, move, "bad-argument", "Nobody may pass") for move in ("--", "0000", "Z0", "@@@@")),
        (None, "e7 e5", "not-your-turn", "It is White's turn, and the pawn on e7 is Black's"),
        (None, "e4 e5", "illegal-move", "no piece on e4"),
        (None, "a1 a1", "illegal-move", "another square"),
        (None, "e2 e5", "illegal-move", "A pawn moves one square forward"),
        (None, "e2 d3", "illegal-move", "nothing to capture on d3"),
        (None, "g1 g3", "illegal-move", "A knight moves"),
        (None, "a1 a5", "illegal-move", "cannot jump over the pawn on a2"),
        (None, "Bc4", "illegal-move", "cannot jump over the pawn on e2"),
        (None, "Nd2", "illegal-move", "The pawn on d2 is in the way"),
        (None, "Nd5", "illegal-move", "No knight can reach d5"),
        (None, "e2 e4 q", "illegal-move", "Only a pawn that reaches the last rank"),
        (None, "O-O", "illegal-move", "White cannot castle kingside. The bishop on f1 is in the way"),
        (CASTLING.replace("KQkq", "Q"), "e1g1", "illegal-move", "already moved"),
        (CASTLING, "Qd4", "illegal-move", "has no queen"),
        *((PROMOTING, move, "illegal-move", "`move e7 e8 q`") for move in ("e8", "e7e8", "e8=K", "e7 e8 p")),
        (TWO_KNIGHTS, "Nd2", "illegal-move", "Nbd2, Nfd2"),
        (TWO_BISHOPS, "Bxc3", "illegal-move", "B2xc3, B4xc3"),
        ("k7/8/8/8/2n5/8/8/K4B2 w - - 0 1", "bxc4", "illegal-move", "write a capital B"),
        ("k7/8/8/4p3/4P3/8/8/K7 w - - 0 1", "e5", "illegal-move", "captures only diagonally"),
        ("k3r3/8/8/8/8/8/7P/4K3 w - - 0 1", "h3", "illegal-move", "in check, and after that move the rook on e8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_says_why_and_changes_nothing(fen, move, code, words):
    refusal = Table("standard", fen).refusal(move)
    assert refusal.code == code
    assert words in str(refusal)
    assert len(str(refusal)) < 200


@pytest.mark.parametrize(
    ("fen", "move", "reason", "facts"),
    [
        (
            None,
            "Bc4",
            "cannot-jump",
            {"piece": "bishop", "source": "f1", "target": "c4", "other": "pawn", "square": "e2"},
        ),
        (None, "O-O", "castling-blocked", {"wing": "kingside", "other": "bishop", "square": "f1"}),
        (None, "Nad2", "none-there-can-reach", {"piece": "knight", "target": "d2"}),
        (TWO_KNIGHTS, "Nd2", "which-piece", {"target": "d2", "choices": ["Nbd2", "Nfd2"]}),
        ("k7/8/8/8/2n5/8/8/K4B2 w - - 0 1", "bxc4", "no-such-piece", {"piece": "pawn", "bishop_could": True}),
    ],
)
def test_a_program_gets_a_reason_and_plain_facts(fen, move, reason, facts):
    refusal = Table("standard", fen).refusal(move)
    assert (refusal.reason, refusal.facts) == (reason, {"colour": "white", **facts})


def test_a_command_to_type_is_advice_which_a_page_leaves_out():
    refusal = Table("standard", PROMOTING).refusal("e8")
    assert "`" in str(refusal.advice) and "`" not in str(refusal.message)


def test_en_passant_that_would_bare_the_king_is_explained():
    table = Table("standard", "k7/3p4/8/K3P2r/8/8/8/8 b - - 0 1")
    table.play("d5")
    assert "the rook on h5 would attack the king" in str(table.refusal("exd6"))
