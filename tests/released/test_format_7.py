"""A school that was stored in format 7 goes on with its term, on both stores."""

from collections import Counter
from itertools import permutations

import pytest

from harness.released import FORMAT_7
from tests.backup.databases import sql
from tests.programs import require
from tests.released.players import login_to
from tests.support.lines import eventually

GAMES, TOURNAMENTS = FORMAT_7.answers["games"], FORMAT_7.answers["tournaments"]
login = login_to(FORMAT_7)


@pytest.fixture
async def school(db, start_local):
    await FORMAT_7.load(db)
    return await start_local(db)


async def logins(server, users):
    return [await login(server, user) for user in users.split()]


async def boards(teacher, number, round_number=""):
    pairings = (await teacher.do(f"tournament pairings {number} {round_number}"))["pairings"]
    return [board for board in pairings if board["game"]]


async def play_out(teacher, name):
    """White wins each game that is left. Returns the players of every game, White first."""
    number = TOURNAMENTS[name]

    async def show_between_rounds():
        for board in await boards(teacher, number):
            if board["result"] is None:
                await teacher.do(f"result {board['game']} 1-0")
        shown = await teacher.do(f"tournament show {number}")
        return (shown["state"] == "finished" or shown["waits_for"] == "organiser") and shown

    while (shown := await eventually(show_between_rounds))["state"] != "finished":
        await teacher.do(f"tournament next {number}")
    assert shown["ending"] == "played-out"
    rounds = [await boards(teacher, number, each + 1) for each in range(shown["round"])]
    return [(board["white"], board["black"]) for each in rounds for board in each]


async def test_homework_goes_on_where_it_was_left(school):
    teacher, ann, bob, cy, omar = await logins(school, "teacher ann bob cy Omar.K")
    assert (await ann.do("homework week", "Qb8"))["verdict"] == "solved"
    assert (await cy.play("homework, a hint and a skip", "Rh8"))["verdict"] == "solved"
    assert (await bob.play("homework, in the middle of a puzzle", "Rb8"))["verdict"] == "solved"
    assert (await omar.do("homework Mine", "Qh4"))["verdict"] == "solved"

    async def solved(pack):
        return {row["id"]: row["solved"] for row in (await teacher.do(f"progress {pack}"))["progress"] if row["solved"]}

    assert await solved("week") == {"ann": 2, "cy": 2}
    assert await solved("ladders") == {"bob": 1}
    assert await solved("Mine") == {"Omar.K": 1, "Zoë.M": 1}


async def test_the_paused_game_resumes_and_what_the_teacher_decided_stands(school):
    teacher, ann, bob, cy, dee = await logins(school, "teacher ann bob cy dee")
    game = GAMES["paused"]["game"]
    await ann.play("paused")
    assert await ann.refused("Nf3") == "paused"
    await teacher.do(f"resume {game}")
    await bob.play("paused")
    moved = await ann.do("Nf3")
    assert moved["running"] == "black" and moved["clocks"]["black"] > 600_000  # the teacher had added a minute
    assert (await bob.do("resign"))["result"] == "1-0"
    assert (await teacher.do("player ann"))["rating_history"][-1]["game"] == game
    await teacher.do(f"reports close {game}")
    assert (await teacher.do("reports"))["reports"] == []
    assert await cy.refused("say hello") == "muted"
    assert await dee.refused("challenge ann")
    assert (await bob.do("accept cy"))["players"] == {"white": "cy", "black": "bob"}


async def test_the_game_against_the_computer_goes_on_on_its_clock(db, start_local):
    await FORMAT_7.load(db)
    dee = await login(await start_local(db, engine=require("stockfish")), "dee")
    assert (await dee.play("against the computer, on the clock", "Bg2"))["clocks"]["white"] > 500_000

    async def has_answered():
        return (await dee.do("board"))["step"] == 6

    await eventually(has_answered)


async def test_round_robins_end_with_the_games_that_they_still_owed(school):
    teacher = await login(school, "teacher")
    assert Counter(await play_out(teacher, "Double")) == Counter(permutations(["ann", "bob", "cy", "dee"], 2))
    league = await play_out(teacher, "League")
    assert len(league) == len({frozenset(players) for players in league}) == 3


async def test_what_a_pause_stopped_resumes_with_the_same_words(school):
    teacher, omar, zoe, _ = await logins(school, "teacher Omar.K Zoë.M guest")
    assert (await teacher.do("resume Omar.K Zoë.M"))["tournament_numbers"] == [TOURNAMENTS["Lunch"]]
    await zoe.play("paused with its tournament")
    await omar.play("paused with its tournament", "Nc3")
    assert len(await play_out(teacher, "Lunch")) == 3


async def test_the_swiss_goes_on_without_the_removed_pupil(school):
    teacher = await login(school, "teacher")
    games = await play_out(teacher, "Swiss")
    assert len(games) == 3 + 2 + 3 and sum(FORMAT_7.answers["removed"] in players for players in games) == 1


async def test_the_arena_pairs_again_and_the_open_tournament_starts(school):
    teacher, *players = await logins(school, "teacher 박순신 Ida.B")
    for player in players:
        await player.play("arena, running")
    await players[1].do("resign")
    assert (await players[0].hear("start"))["in_tournament"]["number"] == TOURNAMENTS["Arena"]
    standings = (await teacher.do(f"tournament standings {TOURNAMENTS['Arena']}"))["standings"]
    assert [(row["id"], row["points"]) for row in standings] == [("박순신", 4), ("Ida.B", 0)]
    await teacher.do(f"tournament start {TOURNAMENTS['Spring']}")
    [board] = await eventually(lambda: boards(teacher, TOURNAMENTS["Spring"]))
    assert {board["white"], board["black"]} == {"ann", "cy"}


@pytest.mark.parametrize(
    ("change", "stranger_gets"),
    [
        ("SELECT 1", "not-allowed"),
        ("DELETE FROM memberships", None),
        ("UPDATE users SET is_member = 0 WHERE id != 'teacher'", None),
    ],
    ids=["members in groups", "members and no group", "groups and no member in one"],
)
async def test_the_upgrade_closes_a_server_that_had_a_class_list(db, start_local, change, stranger_gets):
    await FORMAT_7.load(db)
    await sql(db, change)
    server = await start_local(db)
    assert (await (await server.connect()).ask("stranger")).code == stranger_gets
    assert (await login(server, "guest")).welcome["user"] == "guest"


async def test_the_room_and_pause_all_know_whose_clocks_run(school):
    teacher = await login(school, "teacher")
    assert {each["id"] for each in (await teacher.do("room"))["people"] if not each["free"]} == {"박순신", "Ida.B"}
    running = {GAMES[name]["game"] for name in ("arena, running", "against the computer, on the clock")}
    assert running <= set((await teacher.do("pause all"))["games"])
