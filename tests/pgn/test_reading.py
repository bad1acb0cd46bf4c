"""Files as programs and people write them."""

import itertools

import pytest

from server.games.chess.pgn.reader import MOST_NOTE_CHARACTERS, read_games
from server.games.chess.pgn.written import StrayText
from server.games.refusal import Refusal
from tests.pgn.files import entries, game, read, read_one

OPENING = ["e2e4", "e7e5", "g1f3"]
CASTLES = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"
SHUFFLED = "bnrkqrnb/pppppppp/8/8/8/8/PPPPPPPP/BNRKQRNB w {} - 0 1"


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n\n1. e4 e5 2. Nf3 1-0\n',
        '[Event "a"]\n\n[Site "b"]\n\n\n\n1. e4\n\ne5\n\n\n2. Nf3\n\n1-0',
        '[Event "a"][Site "b"] 1.e4 e5 2.Nf3 1-0',
        '  [ Event  "a" ]\n\t1 e4 1 ... e5 2Nf3 1:0\x1a',
        "[Event “a”]\n1.\xa0e4 1…e5 2. ♘f3 1–0",
        '%for another program\n[Event "a"]\n%so is this\n1. e2-e4 e7e5\n%2. d4\n2. Ng1-f3 1-0',
        "1. e4 e5 2. Nf3 1-0",
        "e4 e5 Nf3 1-0",
        "e4, e5, Nf3, 1 - 0.",
        "1. e4, e5, 2. Nf3 1 –0",
    ],
)
def test_layout_changes_nothing(text):
    found = read_one(text)
    assert (found.steps, found.moves, found.remarks) == (OPENING, "1. e4 e5 2. Nf3 1-0", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("chunk_size", [1, 4096])
def test_encodings_and_line_ends(encoding, line_end, chunk_size):
    text = game("1. e4 {Weiß“\nzieht} e5 ½-½", White="Zoë", Black="O’Hara") * 2
    found = read(text.replace("\n", line_end).encode(encoding), chunk_size)
    wanted = ("Zoë", "O’Hara", "1. e4 { Weiß“ zieht } 1... e5 1/2-1/2")
    assert [(each.tags["White"], each.tags["Black"], each.moves) for each in found] == [wanted] * 2


def test_joined_files_keep_their_own_encodings():
    text = game(White="Zoë")
    found = read(text.encode("latin-1") + text.encode("utf-8-sig") + text.encode("latin-1"))
    assert [each.tags["White"] for each in found] == ["Zoë"] * 3


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ('[Event "a"]\n1. e4 1-0\n[Event "b"]\n1. d4 d5 0-1[Event "c"] *', [1, 2, 0]),
        ('[Event "a"]\n\n1. e4\n[Event "b"]\n\n1. d4 d5', [1, 2]),
        ('[Event "a"]\n[Site "a"]\n[Event "b"]\n\n[Event "c"]\n\n1. e4 *', [0, 0, 1]),
        ('[White "a"]\n\n[Event "b"]\n[White "b"]\n\n1. e4 *', [0, 1]),
        ("1. e4 1-0 1. d4 d5 0-1\n\n1. c4 *", [1, 2, 1]),
        (game('1. e4 {as in\n\n[Event "Paris"]\n1. e4 c5 0-1} e5 *') + game(), [2, 3]),
    ],
)
def test_where_one_game_ends_and_the_next_begins(text, plies):
    assert [len(each.steps) for each in read(text)] == plies


