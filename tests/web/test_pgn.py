import asyncio
import gzip
import io
import socket

import aiohttp
import pytest

from infra.sql import query
from server.play.people.limits import Limits
from server.web import pgn, spool
from server.web.spool import Spool
from tests.pgn.files import exported, game, store_text
from tests.support.lines import PATIENCE_S, eventually

GAME = '[White "Zoë"]\n[Black "<b>Max</b>"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n\n'
WORDY = game(f"1. e4 {{{'word ' * 40_000}}} *")  # 200 kB
JUNK = gzip.compress(b"1. e4 " + b"$1\n" * 10 * 2**20)  # slow to read, and not refused


@pytest.fixture
async def begin():
    """Sends the start of a request to /pgn, and gives its streams. Little is buffered on the way back."""
    writers = []

    async def begin(caller, method, *headers, body=b"", version="1.1"):
        [cookie], raw = caller.session.cookie_jar, socket.socket()
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        raw.connect(("127.0.0.1", int(caller.origin.rpartition(":")[2])))
        reader, writer = await asyncio.open_connection(sock=raw)
        head = [f"{method} /pgn HTTP/{version}", "Host: localhost", f"Cookie: adjourn={cookie.value}", *headers]
        writer.write("\r\n".join([*head, "", ""]).encode() + body)
        writers.append(writer)
        return reader, writer

    yield begin
    for writer in writers:
        writer.close()


@pytest.fixture
def uploads(monkeypatch):
    """Those that have a temporary file, on any server started from now on."""
    shared = Spool()
    monkeypatch.setattr(pgn, "Spool", lambda: shared)
    return shared._uploads


async def status_of(reader):
    return int((await asyncio.wait_for(reader.readline(), PATIENCE_S)).split()[1])


async def until_reset(reader):
    received = b""
    with pytest.raises(ConnectionResetError):
        while chunk := await asyncio.wait_for(reader.read(2**20), PATIENCE_S):
            received += chunk
    return received


async def end_the_login(site, caller, how):
    if how == "logout":
        await caller.post("/logout")
    elif how == "password":
        await site.app.store.members.replace_password("ann", "a hash")
    else:
        await site.app.store.members.remove("ann")
        await site.login("ann")


async def test_pgn_goes_up_as_a_body_or_a_form_and_comes_down(ann):
    sent = await ann.call("POST", "/pgn", data=(GAME + GAME.replace("e5", "e4")).encode("latin-1"))
    assert (sent["imported"], sent["skipped"]) == (1, 1) and "game 2 is skipped" in sent["lines"][1]
    form = aiohttp.FormData({"note": "no game"})
    form.add_field("file", GAME.replace("e4", "d4").encode("utf-8-sig"), filename="games.pgn")
    assert (await ann.call("POST", "/pgn", data=form))["lines"] == ["Imported 1 game."]
    assert (await ann.get("/pgn")).text.count('[White "Zoë"]') == 2


async def test_an_upload_names_its_guess_and_can_be_sent_again_in_another_encoding(ann):
    data = (game(White="Петров") + game("1. Sf3 *")).encode("cp1251")
    sent = await ann.call("POST", "/pgn", data=data)
    assert (sent["imported"], sent["guessed_encoding"], sent["guessed_sample"]) == (1, "cp1252", "Ïåòðîâ")
    assert "encoding=" in sent["lines"][-1] and "cp1251" in [each["name"] for each in sent["encodings"]]
    [remark] = sent["remarks"]
    assert [remark[key] for key in ("game", "line", "reason", "found")] == [2, 6, "piece-letters", "1. Sf3"]
    assert "German" in remark["languages"] and remark["message"] == f"line 6: game 2 is skipped: {remark['text']}"
    assert sent["summary"] == "Imported 1 game. 1 game was skipped."
    for counts in (0, 1, 0), (0, 0, 1):
        sent = await ann.call("POST", "/pgn?encoding=cp1251", data=data)
        assert (sent["imported"], sent["corrected"], sent["already_there"]) == counts
        assert sent["guessed_encoding"] is None
    assert (await ann.get("/pgn")).text.count('[White "Петров"]') == 1
    for name in "klingon", "zlib", "unicode_escape", "undefined", "a%00b", "utf-16":
        assert (await ann.call("POST", f"/pgn?encoding={name}", data=data)).refusal == (400, "bad-argument")


async def test_an_upload_that_runs_out_of_room_says_what_it_stored(site, ann, monkeypatch):
    async def room(user_id):
        return 500_000

    monkeypatch.setattr(site.app.archive._storage, "room", room)
    sent = await ann.call("POST", "/pgn", data=WORDY * 3)
    assert (sent.refusal, sent["imported"]) == ((403, "not-allowed"), 2)
    sent = await ann.call("POST", "/pgn", data=WORDY * 3)
    assert (sent.status, sent["imported"], sent["already_there"]) == (200, 1, 2)


