"""An answer lands on the challenge, seek or offer that was meant, and a login misses nothing."""

import asyncio
import re

import pytest

from server.play import lobby
from server.play.live import referee
from tests.club.table import as_json, leave, play, sit_down
from tests.cluster.conftest import redis, start_node  # noqa: F401 (fixtures)
from tests.support.lines import eventually


async def ids(player, which):
    return [each["id"] for each in (await as_json(player, "lobby"))[which]]


@pytest.mark.parametrize("by_its_own_id", [False, True])
@pytest.mark.parametrize(("verb", "offer"), [("accept", "draw"), ("decline", "takeback")])
async def test_answering_a_challenge_leaves_the_same_players_offer_alone(server, verb, offer, by_its_own_id):
    ann, bob = await sit_down(server, "rated")
    await play(ann, bob, "e4 e5")
    await ann.do(offer)
    sent = await as_json(ann, "challenge bob 3+2")
    answered = await as_json(bob, f"{verb} {'#' + sent['id'].upper() if by_its_own_id else 'ann'}")
    assert answered["game"] == (2 if verb == "accept" else 1) and await ids(bob, "challenges") == []
    first = await as_json(bob, "load 1")
    assert (first["result"], first["offers"]) == (None, {offer: "white"})


async def test_an_id_names_one_set_of_terms_for_good(either):
    ann, bob, seen = await either.login("ann"), await either.login("bob"), []
    for line in ("seek 30+0", "seek 1+0 rated", "challenge bob 3+0"):
        seen.append((await as_json(ann, line))["id"])
    assert (await bob.ask(f"accept #{seen[0]}")).code == "stale"
    assert (await as_json(bob, f"accept #{seen[1]}"))["terms"] == "1+0, rated"
    assert await ids(bob, "challenges") == [seen[2]]
    await either.restart()
    seen.append((await as_json(await either.login("ann"), "challenge bob"))["id"])
    assert len(set(seen)) == 4 and all(re.fullmatch("[0-9a-z]{8}", each) for each in seen)


@pytest.mark.parametrize("which", ["#", "#zzzzzzzz", "#1", "#-0000001", "#0000_001", "#draws"])
async def test_an_id_that_is_not_open_is_stale(server, which):
    ann, _ = await server.login("ann"), await server.login("bob")
    await ann.do("challenge bob")
    assert {(await ann.ask(f"{verb} {which}")).code for verb in ("accept", "decline", "cancel")} == {"stale"}


async def test_one_of_a_seek_and_a_challenge_is_cancelled(server):
    ann, _ = await server.login("ann"), await server.login("bob")
    seek, challenge = [(await as_json(ann, line))["id"] for line in ("seek 5+0", "challenge bob")]
    await ann.do(f"cancel #{seek}")
    assert await ids(ann, "sent") == [challenge]


@pytest.mark.parametrize("word", ["draw", "#draw"])
async def test_one_of_two_offers_is_declined(server, word):
    ann, bob = await sit_down(server)
    await ann.do("e4", "draw", "takeback")
    await bob.hear("`decline takeback` declines")
    assert (await as_json(bob, f"decline {word}"))["offers"] == {"takeback": "white"}
    assert (await bob.ask(f"accept {word}")).code == ("stale" if "#" in word else "not-allowed")


@pytest.mark.parametrize("restarted", [False, True])
async def test_leaving_before_the_clocks_start_is_no_restart(server, restarted):
    ann, bob = await sit_down(server, "5+0")
    await ann.do("e4")
    if restarted:
        await server.restart()
        ann, bob = await server.login("ann"), await server.login("bob")
    await asyncio.gather(leave(server, ann, "ann"), leave(server, bob, "bob"))
    await eventually(lambda: not len(server.app.live))
    moved = await as_json(await server.login("bob"), "e5")
    assert (moved["paused"], moved["running"]) == (None, "white")


async def test_but_after_a_restart_the_clock_that_a_first_move_starts_waits(server):
    ann, _ = await sit_down(server, "5+0")
    await ann.do("e4")
    await server.restart()
    assert (await as_json(await server.login("bob"), "e5"))["paused"] == "restart"


