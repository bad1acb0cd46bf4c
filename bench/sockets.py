"""The load over WebSocket, with only as much of that protocol as the contestants use."""

import asyncio
import base64
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from bench.games import Ply
from bench.load import HOST, Player, Tally

TEXT, BINARY = 0x81, 0x82
_PING, _PONG = 0x89, 0x8A
_MASK = b"\x37\xfa\x21\x3d"  # not zeros, which some servers take as leave to skip the unmasking


class Response(NamedTuple):
    head: str
    body: bytes


async def post(port: int, path: str, fields: Mapping[str, str]) -> Response:
    reader, writer = await asyncio.open_connection(HOST, port)
    body = json.dumps(fields)
    headers = f"Content-Type: application/json\r\nAccept: application/json\r\nContent-Length: {len(body)}\r\n"
    writer.write(f"POST {path} HTTP/1.0\r\nHost: {HOST}:{port}\r\n{headers}\r\n{body}".encode())
    response = await reader.read()
    writer.close()
    head, _, answer = response.partition(b"\r\n\r\n")
    if head.split()[1:2] != [b"200"]:
        raise RuntimeError(f"POST {path} was answered with {response!r}")
    return Response(head.decode(), answer)


async def cookie_of(port: int, name: str, password: str | None = None) -> str:
    """As a request's header."""
    fields = {"id": name} | ({"password": password} if password else {})
    cookie = re.findall(r"(?im)^set-cookie: ([^;]+)", (await post(port, "/login", fields)).head)[0]
    return f"Cookie: {cookie}\r\n"


def _frame(opcode: int, payload: bytes) -> bytes:
    size = len(payload)
    head = bytes([opcode, 0x80 | size]) if size < 126 else bytes([opcode, 0x80 | 126]) + size.to_bytes(2)
    mask = (_MASK * (size // 4 + 1))[:size]
    return head + _MASK + (int.from_bytes(payload) ^ int.from_bytes(mask)).to_bytes(size)


class SocketPlayer(Player):
    opcode = TEXT
    _upgraded = False

    @classmethod
    async def open(cls, port: int, path: str, tally: Tally, headers: str = "") -> Self:
        """Connect, and wait for the server's first message."""
        _, player = await asyncio.get_running_loop().create_connection(lambda: cls(tally), HOST, port)
        key = base64.b64encode(os.urandom(16)).decode()
        upgrade = f"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}"
        player.transport.write(f"GET {path} HTTP/1.1\r\nHost: {HOST}:{port}\r\n{headers}{upgrade}\r\n\r\n".encode())
        await player.done
        return player

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded and b"\r\n\r\n" in data:
            if not data.startswith(b"HTTP/1.1 101"):
                self._answered(data, refused=True)
                return
            self._upgraded, data = True, data.partition(b"\r\n\r\n")[2]
        while self._upgraded and len(data) >= 2:
            start, size = 2, data[1]
            if size >= 126:
                start = 4 if size == 126 else 10
                size = int.from_bytes(data[2:start])
            if len(data) < start + size:
                break
            opcode, payload, data = data[0], data[start : start + size], data[start + size :]
            if opcode == self.opcode:
                self._message(payload)
            elif opcode == _PING:
                self.transport.write(_frame(_PONG, payload))
            else:
                self._answered(payload, refused=True)
        self._unread = data

    def _message(self, message: bytes) -> None:
        raise NotImplementedError

    def _write(self, line: bytes) -> None:
        self.transport.write(_frame(self.opcode, line))


class AdjournSocketPlayer(SocketPlayer):
    """A program that sends commands, and wants no lines back."""

    @classmethod
    async def join(cls, port: int, name: str, tally: Tally) -> Self:
        return await cls.open(port, "/ws?lines=0", tally, await cookie_of(port, name))

    def game(self, plies: Sequence[Ply]) -> Iterator[Ply]:
        return (Ply(ply.line[:-2], ply.fen) for ply in super().game(plies))

    def _message(self, message: bytes) -> None:
        self._answered(message, refused=not message.startswith(b'{"type":"ok"'))
