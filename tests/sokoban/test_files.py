import codecs
import re
from itertools import groupby
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from server.games.sokoban.files.drawing import LevelFileError
from server.games.sokoban.level import Level
from tests.sokoban.samples import MINE, read

A = " ####\n##  #\n#@$.#\n#####"
B = "#####\n#+$ #\n# * #\n#####"


def as_slc(*levels, head='<?xml version="1.0" encoding="ISO-8859-1"?>\n'):
    body = "".join(
        f"<Level Id={quoteattr(level.title)}>\n" + re.sub("(?m)^.*$", r"<L>\g<0></L>", level.map) + "\n</Level>\n"
        for level in levels
    )
    return f"{head}<SokobanLevels><Title>Set</Title><LevelCollection>\n{body}</LevelCollection></SokobanLevels>\n"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"{A}\n\n{B}", ["Level 1", "Level 2"]),
        (f"One\n{A}\nTwo\n{B}\n", ["One", "Two"]),
        (f"1\n{A}\n10\n{B}\n", ["1", "10"]),
        (f"#1\n{A}\n#2 (3)\n{B}\n", ["1", "2 (3)"]),
        (f"; A set\n;\n; 1\n\n{A}\n\n; 2\n\n{B}\n", ["1", "2"]),
        (f"; A set\n\n{A}\n; 1\n\n{B}\n; 2\n", ["1", "2"]),
        (f"{A}\n\nOne\n\n{B}\n\nTwo\n", ["One", "Two"]),
        (f"Level 1\n'Quay'\n\n{A}\n\nLevel 2\nby me\n{B}\n", ["Level 1 'Quay'", "Level 2"]),
        (f"One\n{A}\n; easy\n\nTwo\n{B}\n; hard\n", ["One", "Two"]),
        (f"Title: Set\n\n{A}\nTitle: One\nAuthor: me\n\n{B}\nTITLE:Two\n", ["One", "Two"]),
        (f"Title: Set\n\n{A}\nTitle: One\n\n{B}\n", ["One", "Level 2"]),
        (f"Title: One\nAuthor: me\n{A}\n\nTitle: Two\n{B}\n", ["One", "Two"]),
        (f"Title: One\n\n{A}\n\nTitle: Two\n\n{B}\n", ["One", "Two"]),
        (f"{A}\n\nTitle: Two\n{B}\n", ["Level 1", "Two"]),
        (f"7\n{A}\n\nTitle: One\n\nSolution 1/1\nR\n\nDull\n\n{B}\n\nsavegame\n3(rl)\n", ["One", "Dull"]),
        (f"{A}\n\nSolution\nR\n\n{B}\n", ["Level 1", "Level 2"]),
        (f"One\n{A}\nComment:\n{B}\nComment-End:\n\nTwo\n{B}\n", ["One", "Two"]),
        (f"#########\n# A set #\n#########\n\n# One\n{A}\n-----\n\n### Two ###\n{B}\n...\n", ["One", "Two"]),
        (f"One\n\n{A}\nEasy\n\nTwo\n\n{B}\nHard\n", ["One", "Two"]),
        (f"One\n\n{A}\n\nTwo\n\n{B}\nThanks for playing!\n", ["One", "Two"]),
        (f"One\n\n{A}\nAnn Lee\n\nTwo\n\n{B}\nAnn Lee\n", ["One", "Two"]),
        (f"A set\n\n{A}\nOne\n\nThe next is harder.\n\n{B}\nTwo\n", ["One", "Two"]),
        (f"A set\n\n{A}\n\n1\n\n{B}\n\n2\n", ["1", "2"]),
        (f":: Wall # Box $\n\nPart 1: quay\n{A}\n=====\n\x1b[31m<b>\tx\x07\n{B}", ["Part 1: quay", "<b> x"]),
    ],
)
def test_titles(text, titles):
    assert read(text) == [Level(titles[0], A), Level(titles[1], B)]


@pytest.mark.parametrize(
    "drawing",
    [
        "_####\n##--#\n#@$.#\n#####__",
        " ####\n##  #\n#pb.#\n#####",
        "-4#|2#2-#|#@$.#|5#",
        "-4#|2#2-#|\n#@$.#|5#|",
        "-2(##)|2(#)2(-)#|#@$.#|2(2#)#",
        "    ####\n   ##  #\n   #@$.#\n   #####",
        "\t ####\n\t##  #\n\t#@$.#\n\t#####",
        "\xa0####\n##\xa0\xa0#\n#@$.#\n#####",
        " ####\n##  #\n#PoO#\n#####",
        " ####\n\n##  #\n#@$.#\n\n\n#####",
        " ####\n##  #\n\n#@$.#\n#####",
    ],
)
def test_one_map_in_many_spellings(drawing):
    assert [level.map for level in read(f"{B}\n\n{drawing}\n\n{B}")] == [B, A, B]


