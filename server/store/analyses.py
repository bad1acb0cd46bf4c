"""The DAO for the engine's evaluations of games. A game has at most one analysis, as JSON."""

from functools import partial

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import query


class AnalysisDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def find(self, game: int) -> str | None:
        rows = await self._database.read(partial(query, "SELECT body FROM analyses WHERE game = ?", game))
        return rows[0][0] if rows else None

    async def put(self, game: int, body: str) -> None:
        """Raises `Conflict` if the game is gone."""
        await self._commits.run(
            partial(query, "REPLACE INTO analyses (game, body) VALUES (?, ?)", game, body), len(body)
        )
