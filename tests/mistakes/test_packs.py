"""A pack from a class's mistakes."""

import asyncio
import json

import pytest

from infra.sql import StorageError
from server.play.engines import BUILT_IN
from server.play.teaching import mistakes, packs, scout
from server.store import mistakes as stored
from tests.classes.school import School
from tests.club.test_computer import fake_engine
from tests.mistakes.games import MISSED_MATE, MISSED_QUEEN, SOUND, Gate, begin, finish, keys_of
from tests.programs import require
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program
from tests.teaching.packs import BACK_RANK

MATE, QUEEN = "h5f7", "f6g4"


async def two_games(school):
    """Ann has missed a mate, and Bob a queen."""
    return [await finish(school, "ann", "bob", moves) for moves in (MISSED_MATE, MISSED_QUEEN)]


async def test_it_goes_on_after_a_restart_and_makes_a_pack_with_no_names(either_school, monkeypatch):
    school, server, gate = either_school, either_school.server, Gate(monkeypatch, passing=3)
    await two_games(school)
    await finish(school, "bob", "ann", MISSED_MATE)
    assert (await school.kim.do("pack mistakes Ours group:7a"))["games"] == 3
    await gate.reached.wait()
    [search] = (await school.kim.do("pack mistakes"))["searches"]
    assert (search["done"], search["size"]) == (1, None)

    await server.restart()
    gate.open()
    await eventually(lambda: server.app.store.mistakes.untold("kim"))
    kim = await Program.log_in(server, "kim", PASSWORD)
    assert (await kim.hear("pack", pack="Ours"))["size"] == 2 and len(gate.searched) == 6
    assert await keys_of(server, "Ours") == [MATE, QUEEN]
    pack = await server.app.packs.find("Ours")
    assert pack.owner == "kim" and not any(name in json.dumps(pack.material.parts) for name in ("ann", "bob"))
    await kim.do("assign Ours group:7a")
    assert (await (await Program.log_in(server, "ann")).do("homework Ours", "Qxf7"))["verdict"] == "solved"
    assert await server.app.store.mistakes.untold("kim") == []


@pytest.mark.parametrize("engine", ["stockfish", "missing", "broken"])
async def test_an_engine_has_the_last_word_if_there_is_one_that_works(start_local, tmp_path, monkeypatch, engine):
    program = {"missing": str(tmp_path / "missing"), "broken": fake_engine(tmp_path)}.get(engine) or require(engine)
    school, verdicts, judge = await School.open(await start_local(engine=program)), [], scout.is_upheld_by_engine
    monkeypatch.setattr(scout, "is_upheld_by_engine", lambda *told: verdicts.append(judge(*told)) or verdicts[-1])
    await two_games(school)
    if engine == "stockfish":
        await school.bob.do("analyse")
        await school.bob.hear("analysis")
    await school.kim.do("pack mistakes Ours all")
    await school.kim.hear("pack")
    assert await keys_of(school.server, "Ours") == [MATE, QUEEN] and any(verdicts) == (engine == "stockfish")


async def test_only_recent_finished_games_of_standard_chess_count(school, monkeypatch):
    kim, ann = school.kim, school.ann
    await ann.do("start standard", *MISSED_MATE.split(), "end", "start computer 1 white 960", "resign")
    await begin(school, "ann", "bob", MISSED_MATE)
    await kim.do("pack mistakes Ours ann")
    assert "no game of standard chess" in (await kim.hear("pack", size=0, games=0))["message"]
    await ann.do("resign", f"start computer 1 white fen {BACK_RANK}", "Kf1", "resign")
    await kim.do("pack mistakes Ours ann")
    await kim.hear("pack", size=2, games=2)
    await finish(school, "ann", "bob", SOUND)
    monkeypatch.setattr(mistakes, "MOST_OF_A_PUPIL", 1)
    await kim.do("pack mistakes Later ann")
    await kim.hear("pack", size=0, games=1)
    assert await kim.refused("assign Later ann") == "no-such-pack"
    later_ms = mistakes.calendar_ms() + 31 * 86_400_000
    monkeypatch.setattr(mistakes, "calendar_ms", lambda: later_ms)
    assert (await kim.do("pack mistakes Later ann"))["games"] == 0


async def test_a_position_that_stands_in_a_pupils_game_is_left_out(school):
    await two_games(school)
    await begin(school, "bob", "cy", MISSED_MATE.removesuffix(" a3"))
    await school.head.do("pack mistakes Ours all")
    await school.head.hear("pack")
    assert await keys_of(school.server, "Ours") == [QUEEN]


