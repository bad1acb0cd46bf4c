"""Many games at a glance. It only reads what is in memory, and takes no lock that it can do without."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET, Struct, UnsetType

from server.games.interface import Game
from server.games.match.match import Match
from server.games.match.results import NAME_OF_SIDE
from server.games.match.state import MatchState, Pause
from server.games.refusal import Code, Refusal
from server.play.hub import Hub
from server.play.live.game import LiveGame
from server.play.live.games import LiveGames
from server.play.live.replay import ON_THE_LOOP

MOST_BOARDS = 100
_KEPT_S = 15.0  # in memory after a look, and up to as long again
_BOARDS_A_TURN = 5
_POSITION = ("fen", "last_move", "check")  # of the fields of a game's picture


class WallPlayers(Struct):
    white: str
    black: str


class WallClocks(Struct):
    white: int  # milliseconds left
    black: int


class WallBoard(Struct):
    game: int
    kind: str
    step: int
    players: WallPlayers
    turn: str
    clocks: WallClocks | None
    running: str | None
    paused: Pause | None
    result: str | None
    # Only a game on a chess board has these.
    fen: str | UnsetType = UNSET
    last_move: str | UnsetType | None = UNSET
    check: bool | UnsetType = UNSET


class WallBoards(Struct):
    boards: Sequence[WallBoard]  # oldest first
    more: bool
    changes_at_ms: int | None = None  # when a game that has ended will leave


class _Seen(NamedTuple):
    live: LiveGame
    stored_steps: int
    position: Mapping[str, Any]


class Wall:
    def __init__(self, live: LiveGames, now_ms: Callable[[], int], hub: Hub) -> None:
        self._live = live
        self._now_ms = now_ms
        self._hub = hub
        # The games looked at in this period of `_KEPT_S`, and in the one before. Being here keeps a game in memory.
        self._seen: dict[int, _Seen] = {}
        self._seen_before: dict[int, _Seen] = {}

    async def boards(self, numbers: Iterable[int], *, adjourned_too: bool = False) -> list[WallBoard]:
        """Of games between two, which anyone may watch. One that is adjourned, damaged or gone is left out."""
        boards = []
        for count, number in enumerate(numbers, 1):
            try:
                live, _, position = await self._look(number)
            except Refusal as refusal:
                if refusal.code is not Code.NO_GAME:
                    raise
            else:
                match = live.match_at(self._now_ms())
                if match and (adjourned_too or live.result or Pause.ADJOURNED not in match.pauses):
                    boards.append(_board(live, match, position))
            if not count % _BOARDS_A_TURN:
                await asyncio.sleep(0)
        return boards

    async def forget_unwatched(self) -> None:
        """A game with subscribers stays, since only a game in memory hears of the steps taken on other servers."""
        while True:
            await asyncio.sleep(_KEPT_S)
            followed = {game: seen for game, seen in self._seen.items() if self._hub.subscriptions(game)}
            self._seen, self._seen_before = followed, self._seen

    async def _look(self, number: int) -> _Seen:
        seen = self._seen.get(number) or self._seen_before.get(number)
        if seen is None or seen.stored_steps != seen.live.stored_steps:
            live = self._live.open(number)
            if live.state and not live.lock.locked:
                seen = _seen(live, live.state)
            else:
                async with self._live.reading(live, ON_THE_LOOP) as state:
                    seen = _seen(live, state)
        self._seen[number] = seen
        return seen


def _board(live: LiveGame, match: MatchState, position: Mapping[str, Any]) -> WallBoard:
    return WallBoard(
        live.number,
        live.ref.kind,
        live.ref.step,
        WallPlayers(*match.info.players),
        NAME_OF_SIDE[match.turn],
        WallClocks(*match.clocks) if match.clocks else None,
        None if match.running_side is None else NAME_OF_SIDE[match.running_side],
        match.pause,
        live.result.outcome if live.result else None,
        **position,
    )


def _seen(live: LiveGame, state: Game) -> _Seen:
    views = state.picture() if isinstance(state, Match) else ()
    fields = {name: value for view in views for name, value in view.fields().items() if name in _POSITION}
    return _Seen(live, live.stored_steps, fields)
