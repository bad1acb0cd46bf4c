"""A game's stream: the whole game, and then its state after each step. While it is open, its player is at the board."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from functools import partial

from aiohttp import web

from server.games.match.state import MatchState, Pause, StepKind
from server.games.match.steps import untimed
from server.games.views import Result
from server.lichess import games
from server.lichess.answers import no_such_game
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.parameters import Parameters
from server.lichess.stream import Stream
from server.play.events import ClocksCorrected, ClocksRestarted, Event, GameGone, PresenceChanged, Said, Stepped
from server.play.games import Games


async def open_game_stream(
    core: Games,
    finder: Finder,
    now_ms: Callable[[], int],
    stream: Stream,
    request: web.Request,
    given: Parameters,
    stack: contextlib.AsyncExitStack,
) -> None:
    actor, number = stream.actor, await finder.number(request.match_info["id"])
    # A look first, since attending would resume an adjourned game.
    before = Seen.of(await core.snapshot(actor, number))
    if before.side is None or Pause.ADJOURNED in before.match.pauses:
        raise no_such_game()
    ratings, follower = await finder.ratings(actor, before), _Follower(stream)
    snapshot, watch = await core.watch(actor, number, follower, attend=True, view=games.outline)
    stack.callback(core.unwatch, watch)
    stack.callback(follower.stop_the_timer)
    if Pause.ADJOURNED in (game := Seen.of(snapshot)).match.pauses:
        raise no_such_game()
    follower.moves = game.details["moves"]
    stream.send(games.full(game, ratings))
    if game.match.over:
        stream.end()
    live, _ = await core.open(actor, number)
    stream.reminder = lambda: follower.state_if_waiting(live.match_at(now_ms()))
    await core.presence_stored()


class _Follower:
    __slots__ = ("_claim_timer", "_is_opponent_gone", "_stream", "moves")

    moves: list[str]

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._claim_timer: asyncio.TimerHandle | None = None
        self._is_opponent_gone = False

    def hear(self, event: Event) -> None:
        match event:
            case Stepped(step=str(step), match=MatchState() as now):
                if now.last_step is StepKind.MOVE:
                    self.moves.append(untimed(step)[0])
                del self.moves[now.plies :]
                self._send_state(now, event.result)
            case ClocksRestarted(_, now) | ClocksCorrected(_, now):
                self._send_state(now, None)
            case Said(name, text):
                self._stream.send({"type": "chatLine", "room": "player", "username": name, "text": text})
            case PresenceChanged(claim_in_ms=left_ms):
                self._send_absence(left_ms)
            case GameGone():
                self._stream.end()

    def state_if_waiting(self, now: MatchState | None) -> object | None:
        """Sent in place of a blank line, at which lichess-bot would leave or abort a game that has long been still."""
        if not now or now.over or now.plies != len(self.moves):
            return None
        waits = now.pauses or (now.info.tournament and now.plies < 2)
        return games.state(now, None, self.moves) if waits else None

    def stop_the_timer(self) -> None:
        if self._claim_timer:
            self._claim_timer.cancel()

    def _send_state(self, now: MatchState, result: Result | None) -> None:
        if now.over and not result:  # of several steps that another server has stored, only the last has it
            return
        self._stream.send(games.state(now, result, self.moves))
        if now.pause and self._is_opponent_gone:  # nothing can be claimed meanwhile
            self._send_absence(None)
        if now.over or Pause.ADJOURNED in now.pauses:
            self._stream.end()

    def _send_absence(self, left_ms: int | None) -> None:
        """Some bots claim only when they hear that no second is left."""
        self.stop_the_timer()
        self._is_opponent_gone = left_ms is not None
        claim = {} if left_ms is None else {"claimWinInSeconds": math.ceil(left_ms / 1000)}
        self._stream.send({"type": "opponentGone", "gone": self._is_opponent_gone, **claim})
        if left_ms:
            again = partial(self._send_absence, 0)
            self._claim_timer = asyncio.get_running_loop().call_later(math.ceil(left_ms / 1000) + 0.1, again)
