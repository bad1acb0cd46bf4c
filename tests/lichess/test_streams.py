import asyncio
import json
import socket

from server.lichess import clients
from server.play import library
from server.play.events import ChallengeClosed
from server.play.people.limits import Limits
from tests.club.test_lists import pile_up_challenges
from tests.lichess.client import CLOCK, FOOLS_MATE, begin, play
from tests.support.lines import eventually
from tests.support.programs import organiser


async def test_a_stop_cuts_the_streams_and_a_new_one_tells_all_that_is_open(either, connect, monkeypatch):
    ann, bob = await connect(either, "ann"), await connect(either, "bob")
    game = await begin(ann, bob, **CLOCK)
    await play(ann, bob, game, "e2e4 e7e5")
    challenge = await bob.challenge("ann")
    monkeypatch.setattr(library, "GAMES_A_PAGE", 1)
    await (await either.login("ann")).do("adjourn alone", "start")  # a newer game must not push it off the list
    streams = [await ann.events(), await ann.sit(game)]
    await either.restart()
    for stream in streams:
        await stream.is_cut()
    events = await ann.events()
    told = (await events.next())["game"]
    assert (told["id"], told["lastMove"], told["isMyTurn"], told["hasMoved"]) == (game, "e7e5", True, True)
    assert (await events.next())["challenge"]["id"] == challenge
    await ann.act(game, "move/g1f3")  # while the clocks still wait for bob
    assert (await bob.sit(game)).full["state"]["moves"] == "e2e4 e7e5 g1f3"


async def test_streams_that_open_during_play_miss_no_move_and_repeat_none(ann, bob):
    game, moves = await begin(ann, bob), "a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 h2h3 h7h6"
    playing, streams = asyncio.create_task(play(ann, bob, game, moves)), []
    while not playing.done() and len(streams) < 50:
        streams.append(await bob.sit(game))
    await playing
    await ann.act(game, "resign")
    for stream in streams:
        *states, _ = [stream.full["state"], *await stream.rest()]
        first = len(states[0]["moves"].split())
        assert [each["moves"].split() for each in states] == [moves.split()[:ply] for ply in range(first, 11)]


async def test_idle_streams_get_blank_lines_and_one_that_is_not_read_is_closed(start_site, connect, monkeypatch):
    monkeypatch.setattr(clients, "BEAT_EVERY_S", 0.02)
    site = await start_site()
    ann, bob = await connect(site, "ann"), await connect(site, "bob")
    events = await ann.events()
    assert [await events.line() for _ in range(3)] == [b"\n"] * 3

    game, teacher = await begin(ann, bob), await organiser(site)
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", site.http_port))
        headers = f"Host: localhost\r\nAuthorization: Bearer {bob.token}"
        deaf.sendall(f"GET /api/bot/game/stream/{game} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        await eventually(lambda: site.app.games.visits("bob"))
        served = site.app.presence.logins["bob"][0].sink._request.transport.get_extra_info("socket")
        served.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)  # or the system would buffer megabytes
        await teacher.do("pause all")  # which fills it with states, but a bot that tries to move meanwhile reads none
        await eventually(site.app.presence.logins["bob"][0].sink._request.transport.get_write_buffer_size)
        beats = await ann.events()
        assert [await beats.line() for _ in range(20)] and "bob" in site.app.presence
        await teacher.do("resume all")
        await eventually(lambda: "bob" not in site.app.presence)
    await ann.act(game, "move/e2e4")


async def test_streams_count_as_clients_and_leave_nothing_behind(start_site, connect):
    site = await start_site(limits=Limits(max_clients=10))
    ann, bob = await connect(site, "ann"), await connect(site, "bob")
    game = await begin(ann, bob)
    oldest, *streams = [await ann.events() for _ in range(9)]
    await oldest.is_cut()
    streams += [await ann.sit(game), await bob.sit(game)]
    assert (await bob.refusal("GET", "/api/stream/event"))[0] == 503
    await ann.act(game, "move/e2e4")
    for stream in streams:
        stream.close()
    await eventually(lambda: not site.app.admission.connections)
    assert not (site.app.presence.logins or site.app.hub.subscriptions(1) or site.app.games.visits("ann"))


