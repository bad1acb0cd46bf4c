"""Waiting for a password to be checked, over lines and over HTTP."""

import asyncio
import socket
import struct
import threading

from server.play.people import passwords
from tests.support.lines import PATIENCE_S, eventually


async def test_a_password_is_not_checked_for_a_connection_that_has_gone(site, monkeypatch):
    for name in ("ann", "bob", "cat", "dan"):
        player = await site.login(name)
        await player.ask("password")
        await player.do(f"{name}'s")
    checked, may_end, matches = [], threading.Event(), passwords._matches

    def slowly(password_hash, password):
        checked.append(password)
        return may_end.wait(PATIENCE_S) and matches(password_hash, password)

    async def ask_to_log_in(name):
        player = await site.connect()
        await player.ask(name)
        player.send(f"{name}'s")
        return player

    monkeypatch.setattr(passwords, "_matches", slowly)
    share, line = site.app.accounts._hashers._share, ("127.0.0.1", "login")
    ann = await ask_to_log_in("ann")
    await eventually(lambda: checked)
    bob = await ask_to_log_in("bob")
    _, cat = await asyncio.open_connection("127.0.0.1", site.http_port)
    form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 21\r\n\r\nid=cat&password=cat's"
    cat.write(f"POST /login HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: application/json\r\n{form}".encode())
    await eventually(lambda: share.waiting(line) == 2)
    bob.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    bob.close()  # with a reset: after a mere end of input, a piped script still gets its replies
    cat.close()
    dan = await ask_to_log_in("dan")
    await eventually(lambda: share.waiting(line) == 3)
    may_end.set()
    assert (await ann.read()).ok and (await dan.read()).ok
    assert checked == ["ann's", "dan's"]
