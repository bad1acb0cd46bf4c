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
from server import output
from server.cli.shelves import load_shelves
from server.games.refusal import Code
from server.games.registry import GAMES
from server.play import controller
from server.play.commands import login
from server.play.commands.table import COMMANDS
from server.play.hall import Hall
from server.play.limits import Limits
from server.play.session import Session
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
WORDS = [*games.WORDS, *(f"\n{name} ".encode() for name in COMMANDS), b"\n>\n", b" @", b"&", b"^"]

_LAST_LINE = re.compile(r"ok(?: \w+)?|error: .* \([a-z-]+\)|\? .*")
_MOST_LINES = 20
_serials = itertools.count()


def check(data):
    loop, hall = _one_server()
    loop.run_until_complete(converse(hall, data))


async def converse(hall, data):
    ids = [f"id{next(_serials)}" for _ in range(2)]
    events = []
    sessions = [Session(hall, events.append, address=user_id) for user_id in ids]
    try:
        for session, user_id in zip(sessions, ids, strict=True):
            login.greet(session)
            await controller.answer(session, user_id)
        turn = game = 0
        for line in data.decode(errors="ignore").split("\n")[:_MOST_LINES]:
            session = sessions[turn]
            if line == ">":
                turn = 1 - turn
            elif not (session.question and session.question.secret):  # hashing a password would take all the time
                reply = await controller.answer(session, line.replace("&", ids[1 - turn]).replace("^", str(game)))
                _check_reply(reply, session.style)
                game = reply.front.game if reply.front else game
        for event in events:
            assert_safe_to_show(*output.event_text(event, session.style).split("\r\n"))
    finally:
        for session in sessions:
            session.log_out()


def _check_reply(reply, style):
    assert not (reply.refusal and reply.refusal.code is Code.STORAGE)
    *body, last = output.reply_text(reply, style).split("\r\n")[:-1]
    assert_safe_to_show(*body, last)
    assert _LAST_LINE.fullmatch(last) and not any(_LAST_LINE.fullmatch(line) or line[:2] == "* " for line in body)
    json.dumps(output.reply_object(reply, style), allow_nan=False)


@functools.cache
def _one_server():
    folder = tempfile.mkdtemp(prefix="adjourn-fuzz-store-")
    atexit.register(shutil.rmtree, folder)

    async def start():
        store = await Store.open(Database(SqliteFile(Path(folder, "games.db")), deadline_s=15))
        shelves, limits = load_shelves(None), Limits(rate_limit=0)
        return Hall(store, WorkerPool(), GAMES, shelves=shelves, limits=limits, engine=f"{folder}/none")

    loop = asyncio.new_event_loop()
    return loop, loop.run_until_complete(start())