async def test_requests_and_streams_may_go_to_different_servers(start_site, mariadb, redis, connect):
    db = mariadb.empty_schema()
    one, two = await start_site(db, redis=redis), await start_site(db, redis=redis)
    ann, bob = await connect(one, "ann"), await connect(two, "bob")
    bob_elsewhere, events = await connect(one, "bob", bob.token), await bob.events()
    waiting = await ann.stream("/api/challenge/bob", "POST", color="white", keepAliveStream="true", **CLOCK)
    game = (await events.hear("challenge"))["challenge"]["id"]
    await bob.post(f"/api/challenge/{game}/accept")
    assert (await waiting.rest())[-1] == {"done": "accepted"}
    streams = [await ann.sit(game), await bob.sit(game)]
    assert (await ann.get("/api/users/status?ids=bob"))[0]["online"]
    await ann.act(game, "chat", room="player", text="hello")
    await streams[1].hear("chatLine", text="hello")
    await play(ann, bob, game, "f2f3 e7e5")
    await play(ann, bob_elsewhere, game, "g2g4 d8h4")
    for stream in streams:
        assert {"moves": FOOLS_MATE, "status": "mate"}.items() <= (await stream.rest())[-1].items()
    assert (await events.hear("gameFinish"))["game"]["winner"] == "black"
    await (await one.login("bob")).do("tokens revoke all")
    await events.is_cut()


async def test_a_bot_hears_of_its_games_however_many_challenge_it(site, ann, bob):
    await site.app.store.database.write(lambda: pile_up_challenges("bob", 1500))
    first, events = await begin(ann, bob), await bob.events()
    assert (await events.next())["game"]["id"] == first
    assert len({(await events.next())["challenge"]["id"] for _ in range(1500)}) == 1500
    page = await bob.get("/api/challenge")
    assert (await bob.get(f"/api/challenge?after={page['moreAfter']}"))["in"][0]["challenger"]["id"] == "junk0100"

    teacher, junk = await organiser(site), await site.app.lobby.find(page["in"][0]["id"])
    for _ in range(1500):
        site.app.hub.publish("bob", ChallengeClosed(junk, False))
    await teacher.do("pair ann bob")
    kinds = [(await events.next())["type"] for _ in range(1501)]
    assert kinds.count("challengeCanceled") == 1500 and "gameStart" in kinds[:-1]


async def test_a_game_that_stands_still_repeats_its_state(start_site, time, connect, monkeypatch):
    monkeypatch.setattr(clients, "BEAT_EVERY_S", 0.02)
    site = await start_site(time=time)
    ann, bob, teacher = await connect(site, "ann"), await connect(site, "bob"), await organiser(site)
    await play(ann, bob, game := await begin(ann, bob, **CLOCK), "e2e4 e7e5")

    async def repeats(stream):
        await stream.hear("gameState")
        assert [json.loads(await stream.line())["moves"] for _ in range(5)] == ["e2e4 e7e5"] * 5

    async def runs(stream):
        while await stream.line() != b"\n":
            pass

    await runs(stream := await ann.sit(game))
    await teacher.do("pause all")
    await repeats(stream)
    await teacher.do("resume all")  # while bob is absent
    await repeats(stream)
    await bob.sit(game)
    await runs(stream)
    await site.restart()
    await repeats(await ann.sit(game))


async def test_the_wait_before_a_claim_is_a_tenth_of_a_long_game_and_ends_with_a_pause(site, time, ann, bob):
    teacher, game = await organiser(site), await begin(ann, bob, **{"clock.limit": 5400})
    stream, claim = await ann.sit(game), f"/api/bot/game/{game}/claim-victory"
    await play(ann, bob, game, "e2e4 e7e5")
    time.advance(5)
    assert (await stream.hear("opponentGone"))["claimWinInSeconds"] == 535
    time.advance(500)
    assert await ann.refusal("POST", claim) == (400, "bob has 35 seconds to come back.")
    await teacher.do("pause all")
    assert await stream.hear("opponentGone") == {"type": "opponentGone", "gone": False}
