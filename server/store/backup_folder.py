"""The backups of one database in one folder: their names, how one gets there whole, and which are kept.

Everything here blocks, and raises `OSError`.
"""

import contextlib
import errno
import filecmp
import os
import re
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.folders import patiently
from infra.sql import Row
from infra.sqlite import uri_of

# A backup that took the last of the database's disk would keep moves from being stored.
_SPARE_BYTES = 32 * 2**20

_TIME = "%Y-%m-%dT%H%M%SZ"
_BEFORE_UPGRADE = "-before-upgrade"
_SET_ASIDE = "-earlier-database"
_DAY, _WEEK, _EIGHT_WEEKS = timedelta(days=1), timedelta(weeks=1), timedelta(weeks=8)
_ALWAYS_KEPT = 3
_ABANDONED = timedelta(minutes=10)  # a file that has not grown for this long, since its writer was killed
_CHUNK_BYTES = 2**20


class Backup(NamedTuple):
    made: datetime
    path: Path
    size: int
    before_upgrade: bool


@dataclass(frozen=True)
class BackupFolder:
    path: Path
    prefix: str  # of the names. No file without it is touched

    def backups(self) -> list[Backup]:
        """Oldest first. Those from the future are left out, or a wrong date would make one the newest for years."""
        name, found = re.compile(rf"{re.escape(self.prefix)}-([0-9T-]{{17}}Z)({_BEFORE_UPGRADE})?\.db"), []
        for path in self.path.iterdir():
            if match := name.fullmatch(path.name):
                with contextlib.suppress(ValueError, FileNotFoundError):
                    made = datetime.strptime(match[1], _TIME).replace(tzinfo=UTC)
                    found.append(Backup(made, path, path.stat().st_size, bool(match[2])))
        return sorted(each for each in found if each.made < now() + _DAY)

    def newest(self) -> Backup | None:
        return max(self.backups(), default=None)

    @contextlib.contextmanager
    def draft(self, size: int = 0) -> Iterator[Path]:
        """An empty file that only its owner can read. It goes again, unless it is given to `publish`."""
        if not has_room(self.path, size):
            self._delete_drafts(timedelta(0))  # what a kill has just left may be what is in the way
            require_room(self.path, size)
        descriptor, name = tempfile.mkstemp(".partial", f"{self.prefix}-", self.path)
        os.close(descriptor)
        try:
            yield Path(name)
        finally:
            with contextlib.suppress(OSError):
                Path(name).unlink()

    def publish(self, draft: Path, name: str) -> Path:
        sync(draft)
        path = patiently(partial(draft.replace, self.path / name))
        with contextlib.suppress(OSError):  # Windows cannot open a folder
            sync(self.path, os.O_RDONLY)
        return path

    def add(self, draft: Path, made: datetime, *, before_upgrade: bool) -> Backup:
        """It sorts after the others, even within one second, or when the clock has been set back."""
        made = max([made.replace(microsecond=0), *(each.made + timedelta(seconds=1) for each in self.backups())])
        self._set_aside_unless_related(draft)
        path = self.publish(draft, f"{self.prefix}-{made:{_TIME}}{_BEFORE_UPGRADE * before_upgrade}.db")
        return Backup(made, path, path.stat().st_size, before_upgrade)

    def add_copy(self, backup: Backup, is_wanted: Callable[[], bool]) -> bool:
        """Of a backup from another folder, unless a sound one is here. Returns False if it was given up."""
        self.prune()  # which may make the room
        if are_alike(backup.path, self.path / backup.path.name):
            return True
        with self.draft(backup.size) as draft:
            with backup.path.open("rb") as source, draft.open("wb", buffering=_CHUNK_BYTES) as target:
                while chunk := source.read(_CHUNK_BYTES):
                    if not is_wanted():
                        return False
                    target.write(chunk)
                    os.fsync(target.fileno())
            self._set_aside_unless_related(draft)
            self.publish(draft, backup.path.name)
        self.prune()
        return True

    def prune(self) -> None:
        """One that cannot be deleted now, as while it is downloaded on Windows, goes next time."""
        backups = self.backups()
        for each in {*backups} - kept(backups, now()):
            with contextlib.suppress(OSError):
                each.path.unlink()
        self._delete_drafts(_ABANDONED)

    def keeps_too_long(self, forgotten_ms: int) -> bool:
        """Whether one from before a child was forgotten stays past its eight weeks, for being among the last three."""
        # With a day to spare, since `add` may date one later than it was made.
        due = min(datetime.fromtimestamp(forgotten_ms // 1000, UTC) + _DAY, now() - _EIGHT_WEEKS)
        return any(each.made <= due for each in self.backups()[-_ALWAYS_KEPT:])

    def _delete_drafts(self, idle: timedelta) -> None:
        is_draft = re.compile(rf"{re.escape(self.prefix)}-[a-z0-9_]{{8}}\.partial(-journal|-wal|-shm)?").fullmatch
        for path in self.path.iterdir():
            with contextlib.suppress(OSError):
                if is_draft(path.name) and _changed(path) <= now() - idle:
                    path.unlink()

    def _set_aside_unless_related(self, new: Path) -> None:
        """A database that was begun in the place of a lost one must never push out that one's backups.

        It is told by having no account in common with the last backup, and not for having forgotten them all. Under
        their new names those are never deleted, until that database is restored. Then they get their names back, or
        they would hold a forgotten child for ever.
        """
        backups, own = self.backups(), _accounts_in(new)
        is_set_aside = re.compile(
            rf"{re.escape(self.prefix)}-[0-9T-]{{17}}Z({_BEFORE_UPGRADE})?{_SET_ASIDE}\.db"
        ).fullmatch
        restored = [path for path in self.path.iterdir() if is_set_aside(path.name) and own & _accounts_in(path)]
        accounts = _accounts_in(backups[-1].path) if backups else set()
        if (
            accounts
            and accounts.isdisjoint(own)
            and _forgotten_in(new) - _forgotten_in(backups[-1].path) < len(accounts)
        ):
            for each in backups:
                patiently(partial(each.path.replace, each.path.with_stem(each.path.stem + _SET_ASIDE)))
        for path in restored:
            patiently(partial(path.replace, path.with_stem(path.stem.removesuffix(_SET_ASIDE))))


def kept(backups: Sequence[Backup], at: datetime) -> set[Backup]:
    """The last of each day for a week and of each week for eight, and for eight weeks those from before an upgrade."""
    recent = [each for each in backups if each.made > at - _EIGHT_WEEKS]
    daily = {each.made.date(): each for each in recent if each.made > at - _WEEK}
    weekly = {each.made.isocalendar()[:2]: each for each in recent}
    upgrades = [each for each in recent if each.before_upgrade]
    return {*daily.values(), *weekly.values(), *upgrades, *backups[-_ALWAYS_KEPT:]}


def has_room(folder: Path, size: int) -> bool:
    return not size or shutil.disk_usage(folder).free >= size + min(size, _SPARE_BYTES)


def require_room(folder: Path, size: int) -> None:
    if not has_room(folder, size):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def are_alike(one: Path, other: Path) -> bool:
    """The answer is remembered for as long as their sizes and times stay. A file that cannot be read is like none."""
    with contextlib.suppress(OSError):
        return filecmp.cmp(one, other, shallow=False)
    return False


def _accounts_in(backup: Path) -> set[tuple[str, int]]:
    return {*_read(backup, "SELECT id, created_ms FROM users")}


def _forgotten_in(backup: Path) -> int:
    return sum(count for (count,) in _read(backup, "SELECT last_used FROM counters WHERE name = 'forgotten'"))


def _read(backup: Path, text: str) -> list[Row]:
    """No rows from one that is damaged."""
    uri = f"{uri_of(backup)}?immutable=1"
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(uri, uri=True)) as file:
        return file.execute(text).fetchall()
    return []


def sync(path: Path, flags: int = os.O_RDWR) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin" and flags == os.O_RDONLY:
            import fcntl

            fcntl.fcntl(
                descriptor, fcntl.F_FULLFSYNC
            )  # of the folder, and so last. Until then the drive may hold it all
    finally:
        os.close(descriptor)


def now() -> datetime:
    return datetime.fromtimestamp(calendar_ms() / 1000, UTC)


def _changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
