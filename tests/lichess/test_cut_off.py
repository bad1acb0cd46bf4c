"""A bot whose network has gone says no goodbye."""

import ctypes
import socket
import struct
import sys

import pytest

from server.lichess import clients
from tests.support.lines import eventually
from tests.support.programs import Program

SO_ATTACH_FILTER = 26


def go_deaf(line):
    """The socket drops whatever comes, and so acknowledges nothing."""
    keep_no_bytes = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
    line.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(keep_no_bytes)))


@pytest.fixture(autouse=True)
def impatience(monkeypatch):
    monkeypatch.setattr(clients, "BEAT_EVERY_S", 0.05)
    monkeypatch.setattr(clients, "SILENT_MS", 300)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has TCP_USER_TIMEOUT")
async def test_a_bot_that_is_cut_off_leaves_the_list(site, connect):
    robo, ann = await connect(site, "robo"), await Program.log_in(site, "ann")
    await robo.post("/api/bot/account/upgrade")
    events = await robo.events()
    assert [each["name"] for each in (await ann.do("bots"))["online_bots"]] == ["robo"]
    go_deaf(events.response.connection.transport.get_extra_info("socket"))
    await eventually(lambda: "robo" not in site.app.presence)
    assert (await ann.do("bots"))["online_bots"] == []
