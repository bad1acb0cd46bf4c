"""The second half of migration 9: the facts of the games that were stored before it, read from their texts.

Each batch commits together with a counter, so a program that is stopped goes on from there, and several take turns.
"""

from functools import partial

from infra.database import Database, Dialect
from infra.sql import Row, Sql, Transaction, Write, query
from server.store.dialects import for_update
from server.store.game_facts import Facts, StoredResult, facts_of, parsed, write_facts, write_name_key

GAMES_A_BATCH = 1000
_DEADLINE_S = 120
_UNFILLED = "SELECT last_used FROM counters WHERE name = 'facts to fill'"
# Part of each reason that formats 1 to 8 stored for chess.
_ENDINGS = {
    "checkmate": "checkmate",
    "capturing the king": "king-captured",
    "king is attacked": "king-trapped",
    "stalemate": "stalemate",
    "insufficient material": "insufficient-material",
    "threefold": "threefold-repetition",
    "fivefold": "fivefold-repetition",
    "50-move": "fifty-moves",
    "75-move": "seventy-five-moves",
    "on points": "points",
    "recorded": "recorded",
    "resign": "resignation",
    "time": "time",
    "left the game": "abandonment",
    "agreement": "agreement",
    "Aborted": "aborted",
    "ruling": "ruling",
    "forfeit": "forfeit",
}


async def fill_old_facts(database: Database) -> None:
    while any(newest for (newest,) in await database.read(partial(query, _UNFILLED))):
        await database.write(partial(_fill_some, database.dialect), _DEADLINE_S)


def _fill_some(dialect: Dialect) -> Transaction[None]:
    [(newest,)] = yield Sql(_UNFILLED + for_update(dialect))
    match, tags = (
        f"CASE WHEN JSON_VALID(setup) THEN JSON_EXTRACT(setup, '$.{path}') END" for path in ("match", "imported.tags")
    )
    games = yield Sql(
        f"SELECT number, kind, title, players, result, {match}, {tags} FROM games"
        " WHERE number <= ? ORDER BY number DESC LIMIT ?",
        (newest, GAMES_A_BATCH),
    )
    oldest = games[-1][0] if games else 1
    yield Write("DELETE FROM game_facts WHERE game BETWEEN ? AND ?", (oldest, newest))
    yield from write_facts({number: _row(*texts) for number, *texts in games})
    text = "SELECT game, user_id, name FROM seats WHERE game BETWEEN ? AND ? AND name IS NOT NULL"
    for seat in (yield Sql(text, (oldest, newest))):
        yield write_name_key(*seat)
    yield Write("UPDATE counters SET last_used = ? WHERE name = 'facts to fill'", (oldest - 1,))


def _row(kind: str, title: str, players: str, result: str | None, match: str | None, tags: str | None) -> Row:
    facts, ended = Facts(), None
    if kind == "chess" and tags:
        facts = Facts.imported(parsed(tags))
    elif isinstance(pair := parsed(match), dict) and isinstance(pair.get("terms"), str):
        terms, _, position = pair["terms"].partition(" fen ")  # [KIND] [MIN+SEC] [rated] VARIANT [fen POSITION]
        *words, variant = terms.split(" ")
        clock = next((word for word in words if "+" in word), None)
        facts = Facts(False, variant, clock, "rated" in words, bool(position))
    if result is not None:
        outcome, _, reason = result.partition(" ")
        endings = (ending for part, ending in _ENDINGS.items() if kind == "chess" and part in reason)
        ended = StoredResult(outcome, reason, next(endings, None))
    return facts_of(title, parsed(players), facts, ended)
