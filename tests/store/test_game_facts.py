"""The facts that lists word a game from, and migration 9, which reads them out of older games' texts."""

import io
from functools import partial
from gettext import NullTranslations

import pytest

from infra.sql import Sql, StorageError, query
from server.protocol.game_titles import reason_words
from server.store import old_game_facts
from server.store.game_facts import StoredResult
from server.store.users import User
from server.words import Language, reading_in
from tests.club.table import as_json, play, sit_down
from tests.store.test_search import PGN, found


def as_in_format_8():
    yield Sql("DELETE FROM game_facts")
    yield Sql("DELETE FROM name_keys")
    yield Sql("UPDATE counters SET last_used = (SELECT MAX(number) FROM games) WHERE name = 'facts to fill'")


async def test_old_games_get_the_facts_of_new_ones_even_if_the_filling_is_stopped(either, monkeypatch):
    ann, zoe = await sit_down(either, "5+3 rated", names=("ann", "Zoë"))
    await play(ann, zoe, "f3 e5 g4 Qh4#")
    await ann.do("save Café", "challenge Zoë capture fen 4k3/8/8/8/8/8/R7/K7 w - - 0 1")
    await zoe.do("accept")
    await either.app.archive.import_pgn(User("ann", "ann"), io.BytesIO(PGN.encode()))
    await ann.do("adjourn alone", "start 960", "adjourn", "start race a,b 2")
    database, listed = either.app.store.database, await as_json(ann, "games all")

    await database.write(as_in_format_8)
    monkeypatch.setattr(old_game_facts, "GAMES_A_BATCH", 3)
    write, batches = database.write, []

    async def fail_the_second(*given):
        batches.append(given)
        if len(batches) == 2:
            raise StorageError("the disk is away")
        return await write(*given)

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(database, "write", fail_the_second)
        await old_game_facts.fill_old_facts(database)
    await old_game_facts.fill_old_facts(database)
    assert await as_json(ann, "games all") == listed
    assert [await found(ann, each) for each in ("opponent:zoe", "opponent:ZOË", "name:cafe")] == [[2, 1], [2, 1], [1]]
    assert len(await found(ann, "opponent:muller")) == 2

    # As a game author's own facts may be, and then damaged.
    for setup, players in ('{"match": {"terms": 3, "bots": 2}}', '["ann"]'), ("{", "["):
        await database.write(partial(query, "UPDATE games SET setup = ?, players = ?", setup, players))
        await database.write(as_in_format_8)
        await old_game_facts.fill_old_facts(database)
        assert len(await found(ann, "all")) == len(listed["games"])


class Shouting(NullTranslations):
    def gettext(self, message):
        return message.replace("wins", "WINS")


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (StoredResult("0-1", "as it was once put", "checkmate"), "Black WINS by checkmate"),
        (StoredResult("1-0", "", "points", '["White wins by {lead}", {"lead": 2}, "", ""]'), "White WINS by 2"),
        (StoredResult("1-0", "White wins by {three} in a row", "on-the-board"), "White wins by {three} in a row"),
        (StoredResult("guessed", "who dares wins"), "guessed who dares wins"),
    ],
)
def test_a_result_is_worded_from_its_facts_and_an_authors_own_falls_through(stored, expected):
    with reading_in(Language("xx", Shouting())):
        assert str(reason_words(stored)) == expected
