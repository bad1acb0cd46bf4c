"""The DAO for what decides a teacher's reach: their classes and pupils, and whose a game, pack or tournament is."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database
from infra.sql import Sql, Transaction, marks, query
from server.store.groups import Group
from server.store.paging import batched
from server.store.users import STAFF

_GAMES_A_READ = 500
_IS_PUPIL = (
    "NOT EXISTS (SELECT 1 FROM profiles WHERE profiles.user_id = memberships.user_id"
    f" AND role IN ({', '.join(repr(role.value) for role in STAFF)}))"
)


class Taught(NamedTuple):
    classes: Sequence[Group]
    pupil_ids: frozenset[str]  # their members, less staff


class Parties(NamedTuple):
    """The ids that have a part in a game."""

    players: set[str]  # none in a solo game
    reporters: set[str]  # of its open reports
    directors: set[str]  # the teacher whose tournament it is in


class ReachDao:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def taught_by(self, teacher: str) -> Taught:
        return await self._database.read(partial(read_taught, teacher))

    async def teachers_of(self, user_ids: Sequence[str]) -> set[str]:
        text = (
            "SELECT class_teachers.user_id FROM memberships JOIN class_teachers USING (group_key)"
            f" WHERE memberships.user_id IN {marks(len(user_ids))}"
        )
        return {each for (each,) in await self._database.read(partial(query, text, *user_ids))} if user_ids else set()

    async def is_pupil(self, user_id: str) -> bool:
        text = f"SELECT 1 FROM memberships WHERE user_id = ? AND {_IS_PUPIL} LIMIT 1"
        return bool(await self._database.read(partial(query, text, user_id)))

    async def parties(self, games: Sequence[int]) -> dict[int, Parties]:
        found: dict[int, Parties] = {}
        for some in batched(games, _GAMES_A_READ):
            found |= await self._database.read(partial(_read_parties, some))
        return found

    async def pack_owner(self, key: str) -> str | None:
        rows = await self._database.read(partial(query, "SELECT user_id FROM pack_owners WHERE name_key = ?", key))
        return rows[0][0] if rows else None

    async def tournament_owner(self, number: int) -> str | None:
        text = "SELECT user_id FROM tournament_owners WHERE tournament = ?"
        rows = await self._database.read(partial(query, text, number))
        return rows[0][0] if rows else None


def read_taught(teacher: str) -> Transaction[Taught]:
    own = "FROM class_teachers JOIN {} USING (group_key) WHERE class_teachers.user_id = ?"
    classes = yield Sql(f"SELECT group_key, name {own.format('classes')} ORDER BY group_key", (teacher,))
    pupils = yield Sql(f"SELECT memberships.user_id {own.format('memberships')} AND {_IS_PUPIL}", (teacher,))
    return Taught([*map(Group._make, classes)], frozenset(user_id for (user_id,) in pupils))


def _read_parties(games: Sequence[int]) -> Transaction[dict[int, Parties]]:
    found = {game: Parties(set(), set(), set()) for game in games}
    sources = (
        "seats WHERE side IS NOT NULL AND",
        "reports WHERE",
        "pairings JOIN tournament_owners USING (tournament) WHERE",
    )
    for field, source in enumerate(sources):
        for game, user_id in (yield Sql(f"SELECT game, user_id FROM {source} game IN {marks(len(games))}", games)):
            found[game][field].add(user_id)
    return found
