"""What a removal ends, and what it must leave alone."""

import asyncio

import pytest

from infra.sql import query
from tests.club.table import play
from tests.organising.lesson import paired
from tests.support.lines import eventually
from tests.support.programs import organiser, programs
from tests.support.servers import run_adjourn


async def test_a_removed_players_game_is_void_and_frees_the_opponent(either):
    teacher, ann, bob = await paired(either, "5+0 rated")
    await play(ann, bob, "e4 e5")
    await teacher.do("remove bob")
    await ann.hear("step", result="*")
    assert (await ann.do("player"))["rating"] == 1500
    await teacher.do("pair ann teacher 5+0")


async def test_a_removed_player_forfeits_a_tournament_game(server):
    teacher, (ann, _) = await organiser(server), await programs(server, "ann bob")
    await teacher.do("tournament new Cup swiss 1 manual", "tournament join 1 ann bob", "tournament start 1")
    await ann.hear("start")
    await teacher.do("remove ann")
    assert [board["result"] for board in (await teacher.do("tournament pairings 1"))["pairings"]] == ["-/+"]


@pytest.mark.parametrize("is_running", [True, False])
async def test_the_shells_removal_ends_the_game_too(server, is_running):
    _, ann, bob = await paired(server)
    await play(ann, bob, "e4 e5")
    if not is_running:
        await server.stop()
    assert (await asyncio.to_thread(run_adjourn, "user", "remove", "bob", "--db", server.db)).returncode == 0
    if not is_running:
        await server.start()
    [ann] = await programs(server, "ann")

    async def is_void():
        return (await ann.do("status"))["result"] == "*"

    await eventually(is_void)


async def test_nobody_with_a_part_in_an_open_report_is_removed(either):
    teacher, _, _ = await paired(either)
    cy, dee, _ = await programs(either, "cy dee eve")
    await cy.do("watch 1", "say nobody likes you")
    await dee.do("report 1 cy is unkind")
    for name in ("ann", "cy", "dee"):
        assert await teacher.refused(f"remove eve {name}") == "still-reported"
    assert not (await teacher.do("player eve"))["suspended"]
    await teacher.do("reports close 1", "remove ann cy dee eve")


async def test_the_talk_of_a_reported_game_is_kept_until_the_report_is_closed(either):
    teacher, ann, bob = await paired(either)
    await bob.do("say nobody likes you")
    await ann.do("report 1")
    await either.app.store.database.write(lambda: query("UPDATE talk SET at_ms = 0"))
    await either.app.store.talk.forget_old()
    assert len((await teacher.do("talk 1"))["talk"]) == 1
    assert (await teacher.do("reports close 1", "talk 1"))["talk"] == []


@pytest.mark.parametrize("line", ["group 7b add ann", "name ann Ann Lee", "unmute ann", "block ann"])
async def test_a_change_that_races_a_removal_finds_no_such_id(either, monkeypatch, line):
    teacher, _ = await organiser(either), await programs(either, "ann")
    people, find = either.app.store.people, either.app.store.people.find

    async def found_and_then_removed(user_ids):
        found = await find(user_ids)
        await either.app.store.members.remove("ann")
        return found

    monkeypatch.setattr(people, "find", found_and_then_removed)
    assert await teacher.refused(line) == "no-such-id"
