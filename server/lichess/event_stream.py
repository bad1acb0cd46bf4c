"""`/api/stream/event`: an id's challenges, and the start and the end of its games."""

import contextlib
from collections.abc import Sequence
from functools import partial

from aiohttp import web

from server.games.match.state import MatchState
from server.games.refusal import Code, Refusal
from server.lichess import games, people
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.stream import Stream
from server.play.directory import Directory
from server.play.events import Challenge, ChallengeClosed, ChallengeOpened, Echo, Event, GameGone, GameStarted, Stepped
from server.play.games import Games, Watch
from server.play.lobby import Lobby

_MOST_REMEMBERED = 100
_STREAMS_OF_AN_ID = 8  # each keeps the id's games in memory, and reads the database for every event


class EventStreams:
    def __init__(self, games: Games, lobby: Lobby, directory: Directory, finder: Finder) -> None:
        self._lobby = lobby
        self._finder = finder
        self._new = partial(_EventStream, games, directory, finder)
        self._open: dict[str, list[Stream]] = {}  # by user id, oldest first

    async def open(self, stream: Stream, request: web.Request, stack: contextlib.AsyncExitStack) -> None:
        """It begins with all that is open. Nothing else brings a bot back to its games after a restart."""
        self._make_room_for(stream)
        stack.callback(self._forget, stream)
        events = self._new(stream)
        stack.callback(events.close)
        stream.on_event = events.hear
        stream.put(b"\n")
        stream.put(partial(events.follow_all, await self._finder.unfinished(stream.actor)))
        for challenge in [*await self._lobby.received(stream.actor), *await self._lobby.sent(stream.actor)]:
            events.hear(ChallengeOpened(challenge))

    def _make_room_for(self, stream: Stream) -> None:
        (streams := self._open.setdefault(stream.actor.user.id, [])).append(stream)
        for oldest in streams[:-_STREAMS_OF_AN_ID]:
            oldest.cut()

    def _forget(self, stream: Stream) -> None:
        (streams := self._open[stream.actor.user.id]).remove(stream)
        if not streams:
            del self._open[stream.actor.user.id]


class _EventStream:
    __slots__ = ("_adjourned", "_directory", "_finder", "_games", "_last_opened", "_stream", "_watches")

    def __init__(self, games: Games, directory: Directory, finder: Finder, stream: Stream) -> None:
        self._games = games
        self._directory = directory
        self._finder = finder
        self._stream = stream
        self._watches: dict[int, Watch] = {}
        self._adjourned: set[int] = set()
        self._last_opened: dict[tuple[object, object], str] = {}  # by challenger and opponent

    def hear(self, event: Event) -> None:
        put = self._stream.put
        match event:
            case Stepped(game=ref, match=MatchState() as now):
                self._note_step(ref.number, now)
            case GameGone(number):
                self._unfollow(number)
            case Echo(echoed):
                self.hear(echoed)
            case GameStarted(game):
                put(partial(self._follow, game))
            case ChallengeOpened(challenge):
                put(partial(self._note_challenge, challenge))
            case ChallengeClosed(challenge, True, reason):
                key = reason if reason in people.DECLINE_REASONS else "generic"
                why = {"status": "declined", "declineReason": people.DECLINE_REASONS[key], "declineReasonKey": key}
                put(partial(self._tell_of_challenge, "challengeDeclined", challenge, why))
            case ChallengeClosed(challenge):
                put(partial(self._tell_of_challenge, "challengeCanceled", challenge, {"status": "canceled"}))

    async def follow_all(self, numbers: Sequence[int]) -> None:
        for number in reversed(numbers):
            if self._stream.is_open:
                await self._follow(number)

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
        if game.match.adjourned:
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
        elif now.adjourned:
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
        ratings = await self._finder.ratings(self._stream.actor, game.match.info)
        await self._stream.write({"type": kind, "game": games.summary(game, ratings)})

    async def _note_challenge(self, challenge: Challenge) -> None:
        """Tell of it once, though one that is made just as the stream opens comes both as an event and in the list."""
        if self._last_opened.get(between := (challenge.challenger, challenge.opponent)) != challenge.id:
            if len(self._last_opened) > _MOST_REMEMBERED:
                self._last_opened.clear()
            self._last_opened[between] = challenge.id
            if challenge.replaces:
                await self._tell_of_challenge("challengeCanceled", challenge.replaces, {"status": "canceled"})
            await self._tell_of_challenge("challenge", challenge, {})

    async def _tell_of_challenge(self, kind: str, challenge: Challenge, more: dict[str, str]) -> None:
        for each in await people.challenges(self._directory, self._stream.actor, [challenge]):
            await self._stream.write({"type": kind, "challenge": each | more, "compat": games.COMPAT})