@pytest.mark.parametrize(
    ("written", "san"),
    [
        ("0-0", "O-O"), ("o-o-o", "O-O-O"), ("e1g1", "O-O"), ("0-0!", "O-O $1"), ("O-O+-", "O-O $18"),
        ("exd6 e.p.", "exd6"), ("exd6e.p.", "exd6"), ("exd6ep", "exd6"), ("Rxh8 +", "Rxh8+"),
        ("b8Q", "b8=Q+"), ("b8(N)", "b8=N"), ("bxa8=q++?!", "bxa8=Q+ $6"),
        ("e6 +/- $140 N", "e6 $16 $140 $146"), ("e6$2", "e6 $2"), ("e6!!!", "e6 $3"),
        ("e6!±→", "e6 $1 $16 $40"), ("e6!+-", "e6 $1 $18"), ("e6 Kd8↑", "e6 Kd8 $37"), ("e6 ⨀", "e6 $23"),
        ("⌓e6=∞", "e6 $142 $44"), ("e6 ⊥", "e6 { ⊥ }"), ("e6 (=)", "e6 { (=) }"), ("e6(=) =", "e6 { (=) } $10"),
        ("0 - 0", "O-O"), ("O - O - O", "O-O-O"), ("Rh8:", "Rxh8+"), ("Rxh8†", "Rxh8+"),
    ],
)  # fmt: skip
def test_spellings_of_moves_and_glyphs(written, san):
    assert read_one(game(f"1.{written} *", FEN=CASTLES)).moves == f"1. {san} *"


def test_comments_glyphs_and_variations_come_back():
    moves = (
        "{ Before. } 1. e4 $1 { A (good) move; 1-0 } { [%clk 0:04:59] } (1. d4 d5 (1... Nf6 2. c4 $5) "
        "({ Or } 1... f5) 2. c4) (1. c4 -- 2. Nc3) 1... e5 2. Nf3 { Last. } 1-0"
    )
    found = read_one(game(moves))
    assert (found.steps, found.moves, found.remarks) == (OPENING, moves, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("written", "result"),
    [("0 - 1", "0-1"), ("1 : 0", "1-0"), ("1/2 - 1/2", "1/2-1/2"), ("½ – ½", "1/2-1/2"), ("0,5-0,5", "1/2-1/2")],
)
def test_spellings_of_results(written, result, encoding):
    found = read((game(f"1. e4± {written}") * 2).encode(encoding))
    assert [(each.moves, each.remarks) for each in found] == [(f"1. e4 $16 {result}", [])] * 2


def test_a_sentence_round_the_moves_keeps_its_variation():
    found = read_one(game("1. d4 d5 ({After} 1... Nf6 2. c4, {White has space.}) 2. c4 *"))
    assert found.moves == "1. d4 d5 ({ After } 1... Nf6 2. c4 { White has space. }) 2. c4 *"


def test_comments_before_a_game_with_no_tags_are_its_own():
    text = "{For Zoë} {by Tuesday}\n1. e4 *\n\nWeek 2\n{And this} 1. d4 *".encode("cp1252")
    assert [each.moves for each in read(text)] == ["{ For Zoë } { by Tuesday } 1. e4 *", "{ And this } 1. d4 *"]
    assert [each.start for each in entries(text) if isinstance(each, StrayText)] == ["Week 2"]


def test_tags_after_the_first_seven_are_written_in_ascii_order():
    found = read_one(game(WhiteElo="1", annotator="a", ECO="C40", BlackElo="2", White="w"))
    names = " ".join(line[1:].split()[0] for line in found.lines if line.startswith("["))
    assert names == "Event Site Date Round White Black Result BlackElo ECO WhiteElo annotator"


# The Japanese letters end in the bytes of a backslash and a closing brace.
@pytest.mark.parametrize(
    ("name", "encoding"), [("Петров", "cp1251"), ("Šťastný", "cp1250"), ("表ソマ", "cp932"), ("Zoë", "utf-16-le")]
)
def test_a_named_encoding(name, encoding):
    [found] = read(game(f"1. e4 {{{name}}} *", White=name).encode(encoding), 3, encoding)
    assert (found.tags["White"], found.moves, found.remarks) == (name, f"1. e4 {{ {name} }} *", [])


def test_a_stray_byte_in_utf8_is_a_guess_until_the_encoding_is_named():
    data = game("1. e4 {caf#} *", White="Müller").encode().replace(b"#", b"\xe9")
    assert entries(data)[0].charset.guessed
    [found] = read(data, encoding="utf-8")
    assert (found.tags["White"], found.moves) == ("Müller", "1. e4 { caf\ufffd } *")
    assert "do not fit the encoding utf-8" in found.remarks[0]


