"""How bytes, closings and slow readers behave on a real socket."""

import asyncio
import contextlib
import socket

import pytest

from harness.programs import message_in
from server.telnet import connection
from tests.support.lines import PATIENCE_S, Player

THERE_AND_BACK = ["Nf3", "Nf6", "Ng1", "Ng8"]


@pytest.fixture
async def stalled(server, monkeypatch):
    """Ann, in a game, on a connection that has stopped reading. Small buffers fill up soon."""
    made = connection.LineConnection.connection_made

    def with_a_small_buffer(self, transport):
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        transport.set_write_buffer_limits(4096)
        made(self, transport)

    monkeypatch.setattr(connection.LineConnection, "connection_made", with_a_small_buffer)
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    link.connect(("127.0.0.1", server.port))
    player = Player(*await asyncio.open_connection(sock=link))
    await player.read()
    await player.do("ann", "start")
    player.writer.transport.pause_reading()
    yield player
    player.close()


async def test_lines_sent_ahead_are_answered_in_order_also_after_a_half_close(either):
    player = await either.connect()
    player.send("ann", "start", *[line for move in THERE_AND_BACK * 5 for line in (move, "dance", "", "status")])
    player.writer.write(b"history")
    player.writer.write_eof()
    replies = [await player.read() for _ in range(83)]
    assert [reply.code for reply in replies[2:-1]] == [None, "unknown-command", None, None] * 20
    assert [reply["step"] for reply in replies[5::4]] == [str(step) for step in range(1, 21)]
    assert replies[-1].body[-1] == "10. Ng1 Ng8"
    assert await player.closed() == b""


async def test_more_input_than_the_server_holds_at_once_is_all_answered(server):
    player = await server.login("ann")
    player.send(*["stats" + " " * 5000] * 200, "x" * 2_000_000, "quit")
    assert [(await player.read()).code for _ in range(202)] == [None] * 200 + ["too-long", None]


async def test_the_goodbye_arrives_though_much_input_is_unread(server):
    player = await server.login("ann")
    player.send("quit", *["x" * 1000] * 1000)
    assert (await player.closed()).endswith(b"ok bye\r\n")


async def test_a_line_that_is_not_utf8_is_refused_and_the_next_one_works(server):
    player = await server.login("ann")
    await player.do("start")
    player.writer.write(b"save caf\xe9\r\n")
    assert (await player.read()).code == "bad-argument"
    assert "caf" not in (await player.do("games")).text


async def test_only_a_connection_that_stays_silent_is_asked_for_binary(server):
    program = await server.login("ann")
    person = await server.connect()
    await asyncio.wait_for(person.reader.readuntil(b"\xff\xfd\x00"), PATIENCE_S)
    assert (await person.ask("no id")).code == "bad-id"
    program.send("quit")
    assert (await program.closed()).decode().endswith("ok bye\r\n")


async def test_a_program_that_is_slow_to_answer_the_greeting_can_read_its_first_reply(server):
    program = await server.connect()
    first_of_telnets_bytes = await asyncio.wait_for(program.reader.readexactly(1), PATIENCE_S)
    program.send("format json")
    line = first_of_telnets_bytes + await asyncio.wait_for(program.reader.readline(), PATIENCE_S)
    assert message_in(line)["question"] == "user id"


async def test_a_script_saved_with_a_byte_order_mark_logs_in(server):
    assert "Hello, ann." in (await server.login("\ufeffann")).welcome.text


async def test_ctrl_c_is_answered_and_ctrl_d_leaves(server):
    player = await server.login("ann")
    player.writer.write(b"sta\xff\xf4\xff\xfd\x06")
    assert await asyncio.wait_for(player.reader.readexactly(6), PATIENCE_S) == b"\xff\xfc\x06\xff\xfd\x00"
    await player.do("stats")
    player.writer.write(b"\x04")
    assert (await player.read()).last == "ok bye"
    assert await player.closed() == b""


@pytest.mark.parametrize("path", ["/", "/" + "x" * 70_000], ids=["short", "too long"])
async def test_an_http_request_is_closed_and_its_body_is_not_run(server, path):
    player = await server.connect()
    player.send(f"POST {path} HTTP/1.1", "Host: localhost", "", "ann", "start")
    assert await player.closed() == b""
    assert (await server.login("ann")).welcome.board == []


async def test_replies_wait_for_a_stalled_reader_and_none_is_lost(server, stalled):
    stalled.send(*["help"] * 100, "e4")
    twin = await server.login("ann")
    for _ in range(110):
        assert await twin.status("step") == "0"
    stalled.writer.transport.resume_reading()
    assert all([(await stalled.read()).ok for _ in range(101)])
    assert await twin.status("step") == "1"


async def test_a_listener_that_stops_reading_is_dropped_and_the_player_notices_nothing(server, stalled, monkeypatch):
    monkeypatch.setattr(connection, "MOST_EVENT_BACKLOG", 4096)
    player = await server.login("ann")
    await player.do(*THERE_AND_BACK * 75)
    stalled.writer.transport.resume_reading()
    heard = b""
    with contextlib.suppress(ConnectionResetError):
        heard = await stalled.closed()
    assert heard.count(b"to move") < 300
