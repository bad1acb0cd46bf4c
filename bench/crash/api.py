"""Players who speak Lichess's API, as a bot written for it does: a token, an event stream, and a stream for each game.

That API has no guard. So what a player does depends only on the game and its length, and a move that is sent again
after it has landed is illegal.
"""

import asyncio
import json
from collections.abc import AsyncIterator
from http import HTTPStatus
from random import Random

import aiohttp
import chess

from bench.crash.bot import Client, Ports, Table
from bench.crash.browser import http_client
from bench.crash.ledger import Attempt, Breach, Message, Sighting
from bench.crash.link import RETRY_S, logged_in
from bench.crash.players import any_move

_TERMS = {"clock.limit": "300", "clock.increment": "1", "rated": "true"}
_LONGEST_GAME = 30
_CHALLENGE_EVERY_S = 1.0  # each one cancels the last
_RESULTS = {"white": "1-0", "black": "0-1"}


class ApiPlayer(Client):
    """With an `opponent` it challenges them whenever it has no game. It accepts every challenge."""

    _http: aiohttp.ClientSession

    def __init__(self, table: Table, role: str, opponent: str | None = None) -> None:
        super().__init__(table, f"{table.name}-{role}")
        self._opponent = opponent and f"{table.name}-{opponent}"
        self._token: str | None = None  # it outlives a restart

    async def visit(self, ports: Ports) -> None:
        self._token = self._token or await self._make_a_token(ports.lines)
        async with http_client(ports.web, self.table.ledger) as self._http:
            self._http.headers["Authorization"] = f"Bearer {self._token}"
            try:
                async with asyncio.TaskGroup() as group:
                    await self._follow_events(group)
            except* (OSError, aiohttp.ClientError) as errors:
                raise ConnectionError("a stream or a request failed") from errors

    async def _make_a_token(self, port: int) -> str:
        async with logged_in(port, self.user, self.table.ledger) as link:
            return str((await link.insist("token"))["token"])

    async def _follow_events(self, group: asyncio.TaskGroup) -> None:
        if self._opponent:
            group.create_task(self._keep_challenging())
        async for event in self._stream("/api/stream/event"):
            match event:
                case {"type": "challenge", "challenge": {"direction": "in", "id": challenge}}:
                    group.create_task(self._accept(challenge))
                case {"type": "gameStart", "game": {"gameId": game, "color": colour}}:
                    self.view[game] = {}
                    group.create_task(self._play(game, colour == "white"))

    async def _keep_challenging(self) -> None:
        while True:
            await asyncio.sleep(self.table.think_s)
            if not self.view:
                self.table.ledger.starts[self.user].append(attempt := Attempt("challenge", 0))
                await self._post(attempt, f"/api/challenge/{self._opponent}", _TERMS)
                await asyncio.sleep(_CHALLENGE_EVERY_S)

    async def _accept(self, challenge: str) -> None:
        while True:
            self.table.ledger.starts[self.user].append(attempt := Attempt(f"accept #{challenge}", 0))
            if await self._post(attempt, f"/api/challenge/{challenge}/accept"):
                return

    async def _play(self, game: str, colour: chess.Color) -> None:
        token, acted_at = int(game, 36), None
        async for line in self._stream(f"/api/bot/game/stream/{game}"):
            if "moves" not in (state := line.get("state", line)):
                continue
            self.view[game], board = state, chess.Board()
            for move in state["moves"].split():
                board.push_uci(move)
            self.table.ledger.about_api_game(token).sightings.append(self._sighting(board, state))
            if state["status"] != "started":
                del self.view[game]
                return
            if board.turn == colour and acted_at != board.ply():
                acted_at = board.ply()
                await asyncio.sleep(self.chance.uniform(0, self.table.think_s))
                await self._take_the_turn(game, board)

    def _sighting(self, board: chess.Board, state: Message) -> Sighting:
        """Nobody takes a move back, so the steps are the moves, and then any that ends the game off the board."""
        picture = {"fen": board.fen()} | ({"result": _RESULTS[state["winner"]]} if "winner" in state else {})
        return Sighting(self.user, board.ply() + (state["status"] in ("resign", "outoftime")), picture)

    async def _take_the_turn(self, game: str, board: chess.Board) -> None:
        ledger, token, step = self.table.ledger, int(game, 36), board.ply()
        word = "resign" if step >= _LONGEST_GAME else any_move(board.fen(), Random(f"{game} {step}"))
        path = f"/api/bot/game/{game}/{word if word == 'resign' else f'move/{word}'}"
        is_answered = False
        while not is_answered:
            ledger.about_api_game(token).attempts.append(attempt := Attempt(word, step, by_api=True))
            is_answered = await self._post(attempt, path)
            ledger.about_api_game(token)  # so that the next audit looks at it again
            self.table.progress += attempt.stored

    async def _post(self, attempt: Attempt, path: str, fields: dict[str, str] | None = None) -> bool:
        """False if it is in doubt, and has to be sent again."""
        async with self._http.post(path, data=fields) as response:
            self._check_the_token(response)
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            await asyncio.sleep(RETRY_S)
            return False
        attempt.counted = attempt.stored = attempt.settle(None if response.ok else str(response.status))
        return True

    async def _stream(self, path: str) -> AsyncIterator[Message]:
        async with self._http.get(path) as response:
            self._check_the_token(response)
            response.raise_for_status()
            async for line in response.content:
                if line.strip():
                    yield json.loads(line)
        raise ConnectionError("the stream has ended")

    def _check_the_token(self, response: aiohttp.ClientResponse) -> None:
        if response.status == HTTPStatus.UNAUTHORIZED:
            self.table.ledger.report(Breach.LOST, f"{response.url.path} does not know the token of {self.user}")
