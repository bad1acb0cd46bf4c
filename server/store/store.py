"""The DAOs over one open database."""

from typing import Self

from infra.database import Database
from infra.group_commit import GroupCommit
from server.store.bests import BestDao
from server.store.games import GameDao
from server.store.materials import MaterialDao
from server.store.migrations import migrate
from server.store.users import UserDao


class Store:
    def __init__(self, database: Database) -> None:
        commits = GroupCommit(database)
        self.database = database
        self.users = UserDao(database, commits)
        self.games = GameDao(database, commits)
        self.materials = MaterialDao(database, commits)
        self.bests = BestDao(database)

    @classmethod
    async def open(cls, database: Database) -> Self:
        """Connect and migrate, or raise a `StorageError` that names the cause."""
        try:
            await database.connect()
            await migrate(database)
        except BaseException:
            database.close()
            raise
        return cls(database)

    def close(self) -> None:
        self.database.close()
