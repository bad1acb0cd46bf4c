"""The literal design, a thread for each id and a commit for each move: `python -m bench.literal PORT DB_PORT SCHEMA`.

All else is in its favour. It has the limit's lean rules, uvloop and Adjourn's five connections, a move is one
self-committing INSERT into a table with no foreign key, and it stores neither users nor games.
"""

import asyncio
import itertools
import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import aiomysql
import chess
import uvloop

from bench.limit import FIRST_REPLY, GREETING, READY, lean

_CONNECTIONS = 5
_TABLE = "CREATE TABLE steps (game BIGINT, number INTEGER, step VARCHAR(5) NOT NULL, PRIMARY KEY (game, number))"


class _Server:
    def __init__(self, links: list[aiomysql.Connection]) -> None:
        self._links = deque(links)
        self._free = asyncio.Semaphore(len(links))
        self._numbers = itertools.count(1)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop, thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        board, game = chess.Board(), 0
        writer.write(GREETING)
        while line := await reader.readline():
            if line.startswith(b"move "):
                uci = line[5:-2].decode()
                reply = await loop.run_in_executor(thread, lean, board, uci)
                await self._store(game, board.ply(), uci)
            else:
                await loop.run_in_executor(thread, board.reset)
                game, reply = next(self._numbers), FIRST_REPLY
            writer.write(reply)
        thread.shutdown(wait=False)
        writer.close()

    async def _store(self, game: int, number: int, uci: str) -> None:
        async with self._free:
            link = self._links.popleft()
            await link.query(f"INSERT INTO steps VALUES ({game}, {number}, {link.escape(uci)})")
            self._links.append(link)


async def _serve(port: int, db_port: int, schema: str) -> None:
    links = [
        await aiomysql.connect(host="127.0.0.1", port=db_port, user="root", db=schema, autocommit=True)
        for _ in range(_CONNECTIONS)
    ]
    await links[0].query(_TABLE)
    server = await asyncio.start_server(_Server(links).serve, "127.0.0.1", port, backlog=4096)
    print(READY, flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
