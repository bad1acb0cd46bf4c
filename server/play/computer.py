"""The computer as an opponent: an engine at chess, or else the game's own search."""

import asyncio
import contextlib
import math
from dataclasses import replace
from random import Random

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.actions import Play
from server.games.chess.match import BoardMatch, ChessMatch
from server.games.match.computer import COMPUTER_LEVELS, against_the_computer
from server.games.match.kinds import MatchKinds
from server.games.match.match import Match
from server.games.match.state import PAUSES_OF_MOVES, ComputerSeat, MatchState
from server.games.match.terms import Terms
from server.games.refusal import Refusal
from server.games.text import fold
from server.play.events import Echo, EngineStalled, GameStarted
from server.play.fair_play import FairPlay
from server.play.games import Games
from server.play.hub import Hub
from server.play.levels import Levels
from server.play.live.game import LiveGame, MatchChanged
from server.play.live.games import LiveGames, PendingAction
from server.play.live.replay import ON_THE_LOOP, is_gone
from server.play.people.actor import Actor
from server.play.reasons import Reason
from server.play.starter import Starter
from server.store.users import User

_RETRY_STORAGE_S = 0.5
_RETRY_ENGINE_S = 5.0
_MOVES_TO_GO = 30
_WORTH_RETRYING = (Reason.NO_ENGINE, Reason.ENGINE_SILENT, Reason.ON_THE_CLOCK, Reason.POSITION_IN_PLAY)


class Computer:
    def __init__(
        self,
        levels: Levels,
        kinds: MatchKinds,
        fair_play: FairPlay,
        starter: Starter,
        games: Games,
        live: LiveGames,
        hub: Hub,
        tasks: BackgroundTasks,
        chance: Random,
    ) -> None:
        self._levels = levels
        self._kinds = kinds
        self._fair_play = fair_play
        self._starter = starter
        self._games = games
        self._live = live
        self._hub = hub
        self._tasks = tasks
        self._chance = chance
        self._thinking: set[int] = set()
        hub.listen(MatchChanged, self._on_match_changed)

    async def start(self, actor: Actor, level: int, terms: Terms) -> int:
        """The side in the terms is the actor's."""
        rules = self._kinds[terms.kind]
        setup = against_the_computer(rules, level, terms, self._chance)
        if issubclass(rules, BoardMatch):
            first = rules.rule_sets[setup.facts["rules"]].new_board(setup.facts["fen"])
            await self._fair_play.allow_engine(actor.user.id, first, ())
        game = await self._starter.start(actor, rules, setup)
        started = GameStarted(game, rules.kind, actor.user, setup.side or 0, User("", setup.opponent or ""), True)
        self._tasks.start(self._announce_start(started))
        return game

    async def rematch(self, actor: Actor, game: int) -> int:
        match = (await self._games.snapshot(actor, game)).match
        if not (match and match.over and (computer := match.info.computer)):
            raise Reason.NO_REMATCH.refusal()
        return await self.start(actor, computer.level, replace(match.info.terms, side=computer.side))

    async def _announce_start(self, started: GameStarted) -> None:
        with contextlib.suppress(StorageError):
            await self._hub.broadcast(started.player.id, Echo(started))

    def _on_match_changed(self, event: MatchChanged) -> None:
        live = event.game
        if (seat := _on_turn(live)) and live.number not in self._thinking:
            self._thinking.add(live.number)
            self._tasks.start(self._play_while_on_turn(live, seat))

    async def _play_while_on_turn(self, live: LiveGame, seat: ComputerSeat) -> None:
        try:
            while _on_turn(live):
                try:
                    await self._move(live, seat)
                except StorageError:
                    await asyncio.sleep(_RETRY_STORAGE_S)
                except Refusal as refusal:
                    if Reason.MOVED_ON.matches(refusal) or Reason.CONTENDED.matches(refusal):
                        continue
                    if is_gone(refusal) or Reason.GAME_OVER.matches(refusal):
                        return
                    if not any(each.matches(refusal) for each in _WORTH_RETRYING):
                        raise  # the rules have refused the engine's move, which belongs in the log
                    if not self._hub.subscriptions(live.number):  # it tries again when the game is next loaded
                        return
                    if not live.stalled or live.stalled.reason != refusal.reason:
                        self._hub.publish(live.number, EngineStalled(refusal))
                    live.stalled = refusal
                    await asyncio.sleep(_RETRY_ENGINE_S)
        finally:
            live.stalled = None
            self._thinking.remove(live.number)

    async def _move(self, live: LiveGame, seat: ComputerSeat) -> None:
        """It thinks without the game's lock, so the user can look, resign or take back meanwhile."""
        async with self._live.reading(live, ON_THE_LOOP) as state:
            if not (_on_turn(live) and isinstance(state, Match)):
                return
            search, steps, user = state.search(), live.stored_steps, state.info.players[1 - seat.side]
            board = state.present_board() if isinstance(state, ChessMatch) else None
            score = state.score_so_far() if isinstance(state, BoardMatch) else None
            most_s = _time_to_think(state.state())
        level = seat.level
        try:
            if score:
                await self._fair_play.allow_engine(fold(user), *score)
        except Refusal as refusal:
            # With few pieces, a game meets another's position by chance. The lowest level's moves are no advice.
            if board is not None or not Reason.POSITION_IN_PLAY.matches(refusal):
                raise
            level = COMPUTER_LEVELS[0]

        def is_wanted() -> bool:
            return live.stored_steps == steps and bool(live.state)  # a game that is deleted has no state

        if choice := await self._levels.choose(board, search, level, user, is_wanted, most_s):
            move = Play(live.rules.commands["move"], choice.move)
            pending = PendingAction(move, ON_THE_LOOP, seat.side, expect_stored=steps)
            pending.thought_ms = int(1000 * choice.thought_s)
            async with live.lock:
                await self._live.apply(live, pending)


def _time_to_think(match: MatchState) -> float:
    """In seconds. It is always a part of what is left, so the computer's flag never falls."""
    if not (match.clocks and (control := match.info.terms.clock)):
        return math.inf
    left_s = match.clocks[match.turn] / 1000
    return left_s / _MOVES_TO_GO + min(0.8 * control.added_s, left_s / 2)


def _on_turn(live: LiveGame) -> ComputerSeat | None:
    match = live.match
    seat = match.info.computer if match else None
    return (
        seat
        if match and seat and seat.side == match.turn and not (match.over or match.pauses & PAUSES_OF_MOVES)
        else None
    )
