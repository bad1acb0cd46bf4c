"""What `/metrics` tells Prometheus."""

from collections.abc import Sized

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Gauge, ProcessCollector
from prometheus_client.exposition import generate_latest

from server.play.hall import Hall


class Metrics:
    def __init__(self, hall: Hall, websockets: Sized) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.responses = Counter("adjourn_http_responses", "HTTP responses, by status.", ["status"], registry=registry)
        gauges = {
            "users_online": ("User ids that are logged in.", lambda: len(hall.presence.visitors)),
            "websockets": ("Open WebSockets.", lambda: len(websockets)),
            "live_games": ("Games in memory.", lambda: len(hall.live)),
            "workers": ("Worker threads alive.", lambda: hall.workers.alive),
        }
        for name, (meaning, read) in gauges.items():
            Gauge(f"adjourn_{name}", meaning, registry=registry).set_function(read)

    async def page(self, request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self.registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