def test_comments_in_other_places():
    found = read_one(game("1. e4 ; to the } end\ne5 (1... c5 0-1) ({only words}) 1-0 {resigns}"))
    assert found.moves == "1. e4 { to the ) end } 1... e5 (1... c5 { 0-1 }) { only words } { resigns } 1-0"


def test_no_line_of_a_comment_starts_like_a_tag_or_an_escape():
    found = read_one(game("1. e4 {" + 'word % [Event "x"] ' * 40 + "} *"))
    moves = found.lines[found.lines.index("") + 1 :]
    assert all(len(line) < 80 and line[0] not in "%[" for line in moves)


@pytest.mark.parametrize(
    ("written", "meant"),
    [(r"a \"b\" \\ c]", r'a "b" \ c]'), ('The "Big" One', 'The "Big" One'), ("C:\\games\\", "C:\\games\\")],
)
def test_tag_values_are_read_escaped_or_not_and_written_escaped(written, meant):
    found = read_one(game(Site=written))
    assert found.tags["Site"] == read_one(found.pgn).tags["Site"] == meant
    assert '[Site "{}"]'.format(meant.replace("\\", "\\\\").replace('"', '\\"')) in found.lines


def test_control_characters_are_dropped():
    found = read_one(game("1. e4 {a\x1b[31mb\x07} *", White="x\x1b[2Jy\u202e"))
    assert (found.tags["White"], found.moves) == ("xy", "1. e4 { ab } *")


@pytest.mark.parametrize(
    "tags",
    [
        {"Variant": "Fischerandom", "FEN": SHUFFLED.format("KQkq")},
        {"variant": "chess 960", "Fen": SHUFFLED.format("FCfc")},
        {"FEN": SHUFFLED.format("FCfc")},
    ],
)
def test_chess960(tags):
    found = read_one(game("1. O-O-O O-O-O *", **tags))
    assert (found.steps, found.tags["Variant"], found.tags["SetUp"]) == (["d1c1", "d8c8"], "Chess960", "1")


def test_a_set_position_with_black_to_move():
    found = read_one(game("12... Kd7 13. Ra7+ *", FEN="4k3/8/8/8/8/8/8/R3K3 b Q - 3 12"))
    assert found.moves == "12... Kd7 13. Ra7+ *"


def test_play_goes_on_past_an_automatic_draw():
    assert len(read_one(game("Nf3 Nf6 Ng1 Ng8 " * 6 + "e4 1-0")).steps) == 25
    found = read_one(game("1. Kxd2 Kd7 2. Kd3 0-1", FEN="4k3/8/8/8/8/8/3q4/4K3 w - - 0 1"))
    assert (len(found.steps), str(found.game.result)) == (3, "0-1 Black wins as recorded")


def test_the_board_explains_a_result_that_it_agrees_with():
    assert str(read_one(game("1. f3 e5 2. g4 Qh4# 0-1")).game.result) == "0-1 Black wins by checkmate"


