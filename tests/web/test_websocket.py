import asyncio
import re
import socket
import sys

import aiohttp
import pytest

from harness.processes import ROOT
from server.play.events import Said
from server.play.people.limits import Limits
from server.web import websocket
from tests.support.failures import fail_once
from tests.support.lines import PATIENCE_S, eventually


async def test_it_speaks_as_format_json_does_and_one_id_sees_both_move(site, ann):
    browser, lines = await ann.connect(), await site.login("ann")
    assert browser.greeting["user"] == "ann"
    await browser.do("start", "e4")
    await lines.do("load 1", "e5")
    assert (await browser.hear("step"))["last_move"] == "e7e5"
    assert (await browser.ask("Nf3 @1:1"))["error"]["code"] == "stale"
    assert (await browser.do("Nf3 @1:2"))["step"] == 3
    await lines.hear("g1 to f3")
    assert (await ann.get("/status"))["step"] == 3
    assert (await browser.ask("quit"))["bye"] and await browser.closed() == 1000


async def test_a_greeting_that_fails_says_why_and_closes(site, ann, monkeypatch):
    fail_once(monkeypatch, site.app.store.challenges, "sent_to")
    browser = await ann.connect()
    assert browser.greeting["error"]["code"] == "storage" and await browser.closed() == 1000
    assert "ann" not in site.app.presence
    assert (await ann.connect()).greeting["user"] == "ann"


async def test_the_address_chooses_the_game_in_front(site, ann):
    await (await ann.connect()).do("start", "adjourn", "start sokoban")
    assert (await ann.connect()).greeting["kind"] == "sokoban"
    assert "game" not in (await ann.connect("?game=0")).greeting
    missing = (await ann.connect("?game=9")).greeting
    assert (missing["user"], missing["error"]["code"]) == ("ann", "no-game")
    assert (await ann.get("/status"))["game"] == 2
    assert (await ann.connect("?game=1")).greeting["kind"] == "chess"
    assert (await ann.get("/status"))["game"] == 1
    assert (await site.login("ann")).welcome.last == "ok chess"


async def test_the_greeting_has_the_name_of_the_game_in_front(ann):
    await (await ann.connect()).do("start", "save club night", "adjourn", "start")
    assert [(await ann.connect(query)).greeting["name"] for query in ("", "?game=1", "")] == [None, *["club night"] * 2]


async def test_commands_sent_ahead_are_answered_in_order(ann):
    browser = await ann.connect()
    for line in ["start", *["Nf3", "Nf6", "Ng1", "Ng8"] * 10]:
        await browser.raw.send_str(line)
    assert [(await browser.read())["step"] for _ in range(41)] == list(range(41))


async def test_bad_messages_are_refused_and_a_huge_one_closes(site, ann):
    browser = await ann.connect()
    await browser.raw.send_bytes(b"start")
    assert (await browser.read())["error"]["code"] == "bad-argument"
    for line, code in [("start\nend", "bad-argument"), ('{"start"', "unknown-command"), ("é" * 40_000, "too-long")]:
        assert (await browser.ask(line))["error"]["code"] == code
    cars = ",".join(f"c{number}" for number in range(50))
    assert len((await browser.do(f"start race {cars} 200\r\n"))["rounds"]) == 200  # a reply of over 64 KiB
    await browser.raw.send_str("x" * (websocket.LARGEST_MESSAGE + 1))
    await eventually(lambda: "ann" not in site.app.presence)


async def test_a_peer_that_answers_no_ping_is_dropped(site, ann, monkeypatch):
    monkeypatch.setattr(websocket, "HEARTBEAT_S", 0.05)
    silent = await ann.session.ws_connect(f"{ann.origin}/ws", autoping=False)
    async with asyncio.timeout(PATIENCE_S):
        assert aiohttp.WSMsgType.PING in [frame.type async for frame in silent]  # even before a slow greeting
    await eventually(lambda: "ann" not in site.app.presence)


async def test_a_peer_that_stops_reading_is_dropped_and_the_others_go_on(site, visit, monkeypatch):
    monkeypatch.setattr(websocket, "HEARTBEAT_S", 10 * PATIENCE_S)  # or it would be dropped for answering no ping

    def is_dropped_by_more_events():
        """One at a time, since the backlog is measured on what earlier turns of the event loop have written."""
        site.app.hub.publish("eve", Said("ann", "x" * 100_000, among_spectators=True))
        return "eve" not in site.app.presence

    with socket.create_connection(("127.0.0.1", site.http_port)) as stalled:
        upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13"
        stalled.sendall(
            f"GET /ws HTTP/1.1\r\nHost: localhost\r\n{upgrade}\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        await eventually(lambda: site.web.metrics.registry.get_sample_value("adjourn_websockets"))
        stalled.sendall(b"\x81\x83\0\0\0\0eve")
        await eventually(lambda: "eve" in site.app.presence)
        await eventually(is_dropped_by_more_events)
    await (await (await visit(site, "ann")).connect()).do("start")


async def test_the_servers_limits_hold_here_too(start_site, visit):
    site = await start_site(limits=Limits(max_clients=1, max_new_ids=1))
    ann = await visit(site, "ann")
    assert (await ann.post("/login", id="bob")).refusal == (429, "too-fast")
    first = await ann.connect()
    with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
        await ann.connect()
    await first.raw.close()
    await eventually(lambda: site.app.admission.connections == 0)
    assert (await ann.connect()).greeting["user"] == "ann"


async def test_sigterm_tells_every_socket_and_exits_0(start_process, visit):
    server = start_process()
    sockets = [await (await visit(server, user_id)).connect() for user_id in ("ann", None)]
    server.process.terminate()
    for each in sockets:
        await each.hear("shutdown")
        assert await each.closed() == 1001
    assert await asyncio.to_thread(server.process.wait, PATIENCE_S) == 0
    assert "Traceback" not in server.output()


async def test_the_bot_in_the_manual_logs_in_plays_one_game_at_a_time_and_reconnects(site):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "web.md").read_text(), re.DOTALL)
    owner, ann = await site.login("randy"), await site.login("ann")
    await owner.ask("password")
    await owner.do("Correct horse 9", "quit")
    await eventually(lambda: "randy" not in site.app.presence)
    address = f"ws://127.0.0.1:{site.http_port}/ws"
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", code, address, "randy", "Correct horse 9")
    try:
        await ann.do("challenge randy black")
        for _ in range(2):  # no game ends in White's first two moves
            await ann.hear("Black to move")
            await ann.do((await ann.do("moves")).body[0].split()[0])
        await ann.ask("resign")
        await ann.do("challenge randy white")
        await ann.hear("You are White")
        await ann.do("e4")
        await ann.hear("White to move")
        await (eve := await site.login("eve")).do("challenge randy")
        await eve.hear("randy declines")
        await site.restart()
        await (ann := await site.login("ann")).do("Nf3")
        await ann.hear("White to move")
    finally:
        bot.kill()
        await bot.wait()
