"""What each game route does: it calls the core with values, and words what comes back."""

import contextlib
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from server.console import game_lists, views
from server.console.messages import Reply
from server.console.refusals import FAILURES, game_running, no_game_in_front
from server.games.actions import Action, End, Play
from server.games.chess.base import MOVE
from server.games.interface import Game, Setup, Supplies
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable
from server.http.fields import Fields
from server.play.games import Games
from server.play.library import Library
from server.play.live.game import Committed
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin, Browsers
from server.play.starter import Starter

_ONE_WORD = re.compile(r"[A-Za-z0-9]+")


@dataclass
class Call:
    actor: Actor
    browser: BrowserLogin
    fields: Fields
    arrived_ms: int
    game: Committed | None = None  # that the answer is about

    def require_game(self, kind: str | None = None) -> int:
        if self.game is None:
            raise no_game_in_front()
        if kind not in (None, self.game.rules.kind):
            raise Refusal(Code.NO_GAME, f"game {self.game.number} is no game of {kind}")
        return self.game.number


Work = Callable[[Call], Awaitable[Reply]]


class GameCalls:
    def __init__(
        self,
        rules: type[Game],
        supplies: Supplies,
        games: Games,
        starter: Starter,
        library: Library,
        accounts: Accounts,
        browsers: Browsers,
    ) -> None:
        """`rules` and `supplies` are those of a bare `start`."""
        self._rules = rules
        self._supplies = supplies
        self._games = games
        self._starter = starter
        self._library = library
        self._accounts = accounts
        self._browsers = browsers

    async def list_games(self, call: Call) -> Reply:
        games, more = await self._library.newest(call.actor)
        return Reply([game_lists.own_games(games, more, call.game.number if call.game else None)])

    async def board(self, kind: str | None, call: Call) -> Reply:
        snapshot = await self._games.look(call.actor, call.require_game(kind))
        return Reply(views.shown(snapshot), snapshot.game)

    async def status(self, call: Call) -> Reply:
        snapshot = await self._games.look(call.actor, call.require_game(), views.status_of)
        return Reply(views.status(snapshot), snapshot.game)

    async def start(self, call: Call) -> Reply:
        if call.game:
            now = await self._games.snapshot(call.actor, call.game.number)
            if not (now.result or now.is_spectators):
                raise game_running(call.game.number, call.game.between_two)
        setup = await call.actor.worker.run(self._rules.prepare, "", self._supplies)
        if not isinstance(setup, Setup):
            raise Refusal(Code.NOT_ALLOWED, f"{self._rules.kind} asks questions first, so start it over the WebSocket")
        game = await self._starter.start(call.actor, self._rules, setup)
        await self._put_in_front(call, game)
        reply = await self.board(None, call)
        return Reply([views.begins(game), *reply.views], reply.front)

    async def move(self, call: Call) -> Reply:
        fields = call.fields
        words = [fields.required("source"), fields.required("target"), fields.text("promotion").strip()]
        for word in words:
            if word and not _ONE_WORD.fullmatch(word):
                raise Refusal(Code.BAD_ARGUMENT, f"{quoted(printable(word))} is neither a square nor a piece")
        call.require_game("chess")
        return await self._act(call, Play(MOVE, " ".join(words).strip()))

    async def end(self, call: Call) -> Reply:
        return await self._act(call, End())

    async def save(self, call: Call) -> Reply:
        game, name = call.require_game(), printable(call.fields.text("name"))
        return Reply([views.saved(game, await self._library.rename(call.actor, game, name))])

    async def load(self, call: Call) -> Reply:
        game = await self._library.find(call.actor, printable(call.fields.required("game", or_number=True)))
        call.game, _ = await self._games.open(call.actor, game)
        await self._accounts.set_front(call.actor, game)
        await self._put_in_front(call, game)
        await self._games.attend_briefly(call.actor, game)
        reply = await self.board(None, call)
        return Reply([views.in_front(game), *reply.views], reply.front)

    async def _act(self, call: Call, action: Action) -> Reply:
        game, step = call.require_game(), call.fields.number("step")
        stepped = await self._games.act(call.actor, game, action, step, call.arrived_ms)
        with contextlib.suppress(*FAILURES):  # the step is stored, and its answer must say so
            await self._games.attend_briefly(call.actor, game)
        return Reply(views.step(stepped, stepped.side), stepped.game)

    async def _put_in_front(self, call: Call, game: int) -> None:
        """If this fails the request fails, or the next move would land in the game that was in front before."""
        call.game, _ = await self._games.open(call.actor, game)
        await self._browsers.remember(call.browser, game, call.actor.credential_version)