@pytest.mark.parametrize(
    ("drawing", "meant"),
    [
        ("#PBb#", "#+*$#"),
        ("#P0oO#", "#@*$.#"),
        ("#P 0#", "#@ *#"),
        ("#@$10-.#", "#@$          .#"),
        ("###\n-\n#@$.#", "###\n\n#@$.#"),
        (" ***\n#@$.#", " ***\n#@$.#"),
        ("Open\n P\n o\n O", " @\n $\n ."),
        ("Poo\n#####\n#PoO#\n#####", "#####\n#@$.#\n#####"),
    ],
)
def test_symbols_that_mean_two_things(drawing, meant):
    assert [level.map for level in read(drawing)] == [meant]


SAVED = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "ansi": lambda text: text.encode("cp1252"),
    "notepad's unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "a first accent far down": lambda text: ("\n" * 210_000 + text).encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
    "dos end of file": lambda text: text + "\x1a",
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "text",
    [MINE.replace("Hall", "Café"), f"{A}\nTitle: Café\n\n{B}\nTitle: 2\n", as_slc(Level("Café", A), Level("2", B))],
    ids=["map", "sok", "slc"],
)
def test_how_a_file_was_saved_changes_nothing(text, save):
    assert read(text)[0].title == "Café"
    assert read(save(text)) == read(text)


