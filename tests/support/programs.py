"""A client that reads only JSON, and organisers to log in as."""

import json
from functools import cache

from server.play.people.accounts import read_user
from server.play.people.passwords import hash_password
from server.store.users import Role

PASSWORD = "chalk and board"


class Program:
    def __init__(self, player):
        self.player = player
        self.events = []  # heard, and not yet waited for
        self.welcome = None

    @classmethod
    async def log_in(cls, server, *lines):
        """`welcome` is the reply to the last line, which may be a refusal."""
        program = cls(await server.connect())
        for line in ("format json", *lines):
            program.welcome = await program.ask(line)
        return program

    async def ask(self, line):
        self.player.send(line)
        while (message := json.loads(await self.player.line()))["type"] == "event":
            self.events.append(message)
        return message

    async def do(self, *lines):
        """Each line must succeed. Returns the last reply."""
        for line in lines:
            reply = await self.ask(line)
            assert reply["type"] != "error", (line, reply["error"])
        return reply

    async def refused(self, line):
        """The refusal's reason, or its code if it has none."""
        reply = await self.ask(line)
        assert reply["type"] == "error", (line, reply["lines"])
        return reply["error"].get("reason", reply["error"]["code"])

    async def hear(self, name, **fields):
        """Wait for such an event, and take it out of `events`."""
        while True:
            for event in self.events:
                if event["event"] == name and all(event.get(key) == value for key, value in fields.items()):
                    self.events.remove(event)
                    return event
            self.events.append(json.loads(await self.player.line()))

    async def has_heard(self, name, **fields):
        """By the time that a further command is answered."""
        await self.do("stats")
        return any(event["event"] == name and fields.items() <= event.items() for event in self.events)

    def close(self):
        self.player.close()


@cache
def _hash():
    return hash_password(PASSWORD)


async def appoint(server, user_id="teacher", role=Role.ORGANISER):
    """On a server in the test's own loop. The password is `PASSWORD`."""
    await server.app.store.people.appoint(read_user(user_id), _hash(), role)


async def organiser(server, user_id="teacher"):
    await appoint(server, user_id)
    return await Program.log_in(server, user_id, PASSWORD)


async def teacher(server, user_id):
    await appoint(server, user_id, Role.TEACHER)
    return await Program.log_in(server, user_id, PASSWORD)


async def programs(server, names):
    return [await Program.log_in(server, name) for name in names.split()]
