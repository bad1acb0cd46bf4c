"""`python -m bench.crash.sabotage BUG serve …` runs `adjourn` with that bug put in, to show that the rig can fail."""

import asyncio
import math
import sys
from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

from server.cli.main import main
from server.games.demo.game import DemoGame
from server.play.live import sleep
from server.store.games import GameDao
from server.store.shows import ShowDao

_WRITE_AFTER_S = 0.1

_append, _answer = GameDao.append, ShowDao.answer


def _append_later(*arguments: Any) -> asyncio.Future[None]:
    loop = asyncio.get_running_loop()
    loop.call_later(_WRITE_AFTER_S, _append, *arguments)
    done: asyncio.Future[None] = loop.create_future()
    done.set_result(None)
    return done


async def _answer_later(*arguments: Any) -> bool:
    asyncio.get_running_loop().call_later(_WRITE_AFTER_S, asyncio.ensure_future, _answer(*arguments))
    return True


BUGS: dict[str, AbstractContextManager[object]] = {
    "early-reply": patch.object(GameDao, "append", _append_later),  # a step is acknowledged, and written a little later
    "sleepless": patch.object(sleep, "SLEEP_MS", math.inf),  # after a sleep, time runs on with nobody there
    "early-answer": patch.object(ShowDao, "answer", _answer_later),  # as the first, for a pupil's answer
    "open-book": patch.object(DemoGame, "on_show", lambda game: game),  # a pupil who looks gets the teacher's board
}

if __name__ == "__main__":
    with BUGS[sys.argv.pop(1)]:
        main()
