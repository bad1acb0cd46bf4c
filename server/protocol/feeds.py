"""The requests that pages follow. Each is read again after news on its topics, once for all who get the same answer."""

import asyncio
import time
from collections.abc import Hashable, Iterable
from typing import Any, Protocol

from infra.tasks import BackgroundTasks
from server.games.refusal import Code, Refusal
from server.play.events import Event, Topic
from server.play.hub import Hub, Subscription
from server.play.people.presence import Presence
from server.protocol.failures import Failures
from server.protocol.messages import Feed, Problem, R
from server.protocol.pages import encode
from server.protocol.session import Session
from server.protocol.tailored import Tailored
from server.words import Language, reading_in

_REST_S = 0.25  # after a reading, and longer after a slow one. All the news meanwhile is served by the next
_LONGEST_REST_S = 1.0
_READINGS_AT_ONCE = 2  # of the five connections to the database, so that moves never wait for one
_A_TURN = 50  # followers who are told before the event loop gets a turn


class Follower(Protocol):
    @property
    def caller(self) -> Session: ...

    def show(self, answer: bytes, is_refusal: bool) -> None: ...


class Followed:
    """One feed, and those of one audience who follow it."""

    def __init__(self, feed: Feed[Any], audience: Hashable, feeds: "Feeds") -> None:
        self.feed = feed
        self.audience = audience
        self.topics: set[Topic] = set()
        self.members: set[Follower] = set()  # with those who still wait for their first answer
        self.shown: dict[Follower, bytes] = {}  # the last answer of each
        self.subscriptions: dict[Topic, Subscription] = {}
        self.news = 0  # how often it has heard any
        self.is_refreshing = False
        self.expiry: asyncio.TimerHandle | None = None
        self._feeds = feeds

    def hear(self, event: Event) -> None:
        self._feeds.refresh_soon(self)


class Feeds:
    def __init__(self, hub: Hub, presence: Presence, tasks: BackgroundTasks) -> None:
        self._hub = hub
        self._presence = presence
        self._tasks = tasks
        self._failures = Failures()
        self._followed: dict[tuple[bytes, Hashable], Followed] = {}
        self._of: dict[Follower, Followed] = {}
        self._readings = asyncio.Semaphore(_READINGS_AT_ONCE)

    async def follow(self, follower: Follower, feed: Feed[R]) -> None:
        """The follower is shown the answer before this returns, and from then on each change, until `unfollow`."""
        actor = follower.caller.actor
        if (followed := self._followed.get(key := (encode(feed), feed.audience(actor)))) is None:
            topics = {*feed.topics(actor)}
            followed = self._followed[key] = Followed(feed, key[1], self)
            followed.topics = topics
            self._subscribe(followed, topics)
        followed.members.add(follower)
        self._of[follower], news = followed, followed.news
        answer = await self._read(followed, follower)
        if follower in followed.members:
            followed.shown[follower] = b""
            await self._show(followed, answer, [follower])
            if followed.news != news:  # it may have come too late for this reading
                self.refresh_soon(followed)

    def unfollow(self, follower: Follower) -> None:
        if followed := self._of.pop(follower, None):
            followed.members.remove(follower)
            followed.shown.pop(follower, None)
            if not followed.members:
                del self._followed[encode(followed.feed), followed.audience]
                self._subscribe(followed, set())
                if followed.expiry:
                    followed.expiry.cancel()

    def refresh_soon(self, followed: Followed) -> None:
        followed.news += 1
        if followed.shown and not followed.is_refreshing:
            followed.is_refreshing = True
            self._tasks.start(self._refresh(followed))

    async def _refresh(self, followed: Followed) -> None:
        news = None
        try:
            while news != followed.news:
                async with self._readings:
                    if not (followers := [*followed.shown]):
                        return
                    news, began = followed.news, time.monotonic()
                    answer = await self._read(followed, followers[-1])
                if not _will_pass(answer):
                    await self._show(followed, answer, followers)
                await asyncio.sleep(min(_REST_S + 4 * (time.monotonic() - began), _LONGEST_REST_S))
        finally:
            followed.is_refreshing = False

    async def _read(self, followed: Followed, reader: Follower) -> object:
        feed = followed.feed
        try:
            with self._presence.holding(reader.caller.actor):  # its page may close meanwhile
                answer = await reader.caller.call(feed)
        except Exception as error:
            if _will_pass(refusal := self._failures.refusal_for(error)):
                self._expire(followed, _LONGEST_REST_S)
            return refusal
        if followed.members:
            topics = followed.topics.union(feed.games(answer))
            if topics - followed.subscriptions.keys():  # one of them may have had a step since it was read
                followed.news += 1
            self._subscribe(followed, topics)
            self._expire(followed, feed.lasts_s(answer))
        return answer

    async def _show(self, followed: Followed, answer: object, followers: Iterable[Follower]) -> None:
        # By the value's identity. Each value is kept too, or a later one could be given the same.
        encoded: dict[tuple[int, Language], tuple[bytes, object]] = {}
        is_refusal = isinstance(answer, Refusal)
        common = Problem.of(answer) if isinstance(answer, Refusal) else answer
        for count, follower in enumerate(followers, 1):
            value = answer.seen_by(follower.caller.actor) if isinstance(answer, Tailored) else common
            if (key := (id(value), follower.caller.language)) not in encoded:
                with reading_in(follower.caller.language):
                    encoded[key] = encode(value), value
            data, _ = encoded[key]
            if followed.shown.get(follower, data) != data:
                followed.shown[follower] = data
                follower.show(data, is_refusal)
            if count % _A_TURN == 0:
                await asyncio.sleep(0)

    def _subscribe(self, followed: Followed, topics: set[Topic]) -> None:
        for topic in followed.subscriptions.keys() - topics:
            self._hub.unsubscribe(followed.subscriptions.pop(topic))
        for topic in topics - followed.subscriptions.keys():
            self._hub.subscribe(followed.subscriptions.setdefault(topic, Subscription(topic, followed, followed)))

    def _expire(self, followed: Followed, after_s: float | None) -> None:
        if followed.expiry:
            followed.expiry.cancel()
        if after_s is not None and followed.members:
            followed.expiry = asyncio.get_running_loop().call_later(after_s, self.refresh_soon, followed)


def _will_pass(answer: object) -> bool:
    """A page keeps what it shows meanwhile."""
    return isinstance(answer, Refusal) and answer.code in (Code.BUSY, Code.STORAGE)
