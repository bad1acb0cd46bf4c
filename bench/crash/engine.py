"""A UCI engine that costs almost nothing to start: a shell script that asks the rig for a random move.

The server starts its engine at a low priority, and anew after each kill. On a busy machine Stockfish can then take
longer to start than the server waits, and play would look stuck.
"""

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator
from pathlib import Path

import chess

_SCRIPT = """\
#!/usr/bin/env bash
while read -r line; do
    case $line in
        uci) echo uciok ;;
        isready) echo readyok ;;
        position*) position=$line ;;
        go*) { echo "$position" >&3; read -r move <&3; } 3<>/dev/tcp/127.0.0.1/PORT; echo "bestmove $move" ;;
        quit) exit ;;
    esac
done
"""


@contextlib.asynccontextmanager
async def random_engine(folder: Path) -> AsyncIterator[Path]:
    with contextlib.closing(await asyncio.start_server(_choose_a_move, "127.0.0.1", 0)) as listener:
        program = folder / "engine"
        program.write_text(_SCRIPT.replace("PORT", str(listener.sockets[0].getsockname()[1])))
        program.chmod(0o755)
        yield program


async def _choose_a_move(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        start, _, moves = (await reader.readline()).decode().partition(" moves ")
        board = chess.Board(start.partition(" fen ")[2].strip() or chess.STARTING_FEN)
        for move in moves.split():
            board.push_uci(move)
        writer.write(f"{random.choice(list(board.legal_moves))}\n".encode())
