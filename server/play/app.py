"""Builds the services, each with the collaborators that it uses, and starts and closes them."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random, SystemRandom

from infra.fair_share import Share
from infra.long_work import LongWork
from infra.processes import Processes
from infra.tasks import BackgroundTasks
from infra.workers import WorkerPool
from server.games.interface import Game, Shelf, Supplies
from server.games.match.kinds import MatchKinds
from server.play.analysis import Analysis
from server.play.archive import Archive
from server.play.chat import Chat
from server.play.computer import Computer
from server.play.fair_play import FairPlay
from server.play.games import Games
from server.play.hub import Hub
from server.play.levels import Levels
from server.play.library import Library
from server.play.live.games import LiveGames
from server.play.live.health import StorageHealth
from server.play.live.materials import Materials
from server.play.live.playtime import LocalPlayTime, PlayTime
from server.play.live.referee import Referee
from server.play.live.replay import Replays
from server.play.live.sleep import Sleep
from server.play.live.waiting import Waiting
from server.play.lobby import Lobby
from server.play.organising.arbiter import Arbiter
from server.play.organising.backups import Backups
from server.play.organising.bell import Bell
from server.play.organising.class_codes import ClassCodes
from server.play.organising.class_importer import ClassImporter, Planner
from server.play.organising.eraser import Eraser
from server.play.organising.first_run import FirstRun
from server.play.organising.leavers import Leavers
from server.play.organising.matchmaker import Matchmaker
from server.play.organising.member_editor import MemberEditor
from server.play.organising.moderation import Moderation
from server.play.organising.personal_export import PersonalExport
from server.play.organising.room_monitor import RoomMonitor
from server.play.organising.settings_editor import SettingsEditor
from server.play.organising.simuls import Simuls
from server.play.organising.staff import Staff
from server.play.organising.vacancies import Vacancies
from server.play.peers import Peers
from server.play.people.accounts import Accounts
from server.play.people.audiences import Audiences
from server.play.people.browsers import Browsers
from server.play.people.finder import PeopleFinder
from server.play.people.limits import AdmissionControl, Limits
from server.play.people.onlookers import Onlookers
from server.play.people.owner import OwnerTokens
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.people.settings import Choices, LiveSettings
from server.play.people.storage import StorageBound
from server.play.people.tokens import Tokens
from server.play.player_lists import PlayerLists
from server.play.safety import Safety
from server.play.starter import Starter
from server.play.teaching.assigner import Assigner
from server.play.teaching.days import DaysHere
from server.play.teaching.editor import PackEditor
from server.play.teaching.homework import Homework
from server.play.teaching.mistakes import Mistakes
from server.play.teaching.packs import Packs
from server.play.teaching.practice import Practice
from server.play.teaching.records import PupilRecords
from server.play.teaching.scout import Scout
from server.play.teaching.shows import Shows
from server.play.tournaments.countdown import Countdown
from server.play.tournaments.director import Directors
from server.play.tournaments.pairer import Pairer
from server.play.tournaments.records import Records
from server.play.tournaments.service import Tournaments
from server.play.wall import Wall
from server.store.backup_folder import BackupFolder
from server.store.probe import probe_step
from server.store.store import Store


class App:
    """Only what wires a server together holds this: it hands the services on, and nothing is looked up in it later."""

    def __init__(
        self,
        store: Store,
        workers: WorkerPool,
        kinds: Sequence[type[Game]],
        *,
        shelves: Mapping[str, Shelf] | None = None,
        members_only: bool = False,
        flags: Choices | None = None,
        backups: BackupFolder | None = None,
        owner: OwnerTokens | None = None,
        engine: str | None = None,
        limits: Limits | None = None,
        chance: Random | None = None,
        time: PlayTime | None = None,
        peers: Peers | None = None,
    ) -> None:
        shelves, limits, chance, peers = shelves or {}, limits or Limits(), chance or SystemRandom(), peers or Peers()
        self.store = store
        self.workers = workers
        self.kinds = {game.kind: game for game in kinds}
        self.match_kinds = MatchKinds(kinds)
        self.supplies = {kind: Supplies(chance, shelves.get(kind, {})) for kind in self.kinds}
        self.tasks = tasks = BackgroundTasks()
        self.hub = hub = Hub(peers)
        self.health = StorageHealth(store.beat, partial(probe_step, store.commits), hub)
        self._long_work = LongWork()
        self._processes = Processes()
        self.sleep = Sleep(hub, tasks)
        time = time or LocalPlayTime(self._beat, tasks)
        self.now_ms = time.now_ms

        self.admission = AdmissionControl(limits, store.database.pool)
        self.presence = presence = Presence(workers, self._long_work, self._processes, hub, peers)
        self.accounts = Accounts(store.users, presence, self.admission, peers, members_only, hub)
        self.browsers = Browsers(store.cookies, self.accounts, hub)
        self.tokens = Tokens(store.tokens, store.people, self.accounts)
        self.settings = settings = LiveSettings(store.settings, flags or {}, hub)
        self.owner = owner = owner or OwnerTokens()
        finder = PeopleFinder(store.people, store.groups)
        self.roles = roles = Roles(store.users, store.groups, store.reach, finder, settings)

        materials = Materials(store.materials, (each for shelf in shelves.values() for each in shelf.values()))
        replays = Replays(store.games, self.kinds, materials, self._long_work)
        self.live = live = LiveGames(store.games, store.ratings, replays, time, hub, peers)
        self.referee = Referee(live, store.games, time, hub, peers, tasks)
        self._onlookers = Onlookers(roles, presence, hub)
        self.audiences = audiences = Audiences(store.shows, presence, hub, peers)
        self.games = games = Games(store.games, live, self.referee, self._onlookers, audiences, time.now_ms, hub, peers)
        bound = StorageBound(store.sizes, limits.max_storage)
        self.starter = starter = Starter(
            store.games,
            store.people,
            materials,
            live,
            self.match_kinds,
            hub,
            peers,
            tasks,
            chance,
            limits.max_games,
            bound,
            audiences,
        )

        self._levels = Levels(engine, chance)
        fair_play = FairPlay(store.open_matches, live)
        self.analysis = Analysis(store.analyses, fair_play, engine, games, hub, tasks)
        self.computer = Computer(self._levels, self.match_kinds, fair_play, starter, games, live, hub, tasks, chance)
        self.lobby = Lobby(
            store.challenges, store.users, store.blocks, self.match_kinds, starter, games, presence, hub, tasks
        )
        self.library = Library(store.games, store.bests, games, live, tasks, hub, peers)
        self.player_lists = PlayerLists(
            store.ratings, store.player_games, store.people, store.groups, finder, roles, presence, games, peers
        )
        self.archive = Archive(store, bound, self._long_work, self._processes, hub)
        Waiting(store.games, live, hub, peers, tasks)  # the hub keeps it
        self.chat = Chat(store.talk, store.blocks, games, self.accounts, roles, presence, hub, peers, tasks, settings)
        self.safety = Safety(store.blocks, store.reports, store.people, finder, roles, self.library, hub)
        self._wall = Wall(live, time.now_ms, hub)

        self.class_codes = ClassCodes(
            store.class_codes, store.groups, store.code_attempts, roles, self.accounts, self.browsers
        )
        self._vacancies = Vacancies(store.games, games, time.now_ms)
        leaving = Share(self._long_work, Leavers)
        eraser, export = Eraser(store, leaving), PersonalExport(store, self.archive, leaving)
        self.leavers = Leavers(store, eraser, export, roles, self.accounts, self._vacancies, live, hub)
        self.member_editor = MemberEditor(
            store.people,
            store.groups,
            store.members,
            store.reports,
            roles,
            finder,
            self.accounts,
            self._vacancies,
            self.leavers,
        )
        self.staff = Staff(store.people, store.groups, store.reach, roles, finder, self.accounts)
        self.class_importer = ClassImporter(
            Planner(store.members, store.people, store.groups), store.members, roles, self.accounts
        )
        self.room_monitor = RoomMonitor(
            store.people, store.groups, store.open_matches, roles, presence, games, self._wall
        )
        self.matchmaker = Matchmaker(store.open_matches, store.meetings, roles, self.room_monitor, starter, chance)
        self.simuls = Simuls(
            store.simuls, store.open_matches, roles, self.room_monitor, starter, games, live, self._wall, hub, tasks
        )
        self.moderation = Moderation(
            store.people, store.reports, store.audit, roles, finder, self.accounts, presence, hub, tasks
        )
        self.settings_editor = SettingsEditor(store.settings, settings, roles)
        self.first_run = FirstRun(
            store.database, store.people, self.accounts, settings, owner, hub, is_alone=not peers.exist
        )
        self.backups = Backups(store.database, backups, store.audit, roles, owner, Share(self._processes, Backups), hub)

        self.packs = packs = Packs(store.packs, store.progress, materials, self.kinds, self.supplies)
        self.pack_editor = PackEditor(store.packs, store.assignments, packs, self.kinds, roles, hub)
        self.homework = Homework(store.packs, store.assignments, store.progress, store.people, packs, roles)
        self.assigner = Assigner(store.assignments, packs, roles, presence, hub, tasks)
        self._scout = scout = Scout(engine, self.analysis, fair_play, self._long_work)
        self.mistakes = Mistakes(
            store.mistakes, store.packs, packs, self.pack_editor, scout, replays, roles, presence, self._long_work,
            hub, peers, tasks,
        )  # fmt: skip
        self.practice = Practice(scout, self.analysis, games, store.packs, self.kinds.get("puzzle"), hub, tasks)
        self.shows = Shows(store.shows, store.people, audiences, roles, finder, games, hub)
        self.days_here = DaysHere(store.days_here)
        self.records = PupilRecords(store.player_games, store.groups, self.homework, self.days_here, roles, finder)

        ranking, countdown = Share(self._long_work, Tournaments), Countdown(time)
        records = Records(store.tournaments, ranking)
        pairer = Pairer(
            store.tournaments,
            store.open_matches,
            records,
            countdown,
            self.match_kinds,
            starter,
            presence,
            time,
            ranking,
        )
        self._directors = Directors(
            store.tournaments, store.people, records, pairer, countdown, live, self.referee, presence, time, hub, tasks
        )
        self.tournaments = Tournaments(
            store.tournaments, records, self._directors, countdown, roles, finder, self._wall
        )
        self.arbiter = Arbiter(
            store.open_matches, store.groups, store.audit, roles, self.library, games, self.tournaments, time.now_ms
        )
        self.bell = Bell(store.audit, roles, self.arbiter, self.class_codes, self.backups, audiences, tasks)
        self._has_peers = peers.exist

    async def start(self) -> None:
        await self.store.users.fill_plain_ids()
        await self.leavers.rebuild_before_serving()
        await self.settings.read()
        self.first_run.tidy_up()
        self.tasks.start(self.audiences.run())
        await self.audiences.refresh()
        for work in (
            self.sleep.watch(),
            self.accounts.watch(),
            self.settings.watch(),
            self.backups.watch(),
            self.browsers.watch(),
            self.tokens.connected.watch(),
            self.admission.dismiss_idle_strangers(),
            self.chat.forget_old_talk(),
            self.days_here.watch(),
            self.library.purge(),
            self.mistakes.watch(),
            self._onlookers.watch(),
            self.audiences.watch(),
            self._vacancies.watch(),
            self.leavers.watch(),
            self._wall.forget_unwatched(),
            self._directors.watch(has_peers=self._has_peers),
        ):
            self.tasks.start(work)

    async def _beat(self) -> None:
        await self.sleep.wait_until_awake()
        await self.health.check()

    async def close(self) -> None:
        """Call this once the transports have closed."""
        await self.tasks.close()
        await self.days_here.store()
        self.backups.close()
        self.referee.close()
        self._levels.close()
        self.analysis.close()
        self._scout.close()
        self.accounts.close()
        self._long_work.close()
        self._processes.close()
