"""Builds the handlers of every area, and what all sessions share."""

from server.languages import Languages
from server.play.app import App
from server.protocol.account import AccountHandlers
from server.protocol.analysis import AnalysisHandlers
from server.protocol.annotations import AnnotationHandlers
from server.protocol.backups import BackupHandlers
from server.protocol.chess import ChessHandlers
from server.protocol.class_codes import ClassCodeHandlers
from server.protocol.class_lists import ClassListHandlers
from server.protocol.club import ClubHandlers
from server.protocol.demos import DemoHandlers
from server.protocol.feeds import Feeds
from server.protocol.fronts import Fronts
from server.protocol.game_lists import GameListHandlers
from server.protocol.handlers import Handlers
from server.protocol.languages import LanguageHandlers
from server.protocol.leavers import LeaverHandlers
from server.protocol.lessons import LessonHandlers
from server.protocol.lobby import LobbyHandlers
from server.protocol.logins import Logins
from server.protocol.members import MemberHandlers
from server.protocol.mistakes import MistakeHandlers
from server.protocol.moderation import ModerationHandlers
from server.protocol.pack_editing import PackEditingHandlers
from server.protocol.playing import PlayingHandlers
from server.protocol.records import RecordHandlers
from server.protocol.room import RoomHandlers
from server.protocol.runs import OpeningHandlers, Runs
from server.protocol.saved_games import SavedGameHandlers
from server.protocol.session import Shared
from server.protocol.settings import SettingHandlers
from server.protocol.simuls import SimulHandlers
from server.protocol.solo import SoloHandlers
from server.protocol.staff import StaffHandlers
from server.protocol.starting import StartingHandlers
from server.protocol.talk import TalkHandlers
from server.protocol.teaching import TeachingHandlers
from server.protocol.tournament_news import NewsHandlers
from server.protocol.tournament_overview import OverviewHandlers
from server.protocol.tournament_tables import TableHandlers
from server.protocol.tournaments import TournamentHandlers


class Edge:
    def __init__(self, app: App, languages: Languages) -> None:
        self.languages = languages
        self.admission = app.admission
        self.fronts = fronts = Fronts(app.games, app.accounts, app.browsers, app.tasks)
        starting = StartingHandlers(
            app.kinds, app.match_kinds, app.packs, app.starter, app.computer, app.games, app.audiences, app.roles
        )
        self.demos = DemoHandlers(app.shows, app.roles, app.games, app.packs, starting)
        self.runs = runs = Runs(app.homework, app.games, starting)
        self.logins = Logins(
            app.accounts, app.presence, app.browsers, app.admission, app.games, runs, app.settings, app.audiences
        )
        self.feeds = Feeds(app.hub, app.presence, app.tasks)
        areas = [
            starting,
            runs,
            self.demos,
            PlayingHandlers(app.games, runs, app.shows),
            SavedGameHandlers(app.kinds, app.packs, app.library, app.games, app.accounts, fronts),
            AccountHandlers(app.accounts, app.browsers, app.tokens, app.hub),
            LanguageHandlers(languages, app.accounts, app.staff),
            TalkHandlers(app.chat, app.safety),
            SoloHandlers(app.library, app.packs, app.accounts, starting, runs),
            OpeningHandlers(app.homework, app.games, app.library, runs, starting, fronts),
            TeachingHandlers(app.packs, app.pack_editor, app.assigner, app.homework, app.analysis, app.games),
            PackEditingHandlers(app.pack_editor, app.analysis),
            MistakeHandlers(app.mistakes, app.practice, starting, fronts),
            SimulHandlers(app.simuls, app.match_kinds, fronts, app.audiences),
            AnnotationHandlers(app.games),
            RecordHandlers(app.records, app.days_here, app.settings),
            AnalysisHandlers(app.analysis),
            LobbyHandlers(app.lobby, app.match_kinds, app.games, app.computer),
            ClubHandlers(app.player_lists),
            GameListHandlers(app.library, app.kinds),
            RoomHandlers(app.room_monitor),
            LessonHandlers(app.matchmaker, app.arbiter, app.bell, app.match_kinds, app.audiences),
            ClassCodeHandlers(app.class_codes),
            ModerationHandlers(app.moderation),
            ClassListHandlers(app.class_importer),
            MemberHandlers(app.member_editor),
            StaffHandlers(app.staff, app.accounts),
            LeaverHandlers(app.leavers),
            SettingHandlers(app.settings_editor, app.settings, members_only=app.accounts.members_only),
            BackupHandlers(app.backups),
            TournamentHandlers(app.tournaments, app.arbiter, app.match_kinds),
            OverviewHandlers(app.tournaments, app.match_kinds),
            TableHandlers(app.tournaments, app.hub, app.tasks),
            NewsHandlers(app.tournaments),
            ChessHandlers(starting, app.games, app.match_kinds, next(iter(app.supplies.values())).chance),
        ]
        self.handlers = Handlers(areas, app.admission)
        self.shared = Shared(self.handlers.dispatch, app.games, app.admission, fronts.catch_up_soon, languages)
