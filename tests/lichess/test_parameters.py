"""What a request asks for is done or refused."""

import asyncio
import re

import aiohttp
import pytest

from infra.sql import query
from server.lichess.api import LichessApi
from server.store.ratings import UNIT
from tests.club.table import as_json
from tests.lichess.client import CLOCK, FOOLS_MATE, begin, blocking, play
from tests.support.programs import organiser

ANOTHER_SITE = {"Origin": "https://board.example"}


def every_route(site, game):
    fillers = {"id": game, "name": "bob", "move": "e2e4", "answer": "yes", "slash": ""}

    def filled(match):
        name, _, pattern = match[1].partition(":")
        return fillers.get(name, pattern.partition("|")[0])

    routes = LichessApi(site.app).routes
    return [(each.method, re.sub("{(.*?)}", filled, each.path)) for each in routes if each.method != "OPTIONS"]


async def test_every_route_refuses_a_parameter_that_it_does_not_heed(site, ann, bob):
    game = await begin(ann, bob)
    for method, path in every_route(site, game):
        status, message = await ann.refusal(method, f"{path}?colour=white")
        assert status == 400 and "colour" in message, (path, message)
    assert (await ann.sit(game)).full["state"].items() >= {"moves": "", "status": "started"}.items()


async def test_what_is_not_served_is_refused_by_its_name(ann, bob):
    challenge = await bob.challenge("ann")
    for method, path, name, value in [
        ("POST", "/api/challenge/bob", "rules", "noAbort"),
        ("POST", "/api/challenge/bob", "acceptByToken", bob.token),
        ("POST", "/api/challenge/bob?clock.limit=60", "days", 3),
        ("POST", f"/api/challenge/{challenge}/accept", "color", "white"),
        ("POST", f"/api/challenge/{challenge}/decline", "reason", "bored"),
        ("POST", "/api/board/seek?time=5", "ratingRange", "1800-1500"),
        ("POST", "/api/board/seek?time=5", "color", "green"),
        ("GET", "/api/games/user/bob", "opening", "true"),
        ("GET", "/api/games/user/bob", "lastFen", "true"),
        ("GET", "/api/games/user/bob", "perfType", "blitz,atomic"),
        ("GET", "/api/games/user/bob", "sort", "rating"),
        ("GET", "/api/games/user/bob", "vs", "nobody"),
        ("GET", "/api/games/user/bob", "max", 1.5),
        ("GET", "/api/games/user/bob?rated=true", "rated", "false"),
        ("GET", "/api/user/bob", "rank", "true"),
        ("GET", "/api/users/status?ids=bob", "withGameIds", "true"),
    ]:
        status, message = await ann.refusal(method, f"{path}{'&' if '?' in path else '?'}{name}={value}")
        assert status == 400 and name in message, (path, name, message)
    nested = await ann.call("POST", "/api/challenge/bob", json={"clock": {"limit": 60}, "rules": None})
    assert nested.status == 400 and "clock" in nested["error"]
    assert (await ann.get("/api/challenge"))["out"] == []


async def test_a_parameter_is_not_lost_between_the_address_and_the_body(ann, bob):
    await ann.act(await begin(ann, bob), "resign")
    assert (await ann.call("GET", "/api/games/user/ann", data={"rated": "true"})).text == ""
    assert "[Event" in (await ann.call("GET", "/api/games/user/ann", json={})).text
    for colour in "black", None:
        answer = await ann.call("POST", "/api/challenge/bob?color=white", json={"color": colour})
        assert answer.status == 400 and "twice" in answer["error"]
    assert (await ann.post("/api/challenge/bob?color=white", color="white", rated="true"))["color"] == "white"


async def test_a_removed_players_game_does_not_show_the_rating_of_the_ids_next_owner(site, ann, bob):
    await ann.act(game := await begin(ann, bob), "resign")
    await (await organiser(site)).do("remove bob")
    await site.login("bob")
    rows = "INSERT INTO ratings (user_id, rating, deviation, volatility, games) SELECT id, ?, ?, ?, 1 FROM users"
    await site.app.store.database.write(lambda: query(rows, 1800 * UNIT, UNIT, UNIT))
    players = (await ann.get(f"/game/export/{game}"))["players"]
    assert (players["white"]["rating"], players["black"]["rating"]) == (1800, 1500)


async def test_an_export_heeds_its_filters(either, connect):
    ann, bob, cat = [await connect(either, name) for name in ("ann", "bob", "cat")]
    games = [
        await begin(ann, bob, rated="true", **CLOCK),
        await begin(cat, ann),
        await begin(bob, ann, variant="chess960", **CLOCK),
        await begin(ann, cat, **{"clock.limit": 60}),
    ]
    for game in games[:3]:
        await ann.act(game, "resign")
    await either.app.store.analyses.put(2, "[]")
    for wanted, places in [
        ({}, [2, 1, 0]),
        ({"rated": True}, [0]),
        ({"rated": False, "max": 1}, [2]),
        ({"vs": "BOB"}, [2, 0]),
        ({"vs": "ann"}, []),
        ({"color": "black", "sort": "dateAsc"}, [1, 2]),
        ({"perf_type": "blitz,correspondence"}, [1, 0]),
        ({"perf_type": "chess960"}, [2]),
        ({"analysed": True}, [1]),
        ({"analysed": False}, [2, 0]),
        ({"ongoing": True, "sort": "dateAsc"}, [0, 1, 2, 3]),
        ({"finished": False}, [3]),
        ({"until": 0}, []),
        ({"evals": False, "opening": False, "max": 2}, [2, 1]),
    ]:
        found = await blocking(bob.berserk.games.export_by_player, "ann", **wanted)
        assert [each["id"] for each in found] == [games[place] for place in places], wanted


