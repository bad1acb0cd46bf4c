"""The installation under test: a database, one server or several, and what stands between them."""

import contextlib
import http.client
import re
import shutil
import subprocess
import sys
import time
from asyncio import to_thread
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench.crash.bot import Ports
from bench.crash.engine import random_engine
from bench.crash.proxy import CuttingProxy
from harness.ports import free_port
from harness.processes import ADJOURN, ROOT, Daemon, MariaDB, MySQL, Redis, SqlServer, wait_for

HAPROXY_CONFIGURATION = ROOT / "docs" / "haproxy.cfg"
CLUSTER_SIZE = 3  # as in that file
STORES = ("sqlite", "mariadb", "mysql")
# As the manual advises. A user with every privilege could write to a read-only database.
_GRANTS = """
    REVOKE ALL PRIVILEGES, GRANT OPTION FROM adjourn;
    GRANT ALL ON chess_test.* TO adjourn;
    GRANT ALL ON migrating.* TO adjourn"""


class Server(Daemon):
    """`adjourn serve`, on the same ports at every start."""

    def __init__(self, folder: Path, db: str, *flags: str, program: Sequence[str] = (ADJOURN,)) -> None:
        port, self.http_port = free_port(), free_port()
        command = [*program, "serve", "--port", str(port), "--db", db, *flags]
        environment = {"ADJOURN_RATE_LIMIT": "0", "ADJOURN_HTTP_PORT": str(self.http_port)}
        super().__init__(command, port, folder / f"adjourn-{port}.log", "Games are stored in", environment)

    def start(self) -> None:
        began = time.monotonic()
        super().start()
        self.start_up_s = time.monotonic() - began

    def launch(self) -> None:
        """Start, and do not wait until it listens."""
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._environment, cwd=ROOT
            )


@dataclass
class Site:
    folder: Path
    db: str  # for the audit, which does not go through the proxy
    servers: list[Server] = field(default_factory=list)
    port: int = 0  # where the players connect
    http_port: int = 0
    database: SqlServer | None = None
    proxy: CuttingProxy | None = None
    redis: Redis | None = None

    @property
    def ports(self) -> Ports:
        return Ports(self.port, self.http_port)


@contextlib.asynccontextmanager
async def open_site(
    folder: Path, store: str, *, cluster: bool = False, sabotage: str | None = None
) -> AsyncIterator[Site]:
    async with contextlib.AsyncExitStack() as stack:
        site = Site(folder, db := str(folder / "games.db"))
        if store != "sqlite":
            site.database = stack.enter_context(MySQL(folder) if store == "mysql" else MariaDB(folder))
            site.db = site.database.empty_schema()
            site.database.sql(_GRANTS)
            site.proxy = await stack.enter_async_context(CuttingProxy(site.database.port))
            db = site.db.replace(f":{site.database.port}/", f":{site.proxy.port}/")
        flags = ["--engine", str(await stack.enter_async_context(random_engine(folder)))]
        if cluster:
            site.redis = stack.enter_context(Redis(folder))
            flags += ["--bus", site.redis.url]
        program = [sys.executable, "-m", "bench.crash.sabotage", sabotage] if sabotage else [ADJOURN]
        for _ in range(CLUSTER_SIZE if cluster else 1):
            site.servers.append(stack.enter_context(await to_thread(Server, folder, db, *flags, program=program)))
        site.port, site.http_port = site.servers[0].port, site.servers[0].http_port
        if cluster:
            site.port, site.http_port = free_port(), free_port()
            stack.enter_context(await to_thread(_haproxy, site))
            await to_thread(wait_for, lambda: _is_healthy(site.http_port))
        yield site


def _haproxy(site: Site) -> Daemon:
    ports = {7064: site.port, 8064: site.http_port}
    for number, server in enumerate(site.servers, 1):
        ports |= {7100 + number: server.port, 8100 + number: server.http_port}
    text = re.sub(r"\b[78]\d{3}\b", lambda port: str(ports[int(port[0])]), HAPROXY_CONFIGURATION.read_text())
    (path := site.folder / "haproxy.cfg").write_text(text)
    command = [shutil.which("haproxy") or "/usr/sbin/haproxy", "-db", "-f", str(path)]
    return Daemon(command, site.port, site.folder / "haproxy.log", "succeeded")


def _is_healthy(http_port: int) -> bool:
    with contextlib.suppress(OSError), contextlib.closing(http.client.HTTPConnection("127.0.0.1", http_port)) as web:
        web.request("GET", "/healthz")
        return web.getresponse().status == 200
    return False
