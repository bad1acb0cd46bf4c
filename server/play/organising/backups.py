"""This server's backups: at start and daily, on request, and a copy of each in a second folder."""

import asyncio
import contextlib
import errno
import logging
import os
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from infra.database import Database
from infra.fair_share import Share
from infra.folders import beside
from infra.priority import give_way
from infra.sql import StorageError
from infra.sqlite import SqliteFile
from infra.uptime import uptime_ms
from server.games.refusal import Refusal
from server.games.text import printable
from server.play import topics
from server.play.events import Changed, Forgot
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.owner import OwnerTokens, Proof
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import AuditDao, Deed, LogEntry
from server.store.backup_folder import Backup as Backup
from server.store.backup_folder import BackupFolder, now
from server.store.backups import DatabaseDamaged, cause_of, make_backup
from server.store.restoring import is_unused
from server.store.second_folder import Elsewhere, likely_places
from server.words import Words

T = TypeVar("T")

log = logging.getLogger(__name__)

_AFTER_START_S = 0.5  # so that the server listens first
_LOOK_EVERY_S = 20.0  # for a stick that has been plugged in, and for what is due after a sleep
_DAILY_MS = 24 * 3600_000
_SOON_MS = 600_000  # after a failure, and for the first class of a new server
_HOUR = timedelta(hours=1)
_MONTH = timedelta(days=30)
_LONGEST_PATH = 1000
# Windows's numbers for a drive that is empty or failing, which Python takes for a denied access.
_BY_WINERROR = {21: errno.ENODEV, 23: errno.EIO, 29: errno.EIO}


class LastBackup(Struct):
    name: str
    made_ms: int
    size: int


class BackupState(Struct):
    folder: str | None = None  # None if they are off
    last: LastBackup | None = None
    problem: Words | None = None
    second_folder: str | None = None
    second_problem: Words | None = None  # why the last backup is not in it
    stays_on_this_disk: bool = False  # the second folder is no stick, and seems not to be synced
    copied_ms: int | None = None  # when one last went elsewhere
    is_overdue: bool = False  # none has for a month


