import json
import os

import pytest

from server.cli.shelves import load_shelves
from tests.sokoban.samples import MINE, YARD
from tests.support.servers import run_adjourn


def test_a_sound_file(folder):
    run = run_adjourn("levels", folder / "mine.txt")
    assert (run.returncode, run.stderr) == (0, "")
    assert [line.split() for line in run.stdout.splitlines()] == [
        ["level", "width", "height", "balls", "title"],
        ["1", "8", "3", "1", "Hall"],
        ["2", "6", "5", "1", "Room"],
    ]


def test_a_broken_level_is_named_and_the_others_keep_their_numbers(tmp_path):
    (path := tmp_path / "pack.xsb").write_text(f"Lonely\n#####\n# $.#\n#####\n\nYard\n{YARD}")
    run = run_adjourn("levels", path, "--json")
    assert run.returncode == 1
    assert f'{path}: line 2: level 1 ("Lonely"): it has no player' in run.stderr
    assert json.loads(run.stdout) == [{"level": 2, "title": "Yard", "width": 7, "height": 6, "boxes": 3}]


@pytest.mark.parametrize(("name", "problem"), [("notes.txt", "no level"), ("missing.txt", "No such file")])
def test_a_useless_file_is_one_line_of_error(tmp_path, name, problem):
    (tmp_path / "notes.txt").write_text("To do\n")
    run = run_adjourn("levels", tmp_path / name, "--json")
    assert (run.returncode, run.stdout) == (1, "")
    [line] = run.stderr.splitlines()
    assert name in line
    assert problem in line


def test_bad_files_are_logged_and_the_others_load(folder, caplog):
    (folder / "empty.xsb").touch()
    (folder / "hopeless.xsb").write_text("#@ .#")
    (folder / "mine.xsb").write_text(YARD)
    (folder / ".mine.txt.swp").write_text(MINE)
    (folder / os.fsdecode(b"caf\xe9.txt")).write_text(MINE)
    (folder / "old").mkdir()
    os.mkfifo(folder / "pipe.txt")
    assert list(load_shelves(folder)["sokoban"]) == ["Map", "café", "mine", "mine.xsb"]
    assert "empty.xsb: left out: There is no level" in caplog.text
    assert 'hopeless.xsb: line 1: level 1 ("Level 1"): it has no balls' in caplog.text
    assert "this pack is called mine.xsb" in caplog.text


def test_a_guessed_encoding_is_named_and_can_be_overruled(tmp_path):
    (path := tmp_path / "pack.xsb").write_text(f"Двор – 1\n{YARD}", encoding="cp1251", newline="\r\n")
    guessed, named = run_adjourn("levels", path), run_adjourn("levels", path, "--json", "--encoding", "Windows-1251")
    assert guessed.returncode == 0 and "cp1252" in guessed.stderr and "--encoding" in guessed.stderr
    assert (json.loads(named.stdout)[0]["title"], named.stderr) == ("Двор – 1", "")
    for encoding, why in ("utf-8", "is not utf-8 text"), ("zlib", "no such encoding"):
        refused = run_adjourn("levels", path, "--encoding", encoding)
        assert refused.returncode and why in refused.stderr


def test_the_encoding_of_a_folder_is_for_its_files_that_are_not_unicode(tmp_path, caplog):
    for encoding in "cp1251", "utf-8", "utf-16":
        (tmp_path / f"{encoding}.xsb").write_text(f"Двор\n{YARD}", encoding=encoding)
    packs = load_shelves(tmp_path, "cp1251")["sokoban"]
    assert packs["cp1251"].digest == packs["utf-8"].digest == packs["utf-16"].digest
    assert "--encoding" not in caplog.text
    load_shelves(tmp_path)
    assert caplog.text.count("--encoding") == 1 and "cp1251.xsb: it is not Unicode" in caplog.text


def test_a_file_called_map_replaces_the_built_in_pack(folder):
    (folder / "map.txt").write_text(MINE)
    packs = load_shelves(folder)["sokoban"]
    assert packs["Map"].digest == packs["mine"].digest
