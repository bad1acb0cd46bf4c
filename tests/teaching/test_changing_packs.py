"""Packs that are added to, replaced and removed, while others use them."""

import asyncio

import pytest

from infra.sql import query
from server.cli.shelves import load_shelves
from server.store import materials
from server.store.removal import remove_user
from tests.programs import require
from tests.support.programs import Program, organiser, programs
from tests.teaching.packs import BACK_RANK, EPD, FORK, LADDER, put

FIRST, SECOND = EPD.splitlines(keepends=True)
THIRD = f"{LADDER} bm Ra7;\n"
LEVELS = ["#######\n#@ $ .#\n#######\n\n", "#####\n#.$@#\n#####\n\n"]


async def stored_parts(server):
    return (await server.app.store.database.read(lambda: query("SELECT COUNT(*) FROM materials")))[0][0]


def before_the_first(monkeypatch, owner, name, other):
    """Someone else's change lands just before the first call."""
    method = getattr(owner, name)

    async def overtaken(*arguments, **options):
        monkeypatch.setattr(owner, name, method)
        await other()
        return await method(*arguments, **options)

    monkeypatch.setattr(owner, name, overtaken)


async def test_a_pupil_goes_on_in_the_pack_that_replaces_theirs(either):
    await put(either, "week", FIRST + SECOND)
    ann, bob, cy = await programs(either, "ann bob cy")
    for each in ann, bob, cy:
        await each.do("homework week", "Ra8")
    await put(either, "Week", FIRST + THIRD + SECOND)

    assert (await ann.do("Ke2"))["puzzles"] == 2 and not await ann.has_heard("start")  # she may finish this one
    assert (await ann.do("Nc7"))["verdict"] == "solved"
    arrivals = [await ann.hear("start"), await bob.do("homework week"), (await Program.log_in(either, "cy")).welcome]
    assert [(each["pack"], each["puzzle"], each["puzzles"]) for each in arrivals] == [("Week", 2, 3)] * 3
    assert (await ann.do("Ra7"))["verdict"] == "solved"
    assert (await (await Program.log_in(either, "cy")).do("load 3"))["result"] == "ended"

    await put(either, "week", FIRST + SECOND)  # without the one that Bob is stuck at
    await bob.do("Kf1")
    assert (await bob.hear("start"))["fen"] == FORK


async def test_a_level_that_is_begun_is_finished_first(server):
    await put(server, "yard", LEVELS[0])
    await (await Program.log_in(server, "ann")).do("homework yard", "dd")
    await put(server, "yard", LEVELS[1] + LEVELS[0])
    ann = await Program.log_in(server, "ann")
    assert ann.welcome["pushes"] == (await ann.do("homework yard"))["pushes"] == 1
    await ann.do("d")
    assert (await ann.hear("start"))["levels"] == 2


async def test_the_same_file_under_a_new_name_is_played_under_that_name(server):
    await put(server, "old", EPD)
    ann, bob = await programs(server, "ann bob")
    for each in ann, bob:
        await each.do("homework old", "Ra8")
    await put(server, "new", EPD)
    shown = await ann.do("homework new")
    assert (shown["pack"], shown["puzzle"]) == ("new", 2)
    assert (await Program.log_in(server, "bob")).welcome["pack"] == "old"
    await server.app.store.packs.remove("old", [])
    assert (await Program.log_in(server, "bob")).welcome["pack"] == "new"


async def test_content_goes_with_its_pack_unless_a_game_began_from_it(either, monkeypatch):
    monkeypatch.setattr(materials, "_PARTS_A_PAGE", 1)
    teacher = await organiser(either)
    await put(either, "week", FIRST + SECOND)
    await put(either, "week", FIRST + SECOND + THIRD)
    await put(either, "twin", FIRST + SECOND + THIRD)
    await teacher.do("pack remove week")
    assert await stored_parts(either) == 3
    await teacher.do("pack remove twin")
    assert await stored_parts(either) == 0

    await put(either, "week", EPD)  # and it is removed just as a game begins from it
    before_the_first(monkeypatch, either.app.store.materials, "keep", lambda: teacher.do("pack remove week"))
    await (await Program.log_in(either, "ann")).do("start puzzle week")
    await put(either, "week", EPD)
    await teacher.do("pack remove week")
    await either.restart()
    assert (await (await Program.log_in(either, "ann")).do("Ra8"))["puzzle"] == 2


