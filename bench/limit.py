"""Bare uvloop servers with no storage, threads, users or error handling: `python -m bench.limit PORT RULES`.

lean    The limit. It draws the board with Adjourn's `plain_rows`, stops the game-over test at the first legal move, and
        clears the move stack after a capture or a pawn move.
plain   python-chess as its manual shows it: `is_legal`, `push`, `outcome` and `str(board)`.
echo    No rules, and always the same board. Its rate is the most that the load generator can measure.
"""

import asyncio
import sys
from collections.abc import Callable
from typing import cast

import chess
import uvloop

from server.games.chess.diagram import plain_rows

READY = "The bare server is listening"
GREETING = b"? user id\r\n"
FIRST_BOARD = "\r\n".join(plain_rows(chess.Board())).encode()
FIRST_REPLY = FIRST_BOARD + b"\r\nok chess\r\n"

_ILLEGAL = b"error: illegal (illegal-move)\r\n"
_OVER = b"error: the game is over (no-game)\r\n"

Rules = Callable[[chess.Board, str], bytes]


def lean(board: chess.Board, uci: str) -> bytes:
    move = chess.Move.from_uci(uci)
    if not board.is_legal(move):
        return _ILLEGAL
    board.push(move)
    if not board.halfmove_clock:
        board.clear_stack()
    if next(board.generate_legal_moves(), None) is None:
        return _OVER
    return ("\r\n".join(plain_rows(board)) + "\r\nok chess\r\n").encode()


def plain(board: chess.Board, uci: str) -> bytes:
    move = chess.Move.from_uci(uci)
    if not board.is_legal(move):
        return _ILLEGAL
    board.push(move)
    if board.outcome():
        return _OVER
    return (str(board).replace(" ", "").swapcase().replace("\n", "\r\n") + "\r\nok chess\r\n").encode()


def echo(board: chess.Board, uci: str) -> bytes:
    return FIRST_REPLY


class _Player(asyncio.Protocol):
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._board = chess.Board()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(GREETING)

    def data_received(self, data: bytes) -> None:
        """The load has one line in flight, so a read is a line."""
        if data.startswith(b"move "):
            self._transport.write(self._rules(self._board, data[5:-2].decode()))
        else:
            self._board.reset()
            self._transport.write(FIRST_REPLY)


async def _serve(port: int, rules: Rules) -> None:
    server = await asyncio.get_running_loop().create_server(lambda: _Player(rules), "127.0.0.1", port, backlog=4096)
    print(READY, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), {"lean": lean, "plain": plain, "echo": echo}[sys.argv[2]]))