@pytest.mark.parametrize(
    ("text", "moves", "remark"),
    [
        (game("1. e4 e5"), "1. e4 e5 *", "cut short"),
        (game("", Result="0-1"), "0-1", "cut short"),
        (game("1. e4 1-0", Result="0-1"), "1. e4 0-1", "Its moves end in 1-0"),
        (game("0-0", Result="0-0"), "*", 'Result tag "0-0"'),
        (game("1. e4 (1. e5 e6) (1. d4) *"), "1. e4 (1. d4) *", "1 variation is left out, for a move that"),
        (game("1. e4 {a 1... e5 2. d4 {b} d5 *"), "1. e4 { a 1... e5 2. d4 {b } 1... d5 *", "may lack its closing"),
        ('[Site "a"]\n[Site "b"]\n*', "*", 'A second Site tag, "b"'),
        (game("1. Kd1 *", FEN="4k3/8/8/8/8/8/8/4K3 w KQkq e6 0 1"), "1. Kd1 *", "castling or en passant"),
        pytest.param(
            game("1. e4 " + f"{{{'x' * (MOST_NOTE_CHARACTERS // 3)}}} " * 4 + "(1. d4) e5 *"),
            "1. e4 e5 *",
            "comments and variations are left out",
            id="long comments",
        ),
    ],
)
def test_whatever_is_not_kept_as_it_came_is_said(text, moves, remark):
    found = read_one(text)
    assert found.moves == moves
    assert remark in "\n".join(found.remarks)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (game("1. e4 e5 2. Ke3 *"), "2. Ke3: The king on e1 cannot go to e3"),
        (game("1. e4 Sf6 *"), "1... Sf6: Piece letters must be English"),
        (game("1. e4 e5 2. Cf3 *"), "2. Cf3: Piece letters must be English"),
        (game("1. e4 e5 2. Крe2 *"), "2. Крe2: Piece letters must be English"),
        (game("1. b8=D+ *", FEN=CASTLES), "1. b8=D+: Piece letters must be English"),
        (game("1. e4 oops *"), "1... oops: That is no move"),
        (game("1. e4 Z0 2. d4 *"), "1... --: A side passes"),
        (game("1. f3 e5 2. g4 Qh4# 3. a3 *"), "3. a3: "),
        (game("1. d4 d5 2. Nf3 Nf6 3. Nd2 *"), "3. Nd2: More than one piece"),
        (game("1. b8 *", FEN=CASTLES), "1. b8: "),
        (game("1. e4 f5 2. Qh5 a6 3. Qxe8 Nc6 *", Variant="Capture"), "3... Nc6: A king has been captured"),
        (game("1. e4 {never closed e5 1-0"), 'After "e4", half-move 1: The comment that opens on line 7'),
        (game("1. e4 (1. d4 e5 1-0"), "never closed"),
        (game("1. e4 ) e5 1-0"), "closes no variation"),
        (game("1. e4 [%clk 0:01:00] e5 1-0"), '"[%clk 0:01:00] e5 1-0" cannot be read'),
        (game("1. e4 e5 1-0 2. Nf3 1-0"), "go on after the result"),
        ('[Event "a"]\n[Site "b\n[Round "1"]\n\n1. e4 *\n', 'The tag "[Site "b" cannot be read'),
        (game(Variant="Atomic"), 'The variant "Atomic"'),
        (game("*", FEN="8/8/8/8/8/8/8/K7 w - - 0 1"), "each side needs a king"),
        (game("*", FEN="nonsense"), 'cannot be read. The fault is in "nonsense"'),
        (game("*", FEN="k7/8/8/8/8/8/8/K7 w - j9 0 1"), 'The fault is in "j9"'),
        pytest.param(game("1. e4 " + "(1. d4 " * 2000 + ")" * 2000 + " *"), "nested", id="deep"),
        pytest.param(game("Nf3 Nf6 Ng1 Ng8 " * 5001 + "*"), "over 20,000 half-moves", id="long"),
        pytest.param(game(**{f"T{n}": "x" * 999 for n in range(60)}), "tags have over", id="many tags"),
    ],
)
def test_a_bad_game_is_named_and_its_neighbours_are_kept(text, fault):
    before, bad, after = read(game() + text + game("1. e4 {fine} e5 2. Nf3 1-0"))
    assert before.steps == after.steps == OPENING
    assert fault in bad.fault


def test_an_unclosed_comment_ahead_of_the_moves_spares_the_next_game():
    bad, good = read(game("{intro 1. d4 *") + '[White "b"]\n\n1. e4 e5 2. Nf3 *')
    assert ("never closed" in bad.fault, good.steps) == (True, OPENING)


@pytest.mark.parametrize("start", ["", "{", "1. e4 )", "1. e4 {", '[Event "a]'])
def test_a_file_is_refused_where_junk_goes_on_and_on(start):
    junk = start + f" {'x' * 98}\n" * 6000
    assert [each.steps for each in read((junk + game()) * 2) if not each.fault][-1:] == [OPENING]
    found = read_games(iter([(game() + start).encode(), *[f" {'x' * 98}\n".encode() * 300] * 100]))
    assert next(found).fault is None
    with pytest.raises(Refusal, match="From line 5 on, over 1,000,000 characters hold no game"):
        next(found)


