"""Memory for an idle user who has a game in front."""

import asyncio
from pathlib import Path

import uvloop

from bench.games import random_games
from bench.load import Tally, command, log_in
from bench.processes import Adjourn
from bench.report import Target, print_targets
from bench.stores import empty_store

_PLY = 40
_PLAYING_AT_ONCE = 200


def run(folder: Path, kind: str, users: int) -> None:
    with empty_store(folder, kind) as store, store.serve() as server:
        kilobytes = uvloop.run(_kilobytes_each(server, users))
    what = f"resident KB for each of {users:,} idle users with a game at ply {_PLY}, on {kind}"
    print_targets(Target(what, [kilobytes], "at most", 10))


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
