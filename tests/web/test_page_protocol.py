"""The pages' own protocol: requests as values, and feeds that are read once for all who follow them."""

import asyncio

from server.play import topics
from server.play.people.passwords import Hashers
from server.web import page_socket
from server.web.page_socket import MOST_FEEDS
from tests.support.lines import eventually
from tests.support.programs import programs
from tests.web.site import PageSocket


async def begin(site):
    ann, bob = await programs(site, "ann bob")
    await ann.do("challenge bob white")
    return ann, bob, (await bob.do("accept ann"))["game"]


async def test_a_request_has_the_same_handler_as_its_command(site, visit):
    ann, bob, game = await begin(site)
    page = await PageSocket.open(await visit(site, "ann"), f"game={game}")
    assert page.greeting["front"]["game"] == game
    said = await page.request("say", game=game, text=" hi\x1b[2J @1:0\r\nresign ")
    assert said["said"] == (await bob.hear("talk"))["said"] == {"name": "ann", "text": "hi @1:0resign"}
    assert (await page.request("read-talk", game=game)).items() <= (await ann.do("talk")).items()


async def test_a_refusal_is_a_sentence_with_no_command_to_type(site, ann):
    assert await (await PageSocket.open(ann)).refusal("load", game="x") == {
        "code": "no-game",
        "reason": "no-own-game",
        "message": 'You have no game "x".',
        "facts": {"wanted": "x"},
    }


async def test_what_cannot_be_read_is_refused_and_the_line_stays(site, ann):
    page = await PageSocket.open(ann)
    say = {"request": "say", "game": 1, "text": "hi"}
    for message in [
        "{",
        "{}",
        '{"a":' * 5000,
        '{"request":"say","game":1,"text":"\\ud800"}',
        {"request": "nothing"},
        {"request": "say"},
        {"request": []},
        say | {"more": 1},
        say | {"game": -1},
        say | {"game": 2**64},
        say | {"game": "1"},
        say | {"feed": 1},
        {"feed": "x"},
    ]:
        assert (await page.send(message))["error"]["reason"] == "unreadable-request", message
    assert await page.request("list-blocked") == {"blocked": []}


async def test_a_feed_is_answered_at_once_and_after_each_change_until_it_is_dropped(site, visit):
    ann, _, game = await begin(site)
    page = await PageSocket.open(await visit(site, "bob"))
    await page.request("read-talk", feed=1, game=game)
    assert (await page.shown(1))["talk"] == []
    await ann.do("say one", "say two")
    await page.shown(1, lambda reply: [line["text"] for line in reply["talk"]] == ["one", "two"])
    await page.send({"feed": 1})
    assert site.app.hub.lists() == [topics.SHOWS]  # which the server itself follows


async def test_a_feed_that_is_refused_says_why_and_a_page_follows_only_so_many(site, ann):
    page = await PageSocket.open(ann)
    for number in range(1, MOST_FEEDS + 1):
        await page.request("read-talk", feed=number, game=number)
        assert (await page.hear(lambda each: "feed" in each))["error"]["reason"] == "no-such-game"
    assert (await page.refusal("read-talk", feed=99, game=1))["code"] == "bad-argument"


async def test_talk_that_only_a_screen_could_have_shown_is_still_missed(site, visit):
    ann, bob, _ = await begin(site)
    await ann.do("adjourn alone")
    ann.close()
    browser = await visit(site, "ann")
    await eventually(lambda: "ann" not in site.app.presence)
    await PageSocket.open(browser, "game=0&screen")
    await bob.do("say are you there?")
    [missed] = (await (await PageSocket.open(browser)).event("missed-talk"))["talk"]
    assert missed["text"] == "are you there?"


async def test_a_long_request_shows_that_the_line_is_alive(site, visit, monkeypatch):
    monkeypatch.setattr(page_socket, "_WORKING_EVERY_S", 0.01)
    page, may_hash = await PageSocket.open(await visit(site, "ann")), asyncio.Event()
    hash_password = Hashers.hash

    async def hash_late(*arguments):
        await may_hash.wait()
        return await hash_password(*arguments)

    monkeypatch.setattr(Hashers, "hash", hash_late)
    await page.raw.send_json({"request": "set-password", "new": "chalk and board"})
    for _ in range(2):
        await page.event("working")
    may_hash.set()
    await page.hear(lambda message: "reply" in message)
