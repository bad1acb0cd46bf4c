"""The event bus, over Redis pub/sub. It carries hints only: any message may be lost, late or repeated."""

import asyncio
import contextlib
import logging
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, RedisError

log = logging.getLogger(__name__)

# Gets a topic and its message, or None when a subscription has just taken effect and news may have been missed.
Listener = Callable[[str, bytes | None], None]

_ECHO_EVERY_S = 1.0
_SILENT_AFTER_S = 3.0
_RETRY_S = 0.5
_MOST_UNSENT = 20_000


@dataclass(frozen=True)
class RedisAddress:
    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'rediss' if self.tls else 'redis'}://{host}:{self.port}"


class RedisBus:
    def __init__(self, address: RedisAddress, prefix: str, listener: Listener) -> None:
        """Only buses with the same `prefix` hear each other."""
        self.connected = False
        self.topics: set[str] = set()
        self._address = address
        self._prefix = prefix
        self._listener = listener
        self._echo = f"echo:{secrets.token_hex(8)}"  # a topic on which we publish to ourselves, to test Redis
        self._changed: set[str] = set()
        self._unsent: deque[tuple[str, str]] = deque(maxlen=_MOST_UNSENT)
        self._work = asyncio.Event()

    def subscribe(self, topic: str) -> None:
        if topic not in self.topics:
            self.topics.add(topic)
            self._changed.add(topic)
            self._work.set()

    def unsubscribe(self, topic: str) -> None:
        self.topics.discard(topic)
        if self.connected:
            self._changed.add(topic)
            self._work.set()
        else:
            self._changed.discard(topic)

    def publish(self, topic: str, message: str) -> None:
        if self.connected:
            self._unsent.append((topic, message))
            self._work.set()

    async def run(self) -> None:
        """Stay connected until cancelled."""
        complained = False
        while True:
            try:
                await self._converse()
            except* (RedisError, OSError) as errors:
                if self.connected or not complained:
                    why = _why(errors.exceptions[0])
                    log.warning("the bus %s is away (%s), so news goes through the database", self._address, why)
                self.connected, complained = False, True
            await asyncio.sleep(_RETRY_S)

    async def _converse(self) -> None:
        at = self._address
        # No retries: redis-py would reconnect without a word, and hide that messages were lost.
        redis = Redis(
            host=at.host,
            port=at.port,
            username=at.user,
            password=at.password,
            ssl=at.tls,
            socket_timeout=_SILENT_AFTER_S,
            socket_connect_timeout=_SILENT_AFTER_S,
            retry=Retry(NoBackoff(), 0),
        )
        async with contextlib.aclosing(redis), redis.pubsub() as subscriptions:
            await subscriptions.subscribe(self._prefix + self._echo)
            self._changed = set(self.topics)
            self._unsent.clear()
            self._work.set()
            self.connected = True
            log.info("the bus %s is connected", at)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._receive(subscriptions))
                tasks.create_task(self._send(redis, subscriptions))
                while True:
                    self.publish(self._echo, "")
                    await asyncio.sleep(_ECHO_EVERY_S)

    async def _receive(self, subscriptions: PubSub) -> None:
        while message := await subscriptions.get_message(timeout=_SILENT_AFTER_S):
            if message["type"] in ("message", "subscribe"):
                topic = message["channel"].decode().removeprefix(self._prefix)
                if topic in self.topics:
                    self._listener(topic, message["data"] if message["type"] == "message" else None)
        raise TimeoutError

    async def _send(self, redis: Redis, subscriptions: PubSub) -> None:
        # Before Python 3.12, redis-py can swallow a cancellation as a send ends, and a task group cancels only once.
        while (task := asyncio.current_task()) and not task.cancelling():
            await self._work.wait()
            self._work.clear()
            changed, self._changed = self._changed, set()
            if wanted := changed & self.topics:
                await subscriptions.subscribe(*(self._prefix + topic for topic in wanted))
            if unwanted := changed - wanted:
                await subscriptions.unsubscribe(*(self._prefix + topic for topic in unwanted))
            if self._unsent:
                together = redis.pipeline(transaction=False)
                while self._unsent:
                    topic, message = self._unsent.popleft()
                    together.publish(self._prefix + topic, message)
                await together.execute()


def _why(error: BaseException) -> str:
    return "it refuses the password" if isinstance(error, AuthenticationError) else str(error) or "it is silent"