async def test_a_pack_that_is_replaced_while_it_is_loaded_gives_the_new_one(server, monkeypatch):
    await put(server, "week", FIRST)
    before_the_first(monkeypatch, server.app.store.materials, "load", lambda: put(server, "week", EPD))
    assert (await (await Program.log_in(server, "ann")).do("homework week"))["puzzles"] == 2


@pytest.mark.parametrize(("other", "size"), [("replace", 3), ("remove", 1)])
async def test_a_position_is_added_to_the_pack_as_it_now_is(start_local, db, monkeypatch, other, size):
    server = await start_local(db, engine="none")
    await put(server, "week", THIRD)
    teacher, dao = await organiser(server), server.app.store.packs
    change = {"replace": lambda: put(server, "week", EPD), "remove": lambda: dao.remove("week", [])}
    before_the_first(monkeypatch, dao, "put", change[other])
    added = await teacher.do(f"pack add week Re8 fen {BACK_RANK}")
    assert added["added"]["number"] == await stored_parts(server) == size
    assert added["doubts"] is None and "No engine has checked the solution." in added["lines"]


async def test_what_two_servers_add_at_once_is_all_kept(start_local, mariadb):
    db = mariadb.empty_schema()
    servers = [await start_local(db, engine="none", shelves=load_shelves(None)) for _ in range(2)]
    teachers = [await organiser(server, f"teacher{number}") for number, server in enumerate(servers)]
    await asyncio.gather(
        *(
            teacher.do(*(f"pack add week {rook}{rank} fen {BACK_RANK}" for rank in range(2, 8)))
            for teacher, rook in zip(teachers, ("Ra", "Re"), strict=True)
        )
    )
    assert [each.size for each in await servers[0].app.store.packs.all()] == [12] == [await stored_parts(servers[0])]


async def test_assigning_says_who_or_what_has_just_been_removed(either, monkeypatch):
    teacher, _, store = await organiser(either), await programs(either, "ann bob cy"), either.app.store
    await put(either, "week", EPD)
    await teacher.do("group 4b add ann bob cy")
    before_the_first(monkeypatch, store.assignments, "assign", lambda: remove_user(store.database, "ann"))
    assert await teacher.refused("assign week ann bob") == "no-such-id"
    before_the_first(monkeypatch, store.assignments, "assign", lambda: remove_user(store.database, "bob"))
    assert (await teacher.do("assign week group:4b"))["changed"] == ["cy"]
    before_the_first(monkeypatch, store.assignments, "assign", lambda: store.packs.remove("week", []))
    assert await teacher.refused("assign week cy") == "no-such-pack"
    assert not await store.assignments.counts()


async def test_the_engine_warns_of_a_bad_solution(server):
    require("stockfish")
    teacher, weak = await organiser(server), "3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1"
    assert "walk into mate" in (await teacher.ask(f"pack add week Rc7 fen {weak}"))["error"]["message"]
    checked = await teacher.do(f"pack check week Rc8 fen {weak}")
    assert [(each["san"], each["judgement"]) for each in checked["doubts"]] == [("Rc8", "blunder")]
    assert not await server.app.store.packs.all()
    added = await teacher.do(f"pack add week Rc7 Rd1 fen {weak}")
    assert added["turned_round"] and added["doubts"] == []
    assert (await teacher.do("start puzzle week"))["solver"] == "black"


async def test_a_login_shows_the_board_of_its_step_though_another_window_moves_meanwhile(start_local, monkeypatch):
    server = await start_local(shelves=load_shelves(None))
    first = await Program.log_in(server, "ann")
    await first.do("start puzzle")
    look_for_a_successor = server.app.homework.in_successor

    async def skip_meanwhile(*arguments, is_arriving):
        if is_arriving:
            await first.do("skip")
        return await look_for_a_successor(*arguments, is_arriving=is_arriving)

    monkeypatch.setattr(server.app.homework, "in_successor", skip_meanwhile)
    welcome = (await Program.log_in(server, "ann")).welcome
    assert (welcome["step"], welcome["puzzle"]) == (1, 2)
