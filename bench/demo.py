"""What a class at the teacher's board costs the other games, and how long its last pupil waits. Then `trees`.

The other games are paced and timed as in `evening`, and sorted by what the class was doing when each move fell due.
In a round the pupils are first online with nothing on show. Then the teacher shows a board and moves twice a second.
Then, every two seconds, the teacher moves and asks, all pupils answer in the same instant, and the tally is revealed.
That is far brisker than a lesson, so that the answers meet well over one in a hundred of the others' moves.

The class is a process of its own, at the lowest priority, since real pupils use none of the server's cores. It takes
part once over the line protocol and once as pages, where the teacher's page and the projector's follow the audience.
Every pupil must see every position and tally, and after a SIGKILL the database must hold every move and answer.
"""

import asyncio
import contextlib
import multiprocessing
import os
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import chess
import uvloop

from bench import trees
from bench.games import PLIES, Ply, random_games
from bench.load import PATIENCE_S, endless_games, for_each, no_collections
from bench.pace import Paced, play_paced, play_until
from bench.pupils import JsonPage, Pupil, PupilByLines, PupilOnPages
from bench.report import Target, percentile_ms, print_table, print_targets, ratios, spread
from bench.sockets import cookie_of
from bench.tables import leave, seat_tables
from harness.processes import Adjourn
from harness.programs import ORGANISER, TEACHER, Program, appoint, appoint_teacher
from harness.stores import empty_store
from infra.priority import LOWEST, lower_priority

_OTHERS_EVERY_S = 0.5
_MOVE_EVERY_S, _QUESTION_EVERY_S = 0.5, 2.0
_LONGEST_ROUND_S = (PLIES - 2) / (1 / _MOVE_EVERY_S + 1 / _QUESTION_EVERY_S)  # the teacher's game has to last it
_DIFFERENT_ANSWERS = 5
_WAYS: dict[str, type[Pupil]] = {"lines": PupilByLines, "pages": PupilOnPages}
_PHASES = {"alone": "nothing on show", "moves": "the teacher moves", "questions": "the class answers"}
_WAITS = {
    "show": "the reply to `show`",
    "come": "from `show` until the last pupil has the board",
    "move": "from a move until the last pupil has it",
    "sent": "from the first answer's sending to the last's",
    "answer": "from the first answer's sending until the last is acknowledged",
    "reveal": "from `reveal` until the last pupil has the tally",
}


@dataclass
class _Timings:
    """Of the class, by one way."""

    phases: defaultdict[str, list[tuple[float, float]]] = field(default_factory=partial(defaultdict, list))
    waits_ms: defaultdict[str, list[float]] = field(default_factory=partial(defaultdict, list))
    moves: int = 0
    answers: int = 0
    others: Sequence[Paced] = ()

    def percentiles(self, phase: str, percent: int) -> list[float]:
        """Of the other games, by round."""
        rounds = [[move.latency_s for move in self.others if a <= move.due < b] for a, b in self.phases[phase]]
        return [percentile_ms(latencies_s, percent) for latencies_s in rounds]


def run(
    folder: Path,
    kind: str,
    games: int,
    rounds: int,
    seconds: float,
    pupils: int = 300,
    sizes: trees.Sizes = trees.SIZES,
) -> None:
    seconds = min(max(seconds, _OTHERS_EVERY_S), _LONGEST_ROUND_S)
    with empty_store(folder, kind) as store:
        password = appoint_teacher(store.address)
        with store.serve() as server:
            lesson = _Lesson(server.port, server.http_port, appoint(server.db), password, pupils, rounds, seconds)
            found, acknowledged = uvloop.run(_measure(server, lesson, games))
        store.check_holds(acknowledged + sum(each.moves for each in found.values()))
        answers, stored = sum(each.answers for each in found.values()), store.sql("SELECT COUNT(*) FROM answers")[0]
        if answers != int(stored):
            raise RuntimeError(f"{answers} answers were acknowledged, but {store.address} holds {stored}")
        _report(found, f"{pupils} pupils on {kind}, medians of {rounds} interleaved rounds of {seconds:g} s", games)
        trees.run(store, password, rounds, sizes)


def _report(found: dict[str, _Timings], caption: str, games: int) -> None:
    rows = [
        [
            f"p{percent} of {games} other games: {name}",
            *(spread(t.percentiles(phase, percent), ".1f") for t in found.values()),
        ]
        for percent in (50, 99)
        for phase, name in _PHASES.items()
    ]
    rows += [[name, *(spread(each.waits_ms[key], ".0f") for each in found.values())] for key, name in _WAITS.items()]
    print_table(caption, ("ms", *found), rows)
    targets = []
    for way, each in found.items():
        for phase in ("moves", "questions"):
            measured = ratios(each.percentiles(phase, 99), each.percentiles("alone", 99))
            targets.append(Target(f"{way}: p99 while {_PHASES[phase]} / with nothing on show", measured, "at most", 2))
    print_targets(*targets)


