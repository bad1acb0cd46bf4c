"""The DAOs over one open database."""

from collections.abc import Sequence
from functools import partial
from typing import Self

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Transaction, Write
from server.store.analyses import AnalysisDao
from server.store.archive import ArchiveDao
from server.store.assignments import AssignmentDao
from server.store.audit import AuditDao
from server.store.backup_folder import BackupFolder
from server.store.backups import back_up_for_upgrade
from server.store.bests import BestDao
from server.store.blocks import BlockDao
from server.store.challenges import ChallengeDao
from server.store.class_codes import ClassCodeDao
from server.store.code_attempts import AttemptDao
from server.store.cookies import CookieDao
from server.store.days_here import DaysHereDao
from server.store.durability import refuse_statement_log
from server.store.forgetting import ForgettingDao
from server.store.games import GameDao
from server.store.groups import GroupDao
from server.store.materials import MaterialDao
from server.store.meetings import MeetingDao
from server.store.members import MemberDao
from server.store.migrations import latest_version, migrate
from server.store.mistakes import MistakeDao
from server.store.older_programs import announcement
from server.store.open_matches import OpenMatchDao
from server.store.packs import PackDao
from server.store.people import PeopleDao
from server.store.personal_data import PersonalDataDao
from server.store.player_games import PlayerGameDao
from server.store.progress import ProgressDao
from server.store.ratings import RatingDao
from server.store.reach import ReachDao
from server.store.reports import ReportDao
from server.store.settings import SettingDao
from server.store.shows import ShowDao
from server.store.simuls import SimulDao
from server.store.sizes import SizeDao
from server.store.talk import TalkDao
from server.store.texts import TextDao
from server.store.tokens import TokenDao
from server.store.tournaments import TournamentDao
from server.store.unfinished_copy import refuse_unfinished_copy
from server.store.users import UserDao


class Store:
    def __init__(self, database: Database) -> None:
        self.commits = commits = GroupCommit(database)
        self.database = database
        self.users = UserDao(database, commits)
        self.games = GameDao(database, commits)
        self.materials = MaterialDao(database, commits)
        self.bests = BestDao(database)
        self.ratings = RatingDao(database)
        self.challenges = ChallengeDao(database, commits)
        self.cookies = CookieDao(database, commits)
        self.class_codes = ClassCodeDao(database, commits)
        self.code_attempts = AttemptDao(database, commits)
        self.tokens = TokenDao(database, commits)
        self.archive = ArchiveDao(database, commits)
        self.sizes = SizeDao(database, commits)
        self.settings = SettingDao(database, commits)
        self.members = MemberDao(database)
        self.forgettings = ForgettingDao(database)
        self.texts = TextDao(database)
        self.personal_data = PersonalDataDao(database)
        self.people = PeopleDao(database, commits)
        self.groups = GroupDao(database, commits)
        self.reach = ReachDao(database)
        self.blocks = BlockDao(database, commits)
        self.talk = TalkDao(database, commits)
        self.reports = ReportDao(database, commits)
        self.audit = AuditDao(database, commits)
        self.open_matches = OpenMatchDao(database)
        self.meetings = MeetingDao(database)
        self.player_games = PlayerGameDao(database)
        self.packs = PackDao(database, commits)
        self.assignments = AssignmentDao(database, commits)
        self.days_here = DaysHereDao(database, commits)
        self.progress = ProgressDao(database)
        self.analyses = AnalysisDao(database, commits)
        self.mistakes = MistakeDao(database, commits)
        self.shows = ShowDao(database, commits)
        self.simuls = SimulDao(database, commits)
        self.tournaments = TournamentDao(database, commits)

    @classmethod
    async def open(cls, database: Database, backups: BackupFolder | None = None) -> Self:
        """Connect and migrate, after a backup if there is a folder for one. A `StorageError` names its cause."""
        try:
            await database.connect(announcement(database.dialect, latest_version()))
            await database.read(lambda: refuse_unfinished_copy(database.dialect))
            await database.read(lambda: refuse_statement_log(database.dialect))
            await migrate(database, partial(back_up_for_upgrade, database.driver, backups) if backups else None)
        except BaseException:
            database.close()
            raise
        return cls(database)

    async def beat(self) -> None:
        """Prove that a write can be stored right now."""
        await self.commits.submit(_write_beats, None)

    def close(self) -> None:
        self.database.close()


def _write_beats(beats: list[None]) -> Transaction[Sequence[None]]:
    yield Write("UPDATE counters SET last_used = last_used + 1 WHERE name = 'beat'")
    return beats
