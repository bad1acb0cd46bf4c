"""HTTP connections and requests count like lines."""

import asyncio

from server.play.people.limits import LEAST_HTTP_CONNECTIONS, Limits
from tests.support.lines import PATIENCE_S, eventually

REQUEST = b"GET /status HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\nCookie: adjourn=x\r\n\r\n"


async def dial(site, data=b""):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.http_port)
    writer.write(data)
    return reader, writer


async def status_on(reader):
    head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), PATIENCE_S)
    await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
    return int(head[9:12])


async def test_idle_connections_make_way_for_players_and_for_requests(start_site, visit):
    site = await start_site(limits=Limits(max_clients=4))
    idle = [await dial(site) for _ in range(50)]
    for number in range(4):
        await site.login(f"p{number}")
    await eventually(lambda: sum(not reader.at_eof() for reader, _ in idle) == LEAST_HTTP_CONNECTIONS)
    assert idle[0][0].at_eof() and not idle[-1][0].at_eof()
    assert (await (await visit(site)).get("/healthz")).status == 200
    for _, writer in idle:
        writer.close()


async def test_requests_that_trickle_make_way_too(start_site, visit):
    site = await start_site(limits=Limits(max_clients=1))
    stalled = []
    for _ in range(LEAST_HTTP_CONNECTIONS + 1):
        stalled.append(await dial(site, b"POST /login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nid"))
        await eventually(lambda: len(site.app.admission._busy_http) == len(stalled))
    await visit(site, "ann")
    await eventually(stalled[0][0].at_eof)
    for _, writer in stalled:
        writer.close()


async def test_a_connections_requests_come_under_the_rate_limit(start_site, visit):
    site = await start_site(limits=Limits(rate_limit=2))
    reader, writer = await dial(site, REQUEST * 100)
    statuses = [await status_on(reader) for _ in range(100)]
    assert statuses[0] == 401 and set(statuses) == {401, 429}
    await visit(site, "ann")
    writer.close()


async def test_made_up_cookies_never_crowd_the_pool(site):
    await site.app.tasks.close()  # the server's own watches read too, and several can fall due at once
    pool, most_held = site.app.store.database.pool, 0
    hogs = [await dial(site, REQUEST * 3) for _ in range(200)]
    answers = asyncio.gather(*(status_on(reader) for reader, _ in hogs))
    while not answers.done():
        most_held = max(most_held, pool.held + pool.waiting)
        await asyncio.sleep(0)
    assert set(await answers) == {401} and most_held == 1
    for _, writer in hogs:
        writer.close()
