"""Finding a game: challenges, seeks, and the computer."""

import asyncio
import contextlib
from dataclasses import replace
from functools import partial
from random import Random

from aiohttp import web

from infra.sql import StorageError
from server.games.match.computer import COMPUTER_LEVELS
from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Refusal
from server.games.text import fold, printable
from server.lichess import games, terms
from server.lichess.answers import as_json, bad, ok
from server.lichess.clients import Clients, Handler
from server.lichess.finder import Finder
from server.lichess.games import Seen
from server.lichess.parameters import Parameters
from server.lichess.people import DECLINE_REASONS, People
from server.lichess.stream import Stream
from server.play.computer import Computer
from server.play.events import Challenge, ChallengeClosed, ChallengeOpened, Echo, Event, GameStarted
from server.play.games import Games
from server.play.lobby import CLOCKED_LAPSES_MS, Lobby
from server.play.people.accounts import LONGEST_ID, read_user
from server.play.people.actor import Actor
from server.play.reasons import Reason

_OF_A_CHALLENGE = (*terms.OF_A_CHALLENGE, "keepAliveStream")


class ChallengeRoutes:
    def __init__(
        self,
        clients: Clients,
        lobby: Lobby,
        computer: Computer,
        games: Games,
        people: People,
        finder: Finder,
        chance: Random,
    ) -> None:
        self._clients = clients
        self._lobby = lobby
        self._computer = computer
        self._games = games
        self._people = people
        self._finder = finder
        self._chance = chance

    def table(self) -> list[web.RouteDef]:
        route, stream = self._clients.route, self._clients.stream
        staying, at_once = stream(self._await_an_answer, *_OF_A_CHALLENGE), route(self._challenge, *_OF_A_CHALLENGE)
        return [
            web.get("/api/challenge", route(self._list, "after")),
            web.post("/api/challenge/ai", route(self._play_the_computer, "level", *terms.OF_A_CHALLENGE)),
            web.post("/api/challenge/{name:(?!open$)[^/]+}", partial(_by_keep_alive, staying, at_once)),
            web.post("/api/challenge/{id}/{verb:accept|cancel}", route(self._answer)),
            web.post("/api/challenge/{id}/{verb:decline}", route(self._answer, "reason")),
            web.post("/api/board/seek", stream(self._seek, *terms.OF_A_SEEK)),
        ]

    async def _list(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        received = await self._lobby.received(actor, fold(given.word("after")[: 2 * LONGEST_ID]))
        found = {"in": received, "out": await self._lobby.sent(actor)}
        lists = {way: await self._people.challenges(request, actor, each) for way, each in found.items()}
        return as_json(lists | ({"moreAfter": received.next_after} if received.next_after else {}))

    async def _challenge(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        return as_json((await self._post(actor, request, given))[1])

    async def _post(self, actor: Actor, request: web.Request, given: Parameters) -> tuple[Challenge, object]:
        opponent = read_user(printable(request.match_info["name"]))
        challenge = await self._lobby.challenge(actor, opponent, terms.read_challenge(given))
        return challenge, (await self._people.challenges(request, actor, [challenge]))[0]

    async def _await_an_answer(
        self, stream: Stream, request: web.Request, given: Parameters, stack: contextlib.AsyncExitStack
    ) -> None:
        early: list[Event] = []  # a bot can answer before the challenge has been sent to its sender
        stream.on_event = early.append
        challenge, posted = await self._post(stream.actor, request, given)
        self._hold_open(stream, challenge, stack)
        stream.send(posted)

        def hear(event: Event) -> None:
            match event:
                case GameStarted(challenge=challenge.id):
                    done = "accepted"
                case ChallengeClosed(closed, declined) | Echo(ChallengeClosed(closed, declined)) if (
                    closed.id == challenge.id
                ):
                    done = "declined" if declined else "canceled"
                case Echo(ChallengeOpened(newer)) if newer.replaces and newer.replaces.id == challenge.id:
                    done = "canceled"
                case _:
                    return
            stream.send({"done": done})
            stream.end()

        stream.on_event = hear
        for event in early:
            hear(event)

    async def _seek(
        self, stream: Stream, request: web.Request, given: Parameters, stack: contextlib.AsyncExitStack
    ) -> None:
        """It carries only blank lines. Any game that begins closes an id's seek."""
        stream.on_event = lambda event: stream.end() if isinstance(event, GameStarted) else None
        outcome = await self._lobby.seek(stream.actor, terms.read_seek(given), terms.read_rating_range(given))
        if isinstance(outcome, Challenge):
            self._hold_open(stream, outcome, stack)
        else:
            stream.end()

    def _hold_open(self, stream: Stream, challenge: Challenge, stack: contextlib.AsyncExitStack) -> None:
        """The challenge is withdrawn when the stream closes, and the stream ends when the challenge lapses."""

        async def withdraw() -> None:
            with contextlib.suppress(Refusal, StorageError):  # it has been answered, or will lapse
                await self._lobby.cancel(stream.actor, challenge)

        stack.push_async_callback(withdraw)
        stack.callback(asyncio.get_running_loop().call_later(CLOCKED_LAPSES_MS / 1000, stream.end).cancel)

    async def _answer(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        challenge, verb = await self._lobby.find(request.match_info["id"]), request.match_info["verb"]
        if not (challenge.opponent and terms.is_served(challenge.terms)):
            raise Reason.CHALLENGE_GONE.refusal()
        if verb == "accept":
            await self._lobby.accept(actor, challenge)
        elif verb == "cancel":
            await self._lobby.cancel(actor, challenge)
        else:
            await self._lobby.decline(actor, challenge, given.choice("reason", DECLINE_REASONS) or "")
        return ok()

    async def _play_the_computer(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        wanted, level = terms.read_challenge(given), given.count("level")
        if level is None or level not in COMPUTER_LEVELS:
            raise bad(f"level is a whole number from 1 to {COMPUTER_LEVELS[-1]}")
        side = self._chance.randrange(2) if wanted.side is None else wanted.side
        number = await self._computer.start(actor, level, replace(wanted, side=side))
        game = Seen.of(await self._games.look(actor, number, games.outline))
        more = {"player": NAME_OF_SIDE[side], "turns": 0, "createdAt": game.match.info.started_ms}
        return as_json(games.summary(game, await self._finder.ratings(actor, game)) | more, 201)


async def _by_keep_alive(staying: Handler, at_once: Handler, request: web.Request) -> web.StreamResponse:
    stays = (await Parameters.of(request)).truth("keepAliveStream")
    return await (staying if stays else at_once)(request)
