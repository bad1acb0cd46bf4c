"""Keeping the server's engines out of games between people."""

import contextlib
from collections.abc import Callable, Iterable, Sequence

import chess

from server.games.chess.match import BoardMatch
from server.games.refusal import Refusal
from server.play.live.games import LiveGames
from server.play.live.replay import ON_THE_LOOP
from server.play.reasons import Reason
from server.store.open_matches import OpenMatchDao

_MOST_REMEMBERED = 50_000  # games

_Position = tuple[int, ...]


class FairPlay:
    def __init__(self, matches: OpenMatchDao, live: LiveGames) -> None:
        self._matches = matches
        self._live = live
        self._present: dict[int, tuple[int, _Position | None]] = {}  # by game, each as of so many stored steps

    async def allow_engine(self, user_id: str, first: chess.Board, moves: Sequence[str]) -> None:
        """Refuses if the user's clock runs against a person, or these moves reach the position of such a game."""
        for number in await self._matches.on_the_clock(user_id):
            if await self._clock_runs(number):
                raise Reason.ON_THE_CLOCK.refusal(game=number)
        in_play, board = await self._in_play(user_id), first.copy(stack=False)
        for move in (*moves, None) if in_play else ():
            if game := in_play.get(_position(board)):
                raise Reason.POSITION_IN_PLAY.refusal(game=game)
            if move:
                board.push(chess.Move.from_uci(move))

    async def in_play_for(self, user_ids: Iterable[str]) -> Callable[[chess.Board], bool]:
        """A test of whether a position now stands in a game between one of them and a person."""
        positions = {position for user_id in user_ids for position in await self._in_play(user_id)}
        return lambda board: _position(board) in positions

    async def _in_play(self, user_id: str) -> dict[_Position, int]:
        games = await self._matches.stored_steps(user_id)
        return {position: game for game in games if (position := await self._position_of(game, games[game]))}

    async def _clock_runs(self, game: int) -> bool:
        """It may not for weeks: in a game that was paired ahead, or that nobody has come back to since a restart."""
        with contextlib.suppress(Refusal):  # it is damaged, so no clock runs in it
            async with self._live.reading(live := self._live.open(game), ON_THE_LOOP):
                return live.clock.running
        return False

    async def _position_of(self, game: int, stored_steps: int) -> _Position | None:
        """None until both sides have moved."""
        if self._present.get(game, (0, None))[0] != stored_steps:
            if len(self._present) >= _MOST_REMEMBERED:
                self._present.clear()
            try:
                async with self._live.reading(live := self._live.open(game), ON_THE_LOOP) as state:
                    board = state.present_board() if isinstance(state, BoardMatch) and state.plies[1:] else None
                    self._present[game] = live.stored_steps, None if board is None else _position(board)
            except Refusal:  # it is damaged, or has just been deleted
                self._present[game] = stored_steps, None
        return self._present.get(game, (0, None))[1]


def _position(board: chess.Board) -> _Position:
    """Without the rights to castle or take en passant, or leaving them out of a FEN would get round it."""
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return (*pieces, board.occupied_co[chess.WHITE], board.turn)
