"""`adjourn pgn` itself."""

import asyncio
import os
import pty
import subprocess
from pathlib import Path

import pytest

from harness.processes import ADJOURN, DB_PASSWORD, clean_environment
from tests.pgn.files import game, read
from tests.support.servers import run_adjourn


def pgn(*arguments, **options):
    return run_adjourn("pgn", *arguments, **options)


async def test_import_and_export_beside_a_running_server(start_process, db, tmp_path):
    environment = {"password": DB_PASSWORD, "PYTHONIOENCODING": "ascii"}
    ann = await start_process(db, environment=environment).login("ann")
    await ann.do("start standard")
    file = tmp_path / "club.pgn"
    file.write_text(game(White="Zoë") + game("1. e4 e5 2. Ke3 *") + game() * 500, encoding="latin-1")
    options = {"environment": environment}
    importing = asyncio.create_task(asyncio.to_thread(pgn, "import", file, "--id", "ANN", "--db", db, **options))
    moves = 0
    while not importing.done() and moves < 16:
        await ann.do(f"{'abcdefgh'[moves // 2]}{'36'[moves % 2]}")
        moves += 1
    done = await importing
    assert done.returncode == 1 and done.stdout.startswith("Imported 501 games. 1 game was skipped.")
    assert done.stderr.startswith("line 6: game 2 is skipped: 2. Ke3: The king on e1 cannot go to e3")
    live, first, *others = read(pgn("export", "--id", "ann", "--db", db, **options).stdout)
    assert (len(live.steps), first.tags["White"], len(others)) == (moves, "Zoë", 500)


def test_remarks_leave_the_status_zero_and_a_terminal_shows_progress(tmp_path):
    file, (screen, terminal) = tmp_path / "club.pgn", pty.openpty()
    file.write_text("Club night\n" + game())
    done = pgn("import", file, "--id", "new", "--db", tmp_path / "g.db", capture_output=False, stderr=terminal)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 0
    assert 'line 1: Text that belongs to no game is left out: "Club night"' in shown
    assert "100%  1 game, 0 skipped" in shown


def test_standard_input_an_unknown_id_and_a_full_disk(tmp_path):
    db = tmp_path / "g.db"
    done = pgn("import", "-", "--id", "ann", "--db", db, input=game())
    assert (done.returncode, done.stderr) == (0, "")
    unknown = pgn("export", "--id", "bob", "--db", db)
    assert (unknown.returncode, unknown.stdout, unknown.stderr) == (1, "", f'adjourn: there is no id "bob" in {db}\n')
    with Path("/dev/full").open("w") as full:
        failed = pgn("export", "--id", "ann", "--db", db, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (failed.returncode, failed.stderr) == (1, "adjourn: cannot write the export: No space left on device\n")


def test_a_guess_is_named_a_second_import_mends_it_and_a_third_stores_nothing(tmp_path):
    (file := tmp_path / "club.pgn").write_text(game(White="Петров") * 2, encoding="cp1251", newline="\r\n")
    db = ("--db", tmp_path / "g.db")
    guessed = pgn("import", file, "--id", "ann", *db)
    assert guessed.returncode == 0 and guessed.stderr.count("--encoding") == 1 and "Ïåòðîâ" in guessed.stderr
    named = pgn("import", file, "--id", "ann", "--encoding", "windows-1251", *db)
    assert (named.returncode, named.stderr) == (0, "") and "Corrected the letters of 2 games" in named.stdout
    again = pgn("import", file, "--id", "ann", *db)
    assert (again.returncode, again.stdout, again.stderr) == (0, "Imported 0 games. 2 games were already there.\n", "")
    pgn("import", "-", "--id", "bob", *db, input=game(White="Bob"))
    both = pgn("export", "--id", "bob", "--id", "ann", "--id", "ANN", *db)
    assert [each.tags["White"] for each in read(both.stdout)] == ["Петров", "Петров", "Bob"]


def test_an_export_fails_if_its_id_is_removed_meanwhile(tmp_path):
    db = tmp_path / "g.db"
    pgn("import", "-", "--id", "ann", "--db", db, input=game(f"1. e4 {{{'word ' * 20_000}}} *") * 20)
    command, pipe = [ADJOURN, "pgn", "export", "--id", "ann", "--db", db], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, env=clean_environment()) as export:
        assert export.stdout.read(1) == b"["
        assert run_adjourn("user", "remove", "ann", "--db", db).returncode == 0
        pgn("import", "-", "--id", "ann", "--db", db, input=game(White="Heir"))
        games, said = export.communicate(timeout=60)
    assert (export.returncode, b"Heir" in games) == (1, False)
    assert b"the export is incomplete" in said


def test_an_import_past_the_bound_says_what_was_kept(tmp_path):
    db, text = tmp_path / "g.db", game(f"1. e4 {{{'word ' * 60_000}}} *") * 5
    done = pgn("import", "-", "--id", "ann", "--db", db, input=text, environment={"ADJOURN_MAX_STORAGE": "1"})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "game 4 of the file, on line 13" in done.stderr and "kept 3 of" in done.stderr
    assert pgn("import", "-", "--id", "ann", "--db", db, "--max-storage", 3, input=text).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("import missing.pgn --id ann --db g.db", "missing.pgn: it cannot be read: No such file"),
        ("import empty.pgn --id ann --db g.db", "empty.pgn: There is no PGN game"),
        ("import empty.pgn --id a/b --db g.db", "An id holds only"),
        ("import empty.pgn --id ann --db no/g.db", "there is no folder"),
        ("import empty.pgn --id ann --id bob --db g.db", "an import is for one id"),
        ("export --id ann --db g.db", "there is no database"),
    ],
)
def test_bad_input_is_one_line(tmp_path, arguments, cause):
    (tmp_path / "empty.pgn").touch()
    done = pgn(*arguments.split(), cwd=tmp_path)
    assert done.returncode != 0
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_line_that_is_too_long_ends_an_import_and_the_games_before_it_are_kept(tmp_path):
    (file := tmp_path / "club.pgn").write_text(game() + "1. e4 " + "(" * 2_000_000)
    done = pgn("import", file, "--id", "ann", "--db", tmp_path / "g.db")
    assert done.returncode == 1 and "Line 5 has over 1,000,000 characters. Imported 1 game." in done.stderr
