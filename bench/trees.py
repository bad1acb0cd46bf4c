"""Stepping through small and large trees on the teacher's board, and opening the largest after a SIGKILL.

A tree is uploaded as PGN. A deep one is a single line, and a bushy one has a line of 40 half-moves, with variations of
up to five at random places. Nothing is taken in either, so a large tree's positions are as full as a small one's.
`back` and `next` are timed at the far end of the main line, and a jump goes to a random move, as a click on it does.
Each is timed from its sending to its reply, which comes once the step is stored, and the trees take turns step by step,
in a random order. Each has a server and a database of its own, so that a large one cannot slow a small one.

The largest trees have as many moves as an upload may, and are left at the main line's end.
"""

import contextlib
import itertools
import statistics
import time
from collections import defaultdict
from dataclasses import replace
from random import Random
from typing import NamedTuple

import aiohttp
import chess
import chess.pgn
import uvloop

from bench.load import HOST
from bench.pupils import JsonPage
from bench.report import Target, print_table, print_targets, ratios, spread
from bench.sockets import cookie_of
from harness.processes import Adjourn
from harness.programs import TEACHER, Program, appoint_teacher
from harness.stores import Store
from server.games.demo.study import MOST_MOVES

_SHAPES = ("deep", "bushy")
_OPENING = ("e2e3", "e7e6", "d2d3", "d7d6", "b2b3", "b7b6", "g2g3", "g7g6")  # which lets every piece out
_MAIN_LINE, _VARIATION = 40, 5
_STEPS = 30  # of each kind, in a round
_KINDS = {"back": "`goto back`", "next": "`goto next`", "jump": "a jump", "end": "`goto 0` and `goto end`"}
_ABOUT_AS_LONG = 1.5


class Sizes(NamedTuple):
    """In half-moves."""

    small: int
    large: int
    deepest: int
    bushiest: int

    @property
    def largest(self) -> dict[str, int]:
        return dict(zip(_SHAPES, (self.deepest, self.bushiest), strict=True))


SIZES = Sizes(50, 5000, 20_000, MOST_MOVES)  # no line in a PGN file may be longer

_Tree = tuple[str, int]  # its shape and size
_Figures = defaultdict[tuple[str, int, str], list[float]]  # in milliseconds, by shape, size and what was timed


def run(store: Store, password: str, rounds: int, sizes: Sizes) -> None:
    ms: _Figures = defaultdict(list)
    trees = [*itertools.product(_SHAPES, sizes[:2])]
    with contextlib.ExitStack() as stack:
        stores = {tree: replace(store, name=f"tree{number}") for number, tree in enumerate(trees)}
        uvloop.run(_step_through({tree: stack.enter_context(own.serve()) for tree, own in stores.items()}, rounds, ms))
    with store.serve() as server:
        largest = uvloop.run(_upload_the_largest(server, password, sizes.largest, ms))
    for _ in range(rounds):
        with store.serve() as server:
            uvloop.run(_open(server, password, largest, sizes.largest, ms))
    kinds = _KINDS | {"slowest": "the slowest step"}
    rows = [[name, *(spread(ms[shape, size, kind], ".2f") for shape, size in trees)] for kind, name in kinds.items()]
    print_table("A step in a tree", ("ms", *(f"{shape}, {size:,} moves" for shape, size in trees)), rows)
    trees = [*sizes.largest.items()]
    kinds = {"upload": "its upload", "load": "`load` after a restart", "tree": "then a page's move list"}
    rows = [[name, *(spread(ms[shape, size, kind], ",.0f") for shape, size in trees)] for kind, name in kinds.items()]
    print_table("The largest trees", ("ms", *(f"{shape}, {size:,} moves" for shape, size in trees)), rows)
    targets = []
    for shape, (kind, name) in itertools.product(_SHAPES, _KINDS.items()):
        measured = ratios(ms[shape, sizes.large, kind], ms[shape, sizes.small, kind])
        what = f"{name} in a {shape} tree of {sizes.large:,} / of {sizes.small}"
        targets.append(Target(what, measured, "at most", _ABOUT_AS_LONG))
    print_targets(*targets)


def _pgn_of_a_tree(shape: str, size: int) -> bytes:
    chance, game = Random(1), chess.pgn.Game()
    places: list[tuple[chess.pgn.GameNode, chess.Board]] = [(game, game.board())]
    (node, board), left = places[0], size if shape == "deep" else _MAIN_LINE
    while len(places) <= size:
        if not left:
            (node, board), left = chance.choice(places), _VARIATION
        moves = [move for move in board.legal_moves if not node.has_variation(move) and _is_quiet(board, move)]
        if len(places) <= len(_OPENING):
            moves = [chess.Move.from_uci(_OPENING[len(places) - 1])]
        chance.shuffle(moves)
        if move := next((each for each in moves if not board.gives_check(each)), None):
            node, board, left = node.add_variation(move), board.copy(stack=False), left - 1
            board.push(move)
            places.append((node, board))
        elif shape == "deep":
            raise RuntimeError(f"the line cannot go on from {board.fen()}")
        else:
            left = 0
    return str(game).encode()


