"""A tournament with its organiser and its players logged in."""

import asyncio
import subprocess
import sys

from server.console.tournament_files import exported
from tests.club.table import leave
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, Program, organiser
from tests.support.servers import run_adjourn


class Event:
    @classmethod
    async def open(cls, server, names, settings):
        event = cls()
        event.server, event.teacher, event.players = server, await organiser(server), {}
        await event.connect(names)
        event.number = (await event.teacher.do(f'tournament new "Autumn ""Cup""" {settings}'))["tournament"]
        await event.do("join", names)
        return event

    @classmethod
    async def start(cls, server, names, settings):
        event = await cls.open(server, names, settings)
        event.started = await event.do("start")
        await event.paired("show")
        return event

    async def paired(self, verb):
        """On a busy machine `start` and `next` are answered before the round is paired."""
        reply = await self.do(verb)
        while reply["waits_for"] == "pairing":
            await asyncio.sleep(0.05)
            reply = await self.do("show")
        return reply

    def __getitem__(self, name):
        return self.players[name]

    async def connect(self, names, server=None):
        for name in names.split():
            self.players[name] = await Program.log_in(server or self.server, name)

    async def restart(self, names=""):
        await self.server.restart()
        self.teacher = await Program.log_in(self.server, "teacher", PASSWORD)
        await self.connect(names)

    async def do(self, verb, words=""):
        return await self.teacher.do(f"tournament {verb} {self.number} {words}")

    async def refused(self, verb, words=""):
        return await self.teacher.refused(f"tournament {verb} {self.number} {words}")

    async def until(self, **fields):
        """Wait until `show` has these fields."""

        async def shown():
            reply = await self.do("show")
            return all(reply[key] == value for key, value in fields.items()) and reply

        return await eventually(shown)

    async def boards(self, number=""):
        return [
            (each["white"], each["black"], each["result"]) for each in (await self.do("pairings", number))["pairings"]
        ]

    async def running(self):
        return [each for each in (await self.do("pairings"))["pairings"] if each["result"] is None]

    async def rule(self, *results):
        """The running games in order. The last result also goes for the rest."""
        for index, board in enumerate(await self.running()):
            await self.teacher.do(f"result {board['game']} {results[min(index, len(results) - 1)]}")

    async def forfeit(self, name):
        """That player forfeits this round, and White wins the other games. Returns the forfeited game."""
        boards = await self.running()
        await self.rule(*({each["white"]: "-/+", each["black"]: "+/-"}.get(name, "1-0") for each in boards))
        return next(each["game"] for each in boards if name in (each["white"], each["black"]))

    async def playing(self):
        """Those who have not withdrawn."""
        return {row["id"] for row in (await self.do("standings"))["standings"] if not row["withdrawn"]}

    async def all_leave(self):
        for name in [*self.players]:
            await leave(self.server, self.players.pop(name), name)

    async def points(self):
        return {row["id"]: row["points"] for row in (await self.do("standings"))["standings"]}

    async def export(self, kind):
        app = self.server.app
        pieces = exported(await app.tournaments.standings(self.number), kind, app.archive, "")
        return b"".join([piece async for piece in pieces]).decode()

    async def export_in_a_shell(self, kind):
        arguments = ("tournament", "export", self.number, "--format", kind, "--db", self.server.db)
        return await asyncio.to_thread(run_adjourn, *arguments)


def gacrux(program, report, *arguments):
    command = [sys.executable, "-m", f"gacrux.{program}", "-b", "utf8", "-dT", *arguments]
    return subprocess.run(command, input=report, capture_output=True, encoding="utf-8", check=True).stdout
