"""A page's feeds hear of what happens on other servers."""

import pytest

from server.cluster import node
from tests.cluster.test_faults import until_subscribed
from tests.cluster.test_playing import sit_apart
from tests.support.lines import eventually
from tests.support.programs import programs
from tests.web.site import Caller, LocalSite, PageSocket


@pytest.fixture
async def two_and_a_page(start_node, redis):
    """Bob's page is on the second server."""
    first = await start_node()
    await (second := LocalSite(first.db, redis=redis)).start()
    await (bob := Caller(second.http_port)).post("/login", id="bob")
    yield first, second, await PageSocket.open(bob)
    await bob.session.close()
    await second.stop()


async def test_a_feed_hears_of_a_change_elsewhere_with_redis_without_it_and_once_it_is_back(
    two_and_a_page, redis, monkeypatch
):
    async def say_and_see(text):
        await ann.do(f"say {text}")
        await page.shown(1, lambda reply: text in [line["text"] for line in reply["talk"]])

    first, second, page = two_and_a_page
    monkeypatch.setattr(node, "POLL_WITH_THE_BUS_S", 3600)
    ann, _ = await sit_apart(first, second)
    await until_subscribed(redis, "changed", servers=2)
    await page.request("read-talk", feed=1, game=1)
    assert (await page.shown(1))["talk"] == []
    await say_and_see("by the bus")

    redis.kill()
    await eventually(lambda: not second.node._bus.connected)
    await say_and_see("by polling")

    redis.start()
    await eventually(lambda: first.node._bus.connected and second.node._bus.connected)
    await say_and_see("by the bus again")


async def test_a_feed_hears_from_a_server_that_alone_is_cut_off_from_redis(two_and_a_page, redis, monkeypatch):
    monkeypatch.setattr(node, "POLL_WITH_THE_BUS_S", 0.25)
    first, second, page = two_and_a_page
    ann, _ = await sit_apart(first, second)
    await until_subscribed(redis, "changed", servers=2)
    await page.request("read-talk", feed=1, game=1)
    await page.shown(1)
    first.node._bus.connected = False
    await ann.do("say hello")
    await page.shown(1, lambda reply: reply["talk"])


async def test_talk_that_reached_only_a_screen_on_another_server_is_still_missed(start_node, redis):
    first = await start_node()
    await (second := LocalSite(first.db, redis=redis)).start()
    [ann] = await programs(first, "ann")
    await (browser := Caller(second.http_port)).post("/login", id="eve")
    screen = await PageSocket.open(browser, "game=0&screen")
    await ann.do("challenge eve")
    await screen.request("accept-challenge", id=(await screen.event("challenge"))["challenge"]["id"])
    await screen.request("leave")
    await ann.hear("start")
    await ann.do("say are you there?")
    await screen.event("missed-talk")
    [missed] = (await (await PageSocket.open(browser)).event("missed-talk"))["talk"]
    assert missed["text"] == "are you there?"
    await browser.session.close()
    await second.stop()
