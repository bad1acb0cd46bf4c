import json

import pytest

from infra.sql import query
from server.cli.shelves import load_shelves
from tests.sokoban.samples import MINE

SOLUTIONS = [
    "L",
    "rrRllUluRRR",
    "dlllluuRurDDuurrdLulD",
    "LDldRuuulDDurrrrrddlUruLLLLulD",
    "uulllDDRlDlluuRlddrddrUluRddrruruuuulllD",
    "UUrrruulDrdLLLddlluuluuurrdLulDDldRuurrRRurDDrdL",
]


async def as_json(player, line):
    player.send(line)
    return json.loads(await player.line())


async def test_the_built_in_stages_can_be_solved_in_order(ann):
    assert (await ann.do("start sokoban")).body[1:5] == ["Stage 1", "#####", "#OoP#", "#####"]
    for number, solution in enumerate(SOLUTIONS, 1):
        reply = await ann.do(f"lurd {solution}")
        assert reply["cleared"] == f"Stage {number} in {len(solution)} turn{'s' * (number > 1)}"
        assert not reply.all("warning")
    assert reply.result == "solved"
    assert "Congratulations" in reply["result"]
    assert [line for line in (await ann.do("history")).body if line.isalpha()] == SOLUTIONS
    assert (await ann.ask("d")).code == "no-game"
    assert (await ann.do("q")).last == "ok bye"


async def test_the_stage_report(ann):
    status = await ann.do("start sokoban mine 2", "d", "status")
    keys = "stage", "width", "height", "holes", "balls", "player", "turns", "pushes"
    assert [status[key] for key in keys] == ["Room", "6", "5", "1", "1", "(2, 2)", "1", "0"]
    assert status.body[-5:] == [" #####", "##   #", "# Po #", "#  O #", "######"]


async def test_clearing_drops_the_rest_of_the_line(ann):
    reply = await ann.do("start sokoban mine", "dddsq")
    assert (reply["cleared"], reply.last) == ("Hall in 3 turns", "ok sokoban")
    assert "Room" in reply.body
    assert await ann.status("turns") == "0"
    assert (await ann.do("u"))["warning"] == "nothing to undo"


async def test_q_keeps_the_keys_before_it(server, ann):
    assert (await ann.do("start sokoban mine", "dqd")).last == "ok bye"
    assert await ann.closed() == b""
    assert "# Po O #" in (await server.login("ann")).welcome.body


async def test_what_is_keys_and_what_is_a_command(ann):
    await ann.do("start sokoban mine")
    assert "d: moved right" in (await ann.do("draw")).body
    assert len((await ann.do("d x!")).all("warning")) == 2
    assert (await ann.do("STATUS"))["turns"] == "1"
    assert (await ann.ask("move e2 e4")).code == "no-game"


async def test_a_line_is_one_step_and_can_be_guarded(ann):
    await ann.do("start sokoban mine", "dad @0", "w @1")
    assert await ann.status("step") == "1"
    assert (await ann.ask("dad @0")).code == "stale"
    assert (await ann.ask("lurd r @0")).code == "stale"


async def test_undo_and_redo_survive_a_kill_and_the_loss_of_the_pack(start_process, db, folder):
    server = start_process(db, "--levels", str(folder))
    await (await server.login("ann")).do("start sokoban mine", "dd", "u")
    (folder / "mine.txt").unlink()
    server.crash_and_restart()
    ann = await server.login("ann")
    assert "# Po O #" in ann.welcome.body
    assert "#  PoO #" in (await ann.do("U")).body
    assert "Room" in (await ann.do("r", "UUd")).body
    assert (await ann.do("end")).result == "ended"
    assert (await ann.ask("start sokoban mine")).code == "bad-argument"


async def test_a_pack_is_stored_once_by_its_content(start_local, folder):
    (folder / "copy.txt").write_text(MINE.replace("\n", "\r\n"))
    server = await start_local(shelves=load_shelves(folder))
    await (await server.login("ann")).do("start sokoban mine", "end", "start sokoban copy")
    await server.restart()
    await (await server.login("bob")).do("start sokoban mine 2")
    assert await server.app.store.database.read(lambda: query("SELECT COUNT(*) FROM materials")) == [(2,)]


async def test_a_solution_longer_than_a_line_goes_out_and_in_again(server, ann):
    await ann.do("start sokoban mine", "lurd 30000(rl)", "da" * 30_000)
    assert (await ann.do("ddd"))["cleared"] == "Hall in 120003 turns"
    pieces = [line for line in (await ann.do("history")).body if line.isalpha()]
    assert "".join(pieces) == "rl" * 60_000 + "rRR"
    bob = await server.login("bob")
    reply = await bob.do("start sokoban mine", *(f"lurd {piece}" for piece in pieces))
    assert reply["cleared"] == "Hall in 120003 turns"


async def test_bests_follow_the_map_and_outlive_the_game(start_local, db, folder):
    (folder / "other.xsb").write_text("#@$.#\n\nSame\n########\n#@ $ . #\n########\n")
    server = await start_local(db, shelves=load_shelves(folder))
    ann = await server.login("ann")
    assert (await ann.do("best")).body == ["No level cleared yet."]
    for keys in "daddd", "ddd", "dadaddd":
        await ann.do("start sokoban mine", keys)
        await ann.do(f"delete {await ann.status('game')}")
    assert (await ann.do("best")).body[1:] == ["  mine 1 (Hall): 3 turns, 2 pushes"]
    assert (await ann.do("best OTHER")).body[1:] == ["  other 2 (Same): 3 turns, 2 pushes"]
    assert (await ann.ask("best none")).code == "bad-argument"
    assert (await (await server.login("bob")).do("best mine")).body == ["No level cleared yet."]


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        ("", ("Map", "1")),
        ("3", ("Map", "3")),
        ("MINE  2", ("mine", "2")),
        ("mine 1", ("mine 1", "1")),
        ("mine 1 2", ("mine 1", "2")),
        ('"mine" 1', ("mine", "1")),
    ],
)
async def test_choosing_a_pack_and_a_level(start_local, folder, words, chosen):
    (folder / "mine 1.txt").write_text(MINE)
    ann = await (await start_local(shelves=load_shelves(folder))).login("ann")
    status = await ann.do(f"start sokoban {words}", "status")
    assert (status["pack"], status["level"]) == chosen