@pytest.mark.parametrize(
    ("drawing", "line", "problem"),
    [
        ("#####\n# $.#\n#####", 6, "no player"),
        ("#####\n#   #\n#####", 6, "no player"),
        ("#####\n#@$.#\n#  @#\n#####", 8, "2 players"),
        ("#####\n#P O#\n#####", 6, "no balls"),
        ("######\n#@$$.#\n######", 6, "2 balls, 1 hole"),
        ("######\n#@$x.#\n######", 7, '"x" in column 4'),
        ("######\n#PoO$#\n######", 7, '"$" in column 5'),
        ("######\n#@$\t.#\n######", 7, "a tab"),
        ("5#|#@$.#|5(#", 6, "never closed"),
        ("5#|#@$.#|#5", 6, "nothing after it"),
        ("#@$.252#", 6, "larger than 255 by 255"),
        ("#@$.#|255(#|)", 6, "larger than"),
        ("#@$.#\n" + "#\n" * 255, 261, "larger than"),
        ("#@$.#|" + "9" * 5000 + "#", 6, "larger than"),
        ("#@$.#|99(99(99(99(99(#)))))", 6, "larger than"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_broken_level_keeps_its_place(drawing, line, problem):
    first, broken, last = read(f"{A}\n\n{drawing}\n\n{B}")
    assert (first, last) == (Level("Level 1", A), Level("Level 3", B))
    assert broken.line == line
    assert problem in str(broken.problem)


@pytest.mark.parametrize("stray", ["-\t-", "Oops", "see the note", "7"])
@pytest.mark.parametrize("end", ["", "\nThe End\n"])
def test_a_stray_line_in_one_map_moves_no_other_title(stray, end):
    found = read(f"One\n\n{A}\n\n\nTwo\n\n#####\n#@  #\n{stray}\n# $.#\n#####\n\n\nThree\n\n{B}\n{end}")
    assert (found[0], found[1].title, found[-1]) == (Level("One", A), "Two", Level("Three", B))


def test_two_broken_levels_do_not_make_a_whole_one():
    found = read("#####\n# $.#\n#####\n\n#####\n#@  #\n#####")
    assert [str(level.problem) for level in found] == ["it has no player", "it has no balls"]


def test_the_largest_map():
    [level] = read("#@$.251#|254(255#|)")
    assert (level.width, level.height) == (255, 255)


def test_slc_reports_the_line_of_a_broken_level():
    _, broken, empty = read("\n" + as_slc(Level("a", A), Level("b", "###\n#@#\n#@#"), Level("c", "")))
    assert (broken.line, str(broken.problem), str(empty.problem)) == (13, "it has 2 players", "it has no player")


def test_slc_may_name_a_dtd_which_is_never_read(tmp_path):
    (dtd := tmp_path / "levels.dtd").write_text("no DTD at all")
    level = Level('<a> & "b"', A)
    assert read(as_slc(level, head=f'<!DOCTYPE SokobanLevels SYSTEM "{dtd.as_uri()}">')) == [level]


def with_doctype(doctype):
    return f"<!DOCTYPE SokobanLevels {doctype}><SokobanLevels><Level><L>#@$.#&a;</L></Level></SokobanLevels>"


USELESS = {
    "empty": ("", "no level"),
    "prose": ("# Notes\n\nSee you at 10.\n----\n", "no level"),
    "binary": (bytes(range(256)) + bytes(9), "not a text file"),
    "empty slc": (as_slc(), "no level"),
    "cut slc": (as_slc(Level("a", A))[:-30], "Line 9: The XML is damaged"),
    "entity": (with_doctype('[<!ENTITY a "#">]'), "entities"),
    "outside entity": (with_doctype('[<!ENTITY a SYSTEM "other.xml">]'), "entities"),
    "parameter entity": (with_doctype('[<!ENTITY % p SYSTEM "other.dtd"> %p;]'), "entities"),
    "entity of an unread dtd": (with_doctype('SYSTEM "other.dtd"'), "entities"),
    "attribute default": (with_doctype('[<!ATTLIST Level Id CDATA "x">]'), "defaults"),
    "declarations": (with_doctype(f"[{'<!ATTLIST L a CDATA #IMPLIED>' * 101}]"), "declares more than 100 attributes"),
    "a line": (f"{A}\r\n{'2(#-)' * 300_000}".encode(), "Line 5 has over 1,000,000 characters"),
    "a tag": (b"<SokobanLevels>\n<Level" + b"\n    " * 200_001 + b"/>", "Line 2: An XML tag or text has over"),
    "bytes": (b" " * (16 * 2**20 + 1), "larger than 16 MiB"),
    "lines": ("\n" * 250_001, "more than 250,000 lines"),
    "elements": ("<SokobanLevels>" + "<a/>\n<a/>" * 125_000, "more than 250,000 elements"),
    "attributes": ("<SokobanLevels>" + '<a b="" c="" d="" e=""/>\n' * 62_501, "more than 250,000 attributes"),
    "levels": (as_slc().replace("<Title>", "<Level/>" * 50_001 + "<Title>"), "more than 50,000 levels"),
    "plain levels": ("#@$.#\n\n" * 50_001, "more than 50,000 levels"),
    "squares": ("#@$.#|254(255-|)\n\n" * 400, "more than 4,000,000 squares"),
    "squares of no level": (b"x\n" + (b"#" * 900_000 + b"\n\n") * 5, "Line 10: The maps come to more than 4,000,000"),
    "rows that draw nothing": (
        b"<SokobanLevels>" + (b"<Level><L>" + b"()" * 450_000 + b"</L></Level>\n") * 5 + b"</SokobanLevels>",
        "Line 5: The maps come to more than 4,000,000",
    ),
}


@pytest.mark.parametrize("name", USELESS)
def test_a_useless_file_is_an_error(name):
    text, problem = USELESS[name]
    with pytest.raises(LevelFileError, match=problem):
        read(text)


@pytest.mark.parametrize("filler", [*"o0 1-*(#=", "#1", "date ", "1-"])
def test_a_very_long_line_is_read_without_backtracking(filler):
    assert read(f"{filler * (999_000 // len(filler))}b1\n\nOne\n{A}")[-1] == Level("One", A)


@st.composite
def levels(draw):
    width, height = draw(st.integers(3, 14)), draw(st.integers(1, 5))
    squares = draw(st.lists(st.sampled_from("   ##.*"), min_size=width * height - 3, max_size=width * height - 3))
    squares = "".join(draw(st.permutations([*squares, draw(st.sampled_from("@+")), "$", "."])))
    rows = [f"#{squares[at : at + width]}#" for at in range(0, len(squares), width)]
    title = draw(st.from_regex(r"[A-Zé가][a-z<&']{0,6} [0-9]{1,2}", fullmatch=True))
    return Level(title, "\n".join([" " * draw(st.integers(0, 2)) + "#" * width, *rows, "#" * (width + 2)]))


def run_lengths(drawing):
    runs = ((symbol, len(list(run))) for symbol, run in groupby(drawing.replace(" ", "-").replace("\n", "|")))
    return "".join(f"{count}{symbol}" if count > 1 else symbol for symbol, count in runs)


@given(st.lists(levels(), min_size=1, max_size=4))
def test_round_trip_through_every_form(pack):
    assert read("".join(f"; {level.title}\n\n{level.map}\n\n" for level in pack)) == pack
    assert read("".join(f"{level.map}\n; {level.title}\n\n" for level in pack)) == pack
    assert read("".join(f"{run_lengths(level.map)}\nTitle: {level.title}\n" for level in pack)) == pack
    assert read(as_slc(*pack)) == pack
    assert [Level.from_part(level.part) for level in pack] == pack
    pack = [Level(level.title, level.map.replace("+", "@")) for level in pack]  # Map.txt cannot spell `+`
    symbols = str.maketrans(".$@*", "OoP0")
    assert read("\n=====\n".join(f"{level.title}\n{level.map.translate(symbols)}" for level in pack)) == pack


@given(st.binary() | st.text("##  @+$*.PoO0-|(3);x\t\n\n\n", max_size=120))
def test_any_file_gives_sound_levels_or_a_reason(data):
    try:
        found = read(data)
    except LevelFileError:
        return
    assert found
    for level in found:
        if isinstance(level, Level):
            assert 0 < level.balls <= level.holes
            assert re.fullmatch(r"[# .$*\n]*[@+][# .$*\n]*", level.map)
        else:
            assert level.line > 0
