"""The requests that pages follow. Each is read again after news on its topics, once for all who get the same answer."""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, Protocol

from infra.fair_share import FairShare
from infra.tasks import BackgroundTasks
from server.games.refusal import Code, Refusal
from server.play.events import Event, Topic
from server.play.hub import Hub, Subscription
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.reasons import Reason
from server.protocol.failures import Failures
from server.protocol.messages import Feed, Problem, R
from server.protocol.pages import encode
from server.protocol.session import Session
from server.protocol.tailored import Tailored
from server.words import Language, reading_in, tr

MOST_OF_AN_ID = 200  # different feeds, on all of its pages
_A_FLOOD = 24  # readings that wait for the same ids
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

    def __init__(self, feed: Feed[Any], opener: Actor, feeds: "Feeds") -> None:
        self.feed = feed
        self.key = encode(feed), feed.audience(opener)
        self.opener = opener.key
        self.topics = {*feed.topics(opener)}
        self.members: set[Follower] = set()  # with those who still wait for their first answer
        self.shown: dict[Follower, int] = {}  # the hash of the last answer of each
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
        self._opened: Counter[Hashable] = Counter()
        self._turns = FairShare(sys.maxsize)
        self._readings = asyncio.Semaphore(_READINGS_AT_ONCE)

    async def follow(self, follower: Follower, feed: Feed[R]) -> None:
        """The follower is shown the answer before this returns, and from then on each change, until `unfollow`.

        That first reading is a request like any other: it waits only for its id's turn, and so no move waits behind it
        for other people's feeds.
        """
        followed = self._find_or_open(Followed(feed, follower.caller.actor, self))
        followed.members.add(follower)
        self._of[follower], news = followed, followed.news
        answer = await self._read(followed, follower)
        if follower in followed.members:
            followed.shown[follower] = hash(b"")
            await self._show(followed, answer, [follower])
            if followed.news != news or _will_pass(answer):  # news may have come too late for this reading
                self.refresh_soon(followed)

    def _find_or_open(self, wanted: Followed) -> Followed:
        if wanted.key not in self._followed:
            if self._opened[wanted.opener] >= MOST_OF_AN_ID:
                message = tr("This id has too many pages open. Close some, and reload this one.")
                raise Refusal(Code.NOT_ALLOWED, message, "too-many-feeds")
            self._opened[wanted.opener] += 1
            self._followed[wanted.key] = wanted
            self._subscribe(wanted, wanted.topics)
        return self._followed[wanted.key]

    def unfollow(self, follower: Follower) -> None:
        if followed := self._of.pop(follower, None):
            followed.members.remove(follower)
            followed.shown.pop(follower, None)
            if not followed.members:
                del self._followed[followed.key]
                self._opened[followed.opener] -= 1
                if not self._opened[followed.opener]:
                    del self._opened[followed.opener]
                self._subscribe(followed, set())
                self._expire(followed, None)

    def refresh_soon(self, followed: Followed) -> None:
        followed.news += 1
        if followed.shown and not followed.is_refreshing:
            followed.is_refreshing = True
            self._tasks.start(self._refresh(followed))

    async def _refresh(self, followed: Followed) -> None:
        news = None
        try:
            while news != followed.news and followed.shown:
                # Feeds take turns by who follows them, so an id that follows many delays only its own.
                ids = frozenset(each.caller.actor.key for each in followed.shown)
                async with self._turns.place(ids):
                    async with self._readings:
                        if not (followers := [*followed.shown]):
                            return
                        news, began = followed.news, time.monotonic()
                        answer = await self._read(followed, followers[-1])
                    if _will_pass(answer):
                        news, rest_s = None, _LONGEST_REST_S
                    else:
                        await self._show(followed, answer, followers)
                        rest_s = min(4 * (time.monotonic() - began), _LONGEST_REST_S)
                    if self._turns.waiting(ids) > _A_FLOOD:  # which must leave the event loop time for moves
                        await asyncio.sleep(rest_s)
                await asyncio.sleep(min(_REST_S + rest_s, _LONGEST_REST_S))
        finally:
            followed.is_refreshing = False

    async def _read(self, followed: Followed, reader: Follower) -> object:
        feed = followed.feed
        try:
            with self._presence.holding(reader.caller.actor):  # its page may close meanwhile
                answer = await reader.caller.call(feed)
        except Exception as error:
            return self._failures.refusal_for(error)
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
            if follower in followed.shown and followed.shown[follower] != hash(data):
                followed.shown[follower] = hash(data)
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
    """A page keeps what it shows meanwhile. A reader whose login has ended is about to make way for another."""
    return isinstance(answer, Refusal) and (
        answer.code in (Code.BUSY, Code.STORAGE) or Reason.ACCOUNT_CHANGED.matches(answer)
    )
