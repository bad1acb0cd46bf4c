"""Long imports and exports let other ids' work go in between."""

import asyncio
import io
import math
import threading

import pytest

from infra import time_slices
from server.games.chess import record
from server.games.chess.pgn import source
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.reader import read_games
from server.store.users import User
from tests.pgn.files import game, store_text
from tests.support.lines import PATIENCE_S, eventually


class Endless(io.RawIOBase):
    def __init__(self, start, again):
        self.next, self.again, self.reads = start, again, 0

    def read(self, size):
        text, self.next = self.next, self.again * (size // len(self.again))
        self.reads += 1
        return text


def pgn_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("pgn")}


@pytest.mark.parametrize(
    ("start", "again"),
    [
        (b"x", b"x\n"),
        (b"%", b"%\n"),
        (b"1. e4 ", b"e5\n"),
        (b"1. e4 ", b"()\n"),
        (b"1. e4 {", b"x\n"),
        (b" ", b'[a "b"]\n'),
    ],
)
async def test_others_import_and_export_beside_files_that_never_end(server, start, again, monkeypatch):
    monkeypatch.setattr(source, "MOST_JUNK", math.inf)
    archive, files, before = server.app.archive, [Endless(start, again) for _ in range(3)], pgn_threads()
    hogs = [asyncio.create_task(archive.import_pgn(User(f"hog{n}", "hog"), file)) for n, file in enumerate(files)]
    try:
        await eventually(lambda: all(file.reads for file in files))
        threads = pgn_threads() - before
        async with asyncio.timeout(PATIENCE_S):
            assert (await archive.import_pgn(User("ann", "ann"), io.BytesIO(game().encode()))).imported == 1
            assert len([text async for text in archive.export_pgn("ann")]) == 1
        assert (len(threads), [hog.done() for hog in hogs]) == (3, [False] * 3)
    finally:
        for hog in hogs:
            hog.cancel()
    await eventually(lambda: not threads & pgn_threads())


async def test_a_short_export_goes_in_between_the_pieces_of_a_long_one(server, monkeypatch):
    async def export(user_id):
        return [text async for text in server.app.archive.export_pgn(user_id)]

    def in_san_noted(board, moves):
        pieces.append(len(moves))
        return in_san(board, moves)

    await store_text(server.app.store, game("Nf3 Nf6 Ng1 Ng8 " * 5000 + "*"), user=User("hog", "hog"))
    await store_text(server.app.store, game("1. e4 e5 2. Nf3 *"))
    in_san, pieces = record.in_san, []
    monkeypatch.setattr(record, "in_san", in_san_noted)
    long = asyncio.create_task(export("hog"))
    await eventually(lambda: pieces)
    await asyncio.gather(export("ann"), long)
    assert max(pieces) == 200 and 200 in pieces[pieces.index(3) :]


def test_checking_a_game_pauses_at_each_move_and_note():
    [written], pauses = read_games(iter([game("Nf3 {a} Nf6 (e5 e4) Ng1 Ng8 " * 10 + "*").encode()])), []
    check(written, lambda: pauses.append(None))
    assert len(pauses) == 10 * (6 + 2)


async def test_long_jobs_alternate_and_a_fault_reaches_its_caller(monkeypatch):
    async def count(key):
        def job():
            both_have_asked.wait(PATIENCE_S)
            for _ in range(3):
                order.append(key)
                jobs.pause()
            raise KeyError(key)

        with shared.for_long_jobs(key) as jobs, pytest.raises(KeyError, match=key):
            await jobs.run(job)

    monkeypatch.setattr(time_slices, "TURN_S", 0)
    shared, order, both_have_asked = time_slices.TimeSlices("test"), [], threading.Event()
    counting = asyncio.gather(count("a"), count("b"))
    await eventually(lambda: shared.wanted_by == 2)
    both_have_asked.set()
    await counting
    assert "".join(order) == "ababab"
