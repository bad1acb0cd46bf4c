"""The DAO for mistakes."""

from infra.database import Database
from infra.group_commit import GroupCommit


class MistakeDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits
