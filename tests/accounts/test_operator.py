"""`adjourn user`, while a server runs."""

import os
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from infra.clock import calendar_ms
from infra.sql import query
from server.cli.shelves import load_shelves
from server.store import members, removal
from tests.accounts.logins import log_in, logged_out, refusal_of, set_password
from tests.pgn.files import game, store_text
from tests.support.servers import run_adjourn


async def test_only_those_added_can_log_in_to_a_members_only_server(start_local, db, operator, tmp_path):
    await (await start_local(db)).login("visitor")
    club = await start_local(db, members_only=True)
    class_list = tmp_path / "7b.csv"
    class_list.write_text("Class 7b\r\nName;Login\r\nZoë M;Zoë\r\nNo One;\r\nZoe L;zoe\r\n", encoding="utf-16")
    added = await operator("add", class_list, "김철수", status=1)
    assert [*added.passwords] == ["Zoë", "zoe", "김철수"]
    assert 'line 4: "No One" has no id' in added.stderr
    for name, password in added.passwords.items():
        assert re.fullmatch("[^01ilo]{8}", password)
        await log_in(club, name, password)
    for name in "visitor", "stranger":
        assert (await (await club.connect()).ask(name)).code == "not-allowed"
    rows = [line.split() for line in (await operator("list")).stdout.splitlines()[1:]]
    assert {name: (member, password) for member, password, _, name in rows} == {
        "visitor": ("no", "no"),
        **dict.fromkeys(added.passwords, ("yes", "yes")),
    }


async def test_adding_an_id_that_exists_keeps_its_games_and_any_password(either, operator):
    ann, bob = await either.login("ann"), await either.login("bob")
    await set_password(ann, "her own")
    await bob.do("start", "e4")
    assert (await operator("add", "-", input="ANN\nbob\n", status=1)).stderr.count("is left out") == 2
    added = await operator("add", "ANN", "bob")
    assert [*added.passwords] == ["bob"] and "keeps their password" in added.stderr
    assert await logged_out(bob)
    assert "....p..." in (await log_in(either, "bob", added.passwords["bob"])).welcome.board
    await ann.do("start")
    await log_in(either, "ann", "her own")
    assert (await either.app.store.users.find("ann")).member


async def test_a_reset_ends_logins_and_lifts_the_throttle(either, operator):
    ann = await either.login("ann")
    await set_password(ann, "forgotten")
    throttle = "UPDATE users SET misses = 20, next_guess_ms = ?"
    await either.app.store.database.write(lambda: query(throttle, calendar_ms() + 30_000))
    reset = await operator("reset-password", "Ann")
    assert await logged_out(ann)
    assert await refusal_of(either, "ann", "forgotten") == "bad-password"
    await log_in(either, "ann", reset.passwords["ann"])


async def test_removal_leaves_the_opponent_whole_and_the_next_owner_nothing(start_local, db, operator):
    club = await start_local(db, shelves=load_shelves(None))
    ann, bob = await club.login("ann"), await club.login("bob")
    await ann.do("start sokoban", "a", "challenge bob 5+0 white rated")
    await bob.do("accept")
    for player, line in (ann, "e4"), (bob, "e5"), (ann, "resign"):
        await player.do(line)
    finished, record = await bob.status("game"), (await bob.do("pgn")).text
    await ann.do("challenge bob")
    await bob.do("accept", "challenge ann")
    rating = await club.app.store.people.find(["bob"])

    assert "with 1 game of their own" in (await operator("remove", "ann")).stdout
    assert await logged_out(ann)
    await club.restart()
    bob = await club.login("bob")
    assert (await bob.do(f"load {finished}", "pgn")).text == record
    assert await club.app.store.people.find(["bob"]) == rating

    heir = await log_in(club, "ann", (await operator("add", "ann")).passwords["ann"])
    assert "challenges you" not in heir.welcome.text and not heir.welcome.board
    assert (await heir.ask(f"load {finished}")).code == "no-game"
    assert "ann" not in (await heir.do("top")).text
    assert await club.app.store.bests.of("ann", "sokoban") == []


async def test_games_go_in_batches_and_a_match_goes_with_its_last_player(either, monkeypatch):
    monkeypatch.setattr(removal, "GAMES_A_BATCH", 2)
    ann, bob = await either.login("ann"), await either.login("bob")
    await ann.do(*["start", "e4", "end"] * 4, "challenge bob")
    await bob.do("accept")
    database = either.app.store.database
    assert [await members.MemberDao(database).remove(name) for name in ("ann", "bob")] == [4, 1]
    for table in "users", "games", "steps", "seats", "matches", "fronts", "sizes":
        assert not await database.read(lambda table=table: query(f"SELECT 1 FROM {table}"))


@pytest.mark.parametrize(("step", "most_steps"), [("e2e4", 50), ("w" * 1800, 5)])
async def test_long_games_go_a_few_steps_at_a_time(store, monkeypatch, step, most_steps):
    async def write_and_count(begin):
        result = await write(begin)
        left.append((await store.database.read(lambda: query("SELECT COUNT(*) FROM steps")))[0][0])
        return result

    await store_text(store, game("Nf3 Nf6 Ng1 Ng8 " * 15 + "*") * 2)
    await store.database.write(lambda: query("UPDATE steps SET step = ?", step))
    write, left = store.database.write, [120]
    monkeypatch.setattr(store.database, "write", write_and_count)
    monkeypatch.setattr(removal, "WEIGHT_A_BATCH", 50 * removal.ROW_WEIGHT)
    assert await store.members.remove("ann") == 2
    assert left[-1] == 0 and max(before - after for before, after in pairwise(left)) <= most_steps


@pytest.mark.parametrize("command", ["add", "reset-password"])
async def test_a_password_that_cannot_be_printed_is_not_stored(server, command):
    def user(*ids, **options):
        return run_adjourn("user", command, *ids, "--db", server.db, **options)

    for name in "ann", "민준", "zoe":
        await server.login(name)
    with Path("/dev/full").open("w") as full:
        no_room = user("zoe", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    closed = user("zoe", preexec_fn=lambda: os.close(1))
    no_letters = user("ann", "민준", "zoe", environment={"PYTHONIOENCODING": "cp1252"})
    for run, why in (no_room, "No space left"), (closed, "is closed"), (no_letters, "cp1252"):
        assert run.returncode == 1 and why in run.stderr.splitlines()[-1]
    assert [(await server.app.store.users.find(name)).password_hash for name in ("민준", "zoe")] == [None, None]
    await log_in(server, *no_letters.stdout.split())


def test_a_slip_is_one_line_and_changes_nothing(tmp_path):
    def user(*arguments):
        return run_adjourn("user", *arguments, "--db", tmp_path / "games.db", cwd=tmp_path)

    user("add", "ann")
    slips = {
        ("add", "bob", "no good"): "An id holds only",
        ("add", "bob", "missing.csv"): "cannot read missing.csv",
        ("remove", "ann", "bob"): 'nobody has the id "bob"',
        ("reset-password", "ann", "bob"): 'nobody has the id "bob"',
    }
    for arguments, why in slips.items():
        run = user(*arguments)
        assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
        assert why in run.stderr
    assert [line.split()[-1] for line in user("list").stdout.splitlines()] == ["id", "ann"]


def test_a_mistyped_database_is_not_created_in_silence(tmp_path):
    typo = tmp_path / "typo.db"
    assert "there is no database" in run_adjourn("user", "list", "--db", typo).stderr and not typo.exists()
    assert "created the database" in run_adjourn("user", "add", "ann", "--db", typo).stderr