async def test_a_choice_that_does_not_exist(ann):
    for words in "none", "none 1", "../levels/mine":
        assert "There is no pack" in (await ann.ask(f"start sokoban {words}")).last
    for level in "0", "3", "-1", "x", "²", "9" * 5000:
        assert "has levels 1 to 2" in (await ann.ask(f"start sokoban mine {level}")).last


async def test_play_passes_over_broken_levels(start_local, folder):
    (folder / "gaps.xsb").write_text("\n\n".join(["# $.#", "#@$.#", "#@@$.#", "#.$@#", "#@ .#"]))
    ann = await (await start_local(shelves=load_shelves(folder))).login("ann")
    assert "2 players" in (await ann.ask("start sokoban gaps 3")).last
    assert (await ann.do("start sokoban gaps", "d"))["cleared"] == "Level 2 in 1 turn"
    assert await ann.status("level") == "4"
    assert (await ann.do("a")).result == "solved"


@pytest.mark.parametrize("title", ["ok", "error: no (busy)", "? what", "* news", "result: 1-0", "cleared: x in 1 turn"])
async def test_a_title_stays_text(start_local, folder, title):
    (folder / "odd.txt").write_text(f"{title}\n#PoO#\n")
    ann = await (await start_local(shelves=load_shelves(folder))).login("ann")
    assert f" {title}" in (await ann.do("start sokoban odd")).body
    assert (await ann.do("d"))["cleared"] == f"{title} in 1 turn"


async def test_the_fields_for_programs(server, ann):
    other = await server.login("ann")
    await ann.do("start sokoban mine")
    await other.do(f"load {await ann.status('game')}")
    await as_json(other, "format json")
    packs = (await as_json(other, "packs"))["packs"]
    assert packs == [{"name": "Map", "levels": 6}, {"name": "mine", "levels": 2}]
    await ann.do("addd")
    event = json.loads(await other.line())
    assert event["cleared"] == {"stage": "Hall", "turns": 3, "pushes": 2, "map": ["########", "#   P0 #", "########"]}
    assert event["warnings"] == ["cannot move left: a wall is in the way"]
    reply = await as_json(other, "sdd")
    assert reply["map"] == [" #####", "##   #", "#  o #", "#  P #", "######"]
    keys = "stage", "level", "levels", "pack", "turns", "pushes", "on_hole", "warnings"
    assert [reply[key] for key in keys] == ["Room", 2, 2, "mine", 3, 0, True, []]
    history = await as_json(other, "history")
    assert history["lurd"] == "drr"
    assert history["solutions"] == [{"level": 1, "stage": "Hall", "turns": 3, "pushes": 2, "lurd": "rRR"}]


async def test_words_that_a_newcomer_tries_are_commands_and_not_keys(ann):
    await ann.do("start sokoban mine", "dd")
    assert (await ann.do("rules")).body == (await ann.do("help sokoban")).body
    for word, turns in [("hint", "2"), ("undo", "1"), ("REDO", "2"), ("restart", "0"), ("redo", "1"), ("reset", "0")]:
        reply = await ann.do(word)
        assert (reply.body.count("########"), reply.all("warning"), await ann.status("turns")) == (2, [], turns), word


async def test_a_mistyped_command_is_keys_with_one_map_and_names_the_nearest(ann):
    reply = await ann.do("start sokoban mine", "hlep")
    assert (len(reply.all("warning")), reply.body.count("########")) == (4, 2)
    assert reply.body[-1].endswith("`help`?")


async def test_telnets_arrow_keys_are_keys_but_not_within_a_command(ann):
    up, down, right, left = (f"\x1b[{letter}" for letter in "ABCD")
    await ann.do("start sokoban mine 2", f"{right}{up}\x1bOC", f"d{down}{left}")
    assert (await ann.do(f"{up}histo{left}ry")).body[-1] == "rurrdL"


async def test_hints_name_a_push_or_a_dead_end_and_store_nothing(ann):
    assert (await ann.do("start sokoban mine 2", "hint"))["hint"].startswith("push the ball at (3, 2) down")
    assert await ann.status("step") == "0"
    assert "cannot be cleared" in (await ann.do("dd", "hint"))["hint"]
    await ann.do("end")
    assert (await ann.ask("hint")).code == "no-game"


async def test_pages_get_reasons_and_the_level_of_each_best(ann):
    await ann.do("start sokoban mine", "ddd", "end")
    await as_json(ann, "format json")
    [best] = (await as_json(ann, "best mine"))["bests"]
    assert (best["level"], best["turns"]) == (1, 3)
    error = (await as_json(ann, "start sokoban mine 9"))["error"]
    assert [error[key] for key in ("reason", "pack", "levels", "level")] == ["no-such-level", "mine", 2, 9]
    assert (await as_json(ann, "start sokoban none"))["error"]["reason"] == "no-such-pack"
