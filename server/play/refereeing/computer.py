"""Playing the computer's side of a game."""

import asyncio
from typing import TYPE_CHECKING, cast

from infra.sql import StorageError
from server.games.chess.match import ChessMatch
from server.games.refusal import Refusal
from server.games.views import Text
from server.play.live import LiveGame
from server.play.refereeing.engines import Engines, NoEngine
from server.play.replay import ON_THE_LOOP

if TYPE_CHECKING:
    from server.play.refereeing.referee import Referee

_RETRY_STORAGE_S = 0.5
_RETRY_ENGINE_S = 5.0


async def play_while_on_turn(live: LiveGame, referee: "Referee", engines: Engines, side: int, level: int) -> None:
    """It thinks outside the game's queue, so the user can look, resign or take back meanwhile."""
    complained = False
    while True:
        try:
            async with live.turn:
                match = cast(ChessMatch, await live.state(ON_THE_LOOP))
                if match.result or match.turn != side:
                    return
                board, rows = match.board_for_an_engine(), live.rows
            move = await engines.choose(board, level)
            async with live.turn:
                await referee.act(match.commands["move"], rows, move.uci(), side)
        except Refusal:  # the game is deleted or damaged
            return
        except StorageError:
            await asyncio.sleep(_RETRY_STORAGE_S)
        except NoEngine as trouble:
            if not live.followers:
                return
            if not complained:
                live.tell("engine", [Text(f"The computer cannot move yet: {trouble}.")])
            complained = True
            await asyncio.sleep(_RETRY_ENGINE_S)