async def test_a_teacher_reaches_only_their_own_and_replaces_nothing(school, monkeypatch):
    kim, lee, gate = school.kim, school.lee, Gate(monkeypatch)
    await two_games(school)
    await lee.do(f"pack add Theirs Ra8 fen {BACK_RANK}")
    assert await school.ann.refused("pack mistakes Ours ann") == "organisers-only"
    assert await lee.refused("pack mistakes Ours ann") == "not-their-pupil"
    assert await lee.refused("pack mistakes Ours group:7a") == "not-their-class"
    assert await kim.refused("pack mistakes theirs ann") == "not-their-pack"
    assert (
        await lee.refused("pack mistakes theirs cy")
        == await school.head.refused("pack mistakes theirs cy")
        == "pack-exists"
    )
    assert await kim.refused("pack mistakes Ours") == "usage"

    await kim.do("pack mistakes Ours ann", "pack mistakes Two ann", "pack mistakes Three ann")
    assert await kim.refused("pack mistakes ours bob") == "search-running"
    assert await kim.refused("pack mistakes Four bob") == "too-many-searches"
    assert await lee.refused("pack cancel Ours") == "no-such-search" and not (await lee.do("pack mistakes"))["searches"]
    await kim.do("pack cancel two", "pack cancel three")
    await lee.do(f"pack add Ours Ra8 fen {BACK_RANK}")
    gate.open()
    assert (await kim.hear("pack"))["pack"] == "Ours (2)" and await kim.refused("pack cancel Ours") == "no-such-search"
    assert await keys_of(school.server, "Ours") == ["a1a8"]
    assert [each["pack"] for each in (await kim.do("pack mistakes"))["searches"]] == ["Ours (2)"]
    assert not (await kim.do('pack remove "Ours (2)"', "pack mistakes"))["searches"]


@pytest.mark.parametrize("leaving", ["remove bob", "forget bob", "group 7a remove bob"])
async def test_a_pupil_who_goes_meanwhile_is_left_out(either_school, monkeypatch, leaving):
    school, gate = either_school, Gate(monkeypatch, passing=1)  # Bob's queen is found first
    await two_games(school)
    await school.kim.do("pack mistakes Ours group:7a")
    await gate.reached.wait()
    await school.head.do(leaving)
    gate.open()
    await school.kim.hear("pack")
    assert await keys_of(school.server, "Ours") == [MATE]


async def test_no_pack_is_made_for_a_teacher_who_is_one_no_more_or_has_no_room(school, monkeypatch):
    gate, dao = Gate(monkeypatch), school.server.app.store.mistakes
    await two_games(school)
    await school.kim.do("pack mistakes Ours ann")
    await school.head.do("pack mistakes Mine ann", "staff remove kim")
    monkeypatch.setattr(packs, "MOST_PACKS", 0)
    gate.open()
    assert "Remove some first" in (await school.head.hear("pack", size=0))["message"]
    while await dao.running():
        await asyncio.sleep(0.01)
    assert await dao.of("kim") == [] and await school.server.app.store.packs.all() == []


async def test_a_failure_just_after_the_pack_is_stored_makes_no_second(school, monkeypatch):
    end = stored.MistakeDao.end

    async def fail_once(*_, **__):
        monkeypatch.setattr(stored.MistakeDao, "end", end)
        raise StorageError

    monkeypatch.setattr(stored.MistakeDao, "end", fail_once)
    monkeypatch.setattr(mistakes, "_LOOK_EVERY_S", 0.05)
    await two_games(school)
    await school.kim.do("pack mistakes Ours ann")
    await school.kim.hear("pack", pack="Ours", size=1)
    assert len(await school.server.app.store.packs.all()) == 1


async def test_one_server_does_it_and_another_takes_over(start_node, monkeypatch):
    monkeypatch.setattr(mistakes, "_LOOK_EVERY_S", 0.05)
    first, gate = await start_node(engine=BUILT_IN), Gate(monkeypatch, passing=2)
    school = await School.open(first)
    await two_games(school)
    await school.kim.do("pack mistakes Ours group:7a")
    await gate.reached.wait()
    second = await start_node(engine=BUILT_IN)
    kim = await Program.log_in(second, "kim", PASSWORD)
    assert await second.app.store.mistakes.hold(1, 1000) == []
    await first.stop()
    later_ms = stored.calendar_ms() + 60_000
    monkeypatch.setattr(stored, "calendar_ms", lambda: later_ms)
    gate.open()
    await kim.hear("pack", pack="Ours", size=2)
    assert len(gate.searched) == 4
