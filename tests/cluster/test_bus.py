import asyncio

from infra.bus import RedisAddress, RedisBus
from tests.support.lines import PATIENCE_S, eventually


async def test_it_stops_at_whatever_moment_of_a_send_it_is_cancelled(redis):
    for turns in range(12):
        bus = RedisBus(RedisAddress("127.0.0.1", redis.port), "test:", lambda *_: None)
        running = asyncio.create_task(bus.run())
        await eventually(lambda bus=bus: bus.connected)
        bus.publish("game:1", "1")
        for _ in range(turns):
            await asyncio.sleep(0)
        running.cancel()
        await asyncio.wait([running], timeout=PATIENCE_S)
        assert running.cancelled(), turns