async def test_an_upload_is_bounded_and_needs_a_login_and_a_game(site, ann, visit, monkeypatch):
    async def with_no_length():
        yield GAME.encode() * 100

    monkeypatch.setattr(pgn, "LARGEST_UPLOAD", 1000)
    for body in (io.BytesIO(GAME.encode() * 100), with_no_length()):
        assert (await ann.call("POST", "/pgn", data=body)).refusal == (413, "too-long")
    assert (await ann.call("POST", "/pgn", data=b"")).refusal == (400, "bad-argument")
    assert (await (await visit(site)).call("POST", "/pgn", data=GAME)).status == 401
    assert (await ann.get("/pgn")).text == ""


async def test_an_upload_that_the_database_cuts_short_says_how_far_it_came(site, ann):
    await site.app.store.database.write(lambda: query("DROP TABLE steps"))
    sent = await ann.call("POST", "/pgn", data=GAME)
    assert sent.refusal == (503, "storage")
    assert sent["error"]["message"].endswith("after 0 games of the file, and the next few may be stored too.")


async def test_the_oldest_stalled_upload_makes_way_and_an_id_has_one(uploads, site, ann, visit, begin, monkeypatch):
    monkeypatch.setattr(spool, "BLOCKS", 20)
    stalled = []
    for number in range(20):
        hog = await visit(site, f"hog{number}")
        stalled.append((await begin(hog, "POST", "Content-Length: 9999", body=b" "))[0])
        await eventually(lambda: len(uploads) == len(stalled))
    assert (await hog.call("POST", "/pgn", data=GAME)).refusal == (503, "busy")
    assert (await ann.call("POST", "/pgn", data=GAME))["imported"] == 1
    assert (await ann.get("/pgn")).text.count("[Event ") == 1
    assert (await status_of(stalled[0]), len(uploads)) == (503, 19)


async def test_large_files_that_are_being_read_leave_room_for_small_ones(uploads, site, ann, visit, begin, monkeypatch):
    monkeypatch.setattr(spool, "BLOCKS", 16)
    zipped = {"Content-Encoding": "gzip"}
    await begin(await visit(site, "hog"), "POST", "Content-Encoding: gzip", f"Content-Length: {len(JUNK)}", body=JUNK)
    await eventually(lambda: any(each.whole for each in uploads))
    assert (await (await visit(site, "pig")).call("POST", "/pgn", zipped, data=JUNK)).refusal == (503, "busy")
    assert (await ann.call("POST", "/pgn", data=GAME))["imported"] == 1


async def test_an_import_ends_with_its_connection(uploads, site, ann, begin):
    body = gzip.compress(b"1. e4 " + b"$1\n" * 5 * 2**20 + GAME.encode())
    _, writer = await begin(ann, "POST", "Content-Encoding: gzip", f"Content-Length: {len(body)}", body=body)
    await eventually(lambda: any(each.whole for each in uploads))
    writer.close()
    await eventually(lambda: not uploads)
    assert await exported(site.app.store) == []


@pytest.mark.parametrize("how", ["logout", "password", "removal"])
async def test_an_upload_ends_with_its_login(uploads, site, ann, begin, how):
    reader, writer = await begin(ann, "POST", f"Content-Length: {len(GAME.encode())}")
    await eventually(lambda: uploads)
    await end_the_login(site, ann, how)
    writer.write(GAME.encode())
    assert await status_of(reader) == 401
    assert await exported(site.app.store) == []


@pytest.mark.parametrize("how", ["logout", "password", "removal"])
async def test_a_download_ends_with_its_login(site, ann, begin, how):
    await store_text(site.app.store, WORDY * 50)
    reader, _ = await begin(ann, "GET", "Connection: close")
    assert await status_of(reader) == 200
    await end_the_login(site, ann, how)
    await store_text(site.app.store, game(White="Later"))
    assert b"Later" not in await until_reset(reader)


async def test_over_http_1_0_a_whole_export_is_closed_and_a_cut_one_is_reset(site, ann, begin):
    await store_text(site.app.store, WORDY * 50)
    reader, _ = await begin(ann, "GET", version="1.0")
    assert (await asyncio.wait_for(reader.read(), PATIENCE_S)).count(b"[Event ") == 50
    reader, _ = await begin(ann, "GET", version="1.0")
    assert await status_of(reader) == 200
    await site.app.store.database.write(lambda: query("ALTER TABLE steps RENAME TO away"))
    assert (await until_reset(reader)).count(b"[Event ") < 50


async def test_an_export_is_reset_when_the_server_is_killed(start_process, visit, begin):
    ann = await visit(server := start_process(), "ann")
    await ann.call("POST", "/pgn", data=io.BytesIO(WORDY.encode() * 50))
    reader, _ = await begin(ann, "GET", version="1.0")
    assert await status_of(reader) == 200
    server.kill()
    assert (await until_reset(reader)).count(b"[Event ") < 50


async def test_an_upload_counts_against_the_bound_as_it_is_unpacked(start_site, visit):
    ann = await visit(await start_site(limits=Limits(max_storage=1)), "ann")
    sent = await ann.call("POST", "/pgn", {"Content-Encoding": "gzip"}, data=gzip.compress(WORDY.encode() * 20))
    assert sent.refusal == (403, "not-allowed") and "kept 5 of" in sent["error"]["message"]
    assert (await ann.get("/pgn")).text.count("[Event ") == 5
