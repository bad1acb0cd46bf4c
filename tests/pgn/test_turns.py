"""Long imports and exports let other ids' work go in between."""

import asyncio
import io

import pytest

from server.games.chess import record
from server.games.chess.pgn import source
from server.games.chess.pgn.repeats import Repeats
from server.games.refusal import Refusal
from server.store.users import User
from tests.pgn.files import archive_of, entries, game, store_text
from tests.support.lines import PATIENCE_S, eventually


class Endless(io.RawIOBase):
    def __init__(self, start, again):
        self.next, self.again, self.reads = start, again, 0

    def read(self, size):
        text, self.next = self.next, self.again * (size // len(self.again))
        self.reads += 1
        return text


async def test_others_import_and_export_beside_files_that_never_end(server):
    archive, files = server.app.archive, [Endless(b" ", game().encode()) for _ in range(3)]
    hogs = [asyncio.create_task(archive.import_pgn(User(f"hog{n}", "hog"), file)) for n, file in enumerate(files)]
    try:
        await eventually(lambda: all(file.reads for file in files))
        async with asyncio.timeout(PATIENCE_S):
            assert (await archive.import_pgn(User("ann", "ann"), io.BytesIO(game().encode()))).imported == 1
            assert len([text async for text in archive.export_pgn("ann")]) == 1
        assert not any(hog.done() for hog in hogs)
    finally:
        for hog in hogs:
            hog.cancel()
        await asyncio.wait(hogs)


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
async def test_no_turn_goes_on_for_ever(server, monkeypatch, start, again):
    monkeypatch.setattr(source, "_LONGEST_EXCERPT", 100_000)
    with pytest.raises(Refusal, match="over 100,000 characters hold no game"):
        await archive_of(server.app.store).import_pgn(User("hog", "hog"), Endless(start, again))


def test_a_file_reads_the_same_wherever_its_excerpts_end(monkeypatch):
    moves = [f"1. e4 {{{'é ' * (n * 37 % 1500)}}} e5 (1... c5) *" for n in range(150)]
    text = "".join(f"Next round\n%note\n{game(each)}1. d4 * 1. c4 *\n" for each in moves)
    monkeypatch.setattr(source, "_EXCERPT", 10**6)
    whole = entries(text)
    monkeypatch.setattr(source, "_EXCERPT", 32_500)
    assert len(whole) == 600 and entries(text) == whole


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


async def test_a_second_import_tries_no_other_encoding_on_games_that_match_as_they_are(server, monkeypatch):
    text = "".join(game(White=f"Zoë {number}") for number in range(5))
    await store_text(server.app.store, text)
    monkeypatch.setattr(Repeats, "in_doubt", lambda *both, real=Repeats.in_doubt: doubts.extend(real(*both)) or [])
    doubts = []
    assert (await store_text(server.app.store, text)).already_there == 5 and doubts and not any(doubts)
