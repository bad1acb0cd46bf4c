"""The DAO that goes through all the stored texts in which a child can be named, and rewrites them.

It reads a few at a time and takes no lock for that. A write changes nothing if its row is no longer as it was read.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Collection, Container, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from infra.database import Database
from infra.sql import Row, Transaction, Value, Write, marks, query
from server.store.audit import Deed
from server.store.game_facts import JOIN_FACTS, Facts, parsed, search_key
from server.store.paging import batched

_ROWS_A_READ = 500
_GAMES_A_BATCH = 25
_CHARACTERS_A_BATCH = 200_000
_ROWS_A_WRITE = 50
_BETWEEN_READS_S = 0.002
_BETWEEN_WRITES_S = 0.01
_IS_A_BOARD = "kind = 'demo'"
_HAS_NOTES = f"(is_imported = 1 OR {_IS_A_BOARD})"


class GameTexts(NamedTuple):
    number: int
    title: str
    players: str  # JSON
    setup: str | None  # JSON. Only an imported game or a teacher's board has names in it
    started_ms: int
    seated: tuple[str | None, str | None]  # by side, the ids of those who still have their seats
    entrants: tuple[str | None, str | None]  # by side, their names in its tournament


class Place(Enum):
    """A table, its key, the column with the text, and what else is read: its author, its game, and which rows."""

    TALK = "talk", ("number",), "text", "user_id", "talk.game", "1 = 1"
    REPORT = "reports", ("game", "user_id"), "text", "user_id", "reports.game", "1 = 1"
    ANNOUNCEMENT = "audit_log", ("number",), "detail", "NULL", "NULL", f"deed = '{Deed.ANNOUNCE}'"
    SAVED_NAME = "seats", ("game", "user_id"), "name", "user_id", "seats.game", "name IS NOT NULL"
    # The step's first word is no part of the text.
    BOARD_NOTE = "steps", ("game", "number"), "step", "NULL", "NULL", "SUBSTR(step, 1, 6) IN ('~comme', '~name ')"


class FreeText(NamedTuple):
    key: Sequence[Value]
    text: str
    author: str | None
    players: Sequence[str]  # of the game that it belongs to


class Stretch(NamedTuple):
    """Of a table, by the first column of its key."""

    after: int
    last: int


class TextDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def games_to_read(self, ids: Collection[str], but_owners: Container[str]) -> AsyncIterator[Sequence[int]]:
        """In batches: the games between two in which a name looks like one of `ids`, and all that have notes."""
        keys = {*map(search_key, ids)}
        owner = "SELECT MIN(user_id) FROM seats WHERE seats.game = facts.game"
        text = (
            f"SELECT game, white_key, black_key, CASE WHEN {_HAS_NOTES} THEN ({owner}) END,"
            f" CASE WHEN {_HAS_NOTES} THEN LENGTH(setup) END,"
            " EXISTS (SELECT 1 FROM matches WHERE matches.game = facts.game)"
            " FROM game_facts AS facts JOIN games ON number = game WHERE game > ? ORDER BY game LIMIT ?"
        )
        batch: list[int] = []
        game = characters = 0
        while rows := await self._database.read(partial(query, text, game, _ROWS_A_READ)):
            for game, white, black, owner, length, is_between_two in rows:
                if (white in keys or black in keys) if is_between_two else (owner and owner not in but_owners):
                    batch.append(game)
                    if (characters := characters + (length or 0)) >= _CHARACTERS_A_BATCH or len(
                        batch
                    ) == _GAMES_A_BATCH:
                        yield batch
                        batch, characters = [], 0
            await asyncio.sleep(_BETWEEN_READS_S)
        if batch:
            yield batch

    async def games(self, numbers: Sequence[int]) -> list[GameTexts]:
        seated = "(SELECT user_id FROM seats WHERE seats.game = games.number AND side = {})".format
        entrant = (
            "(SELECT name FROM pairings JOIN entrants ON entrants.tournament = pairings.tournament"
            " AND entrants.number = {} WHERE pairings.game = games.number)"
        ).format
        text = (
            f"SELECT number, title, players, CASE WHEN {_HAS_NOTES} THEN setup END, started_ms,"
            f" {seated(0)}, {seated(1)}, {entrant('white')}, {entrant('black')}"
            f" FROM games JOIN game_facts ON game_facts.game = number WHERE number IN {marks(len(numbers))}"
        )
        rows = await self._database.read(partial(query, text, *numbers))
        return [GameTexts._make((*row[:5], row[5:7], row[7:])) for row in rows]

    async def players(self, numbers: Sequence[int]) -> dict[int, tuple[Sequence[str], bool]]:
        """Of each game that is there: their names, and whether it has notes."""
        rows: list[Row] = []
        for some in batched(numbers, _ROWS_A_READ):
            text = f"SELECT number, players, {_HAS_NOTES} FROM games {JOIN_FACTS} WHERE number IN {marks(len(some))}"
            rows += await self._database.read(partial(query, text, *some))
        return {number: (parsed(players), bool(has_notes)) for number, players, has_notes in rows}

    async def rewrite_games(self, changes: Sequence[tuple[GameTexts, GameTexts]]) -> None:
        """Each as it was read, and as it is to be."""
        await self._write([write for old, new in changes for write in _game_writes(old, new)])

    async def stretches(self, place: Place) -> AsyncIterator[Stretch]:
        if place is Place.BOARD_NOTE:  # other games have far too many steps to go through
            async for stretch in self._stretches("games", "number"):
                text = f"SELECT number FROM games WHERE number > ? AND number <= ? AND {_IS_A_BOARD}"
                for (game,) in await self._database.read(partial(query, text, *stretch)):
                    yield Stretch(game - 1, game)
        else:
            async for stretch in self._stretches(place.value[0], place.value[1][0]):
                yield stretch

    async def _stretches(self, table: str, key: str) -> AsyncIterator[Stretch]:
        text = f"SELECT MAX({key}) FROM (SELECT {key} FROM {table} WHERE {key} > ? ORDER BY {key} LIMIT ?) AS next_rows"
        after = 0
        while last := (await self._database.read(partial(query, text, after, _ROWS_A_READ)))[0][0]:
            yield Stretch(after, last)
            after = last
            await asyncio.sleep(_BETWEEN_READS_S)

    async def texts(self, place: Place, stretch: Stretch) -> list[FreeText]:
        table, key, column, author, game, which = place.value
        text = (
            f"SELECT {column}, {author}, (SELECT players FROM games WHERE games.number = {game}), {', '.join(key)}"
            f" FROM {table} WHERE {key[0]} > ? AND {key[0]} <= ? AND {which}"
        )
        rows = await self._database.read(partial(query, text, *stretch))
        return [FreeText(found, words, by, parsed(players) or ()) for words, by, players, *found in rows]

    async def rewrite(self, place: Place, changes: Sequence[tuple[FreeText, FreeText]]) -> None:
        """Not for a saved name, which has keys of its own."""
        table, key, column, *_ = place.value
        text = f"UPDATE {table} SET {column} = ? WHERE {' = ? AND '.join((*key, column))} = ?"
        for some in batched(changes, _ROWS_A_WRITE):
            await self._write([Write(text, (new.text, *old.key, old.text)) for old, new in some])

    async def logged_removals(self, stretch: Stretch) -> list[tuple[int, str, int]]:
        """The log's entries that tell of one: their numbers, the ids as they were spelled, and their times."""
        text = "SELECT number, detail, at_ms FROM audit_log WHERE number > ? AND number <= ? AND deed = ?"
        rows = await self._database.read(partial(query, text, *stretch, Deed.REMOVE.value))
        return [(number, name, at_ms) for number, name, at_ms in rows]

    async def rewrite_logged_removals(self, labels: dict[int, str]) -> None:
        for some in batched([*labels.items()], _ROWS_A_WRITE):
            await self._write([Write("UPDATE audit_log SET detail = ? WHERE number = ?", each[::-1]) for each in some])

    async def _write(self, writes: Sequence[Write]) -> None:
        def write() -> Transaction[None]:
            for each in writes:  # noqa: UP028 (a transaction is sent rows, which a list cannot take)
                yield each

        await self._database.write(write)
        await asyncio.sleep(_BETWEEN_WRITES_S)