async def test_an_export_heeds_its_form(ann, bob):
    await play(ann, bob, game := await begin(ann, bob, **CLOCK), FOOLS_MATE)

    async def pgn(**wanted):
        return (await blocking(ann.berserk.games.export, game, as_pgn=True, **wanted)).strip()

    assert "[%clk" in await pgn()
    assert (await pgn(tags=False, clocks=False)).startswith("1. f3 e5 2. g4 Qh4# {")
    assert (bare := await pgn(moves=False)).startswith("[Event") and bare.endswith("]\n\n0-1")
    record = await ann.get(f"/game/export/{game}?moves=false&clocks=true&lastFen=true")
    assert "moves" not in record and len(record["clocks"]) == 4 and record["lastFen"].startswith("rnb1kbnr/")


async def test_an_export_that_lacks_a_damaged_game_does_not_pass_for_whole(site, ann, bob):
    for _ in range(2):
        await play(ann, bob, sound := await begin(ann, bob), FOOLS_MATE)
    await site.app.store.database.write(lambda: query("UPDATE steps SET step = 'a1h8' WHERE game = 1"))
    await site.restart()
    stream = await ann.stream("/api/games/user/ann?sort=dateAsc", headers={"Accept": "application/x-ndjson"})
    with pytest.raises(aiohttp.ClientPayloadError):
        await stream.rest()
    reader, writer = await asyncio.open_connection("127.0.0.1", site.http_port)
    writer.write(f"GET /api/games/user/ann HTTP/1.0\r\nAuthorization: Bearer {ann.token}\r\n\r\n".encode())
    with pytest.raises(ConnectionResetError):
        await reader.read()
    writer.close()
    assert [each["id"] for each in await blocking(ann.berserk.games.export_by_player, "ann", max=1)] == [sound]


async def test_a_seek_is_only_for_its_range_of_ratings_and_gets_its_colour(either, connect):
    ann, low, high = await connect(either, "ann"), await either.login("low"), await either.login("high")
    row = "INSERT INTO ratings (user_id, rating, deviation, volatility, games) VALUES ('high', ?, ?, ?, 1)"
    await either.app.store.database.write(lambda: query(row, 1800 * UNIT, UNIT, UNIT))
    await low.do("seek 5+3")
    seek = await ann.stream("/api/board/seek", "POST", time=5, increment=3, color="black", ratingRange="1600-1800")
    assert "You seek" in (await low.do("seek 5+3")).text and "ann" not in (await low.do("lobby")).text
    [offered] = [each for each in (await as_json(high, "lobby"))["seeks"] if each["from"] == "ann"]
    assert (await low.ask(f"accept #{offered['id']}")).code == "stale"
    await low.do("cancel")
    await high.do("seek 5+3")
    assert await seek.rest() == []
    [game] = (await ann.get("/api/account/playing"))["nowPlaying"]
    assert (game["color"], game["opponent"]["id"]) == ("black", "high")


async def test_games_that_wait_for_a_move_come_first_and_are_all_counted(ann, bob):
    waiting, _ = [await begin(ann, bob) for _ in range(2)], [await begin(bob, ann) for _ in range(2)]
    found = await ann.get("/api/account/playing?nb=1")
    assert ([each["gameId"] for each in found["nowPlaying"]], found["nbMyTurn"], found["more"]) == (
        waiting[1:],
        2,
        True,
    )
    assert not (await ann.get("/api/account/playing?nb=4"))["more"]


async def test_links_lead_to_their_pages_but_only_after_login(site, ann, bob):
    challenge = await ann.post("/api/challenge/bob")
    assert (await ann.get("/api/account"))["url"] == f"{ann.origin}/player?id=Ann"
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:

        async def follow(address):
            async with browser.get(address, allow_redirects=False, headers={"Accept": "text/html"}) as response:
                return response.headers["Location"]

        await bob.post(f"/api/challenge/{challenge['id']}/accept")
        assert await follow(challenge["url"]) == "/"
        (await browser.post(f"{ann.origin}/login", data={"id": "cat"})).close()
        assert await follow(challenge["url"]) == await follow(f"{challenge['url']}/black") == "/chess?game=1"


async def test_another_site_may_use_a_token_and_never_a_cookie(site, ann):
    asks = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    async with aiohttp.ClientSession(ann.origin, cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
        (await browser.post("/login", data={"id": "ann"})).close()
        for method, path in every_route(site, "z0000001"):
            async with browser.options(path, headers=ANOTHER_SITE | asks) as response:
                assert response.status == 204 and method in response.headers["Access-Control-Allow-Methods"], path
                assert response.headers["Access-Control-Allow-Origin"] == "*"
                assert "Access-Control-Allow-Credentials" not in response.headers
        for path, status in ("/api/account", 401), ("/pgn", 200):
            async with browser.get(path, headers=ANOTHER_SITE) as response:
                assert response.status == status and "Access-Control-Allow-Origin" not in response.headers
    for path in "/api/account", "/api/user/nobody":
        assert (await ann.call("GET", path, headers=ANOTHER_SITE)).headers["Access-Control-Allow-Origin"] == "*"
    assert (await ann.stream("/api/stream/event", headers=ANOTHER_SITE)).response.headers["Access-Control-Allow-Origin"]


async def test_a_closed_server_tells_nothing_without_a_token(site, ann, bob):
    game = await begin(ann, bob)
    await (await organiser(site)).do("new-ids closed")
    async with aiohttp.ClientSession(ann.origin) as stranger:
        for method, path in every_route(site, game):
            async with stranger.request(method, path) as response:
                expected = (200, {}) if path == "/api/token/test" else (401, {"error": "No such token"})
                assert (response.status, await response.json()) == expected, path
