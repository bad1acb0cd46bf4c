"""The two ways to run a server in a test: inside the test's own loop, or as a process."""

import socket
import subprocess

from harness.ports import free_port
from harness.processes import ADJOURN, Adjourn, clean_environment
from harness.stores import driver_for
from infra.bus import RedisAddress
from infra.database import Database
from infra.workers import WorkerPool
from server.cluster.node import Node
from server.console.console import Console
from server.games.registry import GAMES
from server.languages import Languages, shipped
from server.play.app import App
from server.play.events import Overslept
from server.store.store import Store
from server.telnet.listener import LineServer
from tests.support.lines import Door


def run_adjourn(*arguments, environment=None, **options):
    command = [ADJOURN, *map(str, arguments)]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | options
    return subprocess.run(command, env=clean_environment(environment), check=False, **options)


async def overrule(server, **flags):
    """A local server's settings."""
    server.app.settings.flags = flags
    await server.app.settings.read()


class LocalServer(Door):
    """Quick to start, and its `app` is at hand. `options` go to the App."""

    def __init__(self, db, games=GAMES, redis=None, language=None, **options):
        super().__init__()
        self.db, self._games, self._options = db, games, options
        self._redis, self._languages = redis, Languages([language] if language else shipped())
        self.port = free_port()
        self.running = False

    async def start(self):
        store = await Store.open(Database(driver_for(self.db)))
        node = self.node = self._redis and Node(store, RedisAddress("127.0.0.1", self._redis.port))
        as_a_node = {"peers": node, "time": node.time} if node else {}
        self.app = App(store, WorkerPool(), self._games, **self._options, **as_a_node)
        self.console = Console(self.app, self._languages)
        if node:
            await node.join(self.app)
        await self.app.start()
        self.running = True
        self._lines = LineServer(self.console)
        self.app.hub.listen(Overslept, lambda _: self._lines.drop_all())
        await self._lines.listen("127.0.0.1", self.port)

    async def stop(self):
        if not self.running:
            return
        self.running = False
        self.close_players()
        await self._lines.close()
        await self.app.close()
        if self.node:
            await self.node.leave()
        self.app.workers.close()
        self.app.store.close()

    def sockets(self):
        return [connection._transport.get_extra_info("socket") for connection in self._lines._connections]

    def shrink_buffers(self):
        """So that a reader who stalls is felt after kilobytes, where the system would buffer megabytes."""
        for served in self.sockets():
            served.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)

    async def restart(self):
        """Everything in memory is gone afterwards."""
        await self.stop()
        await self.start()


class ServerProcess(Adjourn, Door):
    """`adjourn serve` itself, which can be killed."""

    def __init__(self, *arguments, **options):
        Door.__init__(self)
        Adjourn.__init__(self, *arguments, **options)
