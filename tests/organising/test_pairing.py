"""Starting games for others, and seeing the room."""

import asyncio

from server.store.glicko import Rating
from server.store.ratings import start_ratings
from tests.club.table import leave, play
from tests.organising.lesson import paired
from tests.support.programs import Program, organiser, programs


def seated(reply):
    return sorted(sorted([game["white"], game["black"]]) for game in reply["games"])


async def test_a_group_is_paired_by_rating_and_the_rest_are_named(either):
    teacher, _, _ = await paired(either)
    pupils, store = await programs(either, "a b c d gone"), either.app.store
    ratings = {"a": Rating(800), "b": Rating(1900), "c": Rating(850), "d": Rating(2000)}
    await store.database.write(lambda: start_ratings(store.database.dialect, ratings))
    await leave(either, pupils.pop(), "gone")
    await pupils[0].do("seek 3+0", "block c")
    await teacher.do('group "Year 4" add a,b, c d gone ann')
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    reply = await teacher.do(f'pair group:"year 4" 10+0 fen {fen}')
    assert seated(reply) == [["a", "c"], ["b", "d"]]
    assert [(each["id"], each["why"]) for each in reply["left_over"]] == [("ann", "playing"), ("gone", "away")]
    assert [(await each.hear("start"))["fen"] for each in pupils] == [fen] * 4
    assert (await pupils[0].do("lobby"))["sent"] == []
    assert (await teacher.do('pair group:"Year 4" 10+0'))["games"] == []


async def test_everyone_online_is_paired_but_the_organisers(server):
    teacher, _ = await organiser(server), await programs(server, "a b all")
    reply = await teacher.do("pair all")
    assert len(reply["games"]) == 1 and [each["why"] for each in reply["left_over"]] == ["odd"]
    assert (await teacher.do("pair all b 1+0"))["games"][0]["white"] == "all"


async def test_free_means_in_no_unpaused_game_with_a_clock(either):
    teacher, ann, bob = await paired(either)
    await programs(either, "cy")
    assert (await teacher.ask("pair cy ann"))["error"]["code"] == "game-running"
    await teacher.do("pause 1", "pair cy ann", "pair bob cy", "resume 1")
    assert (await ann.hear("start"))["players"] == {"white": "cy", "black": "ann"}
    await bob.hear("start")
    for each in (ann, bob):
        await each.do("load 1")
    await play(ann, bob, "adjourn adjourn")
    await teacher.do("pair ann bob 1+0")


async def test_one_who_is_away_or_in_a_question_finds_the_game(server):
    teacher, (ann, bob) = await organiser(server), await programs(server, "ann bob")
    await leave(server, bob, "bob")
    await ann.do("start race")
    [game] = (await teacher.do("pair ann bob 5+0"))["games"]
    assert (await ann.hear("waiting"))["waiting"] == game["game"]
    assert (await Program.log_in(server, "bob")).welcome["game"] == game["game"]


async def test_two_organisers_at_once_seat_nobody_twice(start_node):
    here, there = await start_node(), await start_node()
    teachers = [await organiser(here), await organiser(there, "head")]
    pupils = [*await programs(here, "a b c"), *await programs(there, "d e f")]
    await teachers[0].do("group 4b add a b c d e f")
    replies = await asyncio.gather(*(each.do("pair group:4b 5+0") for each in teachers))
    assert sorted(name for reply in replies for pair in seated(reply) for name in pair) == [*"abcdef"]
    for each in pupils:
        await each.hear("start")
    assert len((await teachers[1].do("wall 4b"))["boards"]) == 3


async def test_what_cannot_be_paired_is_named(server):
    teacher, _ = await organiser(server), await programs(server, "ann bob eve")
    await teacher.do("suspend eve")
    for line, reason in [
        ("pair ann nobody", "no-such-id"),
        ("pair ann ANN", "paired-with-self"),
        ("pair ann bob white", "paired-colour"),
        ("pair group:5z", "no-such-group"),
        ("pair ann", "bad-argument"),
        ("pair all 5+999", "bad-argument"),
        ('pair group:"4b', "bad-argument"),
        ("pair ann eve", "player-suspended"),
    ]:
        error = (await teacher.ask(line))["error"]
        assert reason in (error.get("reason"), error["code"]), line
    assert (await teacher.do("watch"))["running_games"] == []


async def test_the_room_and_the_wall(either, time):
    teacher, ann, bob = await paired(either)
    _, dee, _ = await programs(either, "cy dee eve")
    await leave(either, dee, "dee")
    await teacher.do("group 4b add ann cy dee", "name cy Cy Twombly", "mute cy 1h")
    await play(ann, bob, "e4 e5")
    people = (await teacher.do("room 4b"))["people"]
    assert [(each["id"], each["doing"]) for each in people] == [("ann", "playing"), ("cy", "free"), ("dee", "away")]
    assert people[0]["games"][0]["game"] == 1 and people[1]["real_name"] == "Cy Twombly" and people[1]["muted"]
    assert len((await teacher.do("room"))["people"]) == 6
    await teacher.do("pair eve teacher")
    time.advance(10)
    [board] = (await teacher.do("wall group:4b"))["boards"]
    assert (board["last_move"], board["running"], board["clocks"]["white"]) == ("e7e5", "white", 290_000)
    fen = (await ann.do("Nf3"))["fen"]
    assert [each["fen"] == fen for each in (await teacher.do("wall"))["boards"]] == [True, False]
    await ann.do("resign")
    assert (await teacher.do("wall 4b"))["boards"] == []
    assert [await teacher.refused(f"{word} 9z") for word in ("room", "wall")] == ["no-such-group"] * 2
