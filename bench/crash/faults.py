"""The faults. Each returns once it is over and everything that it stopped runs again."""

import asyncio
import contextlib
import resource
import sqlite3
import subprocess
from asyncio import to_thread
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from random import Random

from bench.crash.crowd import Crowd
from bench.crash.ledger import Breach, Ledger, Outage, now_ms
from bench.crash.site import Server, Site
from bench.crash.upgrades import Upgrades
from harness.processes import Daemon, wait_for
from harness.programs import ORGANISER
from harness.released import RELEASES
from server.play.live.playtime import GAP_MS
from server.play.live.sleep import SLEEP_MS

Fault = Callable[[], Awaitable[None]]

PATIENCE_S = 60
_SIGTERM_S = 10
# Outages end on either side of the server's deadlines for a lock and for a transaction.
SHORTEST_OUTAGE_S, LONGEST_OUTAGE_S = 1.2, 5.0
_SLEEP_S = (SLEEP_MS / 1000 + 0.1, LONGEST_OUTAGE_S)
# After a sleep, nobody is back for longer than a break, `noshow` or the shortest clock. Then they come one by one.
_ALL_AWAY_S, _STRAGGLING_S = 4.5, 4.0
_WAIT_FOR_A_BREAK_S = 10


class Faults:
    def __init__(self, site: Site, ledger: Ledger, crowd: Crowd, chance: Random, longest_outage_s: float) -> None:
        self._longest_outage_s = longest_outage_s
        self._site = site
        self._ledger = ledger
        self._crowd = crowd
        self._chance = chance
        self.upgrades = Upgrades(site, ledger, chance)

    def others(self) -> list[Fault]:
        """All that apply here, but for the plain kill."""
        faults: list[Fault] = [self.freeze_server, self.sleep, self.sigterm]
        if self._site.database:
            faults += [self.kill_database, self.freeze_database, self.restart_database]
            faults += [self.refuse_writes, self.refuse_steps]
            faults += [self.cut_before_commit, self.cut_after_commit, self.delay_commit, self.delay_commit_past_a_kill]
        else:
            faults += [self.lock_the_file, self.fill_the_disk, self.fill_the_disk_partly]
        if self._site.redis:
            faults += [self.kill_every_server, self.freeze_redis, self.kill_redis, self.kill_redis_and_server]
        else:
            faults += [self.kill_during_start, self.kill_during_migration, self.kill_during_upgrade]
        return faults

    async def kill_server(self) -> None:
        await to_thread(self._kill_one().start)

    async def kill_every_server(self) -> None:
        for server in self._site.servers:
            server.kill()
        self._ledger.server_is_down()
        await asyncio.gather(*(to_thread(server.start) for server in self._site.servers))

    async def kill_during_start(self) -> None:
        server = self._kill_one()
        server.launch()
        # Imports come first, and the database is opened towards the end.
        await asyncio.sleep(server.start_up_s * self._chance.uniform(0.6, 1))
        server.kill()
        await to_thread(server.start)

    async def kill_during_migration(self) -> None:
        await self.upgrades.of_an_empty_database()

    async def kill_during_upgrade(self) -> None:
        for release in RELEASES:
            await self.upgrades.of(release)

    async def sigterm(self) -> None:
        """Each server in turn."""
        for server in self._site.servers:
            server.process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                await to_thread(server.process.wait, _SIGTERM_S)
            if (status := server.process.poll()) != 0:
                self._ledger.report(Breach.SERVER, f"{_SIGTERM_S} s after SIGTERM, the exit status was {status}")
            self._kill(server)
            await to_thread(server.start)

    async def freeze_server(self) -> None:
        await self._freeze(self._chance.choice(self._site.servers))

    async def sleep(self) -> None:
        """As when a laptop's lid is shut: the servers stand still, every client gives up, and comes back late."""
        chance, events = self._chance, self._ledger.tournaments.values()
        if chance.random() < 0.5:  # breaks are short, so few sleeps would meet one by chance
            with contextlib.suppress(TimeoutError):
                await to_thread(wait_for, lambda: any(e.is_in_a_break for e in [*events]), _WAIT_FOR_A_BREAK_S)
        for server in self._site.servers:
            server.freeze()
        self._ledger.outages.append(outage := Outage(now_ms(), GAP_MS))
        length_s, share = chance.uniform(*_SLEEP_S), chance.random()
        await asyncio.sleep(length_s * share)
        await self._crowd.leave()
        await asyncio.sleep(length_s * (1 - share))
        outage.ends = now_ms()
        for server in self._site.servers:
            server.thaw()
        # The organiser is first, and so sees what has become of breaks and arenas before they may go on.
        late_s = {user: chance.uniform(0, _STRAGGLING_S) for user in self._crowd.users} | {ORGANISER: 0}
        outage.back_ms = {user: outage.ends + 1000 * (_ALL_AWAY_S + late) for user, late in late_s.items()}
        self._crowd.arrive(outage.back_ms)
        await asyncio.sleep(_ALL_AWAY_S + _STRAGGLING_S)

    async def lock_the_file(self) -> None:
        link = sqlite3.connect(self._site.db, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False)
        with contextlib.closing(link):
            await to_thread(link.execute, "BEGIN IMMEDIATE")
            await self._outage()

    async def fill_the_disk(self) -> None:
        with self._files_limited_to(0):
            await self._outage()

    async def fill_the_disk_partly(self) -> None:
        """Writes fail from some byte of the log on, which tears a frame. Then the server is killed, or is not."""
        size = Path(f"{self._site.db}-wal").stat().st_size
        with self._files_limited_to(size + self._chance.randrange(-size // 2, 50_000)):
            await self._pause()
            if self._chance.random() < 0.5:
                await self.kill_server()

    async def kill_database(self) -> None:
        assert self._site.database
        self._site.database.kill()
        await self._outage()
        await to_thread(self._site.database.start)

    async def restart_database(self) -> None:
        assert self._site.database
        self._site.database.process.terminate()
        await to_thread(self._site.database.process.wait, PATIENCE_S)
        await self._outage()
        await to_thread(self._site.database.start)

    async def freeze_database(self) -> None:
        assert self._site.database
        await self._freeze(self._site.database)

    async def refuse_writes(self) -> None:
        """Reads are still answered, as on a replica."""
        await self._refuse("SET GLOBAL read_only = ON", "SET GLOBAL read_only = OFF")

    async def refuse_steps(self) -> None:
        """As on a full disk, where small rows that are changed in place, like the heartbeat's, can still be written."""
        trigger = "CREATE TRIGGER chess_test.no_room BEFORE INSERT ON chess_test.steps FOR EACH ROW"
        full = "SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'The table steps is full'"
        await self._refuse(f"{trigger} {full}", "DROP TRIGGER chess_test.no_room")

    async def cut_before_commit(self) -> None:
        (await self._cut()).set_result(False)

    async def cut_after_commit(self) -> None:
        (await self._cut()).set_result(True)

    async def delay_commit(self) -> None:
        """The server is told that its connection is gone, and the COMMIT lands seconds later."""
        outcome = await self._cut()
        await self._pause()
        outcome.set_result(True)

    async def delay_commit_past_a_kill(self) -> None:
        """It lands when the next server has already replayed the games."""
        outcome = await self._cut()
        await self.kill_server()
        await asyncio.sleep(self._chance.uniform(0.2, 1))
        outcome.set_result(True)

    async def kill_redis(self) -> None:
        assert self._site.redis
        self._site.redis.kill()
        await self._pause()
        await to_thread(self._site.redis.start)

    async def kill_redis_and_server(self) -> None:
        await asyncio.gather(self.kill_redis(), self.kill_server())

    async def freeze_redis(self) -> None:
        assert self._site.redis
        await self._freeze(self._site.redis)

    def _kill_one(self) -> Server:
        self._kill(server := self._chance.choice(self._site.servers))
        return server

    def _kill(self, server: Server) -> None:
        server.kill()
        if len(self._site.servers) == 1:
            self._ledger.server_is_down()

    async def _freeze(self, daemon: Daemon) -> None:
        daemon.freeze()
        await (self._outage() if daemon is self._site.database or len(self._site.servers) == 1 else self._pause())
        daemon.thaw()

    async def _refuse(self, begin: str, end: str) -> None:
        """The outage counts from the first step that fails, since the server cannot know of it sooner."""
        assert self._site.database
        await to_thread(self._site.database.sql, begin)
        before = self._ledger.unstored_steps
        await to_thread(wait_for, lambda: self._ledger.unstored_steps > before, PATIENCE_S)
        await self._outage()
        await to_thread(self._site.database.sql, end)

    async def _cut(self) -> asyncio.Future[bool]:
        assert self._site.proxy
        outcome = self._site.proxy.cut_at_commit()
        await asyncio.wait_for(self._site.proxy.has_cut.wait(), PATIENCE_S)
        return outcome

    async def _pause(self) -> None:
        await asyncio.sleep(self._chance.uniform(SHORTEST_OUTAGE_S, self._longest_outage_s))

    async def _outage(self) -> None:
        """A pause that no clock may be charged for."""
        starts = now_ms()
        await self._pause()
        self._ledger.outages.append(Outage(starts, GAP_MS, now_ms()))

    @contextlib.contextmanager
    def _files_limited_to(self, size: int) -> Iterator[None]:
        """The kernel then fails each of the server's writes past that offset, in any file."""
        process = self._site.servers[0].process
        before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, before[1]))
        yield
        if process.poll() is None:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)
