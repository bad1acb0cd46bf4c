"""`/api/stream/event`: an id's challenges, and the start and the end of its games."""

import contextlib
from functools import partial

from aiohttp import web

from server.games.match.state import StepKind
from server.games.refusal import Refusal
from server.lichess import games, people
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.stream import Stream
from server.play.denials import Denial
from server.play.directory import Directory
from server.play.events import Challenge, ChallengeClosed, ChallengeOpened, Echo, Event, GameStarted, Stepped
from server.play.games import Games, Watch
from server.play.library import Library
from server.play.lobby import Lobby
from server.play.people.actor import Actor

_COMPAT = {"bot": True, "board": True}
_MOST_REMEMBERED = 100


async def unfinished_games(library: Library, actor: Actor) -> list[int]:
    """The newest that have two sides."""
    listed, _ = await library.newest(actor)
    return [each.number for each in listed if each.side is not None]


class EventStreams:
    def __init__(self, games: Games, lobby: Lobby, library: Library, directory: Directory, finder: Finder) -> None:
        self._lobby = lobby
        self._library = library
        self._new = partial(_EventStream, games, directory, finder)

    async def open(self, stream: Stream, request: web.Request, stack: contextlib.AsyncExitStack) -> None:
        """It begins with all that is open. Nothing else brings a bot back to its games after a restart."""
        events = self._new(stream)
        stack.callback(events.close)
        stream.on_event = events.hear
        stream.put(b"\n")
        for number in reversed(await unfinished_games(self._library, stream.actor)):
            stream.put(partial(events.follow, number))
        for challenge in [*await self._lobby.received(stream.actor), *await self._lobby.sent(stream.actor)]:
            events.hear(ChallengeOpened(challenge))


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
            case Stepped(match=now) if now and (now.over or now.last_step in (StepKind.ADJOURN, StepKind.RESUME)):
                put(partial(self._note_change, event.game.number))
            case Echo(echoed):
                self.hear(echoed)
            case GameStarted(game):
                put(partial(self.follow, game))
            case ChallengeOpened(challenge):
                put(partial(self._note_challenge, challenge))
            case ChallengeClosed(challenge, True, reason):
                key = reason if reason in people.DECLINE_REASONS else "generic"
                why = {"status": "declined", "declineReason": people.DECLINE_REASONS[key], "declineReasonKey": key}
                put(partial(self._tell_of_challenge, "challengeDeclined", challenge, why))
            case ChallengeClosed(challenge):
                put(partial(self._tell_of_challenge, "challengeCanceled", challenge, {"status": "canceled"}))

    async def follow(self, number: int) -> None:
        if number in self._watches:
            return
        with contextlib.suppress(Denial):  # it is damaged
            snapshot, self._watches[number] = await self._games.watch(
                self._stream.actor, number, self, view=games.outline
            )
            try:
                game = Seen.of(snapshot)
            except Refusal:  # it is not for Lichess's clients
                self._games.unwatch(self._watches.pop(number))
                return
            if game.match.adjourned:
                self._adjourned.add(number)
            else:
                await self._tell_of_game("gameStart", game)
            if game.match.over:
                await self._note_change(number)

    def close(self) -> None:
        while self._watches:
            self._games.unwatch(self._watches.popitem()[1])

    async def _note_change(self, number: int) -> None:
        if number not in self._watches:
            return
        game = Seen.of(await self._games.look(self._stream.actor, number, games.outline))
        was_adjourned = number in self._adjourned
        self._adjourned.discard(number)
        if game.match.over:
            self._games.unwatch(self._watches.pop(number))
            await self._tell_of_game("gameFinish", game)
        elif game.match.adjourned:
            self._adjourned.add(number)
        elif was_adjourned:
            await self._tell_of_game("gameStart", game)

    async def _tell_of_game(self, kind: str, game: Seen) -> None:
        ratings = await self._finder.ratings(self._stream.actor, game.match.info)
        await self._stream.write({"type": kind, "game": games.summary(game, ratings)})

    async def _note_challenge(self, challenge: Challenge) -> None:
        """One that comes just as the stream opens is both heard of and read."""
        if self._last_opened.get(between := (challenge.challenger, challenge.opponent)) != challenge.id:
            if len(self._last_opened) > _MOST_REMEMBERED:
                self._last_opened.clear()
            self._last_opened[between] = challenge.id
            if challenge.replaces:
                await self._tell_of_challenge("challengeCanceled", challenge.replaces, {"status": "canceled"})
            await self._tell_of_challenge("challenge", challenge, {})

    async def _tell_of_challenge(self, kind: str, challenge: Challenge, more: dict[str, str]) -> None:
        for each in await people.challenges(self._directory, self._stream.actor, [challenge]):
            await self._stream.write({"type": kind, "challenge": each | more, "compat": _COMPAT})
