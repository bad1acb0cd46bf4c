import re

from tests.lichess.client import CLOCK
from tests.support.lines import eventually


async def test_a_challenge_is_replaced_declined_cancelled_or_played_under_its_own_id(ann, bob):
    own, events = await ann.events(), await bob.events()
    first = await ann.challenge("bob", days=3)
    assert re.fullmatch("[0-9a-z]{8}", first)
    second = await ann.challenge("bob", **CLOCK)
    await bob.post(f"/api/challenge/{second}/decline", reason="tooFast")
    third = await ann.challenge("bob")
    assert (await bob.refusal("POST", f"/api/challenge/{third}/cancel"))[0] == 404
    await ann.post(f"/api/challenge/{third}/cancel")
    for stream in own, events:
        heard = [await stream.next() for _ in range(6)]
        assert [(each["type"], each["challenge"]["id"]) for each in heard] == [
            ("challenge", first), ("challengeCanceled", first), ("challenge", second), ("challengeDeclined", second),
            ("challenge", third), ("challengeCanceled", third),
        ]  # fmt: skip
        assert heard[0]["challenge"]["timeControl"] == {"type": "unlimited"}
        assert heard[3]["challenge"]["declineReasonKey"] == "toofast"
    for gone in first, second, third:
        assert (await bob.refusal("POST", f"/api/challenge/{gone}/accept"))[0] == 404

    last = await ann.post("/api/challenge/bob")
    await bob.post(f"/api/challenge/{last['id']}/accept")
    game = (await own.hear("gameStart"))["game"]
    assert (game["id"], game["gameId"], game["color"]) == (last["id"], last["id"], last["finalColor"])
    assert game["status"] == {"id": 20, "name": "started"} and game["opponent"]["username"] == "bob"
    await bob.act(game["fullId"], "abort")
    assert (await events.hear("gameFinish"))["game"]["status"] == {"id": 25, "name": "aborted"}


async def test_a_challenge_that_is_kept_alive_tells_its_answer_and_ends_with_its_connection(ann, bob):
    events = await bob.events()
    for verb, done in ("accept", "accepted"), ("decline", "declined"):
        waiting = await ann.stream("/api/challenge/bob", "POST", keepAliveStream="true")
        await bob.post(f"/api/challenge/{(await waiting.next())['id']}/{verb}")
        assert await waiting.rest() == [{"done": done}]
    waiting = await ann.stream("/api/challenge/bob?keepAliveStream=True", "POST")
    challenge = await waiting.next()
    waiting.close()
    assert (await events.hear("challengeCanceled"))["challenge"]["id"] == challenge["id"]


async def test_a_seek_ends_with_its_connection_or_meets_one_from_telnet(site, ann):
    await ann.events()  # so she stays online
    bob = await site.login("bob")

    async def is_listed():
        return "Ann" in (await bob.do("lobby")).text

    async def is_gone():
        return not await is_listed()

    seek = await ann.stream("/api/board/seek", "POST", time=0.5, increment=1, ratingRange="")
    assert await is_listed()
    seek.close()
    await eventually(is_gone)
    seek = await ann.stream("/api/board/seek", "POST", time=5, increment=3)
    await bob.do("seek 5+3")
    assert await seek.rest() == [] and len(await ann.playing()) == 1


async def test_bad_requests_are_refused_with_the_reason(site, connect, ann, bob):
    for path, form, status, reason in [
        ("challenge/nobody", {}, 404, "Nobody has the id"),
        ("challenge/ann", {}, 400, "yourself"),
        ("challenge/bob", {"color": "green"}, 400, "color"),
        ("challenge/bob", {"variant": "atomic"}, 400, "variant"),
        ("challenge/bob", {"rated": "perhaps"}, 400, "rated"),
        ("challenge/bob", {"rated": "true", "variant": "chess960"}, 400, "can be rated"),
        ("challenge/bob", {"fen": "8/8/8/8/8/8/8/8 w - - 0 1"}, 400, "impossible"),
        ("challenge/bob", {"clock.limit": "nan"}, 400, "clock.limit"),
        ("challenge/bob", {"clock.limit": 10**6}, 400, "24 hours"),
        ("challenge/bob", {"clock.increment": 2}, 400, "clock.limit"),
        ("challenge/bob", {"clock.limit": 60, "clock.increment": 0.5}, 400, "whole seconds"),
        ("challenge/ai", {"level": 9}, 400, "level"),
        ("challenge/open", {}, 404, "does not serve"),
        ("challenge/abcdefgh/accept", {}, 404, "no longer open"),
        ("board/seek", {"days": 3}, 400, "with a clock"),
        ("bot/game/abcdefgh/resign", {}, 404, "No such game"),
        ("bot/game/zzzzzzzz/resign", {}, 404, "No such game"),
        ("users", {"ids": "a " * 40_000}, 400, "64 KiB"),
        ("account", {}, 405, "takes GET"),
    ]:
        found, message = await ann.refusal("POST", f"/api/{path}", **form)
        assert found == status and reason in message, (path, message)
    assert "JSON" in (await ann.call("POST", "/api/challenge/bob", data="{"))["error"]
    assert await ann.refusal("GET", "/api/tv/channels") == (404, "Adjourn does not serve this route")
    assert (await ann.refusal("GET", "/api/games/user/bob?pgnInJson=perhaps"))[0] == 400
    assert await bob.get("/api/challenge") == {"in": [], "out": []}
    stranger = await connect(site, "nobody", "made-up")
    for path in "/api/account", "/api/stream/event", "/game/export/abcdefgh":
        assert await stranger.refusal("GET", path) == (401, "No such token")
