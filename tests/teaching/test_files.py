"""Packs from people's own files."""

import contextlib
import io
import os
import tracemalloc

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from server.games import pack_files
from server.games.chess.pgn.reader import read_games
from server.games.pack_files import Filters, read_pack, read_ratings
from server.games.puzzle import files
from server.games.puzzle.puzzle import Puzzle
from server.games.refusal import Refusal
from server.web import teaching_routes
from tests.support.programs import PASSWORD, Program, appoint
from tests.support.servers import run_adjourn
from tests.teaching.packs import CSV, EPD, FORK, PGN, add_pack, read

SAVED = {
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "ANSI": lambda text: text.encode("cp1252"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "titled": lambda text: ("Week 3\n\n" + text + "\n\n").encode(),
    "packed": lambda text: zstandard.compress(text[:90].encode()) + zstandard.compress(text[90:].encode()),
}


def solutions(pack):
    return [Puzzle.from_part(part).solutions for part in pack.parts]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (EPD, [["a1a8"], ["d5c7", "d5f6"]]),
        (PGN, [["a2a7 h8g8 b1b8"], ["d5c7 e8d7 c7a8"]]),
        (CSV, [["a1a8"], ["d4c2 e1d2 c2a1"]]),
    ],
    ids=["epd", "pgn", "csv"],
)
def test_a_file_reads_alike_however_it_was_saved(text, expected, save):
    pack = read(save(text))
    assert (pack.kind, solutions(pack), pack.problems) == ("puzzle", expected, [])
    assert pack.parts == read(text).parts and "Zoë" in "".join(pack.parts)


def test_a_spreadsheets_copy_and_an_old_one_with_no_header_read_alike():
    quoted = "\n".join(",".join(f'"{cell}"' for cell in row.split(",")) for row in CSV.splitlines())
    reordered = "\n".join(",".join([*row.split(",")[:2], "x", *row.split(",")[2:]]) for row in CSV.splitlines())
    for text in (CSV.replace(",", ";"), CSV.replace(",", "\t"), "sep=;\n" + CSV.replace(",", ";"), quoted, reordered):
        assert read(text, themes=["FORK"]).parts == read(CSV.partition("\n")[2]).parts[1:]
    assert read("".join('"' + line.replace('"', '""') + '"\n' for line in EPD.splitlines())).parts == read(EPD).parts


def test_a_header_lets_the_columns_come_in_any_order():
    for order in (7, 3, 2, 1, 0), (1, 2, 0, 3, 7):
        text = "\n".join(",".join(row.split(",")[at] for at in order) for row in CSV.splitlines()) + "\n  \n"
        for filters in {}, {"themes": ["fork"]}, {"ratings": range(700)}:
            assert read(text, **filters) == read(CSV, **filters)


@pytest.mark.parametrize("heading", ["Puzzle Id", "puzzle_id"])
def test_a_retyped_heading_still_names_its_column(heading):
    assert read(CSV.replace("PuzzleId", heading)) == read(CSV)


@pytest.mark.parametrize("has_header", [True, False])
def test_a_broken_row_is_named_and_costs_no_other(has_header):
    header, first, _ = CSV.splitlines(keepends=True)
    rows = CSV.removeprefix(header)
    for broken in first.replace("\n", '"https://\n'), '"' + first, first.replace(first.split(",")[1], ""):
        pack = read(header * has_header + broken + rows + broken + rows + broken.strip())
        assert pack.parts == read(CSV).parts * 2
        assert [each.line - has_header for each in pack.problems] == [1, 4, 7]


def test_a_packed_file_that_is_cut_short_is_refused():
    skippable, whole = b"\x50\x2a\x4d\x18\4\0\0\0size", zstandard.compress((CSV + "\n" * 200_000).encode())
    assert read(skippable + whole + skippable + whole).parts == read(CSV).parts * 2
    for data in whole[:4], whole[:60], whole[:-1], whole + whole[:60], whole + skippable[:-1]:
        with pytest.raises(Refusal, match="cut short"):
            read(data)


