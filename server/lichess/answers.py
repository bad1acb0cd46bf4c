"""Answers and errors in Lichess's shapes."""

import logging

import msgspec
from aiohttp import web

from infra.sql import StorageError
from server.games.refusal import Code, Refusal
from server.play.reasons import Reason

log = logging.getLogger(__name__)

# A bot tries again after 503, and after anything from 400 on it stops playing.
_STATUSES = {Code.BAD_PASSWORD: 401, Code.NO_GAME: 404, Code.BUSY: 503, Code.STORAGE: 503, Code.TOO_FAST: 503}
_OTHER_STATUSES = {"game-over": 400, "challenge-gone": 404, "no-such-id": 404, "account-changed": 401, "paused": 503}


def as_json(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


def ok() -> web.Response:
    return as_json({"ok": True})


def bad(message: str) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message)


def no_such_game() -> Refusal:
    return Refusal(Code.NO_GAME, "No such game")


def bad_token() -> Refusal:
    return Refusal(Code.BAD_PASSWORD, "No such token")


def failure(error: Exception) -> web.Response:
    if isinstance(error, web.HTTPMethodNotAllowed):
        response = as_json(
            {"error": f"This route takes {' or '.join(sorted(error.allowed_methods - {'OPTIONS'}))}"}, error.status
        )
        response.headers["Allow"] = error.headers["Allow"]
        return response
    if isinstance(error, web.HTTPException):
        return as_json({"error": "Adjourn does not serve this route"}, error.status)
    if isinstance(error, Refusal):
        status = _OTHER_STATUSES.get(error.reason or "") or _STATUSES.get(error.code, 400)
        # The core's message has a game's number, and a bot knows only its id.
        refusal = no_such_game() if Reason.NO_SUCH_GAME.matches(error) else error
        return as_json({"error": str(refusal.message)}, status)
    if not isinstance(error, StorageError | ConnectionError):
        log.error("a request to the Lichess API failed", exc_info=error)
    return as_json({"error": "The server did not confirm this; try again"}, 503)