def _is_quiet(board: chess.Board, move: chess.Move) -> bool:
    return not (board.is_capture(move) or board.piece_type_at(move.from_square) == chess.PAWN)


async def _upload(server: Adjourn, password: str, pgn: bytes) -> tuple[int, float]:
    """The game's number, and the milliseconds that it took."""
    cookie = (await cookie_of(server.http_port, TEACHER, password)).split()[1]
    async with aiohttp.ClientSession(headers={"Accept": "application/json", "Cookie": cookie}) as http:
        began = time.perf_counter()
        reply = await (await http.post(f"http://{HOST}:{server.http_port}/demo.pgn", data=pgn)).json()
    if "error" in reply or reply["remarks"]:
        raise RuntimeError(f"an upload was answered with {reply}")
    return reply["game"], _ms_since(began)


async def _upload_the_largest(server: Adjourn, password: str, sizes: dict[str, int], ms: _Figures) -> dict[str, int]:
    """Returns their numbers, by shape."""
    teacher, games = await Program.log_in(server.port, TEACHER, password), {}
    for shape, size in sizes.items():
        games[shape], took_ms = await _upload(server, password, _pgn_of_a_tree(shape, size))
        ms[shape, size, "upload"].append(took_ms)
        await teacher.ask(f"load {games[shape]}")
        await teacher.ask("goto end")
    await teacher.ask("start demo")  # or the next login would open the last of them
    teacher.leave()
    return games


async def _step_through(servers: dict[_Tree, Adjourn], rounds: int, ms: _Figures) -> None:
    teachers, chance = {}, Random(1)
    for tree, server in servers.items():
        game, _ = await _upload(server, password := appoint_teacher(server.db), _pgn_of_a_tree(*tree))
        teachers[tree] = await Program.log_in(server.port, TEACHER, password)
        await teachers[tree].ask(f"load {game}")
    for _ in range(rounds):
        for teacher in teachers.values():
            await teacher.ask("goto #0")
        slowest = dict.fromkeys(teachers, 0.0)
        for kind in ("end", "back", "next", "jump"):
            steps_ms = await _time_steps(teachers, {tree: _lines(kind, tree[1], chance) for tree in teachers})
            for (shape, size), figures in steps_ms.items():
                ms[shape, size, kind].append(statistics.median(figures))
                slowest[shape, size] = max(slowest[shape, size], *figures)
        for (shape, size), figure in slowest.items():
            ms[shape, size, "slowest"].append(figure)
    for teacher in teachers.values():
        teacher.leave()


def _lines(kind: str, size: int, chance: Random) -> list[str]:
    """Each goes on from where the kind before it has left the board."""
    if kind == "end":
        return ["goto end", "goto 0"] * _STEPS + ["goto end"]
    if kind == "jump":
        return [f"goto #{node}" for node in [0, *chance.sample(range(1, size + 1), _STEPS)]]
    return [f"goto {kind}"] * _STEPS


async def _time_steps(teachers: dict[_Tree, Program], lines: dict[_Tree, list[str]]) -> dict[_Tree, list[float]]:
    figures = {tree: list[float]() for tree in teachers}
    steps = {tree: (await teacher.ask("board"))["step"] for tree, teacher in teachers.items()}
    for number, turn in enumerate(zip(*lines.values(), strict=True), 1):
        for tree, line in Random(number).sample([*zip(lines, turn, strict=True)], len(turn)):
            began = time.perf_counter()
            reply = await teachers[tree].ask(line)
            figures[tree].append(_ms_since(began))
            if reply["step"] != steps[tree] + number:
                raise RuntimeError(f"`{line}` made no step: {reply}")
    return figures


async def _open(server: Adjourn, password: str, games: dict[str, int], sizes: dict[str, int], ms: _Figures) -> None:
    teacher = await Program.log_in(server.port, TEACHER, password)
    page, _ = await JsonPage.visit(server.http_port, await cookie_of(server.http_port, TEACHER, password))
    for shape, game in games.items():
        size, began = sizes[shape], time.perf_counter()
        board = await teacher.ask(f"load {game}")
        ms[shape, size, "load"].append(_ms_since(began))
        began = time.perf_counter()
        nodes = (await page.ask("read-demo-tree", game=game))["chapter"]["nodes"]
        ms[shape, size, "tree"].append(_ms_since(began))
        if len(nodes) != 1 + size or board["next"] or not board["ply"]:
            raise RuntimeError(f"a {shape} tree of {size} came back with {len(nodes)} nodes, at ply {board['ply']}")
    await teacher.ask("start demo")
    teacher.leave()
    page.transport.close()


def _ms_since(began: float) -> float:
    return 1000 * (time.perf_counter() - began)
