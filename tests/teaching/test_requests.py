"""What the pages ask for, and follow."""

import pytest

from tests.support.programs import PASSWORD, Program, organiser
from tests.teaching.packs import BACK_RANK, EPD, PGN, put
from tests.web.site import PageSocket


@pytest.fixture
async def site(start_site):
    return await start_site(engine="none")


@pytest.fixture
async def ann(site, visit):
    return await PageSocket.open(await visit(site, "ann"))


@pytest.fixture
async def teacher(site, visit):
    await organiser(site)
    return await PageSocket.open(await visit(site, "teacher", PASSWORD))


async def test_an_exercise_takes_the_place_of_the_unfinished_game(site, ann):
    async def games():
        listed = (await (await Program.log_in(site, "ann")).do("games all"))["games"]
        return {each["number"]: each["result"] is not None for each in listed}

    assert (await ann.request("open-pack", pack="starter"))["puzzle"] == 1
    second = await ann.request("open-pack", pack="starter", exercise=7)
    assert second["puzzle"] == 7 and await games() == {second["game"]: False}  # the first was untouched
    await ann.request("play", game=second["game"], command="hint")
    assert (await ann.request("open-pack", pack="starter", exercise=7))["game"] == second["game"]
    for fields, reason in [
        ({"exercise": 8}, "game-would-end"),
        ({"exercise": 201, "may_end": True}, "no-such-puzzle"),
        ({"kind": "sokoban"}, "no-such-pack"),
    ]:
        assert (await ann.refusal("open-pack", pack="starter", **fields))["reason"] == reason
    assert await games() == {second["game"]: False}
    third = await ann.request("open-pack", pack="starter", exercise=8, may_end=True)
    assert await games() == {second["game"]: True, third["game"]: False}


async def test_with_no_pack_named_homework_comes_before_the_last_one_played(site, ann, teacher):
    async def likeliest():
        return (await ann.request("open-pack", kind="puzzle"))["pack"]

    await put(site, "a", PGN)
    await put(site, "b", EPD)
    assert await likeliest() == "Starter"
    await ann.request("open-pack", pack="a")
    assert await likeliest() == "a"
    for pack in "Map", "b":
        await teacher.request("assign", pack=pack, people={"ids": ["ann"]})
    assert await likeliest() == "b"


async def test_a_step_brings_a_page_the_legal_moves_and_a_program_none(site, ann):
    await put(site, "a", PGN)
    game = (await ann.request("open-pack", pack="a"))["game"]
    step = await ann.request("play", game=game, command="move", arguments="Ra7", step=0)
    assert step["verdict"] == "right" and "b1b8" in step["legal"] and "a2a7" not in step["legal"]
    program = await Program.log_in(site, "ann")
    assert "legal" not in program.welcome and sorted(step["legal"]) == (await program.do("moves"))["moves"]


async def test_packs_homework_and_the_grid_are_told_as_they_change(site, ann, teacher):
    await ann.request("list-homework", feed=1)
    await ann.request("list-packs", feed=2, kind="puzzle")
    await teacher.request("list-all-packs", feed=1)
    await put(site, "week", EPD)  # which tells only the database
    await ann.shown(2, lambda reply: reply["packs"][-1] == {"pack": "week", "pack_kind": "puzzle", "size": 2})

    await teacher.request("read-progress", feed=2, pack="week")
    await teacher.request("assign", pack="week", people={"ids": ["ann"]})
    await teacher.shown(1, lambda reply: reply["packs"][-1]["assigned"] == 1)
    game = (await ann.request("open-pack", pack="week"))["game"]
    await ann.request("play", game=game, arguments="Ra8")
    await ann.shown(1, lambda reply: [each["solved"] for each in reply["homework"]] == [1])
    await teacher.shown(2, lambda reply: [row["marks"] for row in reply["progress"]] == ["+"])
    tries = await teacher.request("read-tries", pack="week", id="ann", exercise=1)
    assert (tries["picture"]["fen"], tries["tried"]) == (BACK_RANK, [{"outcome": "solved", "what": "Ra8#"}])

    await teacher.request("remove-pack", pack="week")
    await ann.shown(1, lambda reply: not reply["homework"])


async def test_a_doubted_solution_is_added_only_if_it_is_meant(ann, teacher):
    mated = {"pack": "week", "solution": "Rc7 Rd1", "position": "3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1"}
    doubted = await teacher.request("compose-exercise", **mated, add="unless-doubted")
    assert "added" not in doubted and "the pupil has the other side" in doubted["warnings"][0]
    assert (await teacher.request("compose-exercise", **mated, add="always"))["added"]["number"] == 1
    sound = {"pack": "week", "solution": "Ra8", "position": BACK_RANK, "add": "unless-doubted"}
    assert (await teacher.request("compose-exercise", **sound))["added"]["number"] == 2

    for name, fields in {
        "compose-exercise": sound,
        "list-all-packs": {},
        "remove-pack": {"pack": "week"},
        "assign": {"pack": "week", "people": {"ids": ["ann"]}},
        "read-progress": {"pack": "week"},
        "read-tries": {"pack": "week", "id": "ann", "exercise": 1},
    }.items():
        assert (await ann.refusal(name, **fields))["reason"] == "organisers-only"
