import asyncio
import contextlib
import resource
import socket

from server.play.people import limits, passwords
from server.play.people.limits import Limits
from tests.support.lines import eventually


async def test_a_flood_is_refused_in_order_and_harms_no_other_connection(start_local):
    server = await start_local(limits=Limits(rate_limit=5))
    ann, bob = await server.login("ann"), await server.login("bob")
    ann.send(*["stats"] * 500)
    codes = [(await ann.read()).code for _ in range(500)]
    assert codes[0] is None and set(codes) == {None, "too-fast"}
    await bob.do("start", "e4")

    async def allowed_again():
        return (await ann.ask("stats")).ok

    await eventually(allowed_again)


async def test_past_the_limit_on_connections_a_newcomer_is_told_so(start_local):
    server = await start_local(limits=Limits(max_clients=2))
    ann, _ = await server.login("ann"), await server.login("bob")
    late = await server.connect()
    assert late.greeting.code == "busy" and await late.closed() == b""
    ann.close()
    await eventually(lambda: server.app.admission.connections == 1)
    await server.login("eve")


async def test_idle_strangers_make_way_and_time_out(start_local, monkeypatch):
    server = await start_local(limits=Limits(max_clients=8))
    strangers = [await server.connect() for _ in range(6)]
    await server.login("ann")
    await strangers[0].hear("Nobody has logged in")
    await strangers[1].do("bob")
    monkeypatch.setattr(limits, "LOG_IN_WITHIN_S", 0.05)
    await strangers[2].hear("Nobody has logged in")
    await strangers[1].do("stats")


async def test_new_ids_are_limited_and_known_ones_are_not(start_local):
    server = await start_local(limits=Limits(max_new_ids=2))
    await server.login("ann"), await server.login("bob")
    third = await server.connect()
    assert (await third.ask("eve")).code == "too-fast"
    assert "Welcome back" in (await third.do("ann")).text


async def test_unfinished_games_are_limited(start_local, db):
    server = await start_local(db, limits=Limits(max_games=2))
    ann, _ = await server.login("ann"), await server.login("bob")
    await ann.do(*["start", "end"] * 3, *["start", "adjourn"] * 2)
    for line in ("start", "challenge bob", "seek 1+0"):
        assert "2 unfinished games" in (await ann.ask(line)).last
    await ann.do("load " + (await ann.do("games")).body[1].split()[0], "end", "start")


async def test_the_line_for_password_hashes_is_bounded(server, monkeypatch):
    ann = await server.login("ann")
    await ann.ask("password")
    monkeypatch.setattr(passwords, "MOST_WAITING", 0)
    assert (await ann.ask("open sesame")).code == "busy"
    monkeypatch.undo()
    await ann.do("open sesame")


async def test_the_defaults_admit_many_new_ids_from_one_address_at_once(start_process):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))  # which the server must raise
    try:
        server = start_process()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    players = [await server.connect() for _ in range(700)]
    await asyncio.gather(*(player.do(f"p{number}") for number, player in enumerate(players)))
    assert (await players[0].do("who")).body[0] == "700 users online:"
    assert min(Limits().before_login, Limits().max_new_ids) >= 10_000


async def test_running_out_of_descriptors_is_survived(start_process):
    server = start_process()
    ann = await server.login("ann")
    await ann.do("start")
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (64, 64))
    with contextlib.ExitStack() as crowd:
        for _ in range(100):
            crowd.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        await ann.do("e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "history")

    async def let_in():
        with contextlib.suppress(ConnectionError):
            return await server.login("bob")

    await eventually(let_in)


async def test_a_peer_that_vanishes_is_probed_and_its_worker_returned(server):
    ann = await server.login("ann")
    worker = (await ann.do("stats"))["worker"]
    [served] = server.sockets()
    assert served.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert served.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 60
    assert served.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == 120_000
    ann.writer.transport.abort()
    await eventually(lambda: not server.app.admission.connections and not server.app.presence.logins)
    assert (await (await server.login("bob")).do("stats"))["worker"] == worker