@pytest.mark.parametrize("pack", [bytes, zstandard.compress])
def test_a_pipe_is_read(pack):
    reading, writing = os.pipe()
    os.write(writing, pack(CSV.encode()))
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert read_pack(pipe, Filters()) == read(CSV)


def test_filters_pick_rows_and_a_limit_counts_only_those_that_can_be_used():
    assert len(read(CSV, themes=["mate"]).parts) == len(read(CSV, ratings=read_ratings("1000-")).parts) == 1
    assert not read(CSV, themes=["mateIn"]).parts and not read(CSV, themes=["mate", "fork"]).parts
    pack = read(CSV.replace("a1a8", "a1b8") + CSV, limit=2)
    assert (len(pack.parts), [each.line for each in pack.problems]) == (2, [2])


def test_each_unusable_entry_is_named_with_its_line_and_the_reason():
    study = PGN + f'\n[Event "x"]\n[FEN "{FORK}"]\n\n*\n\n[Event "game"]\n\n1. e4 *\n'
    epd = EPD + f"{FORK} am Ke2;\n{FORK} bm Qh5;\n8/8/8/8/8/8/8/8 w - - bm e4;\n"
    found = [each for text in (study, epd) for each in read(text).problems]
    expected = [
        (11, "no-solution"),
        (16, "no-puzzle"),
        (3, "no-best-move"),
        (4, "bad-move"),
        (5, "impossible-position"),
    ]
    assert [(each.line, each.reason) for each in found] == expected
    assert str(found[3].why).startswith('"Qh5" cannot be played. ')


@pytest.mark.parametrize(
    ("data", "filters", "reason"),
    [
        ("", {}, "no-pack-file"),
        ("Dear parents,\n", {}, "no-pack-file"),
        (EPD, {"themes": ["fork"]}, "no-filters"),
        (EPD * 2, {}, "pack-too-large"),
        (zstandard.compress(EPD.encode())[:20] + b"junk" * 50, {}, "not-unpacked"),
    ],
)
def test_a_file_that_gives_no_pack_is_refused(data, filters, reason, monkeypatch):
    monkeypatch.setattr(pack_files, "LARGEST_PACK", 3)
    with pytest.raises(Refusal) as refused:
        read(data, **filters)
    assert refused.value.reason == reason


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (EPD + f"{FORK} bm Nc7; c0 " + "x" * 2**24, "pack-line-too-long"),
        (CSV + "," * 2**24, "pack-line-too-long"),
        *((zstandard.compress(start.encode() + b"\n" * 2**25), "packed-too-tightly") for start in (EPD, CSV, PGN)),
    ],
    ids=["epd", "csv", "packed epd", "packed csv", "packed pgn"],
)
def test_a_monstrous_file_is_refused_after_little_of_it_is_read(data, reason):
    counts = []
    with pytest.raises(Refusal) as refused:
        read_pack(io.BytesIO(data.encode() if isinstance(data, str) else data), Filters(), on_read=counts.append)
    assert refused.value.reason == reason and max(counts, default=0) <= 9 * 2**20


@pytest.mark.parametrize(
    ("text", "entries_in"),
    [
        ("FEN,Moves\n" + ("ab," * 300 + "\n") * 50, lambda text: files.csv_entries(text.splitlines(), ",", (), None)),
        (
            ('[Event "a"]\n1. e4 ' + "()" * 100 + " *\n") * 50,
            lambda text: files.pgn_entries(read_games(iter([text.encode()])), print),
        ),
    ],
    ids=["csv", "pgn"],
)
def test_entries_that_wait_to_be_counted_hold_little_memory(text, entries_in):
    tracemalloc.start()
    try:
        entries = [*entries_in(text)]
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(entries) == 50 and held < 300_000


def test_a_best_move_that_is_repeated_is_played_once(monkeypatch):
    asked, checked_puzzle = [], files.checked_puzzle
    monkeypatch.setattr(files, "checked_puzzle", lambda *parts: asked.append(parts[1]) or checked_puzzle(*parts))
    assert solutions(read(f"{FORK} bm {'Nc7   + ' * 2000};\n")) == [["d5c7"]]
    assert asked == [[["Nc7+"]]]


