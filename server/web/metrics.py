"""What `/metrics` tells Prometheus."""

from collections.abc import Iterator, Mapping, Sized

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from server.games.refusal import Code
from server.play.app import App

_COMMIT_ITEMS = (1, 3, 10, 30, 100, 300, 1000)
_COMMIT_SECONDS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)


class _Refusals(Collector):
    def __init__(self, counts: Mapping[Code, int]) -> None:
        self._counts = counts

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily("adjourn_refusals", "Commands and connections refused, by code.", labels=["code"])
        for code in Code:
            family.add_metric([code], self._counts[code])
        yield family


class Metrics:
    def __init__(self, app: App, websockets: Sized) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.responses = Counter("adjourn_http_responses", "HTTP responses, by status.", ["status"], registry=registry)
        registry.register(_Refusals(app.admission.refusals))
        self._items = Histogram("adjourn_commit_items", "Writes in a commit.", buckets=_COMMIT_ITEMS, registry=registry)
        self._seconds = Histogram(
            "adjourn_commit_seconds", "A commit's time.", buckets=_COMMIT_SECONDS, registry=registry
        )
        app.store.commits.observe = self._count_commit
        pool = app.store.database.pool
        gauges = {
            "clients": ("Connections by line or WebSocket.", lambda: app.admission.connections),
            "users_online": ("User ids that are logged in.", lambda: len(app.presence.logins)),
            "websockets": ("Open WebSockets.", lambda: len(websockets)),
            "live_games": ("Games in memory.", lambda: len(app.live)),
            "workers": ("Worker threads alive.", lambda: app.workers.alive),
            "overflow_workers": ("Those past the fixed ones.", lambda: app.workers.overflow),
            "database_connections": ("Connections in the pool.", lambda: pool.size),
            "database_connections_held": ("Those in use.", lambda: pool.held),
            "database_waiters": ("Requests that wait for one.", lambda: pool.waiting),
        }
        for name, (meaning, read) in gauges.items():
            Gauge(f"adjourn_{name}", meaning, registry=registry).set_function(read)

    def _count_commit(self, items: int, seconds: float) -> None:
        self._items.observe(items)
        self._seconds.observe(seconds)

    async def page(self, request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self.registry), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
