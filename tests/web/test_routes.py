import asyncio
import re

import pytest

from server.web import listener
from tests.support.lines import PATIENCE_S
from tests.web.site import HTML

AS_JSON = {"Content-Type": "application/json"}


async def test_a_game_is_played_saved_and_loaded_across_a_restart(start_site, db, visit):
    site = await start_site(db)
    ann = await visit(site, "ann")
    assert (await ann.get("/start"))["scores"] == {"white": 38, "black": 38}
    assert (await ann.get("/start")).refusal == (409, "game-running")
    await ann.post("/move", source="e2", target="e4")
    moved = await ann.call("POST", "/move", json={"source": "D7", "target": "d5", "promotion": None})
    assert (await ann.get("/save?name=Zoë's game"))["fen"] == moved["fen"]
    await site.restart()
    assert (await ann.get("/load?game=zoë's game"))["fen"] == moved["fen"]
    assert (await ann.call("POST", "/load", json={"game": 1}))["step"] == 2
    await ann.post("/move", source="e4", target="d5")
    await ann.post("/move", source="d8", target="d5")
    await ann.post("/move", source="b1", target="c3")
    await ann.post("/move", source="d5", target="a2")
    status, ended = await ann.get("/status"), await ann.post("/end")
    assert (status["scores"], status["result"]) == ({"white": 36, "black": 37}, None)
    assert (ended["result"], ended["fen"]) == ("0-1", status["fen"])
    assert (await ann.get("/end")).refusal == (404, "no-game")


async def test_a_pawn_is_promoted(site, visit):
    await (await site.login("ann")).do("start fen 7k/P7/8/8/8/8/8/K7 w - - 0 1")
    ann = await visit(site, "ann")
    assert (await ann.post("/move", source="a7", target="a8")).refusal[0] in range(400, 500)
    assert (await ann.post("/move", source="a7", target="a8", promotion="n"))["fen"].startswith("N6k")


async def test_each_cookie_has_its_own_game_in_front(site, visit):
    first, second = await visit(site, "ann"), await visit(site, "ann")
    games = [(await each.get("/start"))["game"] for each in (first, second)]
    assert [(await each.get("/status"))["game"] for each in (first, second)] == games == [1, 2]


async def test_requests_of_one_cookie_take_turns(ann):
    answers = await asyncio.gather(*(ann.get("/start") for _ in range(5)))
    assert sorted(answer.status for answer in answers) == [200, 409, 409, 409, 409]


async def test_a_solo_game_is_private_and_a_game_between_two_is_not(site, visit):
    ann, bob, eve = await site.login("ann"), await site.login("bob"), await visit(site, "eve")
    await ann.do("start", "challenge bob white")
    await bob.do("accept")
    for path in ("/chess?game=1", "/load?game=1", "/chess?game=77", "/load?game=2", "/sokoban?game=2"):
        assert (await eve.get(path)).refusal == (404, "no-game")
    assert (await eve.get("/chess?game=2"))["players"] == {"white": "ann", "black": "bob"}


async def test_a_browser_gets_pages(site, visit):
    ann = await visit(site)
    assert (await ann.get("/start", HTML)).headers["Location"] == "/"
    assert (await ann.post("/login", HTML, id="ann")).status == 303
    assert (await ann.get("/start", HTML)).headers["Location"] == "/chess?game=1"
    assert "white: 38" in (await ann.get("/status", HTML)).text
    assert "result: 1/2-1/2" in (await ann.get("/end", HTML)).text
    refused = await ann.get("/load?game=<script>", HTML)
    assert refused.status == 404 and "&lt;script&gt;" in refused.text and "<script>" not in refused.text


@pytest.mark.parametrize("path", ["/", "/chess", "/sokoban", "/race", "/nowhere"])
async def test_a_page_has_no_inline_script_and_nothing_from_another_host(ann, path):
    page = await ann.get(path, HTML)
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert not re.search(r"<script(?![^>]* (src=|type=.application/json))| style=| on[a-z]+=|//", page.text)
    for address in re.findall(r'"(/static/[^"]+)"', page.text):
        assert "immutable" in (await ann.get(address)).headers["Cache-Control"]


async def test_bad_bodies_are_refused_and_change_nothing(ann):
    await ann.get("/start")
    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    for headers, body in [
        (AS_JSON, b'{"source": "e2"'),
        (AS_JSON, b'["e2", "e4"]'),
        (AS_JSON, b'{"source": 52, "target": ["e4"]}'),
        (AS_JSON, b'{"source": "\\ud800", "target": "e4"}'),
        (AS_JSON, b'{"source": ' + b"9" * 5000 + b"}"),
        (AS_JSON, b"[" * 50_000),
        (AS_JSON, b"\xff\xfe"),
        ({"Content-Encoding": "gzip"}, b"source=e2&target=e4"),
        ({}, b"source=%ff&target=e4"),
        ({}, b"source=e2"),
        ({}, b"source=e2&target=e4+%400"),
        ({}, b""),
        (multipart, b"source=e2&target=e4"),
        (multipart, b"--x\r\n\r\ne2\r\n--x--\r\n"),
        (multipart, b'--x\r\nContent-Disposition: form-data; name="source"; filename="a"\r\n\r\ne2\r\n--x--\r\n'),
        ({"Content-Type": "multipart/form-data"}, b"e2"),
    ]:
        assert (await ann.call("POST", "/move", headers, data=body)).refusal == (400, "bad-argument"), body[:40]
    assert (await ann.post("/move", source="e2" * 40_000)).refusal == (413, "too-long")
    assert (await ann.get("/chess?game=1e3")).refusal == (400, "bad-argument")
    assert (await ann.get(f"/load?game={10**30}")).refusal == (404, "no-game")
    assert (await ann.post("/login", id="a b")).refusal == (400, "bad-id")
    assert (await ann.get("/ws")).refusal == (400, "bad-argument")
    assert (await ann.get("/static/x/%2e%2e/listener.py")).status == 404
    assert (await ann.get("/status"))["step"] == 0


async def test_broken_http_is_refused_and_a_silent_connection_is_closed(site, start_site, monkeypatch):
    monkeypatch.setattr(listener, "_KEEP_ALIVE_S", 0.1)
    impatient = await start_site()
    for server, sent, answer in [(site, b"GET / HTTP/1.1\r\nno header\r\n\r\n", b"400"), (impatient, b"GET / HT", b"")]:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.http_port)
        writer.write(sent)
        assert (await asyncio.wait_for(reader.read(), PATIENCE_S))[9:12] == answer
        writer.close()


async def test_health_follows_the_database_and_metrics_count(start_site, mariadb, visit):
    site = await start_site(mariadb.empty_schema())
    ann = await visit(site, "ann")
    socket = await ann.connect()
    assert (await ann.get("/healthz")).status == 200
    assert "\nadjourn_websockets 1.0\n" in (await ann.get("/metrics")).text
    await socket.do("start")
    await asyncio.to_thread(mariadb.sql, "DROP DATABASE chess_test")  # it waits for the server's transactions
    for path in ("/healthz", "/status", "/pgn"):
        assert (await ann.get(path)).refusal == (503, "storage")
