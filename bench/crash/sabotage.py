"""Runs `adjourn` with one bug put in: a step is acknowledged first and written a little later.

It exists to show that the rig can fail.
"""

import asyncio
from typing import Any
from unittest.mock import patch

from server.cli.main import main
from server.store.games import GameDao

_WRITE_AFTER_S = 0.1

_append = GameDao.append


def _append_later(*arguments: Any) -> asyncio.Future[None]:
    loop = asyncio.get_running_loop()
    loop.call_later(_WRITE_AFTER_S, _append, *arguments)
    done: asyncio.Future[None] = loop.create_future()
    done.set_result(None)
    return done


if __name__ == "__main__":
    with patch.object(GameDao, "append", _append_later):
        main()
