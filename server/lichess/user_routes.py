"""Accounts, users, and who is online."""

from aiohttp import web

from server.games.text import fold, printable
from server.http.fields import LARGEST_BODY, read_file
from server.lichess.answers import as_json, bad, bad_token, ok
from server.lichess.clients import Clients
from server.lichess.cors import TOKEN_TEST
from server.lichess.parameters import Parameters
from server.lichess.people import People, light_user
from server.lichess.stream import NDJSON, line_of
from server.play.people.accounts import LONGEST_ID
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.people.tokens import Tokens
from server.play.player_lists import Person, PlayerLists
from server.play.reasons import Reason

_SCOPES = "board:play,bot:play,challenge:read,challenge:write,challenge:bulk"
_MOST_IDS, _MOST_TOKENS = 300, 100
_NAMES_OF_ROUTES = ("ai", "open")  # under /api/challenge/
_OF_A_USER = ("profile", "trophies", "rank", "fideId")
_MORE_THAN_A_STATUS = ("withSignal", "withGameIds", "withGameMetas")


class UserRoutes:
    def __init__(
        self, clients: Clients, tokens: Tokens, player_lists: PlayerLists, people: People, presence: Presence
    ) -> None:
        self._clients = clients
        self._tokens = tokens
        self._player_lists = player_lists
        self._people = people
        self._presence = presence

    def table(self) -> list[web.RouteDef]:
        route = self._clients.route
        return [
            web.post(TOKEN_TEST, self._test_tokens),
            web.get("/api/account", route(self._account)),
            web.post("/api/bot/account/upgrade", route(self._upgrade)),
            web.get("/api/user/{name}", route(self._user, *_OF_A_USER)),
            web.post("/api/users", route(self._users, *_OF_A_USER, raw_body=True)),
            web.get("/api/users/status", route(self._statuses, "ids", *_MORE_THAN_A_STATUS)),
            web.get("/api/bot/online", route(self._online_bots, "nb")),
        ]

    async def _test_tokens(self, request: web.Request) -> web.Response:
        await Parameters.read(request, (), raw_body=True)
        tested = {}
        for token in _listed(await _body_of(request), _MOST_TOKENS):
            account = await self._tokens.check(token)
            tested[token] = account and {"userId": account.user.id, "scopes": _SCOPES, "expires": None}
        return as_json(tested)

    async def _account(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        for person in await self._find(actor, [actor.user.id]):
            return as_json(self._people.user(request, person))
        raise bad_token()

    async def _upgrade(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        if max(actor.user.name) > "\xff":
            raise bad("A bot's id must be in Western letters, since bots send it in an HTTP header")
        if actor.user.id in _NAMES_OF_ROUTES:
            raise bad("A bot cannot be called ai or open, since no client could challenge it")
        await self._tokens.declare_a_bot(actor)
        return ok()

    async def _user(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        name, more = printable(request.match_info["name"])[: 2 * LONGEST_ID], _more_of_a_user(given)
        for person in await self._find(actor, [name]):
            return as_json(self._people.user(request, person) | more)
        raise Reason.NO_SUCH_ID.refusal(name=name)

    async def _users(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        names, more = _listed(await _body_of(request), _MOST_IDS), _more_of_a_user(given)
        return as_json([self._people.user(request, each) | more for each in await self._find(actor, names)])

    async def _statuses(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        given.refuse_if_true(_MORE_THAN_A_STATUS)
        found = await self._find(actor, _listed(given.word("ids"), _MOST_IDS))
        online = await self._presence.online_among([each.user.id for each in found])
        return as_json([light_user(*p.user, is_bot=p.profile.is_bot) | {"online": p.user.id in online} for p in found])

    async def _online_bots(self, actor: Actor, request: web.Request, given: Parameters) -> web.Response:
        bots, _ = await self._player_lists.online_bots(actor, given.count("nb"))
        lines = [line_of(self._people.user(request, each)) for each in bots]
        return web.Response(body=b"".join(lines), content_type=NDJSON)

    async def _find(self, actor: Actor, names: list[str]) -> list[Person]:
        found = await self._player_lists.people(actor, user_ids := [fold(name[: 2 * LONGEST_ID]) for name in names])
        return [found[each] for each in user_ids if each in found]


def _more_of_a_user(given: Parameters) -> dict[str, object]:
    """Nobody here has a public profile or a trophy, so those come empty."""
    given.refuse_if_true(["rank", "fideId"])
    empty: dict[str, object] = {"profile": {}, "trophies": []}
    return {name: value for name, value in empty.items() if given.truth(name)}


async def _body_of(request: web.Request) -> str:
    return (await read_file(request, LARGEST_BODY)).decode(errors="replace")


def _listed(text: str, most: int) -> list[str]:
    if len(words := text.replace(",", " ").split()) > most:
        raise bad(f"Give at most {most} at a time")
    return words