async def test_a_seek_outlasts_a_reload_and_meets_one_made_meanwhile(server):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("seek 5+0")
    await leave(server, ann, "ann")
    assert (await bob.do("seek 5+0")).last == "ok"
    await (await server.login("ann")).hear("Game 1 begins")
    await bob.hear("Game 1 begins")


async def test_a_seek_lasts_while_its_id_is_online_on_any_server(start_node, monkeypatch):  # noqa: F811
    monkeypatch.setattr(lobby, "SEEK_GRACE_S", 0.01)
    here, there = await start_node(), await start_node()
    ann, twin, bob = await here.login("ann"), await there.login("ann"), await here.login("bob")
    seek = (await as_json(ann, "seek 5+0"))["id"]
    checks, elsewhere = [], here.node.online_elsewhere
    monkeypatch.setattr(here.node, "online_elsewhere", lambda user_ids: checks.append(user_ids) or elsewhere(user_ids))
    await leave(here, ann, "ann")
    await eventually(lambda: len(checks) > 2)
    assert await ids(bob, "seeks") == [seek]
    await leave(there, twin, "ann")

    async def withdrawn():
        return not await ids(bob, "seeks") and not await here.app.store.challenges.sent_by("ann")

    await eventually(withdrawn)


async def test_a_game_that_begins_during_the_password_check_is_in_front(server, monkeypatch):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.ask("password")
    await ann.do("open sesame", "start", "challenge bob")
    await leave(server, ann, "ann")
    check = server.app.accounts.check_password

    async def check_while_bob_accepts(*arguments):
        account = await check(*arguments)
        await bob.do("accept")
        return account

    monkeypatch.setattr(server.app.accounts, "check_password", check_while_bob_accepts)
    await (ann := await server.connect()).ask("ann")
    assert "Game 2 is in front" in (await ann.do("open sesame")).text


async def test_a_new_game_waits_for_the_reply_about_the_old_one(server, monkeypatch):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("start", "challenge bob")
    append = server.app.store.games.append

    async def append_once_bob_has_accepted(step):
        await bob.do("accept")
        await append(step)

    monkeypatch.setattr(server.app.store.games, "append", append_once_bob_has_accepted)
    moved = await as_json(ann, "e4")
    assert (moved["game"], moved["step"], await ann.status("game")) == (1, 1, "2")


async def test_a_move_typed_while_a_new_game_is_on_its_way_does_not_land_in_it(server, monkeypatch):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("start", "challenge bob white rated")
    watch, typed = server.app.games.watch, asyncio.Event()

    async def watch_slowly(actor, *arguments, **options):
        if actor.user.id == "ann":
            await typed.wait()
        return await watch(actor, *arguments, **options)

    monkeypatch.setattr(server.app.games, "watch", watch_slowly)
    answer = server.console._controller._answer
    await bob.do("accept")
    monkeypatch.setattr(server.console._controller, "_answer", lambda *line: typed.set() or answer(*line))
    assert (await ann.ask("h4")).code == "stale"
    assert (await as_json(ann, "status"))["step"] == 0


async def test_whoever_returns_hears_that_the_opponent_has_left_on_any_server(start_node, monkeypatch):  # noqa: F811
    monkeypatch.setattr(referee, "MISSED_AFTER_MS", 0)
    here, _ = await start_node(), await start_node()
    ann, bob = await sit_down(here, "5+0")
    await play(ann, bob, "e4 e5")
    await leave(here, bob, "bob")
    await ann.hear("bob has left")
    assert "claim" in await (await here.login("ann")).hear("bob has left")


async def test_a_game_resumed_since_the_restart_is_not_paused_by_leaving(server):
    ann, bob = await sit_down(server, "5+0")
    await ann.do("e4", "adjourn")
    await bob.do("adjourn")
    await server.restart()
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("load 1")
    await bob.do("load 1")
    await ann.hear("goes on")
    await asyncio.gather(leave(server, ann, "ann"), leave(server, bob, "bob"))
    await eventually(lambda: not len(server.app.live))
    assert (await as_json(await server.login("bob"), "e5"))["paused"] is None