class Backups:
    def __init__(
        self,
        database: Database,
        folder: BackupFolder | None,
        audit: AuditDao,
        roles: Roles,
        tokens: OwnerTokens,
        processes: Share,
        hub: Hub,
    ) -> None:
        self._database = database
        self._folder = folder
        self._may_create = True
        self._audit = audit
        self._roles = roles
        self._tokens = tokens
        self._processes = processes
        self._hub = hub
        self._thread = ThreadPoolExecutor(1, "backups", give_way)
        self._closed = threading.Event()
        self._one_at_a_time = asyncio.Lock()
        self._due_ms = 0
        self._last: Backup | None = None
        self._state = BackupState(str(folder.path) if folder else None)
        self._problem: Words | None = None
        self._forgotten_ms = self._backed_up_for_ms = 0  # the last forgetting, and the last that a backup has followed
        hub.listen(Forgot, self._note_forgetting)
        if folder:
            # Beside a SQLite database, so that it outlasts the folder of backups.
            note = beside(database.driver, "second-folder.json")
            self._elsewhere = Elsewhere(note if database.dialect == "sqlite" else folder.path / note.name, folder)

    async def show(self, actor: Actor) -> BackupState:
        await self._roles.require_organiser(actor)
        return self._state

    async def back_up(self, actor: Actor, always: bool) -> tuple[Backup, BackupState]:
        folder = await self._folder_for(actor)
        async with self._one_at_a_time:
            try:
                return await self._make(folder, always=always), await self._look(folder)
            except Refusal:
                await self._look(folder)
                raise

    async def back_up_unless_recent(self) -> None:
        """Unless there is one from the last hour. If it fails, the organisers' pages say so."""
        if folder := self._folder:
            async with self._one_at_a_time:
                await self._look(folder)
                if not (self._last and now() - _HOUR < self._last.made <= now()):
                    with contextlib.suppress(Refusal):
                        await self._make(folder, always=True)
                    await self._look(folder)

    async def open_last(self, actor: Actor) -> tuple[Backup, BinaryIO]:
        """For a download, which the log notes."""
        await self._folder_for(actor)
        if self._last:
            with contextlib.suppress(StorageError):  # when the disk is full or failing, it is needed most
                await self._audit.add([LogEntry(actor.user.id, Deed.DOWNLOAD_BACKUP)])
        with contextlib.suppress(OSError):
            if last := self._last:
                return last, last.path.open("rb")
        raise Reason.NO_BACKUP_YET.refusal()

    async def note_download(self, backup: Backup) -> None:
        """Once all of it has been sent."""
        folder = self._folder
        assert folder is not None
        elsewhere = self._elsewhere
        async with self._one_at_a_time:
            with contextlib.suppress(OSError):
                await self._on_thread(lambda: elsewhere.store(elsewhere.note, left=backup.path.name, left_at=now()))
            await self._look(folder)

    async def places(self, actor: Actor, token: str) -> Sequence[str]:
        await self._folder_for(actor)
        self._tokens.require(token, Proof.BROWSER)
        return [*map(str, await asyncio.to_thread(likely_places))]

    async def choose_second_folder(self, actor: Actor, token: str, text: str | None) -> BackupState:
        """None for no second folder. What it holds stays."""
        folder = await self._folder_for(actor)
        self._tokens.require(token, Proof.BROWSER)
        place = None if text is None else _read_place(text, [folder.path, self._elsewhere.file.parent])
        async with self._one_at_a_time:
            await self._on_thread(partial(self._choose, place))
            await self._audit.add([LogEntry(actor.user.id, Deed.SECOND_FOLDER, detail=str(place or ""))])
            if place:
                with contextlib.suppress(Refusal):  # the state tells of it
                    await self._make(folder, always=False)
            return await self._look(folder)

    async def watch(self) -> None:
        await asyncio.sleep(_AFTER_START_S)
        while folder := self._folder:
            async with self._one_at_a_time:
                await self._look(folder)
                # The newest is the one that gets restored, so it is soon without a child who has been forgotten.
                has_forgotten, self._backed_up_for_ms = self._backed_up_for_ms != self._forgotten_ms, self._forgotten_ms
                is_wanted = await self._on_thread(partial(self._must_push_one_out, folder))
                if has_forgotten or is_wanted or uptime_ms() >= self._due_ms or not (self._last or self._problem):
                    with contextlib.suppress(Refusal):
                        await self._make(folder, always=is_wanted)
                    await self._look(folder)
            await asyncio.sleep(_LOOK_EVERY_S)

    def close(self) -> None:
        self._closed.set()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _note_forgetting(self, event: Forgot) -> None:
        self._forgotten_ms = event.at_ms

    def _must_push_one_out(self, folder: BackupFolder) -> bool:
        """While nothing changes no backup is made, and the last three would hold a forgotten child all summer."""
        second = None if self._state.second_problem else self._state.second_folder
        if self._forgotten_ms and not self._problem:
            for path in [folder.path, Path(second)] if second else [folder.path]:
                with contextlib.suppress(OSError):
                    if BackupFolder(path, folder.prefix).keeps_too_long(self._forgotten_ms):
                        return True
        return False

    async def _folder_for(self, actor: Actor) -> BackupFolder:
        await self._roles.require_organiser(actor)
        if self._folder is None:
            raise Reason.BACKUPS_OFF.refusal()
        return self._folder

    def _choose(self, place: Path | None) -> None:
        try:
            note = self._elsewhere.prepare(place) if place else replace(self._elsewhere.note, folder=None)
        except OSError as error:
            raise refusal_for(error, place or Path()) from None
        try:
            self._elsewhere.store(note)
        except OSError as error:
            raise refusal_for(error, self._elsewhere.file.parent) from None

    async def _make(self, folder: BackupFolder, *, always: bool) -> Backup:
        make = partial(make_backup, driver := self._database.driver, folder, always=always)
        try:
            is_empty = await self._database.read(is_unused)
            if self._may_create:
                await self._on_thread(partial(folder.path.mkdir, 0o700, exist_ok=True))
            if isinstance(driver, SqliteFile):
                backup = await self._on_thread(partial(make, is_wanted=self._is_open))
            else:
                backup = await self._processes.run(make)
        except (OSError, StorageError) as error:
            log.warning("the backup in %s failed: %s", folder.path, printable(cause_of(error)))
            refusal = refusal_for(error, folder.path)
            self._problem, self._due_ms = refusal.message, uptime_ms() + _SOON_MS
            raise refusal from None
        # A folder elsewhere that goes missing may be on a stick that is out, so it is not made again.
        self._may_create = folder.path == beside(driver, "backups")
        self._problem, self._due_ms = None, uptime_ms() + (_SOON_MS if is_empty else _DAILY_MS)
        return backup

    async def _look(self, folder: BackupFolder) -> BackupState:
        """Bring the second folder up to date, and tell the pages how things stand."""
        self._last, state = await self._on_thread(partial(self._survey, folder))
        state.problem = self._problem
        self._state = state
        self._hub.publish(topics.BACKUPS, Changed())
        return state

    def _survey(self, folder: BackupFolder) -> tuple[Backup | None, BackupState]:
        state, elsewhere, backups = BackupState(str(folder.path)), self._elsewhere, []
        with contextlib.suppress(OSError):  # the next backup will say why
            backups = folder.backups()
        state.second_folder = elsewhere.note.folder
        if not backups:
            return None, state
        last = backups[-1]
        state.last = LastBackup(last.path.name, int(last.made.timestamp()) * 1000, last.size)
        try:
            elsewhere.copy(last, self._is_open)
        except OSError as error:
            state.second_problem = refusal_for(error, Path(state.second_folder or "")).message
        note = elsewhere.note
        state.second_folder, state.stays_on_this_disk = note.folder, elsewhere.stays_on_this_disk()
        left_at = note.left_at if note.left_at and note.left_at <= now() else None  # a clock may have been wrong
        state.copied_ms = int(left_at.timestamp() * 1000) if left_at else None
        is_only_here = note.left != last.path.name and not self._is_on_another_disk(last)
        state.is_overdue = is_only_here and (left_at or backups[0].made) < now() - _MONTH
        return last, state

    def _is_on_another_disk(self, backup: Backup) -> bool:
        with contextlib.suppress(OSError):
            driver = self._database.driver
            return isinstance(driver, SqliteFile) and driver.path.stat().st_dev != backup.path.stat().st_dev
        return False

    def _is_open(self) -> bool:
        return not self._closed.is_set()

    async def _on_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def refusal_for(error: OSError | StorageError, folder: Path) -> Refusal:
    if isinstance(error, DatabaseDamaged):
        return Reason.DATABASE_DAMAGED.refusal()
    match _BY_WINERROR.get(getattr(error, "winerror", 0)) or getattr(error, "errno", None):
        case errno.ENOSPC:
            return Reason.DISK_FULL.refusal(folder=folder)
        case errno.EACCES | errno.EPERM | errno.EROFS:
            return Reason.FOLDER_READ_ONLY.refusal(folder=folder)
        case errno.ENOENT | errno.ENOTDIR | errno.ENODEV | errno.ENXIO:
            return Reason.FOLDER_MISSING.refusal(folder=folder)
    return Reason.WRITING_FAILED.refusal(folder=folder, cause=cause_of(error))


def _read_place(text: str, ours: Sequence[Path]) -> Path:
    """Windows's "Copy as path" puts quotes around it, and `E:` alone means the stick."""
    text = re.sub(r"""^(["'])(.*)\1$""", r"\2", printable(text).strip())
    place = Path(os.path.expanduser(f"{text}/"))  # noqa: PTH111 (Path's raises for an unknown user)
    if not text or len(text) > _LONGEST_PATH or not place.is_absolute():
        raise Reason.NO_FULL_PATH.refusal()
    if Path(os.path.normpath(place)) in ours:
        raise Reason.SAME_FOLDER.refusal()
    return place
