"""Transactions on the table of the `database` fixture."""

from infra.sql import insert, query


def write_notes(rows):
    yield from insert("INSERT INTO notes (number, note)", rows)
    return [number for number, _ in rows]


async def notes(database):
    return dict(await database.read(lambda: query("SELECT number, note FROM notes")))
