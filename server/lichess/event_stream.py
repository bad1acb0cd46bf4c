"""`/api/stream/event`: an id's challenges, and the start and the end of its games."""

import contextlib
from collections import deque
from collections.abc import Sequence
from functools import partial

from aiohttp import web

from server.games.match.state import MatchState, Pause
from server.games.refusal import Code, Refusal
from server.lichess import games
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.parameters import Parameters
from server.lichess.people import DECLINE_REASONS, People
from server.lichess.stream import Job, Stream
from server.play.events import Challenge, ChallengeClosed, ChallengeOpened, Echo, Event, GameGone, GameStarted, Stepped
from server.play.games import Games, Watch
from server.play.lobby import Lobby

_MOST_REMEMBERED = 100
# Only so many events about challenges stand in line with those about games. The rest wait apart, and hold up no game.
_MOST_IN_LINE = 20
_MOST_APART = 20_000
_CANCELED = {"status": "canceled"}
_STREAMS_OF_AN_ID = 8  # each keeps the id's games in memory, and reads the database for every event


class EventStreams:
    def __init__(self, games: Games, lobby: Lobby, people: People, finder: Finder) -> None:
        self._finder = finder
        self._new = partial(_EventStream, games, lobby, people, finder)
        self._open: dict[str, list[Stream]] = {}  # by user id, oldest first

    async def open(
        self, stream: Stream, request: web.Request, given: Parameters, stack: contextlib.AsyncExitStack
    ) -> None:
        """It begins with all that is open. Nothing else brings a bot back to its games after a restart."""
        self._make_room_for(stream)
        stack.callback(self._forget, stream)
        events = self._new(stream, request)
        stack.callback(events.close)
        stream.on_event = events.hear
        stream.put(b"\n")
        stream.put(partial(events.follow_all, [each.number for each in await self._finder.unfinished(stream.actor)]))
        stream.put(events.list_challenges)

    def _make_room_for(self, stream: Stream) -> None:
        (streams := self._open.setdefault(stream.actor.user.id, [])).append(stream)
        for oldest in streams[:-_STREAMS_OF_AN_ID]:
            oldest.cut()

    def _forget(self, stream: Stream) -> None:
        (streams := self._open[stream.actor.user.id]).remove(stream)
        if not streams:
            del self._open[stream.actor.user.id]


