"""Ending the games that a removed player has left unfinished: void, or in a tournament a forfeit.

The shell removes people too, and cannot step into a game. So a removal only notes their seats, in its own transaction.
If such a game ends by itself before the note is read, its result is corrected.
"""

import asyncio
import contextlib
from collections.abc import Callable

from infra.sql import StorageError
from server.games.actions import Rule
from server.games.match.results import BOTH_FORFEIT, FORFEITS, VOID
from server.games.refusal import Refusal
from server.play.games import Games
from server.play.reasons import Reason
from server.store.games import GameDao
from server.store.users import Seat

_LOOK_EVERY_S = 1.0
_AT_ONCE = 50


class Vacancies:
    def __init__(self, dao: GameDao, games: Games, now_ms: Callable[[], int]) -> None:
        self._dao = dao
        self._games = games
        self._now_ms = now_ms

    async def watch(self) -> None:
        while True:
            await self.end_their_games()
            await asyncio.sleep(_LOOK_EVERY_S)

    async def end_their_games(self) -> None:
        """What a failing database leaves undone is done at a later look."""
        with contextlib.suppress(StorageError):
            while seats := await self._dao.vacated_seats(_AT_ONCE):
                await asyncio.gather(*map(self._end, seats))

    async def _end(self, seat: Seat) -> None:
        try:
            in_tournament = (await self._games.match(seat.game)).info.tournament is not None
            forfeit = BOTH_FORFEIT if seat.side is None else FORFEITS[seat.side]
            ruling = forfeit if in_tournament else VOID
            await self._games.arbitrate(seat.game, Rule(ruling), self._now_ms())
        except Refusal as refusal:
            if Reason.CONTENDED.matches(refusal) or refusal.reason == "newer-rules":  # else it is deleted or damaged
                return
        await self._dao.forget_vacated_seat(seat.game)
