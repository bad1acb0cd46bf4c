"""What the first release stored plays on, on both stores, and keeps the results and rules that it had."""

import pytest

from harness.released import FORMAT_1
from tests.backup.databases import migrate, sql
from tests.programs import require
from tests.released.players import login_to
from tests.support import programs
from tests.support.lines import eventually

GAMES = FORMAT_1.answers["games"]
login = login_to(FORMAT_1)


@pytest.fixture
async def old_db(db):
    await FORMAT_1.load(db)
    return db


async def test_solo_games_play_on(old_db, start_local):
    ann = await login(await start_local(old_db), "ann")
    assert (ann.welcome["user"], ann.welcome["game"]) == ("Ann", FORMAT_1.answers["front"])
    assert (await ann.do("load check", "a6", "move h5 e8"))["result"] == "1-0"
    assert (await ann.play("standard, running after en passant and castling", "axb2"))["last_move"] == "a3b2"
    assert (await ann.play("960, running", "h3"))["step"] == 3
    assert (await ann.do("load boxes", "U", "history"))["lurd"] == "rr"


async def test_the_computer_plays_on(old_db, start_local):
    ann = await login(await start_local(old_db, engine=require("stockfish")), "ann")
    await ann.play("computer, running after a takeback", "Ke2")

    async def has_answered():
        return len((await ann.do("history"))["moves"]) == 4

    assert await eventually(has_answered)


async def test_games_between_two_play_on_by_the_rules_they_began_with(old_db, start_local):
    server = await start_local(old_db)
    ann, bob = await login(server, "ann"), await login(server, "밥")

    await bob.play("takeback with increment, running")
    moved = await ann.play("takeback with increment, running", "Nf3")
    await ann.do("takeback")
    taken_back = await bob.do("takeback")
    assert taken_back["fen"] == GAMES["takeback with increment, running"]["fen"]
    assert taken_back["clocks"]["white"] > moved["clocks"]["white"] - 30_000  # the increment stays
    assert (await bob.do("resign"))["result"] == "1-0"

    await bob.play("adjourned on the clock")
    assert (await ann.play("adjourned on the clock", "c4"))["running"] == "black"
    await bob.do("resign")

    await ann.play("rated, no move yet", "draw")
    assert (await bob.play("rated, no move yet", "draw"))["result"] == "1/2-1/2"
    assert (await (await login(server, "left")).play("no clock, draw on offer", "draw"))["result"] == "1/2-1/2"
    assert (await ann.play("removed opponent, running", "claim"))["result"] == "1-0"


@pytest.mark.parametrize(
    ("sender", "white", "terms"),
    [("cy", "Ann", "no clock"), ("Zoë", "Zoë", "3+2"), ("left", None, "15+10, rated")],
    ids=["challenge", "rematch", "seek"],
)
async def test_what_was_open_can_be_accepted(old_db, start_local, sender, white, terms):
    server = await start_local(old_db)
    await login(server, "left")  # a seek is shown only while its sender is here
    game = await (await login(server, "ann")).do(f"accept {sender}")
    assert set(game["players"].values()) == {"Ann", sender} and white in (None, game["players"]["white"])
    assert game["terms"] == terms and game["game"] > max(old["game"] for old in GAMES.values())


async def test_only_the_added_member_is_one(old_db, start_local):
    server = await start_local(old_db, members_only=True)
    assert (await login(server, "dee")).welcome["user"] == "dee"
    assert (await (await server.connect()).ask("ann")).code == "not-allowed"


async def test_the_result_of_a_rated_game_can_be_corrected(old_db, start_local):
    teacher = await programs.organiser(await start_local(old_db), "head")

    async def ratings():
        return [(await teacher.do(f"player {name}"))["rating"] for name in ("ann", "밥")]

    before = await ratings()  # in game 16, their first, Ann lost 162 points to 밥
    await teacher.do("result 16 void")
    assert await ratings() == [before[0] + 162, before[1] - 162]
    await teacher.do("result 16 1-0")
    ann, bob = await ratings()
    assert before[0] + 162 < ann < before[0] + 324 and before[1] - 324 < bob < before[1] - 162  # by today's deviations
    await teacher.do("result 69 void", "result 69 1/2-1/2")  # her opponent in this one has been removed
    assert (await ratings())[0] != ann


async def test_the_upgrade_finds_the_clocks_that_run(old_db):
    await migrate(old_db)
    running = {GAMES[name]["game"] for name in ("rated, no move yet", "takeback with increment, running")}
    assert {game for (game,) in await sql(old_db, "SELECT game FROM clocks")} == running
