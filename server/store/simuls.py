"""The DAO for simuls."""

from infra.database import Database
from infra.group_commit import GroupCommit


class SimulDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
