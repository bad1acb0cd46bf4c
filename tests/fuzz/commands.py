"""Whole command lines from two users, through the controller and a real store. A line `>` passes to the other user.

Each line gets one well-formed reply, and none is `storage`, which is how the controller reports an exception.
"""

import asyncio
import atexit
import functools
import itertools
import json
import re
import shutil
import tempfile
from pathlib import Path

from infra.database import Database
from infra.sqlite import SqliteFile
from infra.workers import WorkerPool
from server.cli.shelves import load_shelves
from server.console import output
from server.console.console import Console
from server.console.notifications import worded
from server.games.refusal import Code
from server.games.registry import GAMES
from server.languages import Languages, shipped
from server.play.app import App
from server.play.people.limits import Limits
from server.store.store import Store
from tests.fuzz import games
from tests.fuzz.shared import assert_safe_to_show

# In a line, & stands for the other user's id, and ^ for the number of the last game seen.
SEEDS = [
    b"start\ne4 @0\nmove e7 e5 @^:1\nsave my game\nadjourn\nload my game\nstatus\nend\ndelete ^",
    b"challenge & 5+3 white rated\n>\naccept &\n>\ne4\nsay hi\ntakeback\n>\ntakeback\ndraw\nresign\nrematch",
    b"seek 1+0\n>\nseek 1+0\nabort\nwho\ntop\nwatch ^\nunwatch\ndecline &\nclaim",
    b"format json\nstyle unicode\nhelp move\ngames all\ngames before 9\nstats\nhistory",
    b"start sokoban Map 2\nwasd\nlurd ud\npacks\nend\nstart race\na,b\n3",
]
_COMMANDS = {line.split()[0] for seed in SEEDS for line in seed.splitlines()} | {b"lobby", b"cancel", b"board", b"quit"}
WORDS = [*games.WORDS, *(b"\n%s " % name for name in sorted(_COMMANDS)), b"\n>\n", b" @", b"&", b"^", b"#"]

_LAST_LINE = re.compile(r"ok(?: \w+)?|error: .* \([a-z-]+\)|\? .*")
_MOST_LINES = 20
_serials = itertools.count()


def check(data):
    loop, console = _one_server()
    loop.run_until_complete(converse(console, data))


class _Connection:
    def __init__(self):
        self.replies, self.events = [], []
        self.send_reply, self.send_notification = self.replies.append, self.events.append


async def converse(console, data):
    ids, connection = [f"id{next(_serials)}" for _ in range(2)], _Connection()
    sessions = [console.open(connection, address=user_id) for user_id in ids]
    try:
        for session, user_id in zip(sessions, ids, strict=True):
            console.greet(session)
            await console.answer(session, user_id)
        turn = game = 0
        for line in data.decode(errors="ignore").split("\n")[:_MOST_LINES]:
            session = sessions[turn]
            if line == ">":
                turn = 1 - turn
            elif not (session.question and session.question.secret):  # hashing a password would take all the time
                await console.answer(session, line.replace("&", ids[1 - turn]).replace("^", str(game)))
                reply = connection.replies.pop()
                _check_reply(reply, session.style)
                game = reply.front.number if reply.front else game
        for event in connection.events:
            assert_safe_to_show(*output.event_text(worded(event), session.style).split("\r\n"))
    finally:
        for session in sessions:
            session.disconnect()
            console.close(session)


def _check_reply(reply, style):
    assert not (reply.refusal and reply.refusal.code is Code.STORAGE)
    *body, last = output.reply_text(reply, style).split("\r\n")[:-1]
    assert_safe_to_show(*body, last)
    assert _LAST_LINE.fullmatch(last) and not any(_LAST_LINE.fullmatch(line) or line[:2] == "* " for line in body)
    json.dumps(output.reply_object(reply, style), allow_nan=False, default=str)


@functools.cache
def _one_server():
    folder = tempfile.mkdtemp(prefix="adjourn-fuzz-store-")
    atexit.register(shutil.rmtree, folder)

    async def start():
        store = await Store.open(Database(SqliteFile(Path(folder, "games.db")), deadline_s=15))
        shelves, limits = load_shelves(None), Limits(rate_limit=0)
        app = App(store, WorkerPool(), GAMES, shelves=shelves, limits=limits, engine=f"{folder}/none")
        return Console(app, Languages(shipped()))

    loop = asyncio.new_event_loop()
    return loop, loop.run_until_complete(start())