def test_a_rooks_move_in_a_variation_is_not_said_to_be_legal_for_the_king():
    found = read_one(game("1. a4 (1. Rb1) *", FEN="6k1/8/8/8/8/8/P7/R3K3 w - - 0 1"))
    assert (found.moves, found.remarks) == ("1. a4 (1. Rb1) *", [])


def test_a_sound_game_is_no_junk_however_long():
    _, long, after = entries("Title\n" + game("1. e4 " + f"{{{'x' * 999}}}\n" * 1200 + "*") + game())
    assert (long.fault, long.main.moves, after.fault) == (None, ["e4"], None)


def test_text_between_games_is_reported_with_its_line():
    found = entries("Club night\n==========\n\n" + game() * 9000 + "----\n{ Round 2 }\n" + game() + "{ open\n" + game())
    strays = [(each.line_number, each.start) for each in found if isinstance(each, StrayText)]
    assert strays == [(1, "Club night"), (36_005, "{ Round 2"), (36_010, "{ open")]
    assert (len(found), found[-1].line_number) == (9005, 36_011)


def test_a_binary_file_is_refused():
    with pytest.raises(Refusal, match="not PGN text"):
        entries(b"PK\x03\x04\x14\x00" + game().encode())


ROOK_OR_KING = "4k3/8/8/8/8/8/R7/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("text", "found", "languages"),
    [
        (game("1. d4 d5 2. Rd2 Cf6 3. Cc3 Af5 *"), "2... Cf6", "Spanish Italian"),
        (game("1. e4 e5 2. Re2 Fc5 *"), "2... Fc5", "French"),
        (game("1. e4 e5 2. Re2 *"), "2. Re2", "French Spanish Italian Portuguese"),
        # Read as English, these are all legal, as other moves.
        (game("1. Cc3 Cc6 2. Rd2 *", FEN="1n2k3/2p5/8/8/8/8/R1P5/1N2K3 w - - 0 1"), "1. Cc3", "French Spanish"),
        (game("1. e4 e5 2. Pf3 Pc6 *"), "2. Pf3", "Dutch"),
        (game("1. e4 d6 2. Cc3 *"), "2. Cc3", "French Spanish"),
        (game("1. Rd2 (1. Ta8+) *", FEN=ROOK_OR_KING), "Ta8+", "French Spanish"),
        (game("1. e4 e5 2. Nf3 Cc6 3. Qe2 *"), "2... Cc6", "French Spanish"),
    ],
)
def test_a_game_in_another_language_is_skipped_by_its_name(text, found, languages):
    [skipped] = read(text)
    assert (skipped.finding.reason, skipped.finding.found) == ("piece-letters", found)
    assert all(language in skipped.fault for language in languages.split()) and "rook" not in skipped.fault


def test_english_games_are_not_taken_for_foreign_ones():
    for moves in "1. e4 c5 2. d4 Cxd4 *", "1. Pe4 Pe5 2. Nf3 *", "1. h4 h5 2. Rh3 Rh6 *", "1. Nf3 (1. Sf3) Nf6 *":
        assert read(game(moves))[0].fault is None, moves
    assert read_one(game("1. Ra8+ *", FEN=ROOK_OR_KING)).remarks == []
    either = read_one(game("1. Rd2 *", FEN=ROOK_OR_KING))
    assert either.steps == ["a2d2"] and "Spanish" in either.remarks[0]


def test_a_line_may_hold_a_whole_long_game_or_a_long_comment():
    moves = "Nf3 { [%clk 0:05:00] } Nf6 Ng1 Ng8 " * 2000
    assert len(read_one(game(moves + "*").replace("\n", " ")).steps) == 8000
    assert read_one(game(f"1. e4 ;{'d5 ' * 50_000}\n%{'d5 ' * 50_000}\ne5 2. Nf3 1-0")).steps == OPENING


def test_an_endless_line_is_refused_after_the_games_before_it():
    chunks = itertools.chain([(game() + '[Event "b"]\n\n1. d4 d5\n').encode()], itertools.repeat(b"(e4 " * 8000))
    games = read_games(chunks)
    assert next(games).main.moves == ["e4", "e5", "Nf3"]
    with pytest.raises(Refusal, match="Line 8 has over 1,000,000 characters"):
        next(games)