async def _measure(server: Adjourn, lesson: "_Lesson", count: int) -> tuple[dict[str, _Timings], int]:
    """With how many of the other games' moves were acknowledged."""
    games, found = random_games(100), {}
    tables = await seat_tables([server.port], "other", [endless_games(games, number) for number in range(count)])
    await play_paced(tables, _OTHERS_EVERY_S, lesson.seconds / 2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        lower_priority(await asyncio.wrap_future(process.submit(_process_id)), LOWEST)
        for way in _WAYS:
            giving = asyncio.wrap_future(process.submit(lesson.give, way))
            others, found[way] = await play_until(giving, tables, _OTHERS_EVERY_S), giving.result()
            found[way].others = others
    return found, leave(tables)


def _process_id() -> int:
    """Calling this one makes the process import the benchmark, while it still has its priority."""
    return os.getpid()


@dataclass
class _Lesson:
    port: int
    http_port: int
    organisers_password: str
    teachers_password: str
    pupils: int
    rounds: int
    seconds: float

    def give(self, way: str) -> _Timings:
        with no_collections():
            return uvloop.run(self._give(way))

    async def _give(self, way: str) -> _Timings:
        pupils = await for_each(self.pupils, lambda n: _WAYS[way].log_in(self.port, self.http_port, f"{way}{n}"))
        organiser = await Program.log_in(self.port, ORGANISER, self.organisers_password)
        await organiser.make_group(way, [pupil.name for pupil in pupils])
        await organiser.ask(f"group {way} share {TEACHER}")
        teacher, timings = await Program.log_in(self.port, TEACHER, self.teachers_password), _Timings()
        cookie = await cookie_of(self.http_port, TEACHER, self.teachers_password)
        for _ in range(self.rounds):
            async with asyncio.timeout(4 * self.seconds + PATIENCE_S):
                board = _Board(teacher, pupils, (await teacher.ask("start demo"))["game"], timings)
                await asyncio.sleep(self.seconds / 4)  # for the logins, or the last show's end, to be over
                await board.phase("alone", self.seconds, self.seconds, partial(asyncio.sleep, 0))
                async with self._teachers_pages(cookie, board.game) if way == "pages" else contextlib.nullcontext():
                    await board.show(way)
                    await board.phase("moves", self.seconds, _MOVE_EVERY_S, board.move)
                    await board.phase("questions", self.seconds, _QUESTION_EVERY_S, board.question)
                await asyncio.gather(teacher.ask("unshow"), *(pupil.go_back() for pupil in pupils))
        for pupil in pupils:
            pupil.leave()
        organiser.leave()
        teacher.leave()
        return timings

    @contextlib.asynccontextmanager
    async def _teachers_pages(self, cookie: str, game: int) -> AsyncIterator[None]:
        with contextlib.ExitStack() as stack:
            for is_projected in (False, True):
                page, _ = await JsonPage.visit(self.http_port, cookie, f"&game={game}")
                stack.callback(page.transport.close)
                await page.ask("read-audience", feed=1, game=game, is_projected=is_projected)
            yield


class _Board:
    """The teacher and the class, for one round."""

    def __init__(self, teacher: Program, pupils: Sequence[Pupil], game: int, timings: _Timings) -> None:
        self.game = game
        self._teacher = teacher
        self._pupils = pupils
        self._timings = timings
        self._plies = iter(random_games(1)[0])

    async def phase(self, name: str, seconds: float, every_s: float, act: Callable[[], Awaitable[object]]) -> None:
        began = time.perf_counter()
        for number in range(max(1, round(seconds / every_s))):
            await asyncio.sleep(began + number * every_s - time.perf_counter())
            await act()
        await asyncio.sleep(began + seconds - time.perf_counter())
        self._timings.phases[name].append((began, time.perf_counter()))

    async def show(self, group: str) -> None:
        async def tell() -> None:
            await self._teacher.ask(f"show group:{group}")
            self._note("show", began)

        began = time.perf_counter()
        await asyncio.gather(tell(), *(pupil.come_to(self.game) for pupil in self._pupils))
        self._note("come", began)

    async def move(self) -> Ply:
        ply, began = next(self._plies), time.perf_counter()
        await self._edit(ply.uci.decode(), "fen", ply.fen.decode())
        self._note("move", began)
        self._timings.moves += 1
        return ply

    async def question(self) -> None:
        async def answer(pupil: Pupil, move: str) -> None:
            sent.append(time.perf_counter())
            if (reply := await pupil.answer(self.game, step, move))["answer"] != move:
                raise RuntimeError(f"{pupil.name}'s answer {move} was acknowledged with {reply}")

        board, sent = chess.Board((await self.move()).fen.decode()), list[float]()
        legal = [*board.legal_moves][:_DIFFERENT_ANSWERS]
        moves = [legal[number % len(legal)] for number in range(len(self._pupils))]
        step = await self._edit("ask", "asking", "open")
        await asyncio.gather(*map(answer, self._pupils, [move.uci() for move in moves]))
        self._note("answer", sent[0])
        self._timings.waits_ms["sent"].append(1000 * (sent[-1] - sent[0]))
        self._timings.answers += len(moves)
        counts = sorted(Counter(moves).items(), key=lambda each: (-each[1], each[0].uci()))
        tally = [{"move": move.uci(), "san": board.san(move), "count": count} for move, count in counts]
        began = time.perf_counter()
        await self._edit("reveal", "answers", tally)
        self._note("reveal", began)

    async def _edit(self, line: str, field: str, expected: object) -> int:
        """Returns its step, once every pupil has seen it."""
        step: int = (await self._teacher.ask(line))["step"]
        for pupil in self._pupils:
            if (seen := (await pupil.see(step))[field]) != expected:
                raise RuntimeError(f"after `{line}`, {pupil.name} saw {seen} and not {expected}")
        return step

    def _note(self, wait: str, began: float) -> None:
        self._timings.waits_ms[wait].append(1000 * (time.perf_counter() - began))
