import asyncio
import sys
from pathlib import Path
from random import Random

import chess
import pytest

from server.games.refusal import Refusal
from server.play import engines
from server.play.levels import MOST_PROCESSES, Levels
from server.play.reasons import Reason
from tests.club.table import as_json
from tests.programs import require
from tests.support.failures import fail_once

MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
ENGINE = """#!{python}
import os, pathlib, sys
starts = pathlib.Path(__file__).with_name("starts")
with starts.open("a") as log:
    print(os.getpid(), file=log)
faulty = len(starts.read_text().split()) <= {faults}
for line in sys.stdin:
    word = line.split()[0]
    if word == "go" and faulty:
        {fault}
    elif word in ("uci", "isready", "go"):
        print({{"uci": "uciok", "isready": "readyok", "go": "bestmove e2e4"}}[word], flush=True)
"""


def fake_engine(folder, faults=0, fault="pass"):
    program = folder / "engine"
    program.write_text(ENGINE.format(python=sys.executable, faults=faults, fault=fault))
    program.chmod(0o755)
    return str(program)


@pytest.mark.parametrize(
    "place",
    ["stockfish", "stockfish/stockfish-macos-m1-apple-silicon", "stockfish-linux (1)/stockfish/stockfish-linux-x86-64"],
)
async def test_a_stockfish_that_is_put_in_the_data_folder_plays_with_no_restart(server, tmp_path, monkeypatch, place):
    monkeypatch.setattr(engines, "SEARCH_PATH", str(tmp_path / "nowhere"))
    monkeypatch.setattr(engines, "data_folder", lambda: tmp_path)
    (tmp_path / "stockfish-linux.tar").touch(0o755)
    ann = await server.login("ann")
    await ann.do(f"start computer 3 black fen {MATE_IN_ONE}")
    await ann.hear("White wins by checkmate")
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    Path(fake_engine(tmp_path)).rename(tmp_path / place)
    await ann.do("start computer 5 black")
    await ann.hear("e2 to e4")
    assert list(tmp_path.rglob("starts"))


@pytest.mark.parametrize("level", range(1, 9))
async def test_every_level_answers(server, level):
    require("stockfish")
    ann = await server.login("ann")
    await ann.do(f"start computer {level}", "e4")
    await ann.hear("White to move.")
    assert await ann.status("black player") == f"Computer level {level}"


async def test_the_top_level_mates_and_a_rematch_changes_sides(either):
    require("stockfish")
    ann = await either.login("ann")
    await ann.do(f"start computer 8 black fen {MATE_IN_ONE}")
    await ann.hear("result: 1-0 White wins by checkmate")
    assert (await ann.do("rematch", "Ra8")).result == "1-0"
    await ann.do("delete 1")


async def test_takeback_draw_adjourn_and_end_against_the_computer(server):
    require("stockfish")
    ann = await server.login("ann")
    await ann.do("start computer 1 960", "a3")
    await ann.hear("White to move.")
    assert (await ann.do("takeback", "history")).body == ["No moves yet."]
    assert (await ann.ask("draw")).code == "not-allowed"
    assert (await ann.do("adjourn")).last == "ok"
    assert (await ann.do("load 1", "end")).result == "1/2-1/2"


@pytest.mark.parametrize("words", ["0", "9", "1 5+0 rated", "rated", "capture", "green"])
async def test_bad_terms_against_the_computer(server, words):
    assert (await (await server.login("ann")).ask(f"start computer {words}")).code == "bad-argument"


async def test_our_own_search_plays_every_game_when_it_is_chosen_and_an_engine_still_analyses(
    start_local, tmp_path, monkeypatch
):
    monkeypatch.setattr(engines, "data_folder", lambda: tmp_path)
    program = Path(fake_engine(tmp_path)).rename(tmp_path / "stockfish")
    ann = await (await start_local(engine=engines.BUILT_IN)).login("ann")
    for terms in ("", "960", "5+0 mini pawns", "mini bishops-rooks"):
        await ann.do(f"start computer 4 black {terms}")
        await ann.hear("Black to move.")
        await ann.do("end")
    assert not (tmp_path / "starts").exists()
    assert engines.Engines(engines.BUILT_IN, 1, 0).find() == str(program)


async def test_a_game_resumed_on_the_computers_turn_goes_on(start_local, tmp_path):
    server = await start_local(engine=fake_engine(tmp_path, faults=99, fault="sys.exit()"))
    ann = await server.login("ann")
    await ann.do("start computer 5 black")
    await ann.hear("The computer cannot move yet")
    assert (await as_json(ann, "board"))["stalled"] == "engine-silent"
    await server.stop()
    fake_engine(tmp_path)
    await server.start()
    await (await server.login("ann")).hear("from e2 to e4")


@pytest.mark.parametrize("lands", [True, False])
async def test_the_computer_moves_once_though_its_commit_fails(start_local, tmp_path, monkeypatch, lands):
    server = await start_local(engine=fake_engine(tmp_path))
    failed = fail_once(monkeypatch, server.app.store.games, "append", lands=lands)
    ann = await server.login("ann")
    await ann.do("start computer 5 black")
    await ann.hear("from e2 to e4")
    assert failed and (await ann.do("history")).body == ["1. e4"]


@pytest.mark.parametrize("fault", ["sys.exit()", "pass", "print('bestmove a1a8', flush=True)"])
async def test_an_engine_that_dies_hangs_or_cheats_is_replaced(tmp_path, fault):
    engines = Levels(fake_engine(tmp_path, 1, fault), Random(1), hung_after_s=3)
    try:
        assert (await engines.choose(chess.Board(), None, 5)).move == "e2e4"
    finally:
        engines.close()
    assert len((tmp_path / "starts").read_text().split()) == 2


async def test_a_few_processes_serve_many_games(tmp_path):
    engines = Levels(fake_engine(tmp_path), Random(1))
    try:
        await asyncio.gather(*(engines.choose(chess.Board(), None, 5) for _ in range(20)))
    finally:
        engines.close()
    assert len((tmp_path / "starts").read_text().split()) <= MOST_PROCESSES


async def test_a_program_that_is_no_engine_is_reported():
    with pytest.raises(Refusal) as denied:
        await Levels("true", Random(1)).choose(chess.Board(), None, 5)
    assert Reason.ENGINE_SILENT.matches(denied.value)
