"""Feeds when their readings are slow or fail, and when one id follows too many."""

import asyncio
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from infra.tasks import BackgroundTasks
from server.games.refusal import Refusal
from server.play.hub import Hub
from server.play.reasons import Reason
from server.protocol import feeds
from server.protocol.messages import Feed
from server.words import ENGLISH
from tests.support.lines import eventually


class Count(Feed[int], frozen=True):
    which: int = 0

    def topics(self, actor):
        return ["#count"]

    def is_public(self):
        return True


class Page:
    """A follower, and its own caller."""

    language = ENGLISH

    def __init__(self, world, user_id):
        self.world, self.caller, self.shown = world, self, []
        self.actor = SimpleNamespace(key=user_id, seems_staff=False)

    async def call(self, feed):
        self.world.readers.append(self.actor.key)
        count, failure = self.world.count, self.world.failures and self.world.failures.pop()
        await self.world.database.wait()
        await asyncio.sleep(0)
        if failure:
            raise failure.refusal()
        return count

    def show(self, answer, is_refusal):
        self.shown.append("refused" if is_refusal else int(answer))


class World:
    def __init__(self):
        self.count, self.readers, self.failures, self.database = 0, [], [], asyncio.Event()
        self.hub, self.tasks = Hub(SimpleNamespace(changed=lambda topic: None)), BackgroundTasks()
        self.feeds = feeds.Feeds(self.hub, SimpleNamespace(holding=nullcontext), self.tasks)
        self.database.set()

    async def follow(self, user_id, which=0):
        await self.feeds.follow(page := Page(self, user_id), Count(which))
        return page

    def change(self):
        self.count += 1
        self.hub.changed("#count")


@pytest.fixture
async def world(monkeypatch):
    monkeypatch.setattr(feeds, "_LONGEST_REST_S", 0.02)
    yield (world := World())
    await world.tasks.close()


async def test_a_change_during_the_first_reading_is_not_missed(world):
    world.database.clear()
    following = asyncio.create_task(world.follow("ann"))
    await eventually(lambda: world.readers)
    world.change()
    world.database.set()
    ann = await following
    await eventually(lambda: ann.shown == [0, 1])


async def test_a_first_reading_that_fails_is_tried_again(world):
    world.failures = [Reason.DATABASE_BUSY] * 2
    ann = await world.follow("ann")
    await eventually(lambda: ann.shown == ["refused", 0])


@pytest.mark.parametrize("failure", [Reason.DATABASE_BUSY, Reason.ACCOUNT_CHANGED])
async def test_a_failed_reading_is_not_shown_and_is_made_again_though_someone_has_joined_since(world, failure):
    ann = await world.follow("ann")
    world.failures = [failure]
    world.change()
    while world.failures:
        await asyncio.sleep(0)
    await world.follow("bob")
    await eventually(lambda: len(ann.shown) == 2)
    assert ann.shown == [0, 1]


async def test_one_who_leaves_during_a_reading_is_not_told_and_nothing_is_kept(world):
    ann, bob = await world.follow("ann"), await world.follow("bob")
    world.database.clear()
    world.change()
    await eventually(lambda: len(world.readers) == 3)
    world.feeds.unfollow(bob)
    world.database.set()
    await eventually(lambda: ann.shown == [0, 1])
    world.feeds.unfollow(ann)
    assert bob.shown == [0] and not world.hub.lists()


async def test_an_id_follows_only_so_many_and_they_delay_nobody_else(world):
    pages = [await world.follow("eve", which) for which in range(1, feeds.MOST_OF_AN_ID + 1)]
    with pytest.raises(Refusal, match="too many pages"):
        await world.follow("eve")
    ann = await world.follow("ann")
    world.readers.clear()
    world.change()
    await eventually(lambda: ann.shown == [0, 1])
    assert world.readers.index("ann") == 1
    world.feeds.unfollow(pages[0])
    await world.follow("eve", 1)
