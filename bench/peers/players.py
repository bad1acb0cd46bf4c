"""The peers' protocols, spoken raw: their own clients would take the second core."""

import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Self

from bench.games import Ply
from bench.load import Tally
from bench.sockets import BINARY, SocketPlayer, post

_SYNC = b'42/chess,["sync","%d","0",null,2]'
_UPDATE = (
    b'42/chess,["update",{"type":"MAKE_MOVE","payload":{"type":"move","args":["%s"],"playerID":"%d"}},%d,"%d","%d"]'
)
_matches = itertools.count()

_JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"


class BoardgamePlayer(SocketPlayer):
    """Socket.IO. One connection moves for both sides, so the server sends each position once, as the others do."""

    @classmethod
    async def join(cls, port: int, name: str, tally: Tally) -> Self:
        player = await cls.open(port, "/socket.io/?EIO=4&transport=websocket", tally)
        await player.play(iter([Ply(b"40/chess,", b"")]))
        return player

    def game(self, plies: Sequence[Ply]) -> Iterator[Ply]:
        match = next(_matches)
        yield Ply(_SYNC % match, b"")
        for number, ply in enumerate(plies):
            yield Ply(_UPDATE % (ply.uci, number % 2, number, match, number % 2), ply.fen)

    def _message(self, message: bytes) -> None:
        if message == b"2":
            self._write(b"3")
        elif not message.startswith(b'42/chess,["sync"'):  # `matchData` follows that, and completes it
            self._answered(message)


class ColyseusPlayer(SocketPlayer):
    opcode = BINARY

    @classmethod
    async def join(cls, port: int, name: str, tally: Tally) -> Self:
        seat = json.loads((await post(port, "/matchmake/create/chess", {})).body)
        path = f"/{seat['room']['processId']}/{seat['room']['roomId']}?sessionId={seat['sessionId']}"
        player = await cls.open(port, path, tally)
        player._write(_JOIN_ROOM)
        return player

    def game(self, plies: Sequence[Ply]) -> Iterator[Ply]:
        yield Ply(_ROOM_DATA + _packed(b"start"), b"")
        for ply in plies:
            yield Ply(_ROOM_DATA + _packed(b"move") + _packed(ply.uci), ply.fen)

    def _message(self, message: bytes) -> None:
        self._answered(message, refused=not message.startswith((_JOIN_ROOM, _ROOM_DATA)))


def _packed(text: bytes) -> bytes:
    """A short string in MessagePack."""
    return bytes([0xA0 | len(text)]) + text