def test_a_limit_does_not_hide_that_reading_was_given_up(monkeypatch):
    monkeypatch.setattr(pack_files, "LARGEST_PACK", 3)
    with pytest.raises(Refusal, match="Over 3 of its entries cannot be used, from line 3 on"):
        read(EPD + f"{FORK} am Ke2;\n" * 9 + EPD, limit=3)


def test_a_file_of_something_else_is_told_what_would_do():
    with pytest.raises(Refusal) as refused:
        read("Name,Mark\nAnn,3\n")
    assert "neither puzzles (Lichess's CSV, PGN or EPD) nor Sokoban levels" in str(refused.value)


@given(st.sampled_from([EPD, PGN, CSV]), st.integers(0, 300), st.integers(0, 30), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused(text, at, cut, junk):
    data = text.encode()
    with contextlib.suppress(Refusal):
        pack = read(data[:at] + junk + data[at + cut :], themes=["fork"] * (text == CSV and cut % 2))
        assert all(each.reason and str(each.why).isprintable() for each in pack.problems)
        assert all(Puzzle.from_part(part).board().is_valid() for part in pack.parts)


async def test_the_shell_adds_and_removes_packs_under_a_running_server(either, tmp_path):
    done = await add_pack(either, tmp_path / "Week 1.epd", EPD + f"{FORK} bm Qh5;\n", status=1)
    assert "line 3" in done.stderr
    ann = await Program.log_in(either, "ann")
    await ann.do("start puzzle week 1", "Ra8")
    boxes = (tmp_path / "boxes.txt", "#####\n#@$.#\n#####\n", "--name", "WEEK 1")
    assert "another game" in (await add_pack(either, *boxes, status=1)).stderr
    await either.app.store.packs.remove("week 1", [])
    assert '`start sokoban "WEEK 1"`' in (await add_pack(either, *boxes)).stdout
    assert "another game" in (await add_pack(either, tmp_path / "Map.epd", EPD, status=1)).stderr
    assert "nothing is stored" in (await add_pack(either, tmp_path / "x.csv", CSV, "--theme", "pin", status=1)).stderr
    assert run_adjourn("pack", "list", "--db", either.db).stdout.splitlines()[1:] == ["sokoban      1  WEEK 1"]
    await ann.do("adjourn", "start sokoban week 1", "d")
    assert run_adjourn("pack", "remove", "week 1", "--db", either.db).returncode == 0
    await either.restart()
    ann = await Program.log_in(either, "ann")
    assert await ann.refused("start sokoban week 1") == "no-such-pack"
    assert (await ann.do("load 1", "Nf6"))["verdict"] == "solved"


async def test_an_upload_is_for_organisers_and_says_what_it_kept(start_site, visit, monkeypatch):
    await appoint(site := await start_site())
    teacher, ann = await visit(site, "teacher", PASSWORD), await visit(site, "ann")
    data = zstandard.compress((CSV + "short,row\n").encode())
    assert (await ann.call("POST", "/pack?name=forks", data=data)).refusal == (403, "not-allowed")
    report = await teacher.call("POST", "/pack?name=forks&theme=fork&rating=900-1200", data=data)
    assert (report["kept"], report["replaces"], [each["line"] for each in report["problems"]]) == (1, False, [4])
    assert (await teacher.call("POST", "/pack?name=x&theme=pin", data=data))["error"]["reason"] == "nothing-kept"
    assert (await teacher.call("POST", "/pack?name=map", data=data))["error"]["reason"] == "other-kind-of-pack"
    monkeypatch.setattr(teaching_routes, "LARGEST_UNPACKED", 100)
    assert "adjourn pack add" in (await teacher.call("POST", "/pack?name=x", data=data))["error"]["message"]
    assert [each.name for each in await site.app.store.packs.all()] == ["forks"]
