"""Who plays what."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from bench.crash.api import ApiPlayer
from bench.crash.bot import Bot, Client, Table, Way
from bench.crash.classroom import Demonstrator, Follower
from bench.crash.entrants import Director, Entrant, Settings, arena, round_robin, swiss
from bench.crash.errands import Deleter, Importer, Keyholder, Seeker, SeekTaker
from bench.crash.homework import Learner, Puzzler
from bench.crash.ledger import Ledger
from bench.crash.organisers import Pupil, Teacher
from bench.crash.players import (
    AgainstTheComputer,
    Flooder,
    MoverByRoutes,
    Opponent,
    PawnRacer,
    Racer,
    Soloist,
    Spectator,
)

FLOOD = "flood"


def _solo(table: Table, opening: str, twin: bool = False) -> list[Bot]:
    return [Soloist(table, opening), *([Soloist(table, None)] if twin else [])]


def _match(
    table: Table, terms: str, stalls_at: int | None = None, way: Way = Way.LINES, player: type[Opponent] = Opponent
) -> list[Bot]:
    return [
        player(table, "host", f"challenge {table.name}-guest {terms}", way, stalls_at),
        player(table, "guest", f"accept {table.name}-host", way, stalls_at),
        Spectator(table, f"{table.name}-fan", way),
    ]


def _on_the_web(table: Table) -> list[Bot]:
    return [*_match(table, "5+1 rated", way=Way.WEBSOCKET), MoverByRoutes(table, f"{table.name}-guest", Way.ROUTES)]


def _by_a_seeks_id(table: Table) -> list[Bot]:
    return [Seeker(table, "host", "seek 7+1"), SeekTaker(table, "guest", f"{table.name}-host")]


def _lesson(table: Table) -> list[Bot]:
    pupils = [Pupil(table, role) for role in ("ann", "bob")]
    return [*pupils, Teacher(table, pupils, "5+2 rated")]


def _demonstration(table: Table) -> list[Bot]:
    pupils = [Follower(table, "ann"), Follower(table, "bob"), Follower(table, "cy", Way.WEBSOCKET)]
    return [*pupils, Demonstrator(table, pupils)]


def _tournaments(hall: Table, players: int, settings: Settings) -> list[Bot]:
    entrants = [Entrant(hall, number) for number in range(1, players + 1)]
    return [*entrants, Director(hall, entrants, settings)]


def _flood(table: Table) -> list[Bot]:
    return [Flooder(table, "start"), *(Flooder(table, None, way) for way in Way)]


# For each table: its longest pause before a command, in seconds, and its bots.
Tables = dict[str, tuple[float, Callable[[Table], Sequence[Client]]]]

# Games over the line protocol, and nothing else.
PLAIN_TABLES: Tables = {
    "capture": (0.02, partial(_solo, opening="start")),
    "twins": (0.03, partial(_solo, opening="start standard", twin=True)),
    "sokoban": (0.03, partial(_solo, opening="start sokoban", twin=True)),
    "race": (0.2, lambda table: [Racer(table, table.name)]),
    "blitz": (0.02, partial(_match, terms="3+2 rated")),
    "rapid": (0.2, partial(_match, terms="10+0 rated")),
    "flag": (0.02, partial(_match, terms="0.017+0 rated", stalls_at=6)),
    "letters": (0.04, partial(_match, terms="standard")),
}
TABLES: Tables = PLAIN_TABLES | {
    "web": (0.1, _on_the_web),
    "routes": (0.06, lambda table: [Soloist(table, "start", Way.ROUTES)]),
    "seeks": (0.06, _by_a_seeks_id),
    "pairing": (0.06, lambda table: [Opponent(table, role, "seek 4+1") for role in ("host", "guest")]),
    "computer": (0.1, lambda table: [AgainstTheComputer(table, table.name)]),
    "api": (0.06, lambda table: [ApiPlayer(table, "host", "guest"), ApiPlayer(table, "guest")]),
    "puzzles": (0.08, lambda table: [Puzzler(table, "start puzzle"), Puzzler(table, None)]),
    "course": (0.08, lambda table: [Learner(table, "start learn"), Learner(table, None)]),
    "mini": (0.06, partial(_match, terms="3+2 mini pawns", player=PawnRacer)),
    "password": (0.15, lambda table: [Keyholder(table, "start")]),
    "delete": (0.08, lambda table: [Deleter(table, "start")]),
    "import": (0.4, lambda table: [Importer(table)]),
    "lesson": (0.1, _lesson),
    "demo": (0.03, _demonstration),
    "swiss": (0.06, partial(_tournaments, players=8, settings=swiss)),
    "roundrobin": (0.06, partial(_tournaments, players=5, settings=round_robin)),
    "arena": (0.06, partial(_tournaments, players=5, settings=arena)),
    FLOOD: (0.8, _flood),
}


def lay_table(kind: str, name: str, ledger: Ledger, chance: Random, slowness: float = 1) -> Table:
    think_s, seat = TABLES[kind]
    table = Table(name, ledger, chance, think_s * slowness)
    table.bots = seat(table)
    return table
