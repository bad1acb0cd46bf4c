"""What the first release stored opens whole on both stores, and keeps the results and rules that it had."""

import asyncio
import hashlib
import re

import aiohttp
import pytest

from bench.format_1 import ANSWERS, EXPORT, load_format_1
from server.store.migrations import statements_between
from tests.programs import require
from tests.support import programs
from tests.support.lines import eventually
from tests.support.servers import run_adjourn

GAMES = ANSWERS["games"]
SCHEMA_DIGESTS = {
    "sqlite": "90e94582d9456e54afdc2c2d617f38dac2e9349b7bb71b27191d277da39eaa35",
    "mysql": "93c7253728963802d08d00d1573d8a8174f4dcf8ee8faf60f14d5e8de206db32",
}


class Program(programs.Program):
    async def play(self, name, *lines):
        return await self.do(f"load {GAMES[name]['game']}", *lines)


async def login(server, user_id):
    program = Program(await server.connect())
    program.welcome = await program.do("format json", user_id)
    return program


def only_fields_of(old, new):
    """`new` without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict) and old:
        return {key: only_fields_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [only_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def pgn_games(text):
    """Each game's tags and moves. The comment before the result is left out, since it is prose."""
    games = []
    for tags, moves in re.findall(r"((?:^\[\w+ \".*\n)+)\n((?:.+\n)+)", text, re.MULTILINE):
        moves = re.sub(r"\{[^}%]*\} (\S+)$", r"\1", " ".join(moves.split()))
        games.append({"tags": dict(re.findall(r'\[(\w+) "(.*)"\]', tags)), "moves": moves})
    return games


@pytest.fixture
async def old_db(db):
    await load_format_1(db)
    return db


@pytest.mark.parametrize("dialect", SCHEMA_DIGESTS)
def test_the_released_migration_is_unchanged(dialect):
    digest = hashlib.sha256(";".join(statements_between(dialect, 0, 1)).encode()).hexdigest()
    assert digest == SCHEMA_DIGESTS[dialect], "a change to the schema is a new migration"


async def test_every_game_and_list_is_as_the_release_showed_it(old_db, start_local):
    ann = await login(await start_local(old_db), "ann")
    assert (ann.welcome["user"], ann.welcome["game"]) == ("Ann", ANSWERS["front"])
    for command, listed in ANSWERS["lists"].items():
        assert only_fields_of(listed, await ann.do(command)) == listed, command
    for name, shown in GAMES.items():
        now = await ann.play(name, "board") | await ann.do("status") | await ann.do("history")
        assert only_fields_of(shown, now) == shown, name


def test_the_export_keeps_its_tags_and_moves(old_db):
    run = run_adjourn("pgn", "export", "--id", "ann", "--db", old_db)
    assert (run.returncode, run.stderr) == (0, "")
    released = pgn_games(EXPORT)
    assert len(released) == sum(game["kind"] == "chess" for game in GAMES.values())
    assert only_fields_of(released, pgn_games(run.stdout)) == released


async def test_solo_games_play_on(old_db, start_local):
    ann = await login(await start_local(old_db), "ann")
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


async def test_passwords_and_the_cookie_still_hold(old_db, start_process):
    server = await asyncio.to_thread(start_process, old_db)
    for user_id, password in ANSWERS["passwords"].items():
        program = await login(server, user_id)
        assert (await program.ask("wrong"))["error"]["code"] == "bad-password"
        assert (await (await login(server, user_id)).do(password))["user"] == user_id
    headers = {"Cookie": ANSWERS["cookie"], "Accept": "application/json"}
    async with aiohttp.request("GET", f"http://127.0.0.1:{server.http_port}/chess", headers=headers) as response:
        assert (await response.json())["last_move"] == "g1f3"


async def test_only_the_added_member_is_one(old_db, start_local):
    server = await start_local(old_db, members_only=True)
    assert (await login(server, "dee")).welcome["question"] == "password"
    assert (await (await server.connect()).ask("ann")).code == "not-allowed"


async def test_the_result_of_a_rated_game_can_be_corrected(start_local, db):
    await load_format_1(db)
    teacher = await programs.organiser(await start_local(db), "head")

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