def _game_writes(old: GameTexts, new: GameTexts) -> list[Write]:
    texts: dict[str, tuple[str, str]] = {"title": (old.title, new.title), "players": (old.players, new.players)}
    white, black = (*map(search_key, json.loads(new.players)), "")[:2]
    facts: dict[str, Value] = {"white_key": white, "black_key": black, "title_key": search_key(new.title)}
    writes = []
    if old.setup and new.setup:
        texts["setup"] = old.setup, new.setup
        if imported := json.loads(new.setup).get("imported"):
            facts["event_tag"] = Facts.imported(imported["tags"]).event_tag
        writes.append(
            Write(
                "DELETE FROM sizes WHERE game = ? AND user_id = (SELECT MIN(user_id) FROM seats WHERE game = ?)",
                [old.number] * 2,
            )
        )  # so that it is measured anew
    before, after = zip(*texts.values(), strict=True)
    as_read = f"number = ? AND {' = ? AND '.join(texts)} = ?"
    return [
        Write(f"UPDATE games SET {' = ?, '.join(texts)} = ? WHERE {as_read}", (*after, old.number, *before)),
        Write(
            f"UPDATE game_facts SET {' = ?, '.join(facts)} = ? WHERE game = ?"
            " AND EXISTS (SELECT 1 FROM games WHERE number = ? AND title = ? AND players = ?)",
            (*facts.values(), old.number, old.number, new.title, new.players),
        ),
        *writes,
    ]
