"""The limit: lean python-chess behind a bare uvloop server, with no storage, threads, users or error handling.

Lean means that it draws the board as Adjourn does, stops the game-over test at the first legal move, and clears
the move stack after a capture or a pawn move.
"""

import asyncio
import sys
from typing import cast

import chess
import uvloop

from server.games.chess.views import plain_rows

READY = "The limit is listening"


class _Player(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._board = chess.Board()
        self._transport.write(b"? user id\r\n")

    def data_received(self, data: bytes) -> None:
        """The load has one line in flight, so a read is a line."""
        if data.startswith(b"move "):
            move = chess.Move.from_uci(data[5:-2].decode())
            if not self._board.is_legal(move):
                self._transport.write(b"error: illegal (illegal-move)\r\n")
                return
            self._board.push(move)
            if not self._board.halfmove_clock:
                self._board.clear_stack()
            if next(self._board.generate_legal_moves(), None) is None:
                self._transport.write(b"error: the game is over (no-game)\r\n")
                return
        else:
            self._board = chess.Board()
        self._transport.write(("\r\n".join(plain_rows(self._board)) + "\r\nok chess\r\n").encode())


async def _serve(port: int) -> None:
    server = await asyncio.get_running_loop().create_server(_Player, "127.0.0.1", port, backlog=4096)
    print(READY, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1])))