class _EventStream:
    __slots__ = (
        "_adjourned", "_apart", "_finder", "_games", "_in_line", "_is_listing", "_last_opened", "_lobby", "_people",
        "_request", "_stream", "_watches",
    )  # fmt: skip

    def __init__(
        self, games: Games, lobby: Lobby, people: People, finder: Finder, stream: Stream, request: web.Request
    ) -> None:
        self._games = games
        self._lobby = lobby
        self._people = people
        self._request = request
        self._finder = finder
        self._stream = stream
        self._watches: dict[int, Watch] = {}
        self._adjourned: set[int] = set()
        self._last_opened: dict[tuple[object, object], str] = {}  # by challenger and opponent
        self._is_listing = True
        self._in_line = 0
        self._apart: deque[Job] = deque()

    def hear(self, event: Event) -> None:
        put = self._put_in_line
        match event:
            case Stepped(game=ref, match=MatchState() as now):
                self._note_step(ref.number, now)
            case GameGone(number):
                self._unfollow(number)
            case Echo(echoed):
                self.hear(echoed)
            case GameStarted(game):
                self._stream.put(partial(self._follow, game))
            case ChallengeOpened(challenge):
                put(partial(self._note_challenges, [challenge]))
            case ChallengeClosed(challenge, True, reason):
                key = reason if reason in DECLINE_REASONS else "generic"
                why = {"status": "declined", "declineReason": DECLINE_REASONS[key], "declineReasonKey": key}
                put(partial(self._tell_of_challenges, "challengeDeclined", [challenge], why))
            case ChallengeClosed(challenge):
                put(partial(self._tell_of_challenges, "challengeCanceled", [challenge], _CANCELED))

    async def follow_all(self, numbers: Sequence[int]) -> None:
        for number in reversed(numbers):
            if self._stream.is_open:
                await self._follow(number)

    async def list_challenges(self, after: str = "") -> None:
        """A page at a time, with any other news in between."""
        received = await self._lobby.received(self._stream.actor, after)
        await self._note_challenges(received)
        if received.next_after:
            self._stream.put(partial(self.list_challenges, received.next_after))
        else:
            await self._note_challenges(await self._lobby.sent(self._stream.actor))
            self._stream.put(self._end_the_listing)

    def close(self) -> None:
        for number in [*self._watches]:
            self._unfollow(number)

    async def _follow(self, number: int) -> None:
        if number in self._watches:
            return
        try:
            snapshot, self._watches[number] = await self._games.watch(
                self._stream.actor, number, self, view=games.outline
            )
            game = Seen.of(snapshot)
        except Refusal as refusal:
            self._unfollow(number)
            if refusal.code is Code.NO_GAME:  # it is damaged, or not for Lichess's clients
                return
            raise
        if Pause.ADJOURNED in game.match.pauses:
            self._adjourned.add(number)
        else:
            # Even if it is over already, since lichess-bot keeps a place for each challenge that it has accepted.
            await self._tell_of_game("gameStart", game)
        if game.match.over:
            self._unfollow(number)
            await self._tell_of_game("gameFinish", game)

    def _unfollow(self, number: int) -> None:
        self._adjourned.discard(number)
        if watch := self._watches.pop(number, None):
            self._games.unwatch(watch)

    def _note_step(self, number: int, now: MatchState) -> None:
        if now.over:
            self._stream.put(partial(self._finish, number))
        elif Pause.ADJOURNED in now.pauses:
            self._adjourned.add(number)
        elif number in self._adjourned:
            self._adjourned.remove(number)
            self._stream.put(partial(self._look_and_tell, "gameStart", number))

    async def _finish(self, number: int) -> None:
        if number in self._watches:
            await self._look_and_tell("gameFinish", number)
            self._unfollow(number)

    async def _look_and_tell(self, kind: str, number: int) -> None:
        await self._tell_of_game(kind, Seen.of(await self._games.look(self._stream.actor, number, games.outline)))

    async def _tell_of_game(self, kind: str, game: Seen) -> None:
        ratings = await self._finder.ratings(self._stream.actor, game)
        await self._stream.write({"type": kind, "game": games.summary(game, ratings)})

    def _put_in_line(self, job: Job) -> None:
        if self._in_line < _MOST_IN_LINE:
            self._in_line += 1
            self._stream.put(partial(self._run_in_line, job))
        elif len(self._apart) < _MOST_APART:
            self._apart.append(job)
        else:
            self._stream.cut()

    async def _run_in_line(self, job: Job) -> None:
        await job()
        self._in_line -= 1
        if self._apart:
            self._put_in_line(self._apart.popleft())

    async def _end_the_listing(self) -> None:
        self._is_listing = False

    async def _note_challenges(self, challenges: Sequence[Challenge]) -> None:
        """Tell of each once, though one that is made just as the stream opens comes both as an event and in a page."""
        new = [each for each in challenges if self._last_opened.get((each.challenger, each.opponent)) != each.id]
        if len(self._last_opened) > _MOST_REMEMBERED and not self._is_listing:
            self._last_opened.clear()
        self._last_opened |= {(each.challenger, each.opponent): each.id for each in new}
        if replaced := [each.replaces for each in new if each.replaces]:
            await self._tell_of_challenges("challengeCanceled", replaced, _CANCELED)
        if new:
            await self._tell_of_challenges("challenge", new, {})

    async def _tell_of_challenges(self, kind: str, challenges: Sequence[Challenge], more: dict[str, str]) -> None:
        for each in await self._people.challenges(self._request, self._stream.actor, challenges):
            await self._stream.write({"type": kind, "challenge": each | more, "compat": games.COMPAT})
