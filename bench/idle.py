"""Memory for an idle user who has a game in front, and for an idle event stream of Lichess's API."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import uvloop

from bench.games import random_games
from bench.load import HOST, Tally, command, for_each, log_in
from bench.report import Target, print_targets
from harness.processes import Adjourn
from harness.programs import Program
from harness.stores import empty_store

_PLY = 40
_PLAYING_AT_ONCE = 200


def run(folder: Path, kind: str, users: int) -> None:
    with empty_store(folder, kind) as store:
        with store.serve() as server:
            kilobytes = uvloop.run(_kilobytes_each(server, users))
            tokens = uvloop.run(for_each(users, lambda number: _make_token(server.port, f"bot{number}")))
        with store.serve() as server:  # a new one, which has no freed memory to use again
            per_stream = uvloop.run(_kilobytes_a_stream(server, tokens))
    what = f"resident KB for each of {users:,} idle users with a game at ply {_PLY}, on {kind}"
    print_targets(
        Target(what, [kilobytes], "at most", 10),
        Target(f"resident KB for each of {users:,} idle event streams", [per_stream], "at most", 30),
    )


async def _make_token(port: int, name: str) -> str:
    program = await Program.log_in(port, name)
    token: str = (await program.ask("token"))["token"]
    program.leave()
    return token


async def _open_stream(port: int, token: str) -> asyncio.StreamWriter:
    reader, writer = await asyncio.open_connection(HOST, port)
    writer.write(f"GET /api/stream/event HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
    if not (head := await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"the stream was answered with {head!r}")
    return writer


async def _kilobytes_a_stream(server: Adjourn, tokens: Sequence[str]) -> float:
    """Each has an id of its own, as each bot has."""
    before = server.resident_kb()
    streams = await for_each(len(tokens), lambda n: _open_stream(server.http_port, tokens[n]))
    grown = server.resident_kb() - before
    for stream in streams:
        stream.close()
    return grown / len(tokens)


async def _kilobytes_each(server: Adjourn, users: int) -> float:
    games = random_games(100)
    before = server.resident_kb()
    players = await log_in(server.port, users, "idle", Tally())
    for first in range(0, users, _PLAYING_AT_ONCE):
        group = enumerate(players[first : first + _PLAYING_AT_ONCE])
        scripts = {player: [command("start standard"), *games[n % len(games)][:_PLY]] for n, player in group}
        await asyncio.gather(*(player.play(iter(script)) for player, script in scripts.items()))
    grown = server.resident_kb() - before
    for player in players:
        player.transport.close()
    return grown / users
