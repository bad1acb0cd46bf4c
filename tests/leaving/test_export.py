"""All that is held on a child, as one document."""

import asyncio
import contextlib
import io
import json
import re
import sqlite3
import zipfile

import chess.pgn
import pytest

from infra.sql import query
from server.games.refusal import Refusal
from server.play.people.accounts import read_user
from server.store import personal_data
from server.store.migrations import latest_version, statements_between
from server.store.personal_data import EXCUSED, SECTIONS
from tests.leaving.school import zebedee_and_bob
from tests.support import programs
from tests.support.programs import PASSWORD
from tests.support.servers import run_adjourn


def test_every_table_that_refers_to_users_is_exported_or_excused():
    with contextlib.closing(sqlite3.connect(":memory:")) as schema:
        for statement in statements_between("sqlite", 0, latest_version()):
            schema.execute(statement)
        columns = schema.execute("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c").fetchall()
        keys = schema.execute(
            'SELECT t.name, k."table" FROM sqlite_master t, pragma_foreign_key_list(t.name) k'
        ).fetchall()
    personal = {table for table, column in columns if column == "user_id"} | {
        table for table, to in keys if to == "users"
    }
    assert personal | {"users"} == {section.table for section in SECTIONS} | EXCUSED.keys()
    for table, column in columns:
        sections = [each for each in SECTIONS if each.table == table]
        named = " ".join(" ".join([*each.columns, *each.key, each.whose, *each.withheld]) for each in sections)
        assert not sections or column in re.findall(r"\w+", named), f"{table}.{column} is neither shown nor withheld"


async def test_the_document_holds_what_is_the_childs_and_no_other_name_or_secret(start_site, visit, db, monkeypatch):
    monkeypatch.setattr(personal_data, "_ROWS_A_READ", 2)
    site = await start_site(db)
    teacher, zebedee, bob = await zebedee_and_bob(site)
    await bob.do("say what bob said")
    await zebedee.do("say one", "say two", "say bye Robert Marsh", "save My first", "block bob", "report 1 unfair")
    await zebedee.do("start sokoban", "d", "end", "start", "e4")
    await site.app.archive.import_pgn(read_user("zebedee"), io.BytesIO(b'[White "Marsh, Robert"] 1. d4 *'))
    await teacher.do("assign Starter group:7a due 2099-01-15", "assign Map zebedee")
    await teacher.do("tournament new Cup swiss 1", "tournament join 1 zebedee bob")
    await site.app.store.days_here.add(["zebedee"], 86_400_000)
    await teacher.do("tournament start 1", "mute zebedee", "reset-password zebedee")

    answer = await (await visit(site, "teacher", PASSWORD)).get("/person.json?id=zebedee")

    assert answer.headers["Content-Disposition"] == 'attachment; filename="adjourn-Zebedee.json"'
    assert not re.search("Robert|Marsh|what bob said|scrypt", answer.text)
    assert (answer["account"]["id"], answer["account"]["has_password"]) == ("Zebedee", True)
    assert (answer["profile"]["real_name"], answer["profile"]["muted_until"]) == ("Quentin Xylo", "no end")
    assert answer["classes"] == [{"class": "7a"}] and 1000 < answer["rating"]["rating"] < 1500
    assert [line["text"] for line in answer["talk"]] == ["one", "two", "bye (someone else)"]
    assert [len(answer[name]) for name in ("own_homework", "reports_made", "blocks", "tournament_boards")] == [1] * 4
    assert answer["class_homework"] == [{"class": "7a", "pack": "starter", "due": "2099-01-15"}]
    assert answer["days_here"][0]["first"] == "1970-01-02T00:00:00Z"
    assert answer["tournaments"][0]["name"] == "Cup" and answer["log"][-1]["deed"] == "export"
    games = {game["game"]: game for game in answer["games"]}
    assert sorted(games) == [1, 2, 3, 4, 5] and games[1]["saved_as"] == "My first"
    assert str(chess.pgn.read_game(io.StringIO(games[1]["pgn"])).mainline_moves()).startswith("1. e4 e5")
    assert len(games[2]["steps"]) == 1 and games[2]["setup"]["pack"] == "Map"


async def test_a_teacher_downloads_only_what_is_theirs_to_read(start_site, visit, db):
    site = await start_site(db)
    head, _, bob = await zebedee_and_bob(site)
    await head.do("group 8b add bob")
    for name, group in (("kim", "7a"), ("lee", "8b")):
        await programs.teacher(site, name)
        await head.do(f"group {group} share {name}")
    kim, lee, pupil = [await visit(site, *each) for each in (("kim", PASSWORD), ("lee", PASSWORD), ["zebedee"])]
    assert [(await each.get("/person.json?id=bob")).status for each in (kim, lee)] == [403, 403]
    await head.do("group 8b remove bob", "pair kim bob")
    await bob.do("report 1 about a classmate", "report 2 about a teacher")
    theirs, whole = [await each.get("/person.json?id=bob") for each in (kim, await visit(site, "teacher", PASSWORD))]
    assert [[report["game"] for report in each["reports_made"]] for each in (theirs, whole)] == [[1], [1, 2]]
    assert "8b" in whole.text and "8b" not in theirs.text and "7a" in str(theirs["log"]) and theirs["left_out"]
    async with kim.session.get(f"{kim.origin}/people.zip?ids=zebedee+bob") as response:
        files = zipfile.ZipFile(io.BytesIO(await response.read()))
    assert [json.loads(files.read(name))["account"]["id"] for name in files.namelist()] == ["Zebedee", "bob"]
    assert (await kim.get("/person.json?id=lee")).status == 403
    assert (await kim.get("/person.json?id=bob", {"Sec-Fetch-Site": "cross-site"})).status == 403
    await head.do("group 7a unshare kim")
    for address in ("/person.json?id=zebedee", "/people.zip?ids=bob+zebedee"):
        assert [(await each.get(address)).status for each in (kim, lee, pupil, await visit(site))] == [
            403,
            403,
            403,
            401,
        ]
    browser = await visit(site, "teacher", PASSWORD)
    assert [(await browser.get(f"/person.json{wrong}")).status for wrong in ("", "?id=nobody", "?id=a/b")] == [400] * 3


async def test_a_document_is_not_finished_once_a_removal_has_begun(server):
    teacher, _, _ = await zebedee_and_bob(server)
    pieces = server.app.leavers._export.document(read_user("zebedee"))
    await anext(pieces)
    await teacher.do("remove zebedee")
    with pytest.raises(Refusal, match="incomplete"):
        [piece async for piece in pieces]


async def test_the_shell_exports_a_damaged_game_as_its_steps(server):
    await zebedee_and_bob(server)
    await server.app.store.database.write(lambda: query("UPDATE steps SET step = 'e2e9' WHERE number = 2"))
    done = await asyncio.to_thread(run_adjourn, "user", "export", "ZEBEDEE", "--db", server.db)
    [game] = json.loads(done.stdout)["games"]
    assert done.returncode == 0 and game["problem"] and [each["step"] for each in game["steps"]][:2] == ["e2e4", "e2e9"]
