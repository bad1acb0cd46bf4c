"""A route works on the game that was meant, its fields are values, and a look changes nothing."""

import json

import pytest

from infra.sql import StorageError
from tests.club.table import HandTime, as_json, leave, play, sit_down


async def test_a_look_restarts_no_clock_and_a_load_does(site, visit):
    lines, bob = await sit_down(site, "5+0")
    await play(lines, bob, "e4 e5")
    await lines.do("adjourn")
    await bob.do("adjourn", "load 1")
    ann = await visit(site, "ann")
    for path in ("/chess?game=1", "/status?game=1", "/?game=1"):
        assert (await ann.get(path))["paused"] == "adjourned"
    assert (await ann.post("/move", source="g1", target="f3", game=1, step=77)).refusal == (409, "stale")
    assert (await ann.get("/end?game=1")).refusal == (403, "not-allowed")
    assert (await as_json(bob, "status"))["paused"] == "adjourned"
    assert (await ann.get("/load?game=1"))["running"] == "white"


async def test_a_route_works_on_the_game_that_it_names_and_leaves_the_front_alone(site, ann, visit):
    await (await site.login("ann")).do("start")
    assert (await ann.get("/start"))["game"] == 2
    assert (await ann.post("/move", source="e2", target="e4", game=1, step=0))["game"] == 1
    for path in ("/move", "/end"):
        assert (await ann.post(path, source="e7", target="e5", game=1, step=0)).refusal == (409, "stale")
        assert (await (await visit(site, "eve")).post(path, source="e7", target="e5", game=1)).refusal == (
            404,
            "no-game",
        )
    assert (await ann.post("/move", source="e7", target="e5", step="one")).refusal == (400, "bad-argument")
    assert (await ann.get("/start?game=0")).refusal == (404, "no-game")
    assert (await ann.post("/save", name="club @7", game=1))["name"] == "club @7"
    assert (await ann.post("/end", game=1, step=1))["ending"] == "points"
    assert [(await ann.get("/status"))[key] for key in ("game", "step")] == [2, 0]
    assert (await ann.post("/load", game="club @7"))["game"] == 1


@pytest.mark.parametrize("line", ["load 1", "start"])
async def test_a_front_that_the_cookie_could_not_store_is_not_acknowledged(site, ann, monkeypatch, line):
    async def fail(*_):
        raise StorageError("the disk is full")

    await (await site.login("ann")).do("start")
    socket = await ann.connect()
    with monkeypatch.context() as patch:
        patch.setattr(site.app.store.cookies, "set_front", fail)
        assert (await ann.post(f"/{line.replace(' ', '?game=')}")).refusal == (503, "storage")
        assert (await socket.ask(line))["error"]["code"] == "storage"
        await socket.do("e4")
    assert (await ann.get("/status")).refusal == (404, "no-game")


async def test_a_program_that_polls_while_its_clock_runs_has_not_left(start_site, visit):
    site = await start_site(time=(time := HandTime()))
    lines, bob = await sit_down(site, "5+0")
    await play(lines, bob, "e4 e5")
    await leave(site, lines, "ann")
    ann = await visit(site, "ann")
    for _ in range(3):
        time.advance(20)
        await ann.get("/status")
        assert (await bob.ask("claim")).code == "not-allowed"
    time.advance(30)
    assert (await bob.do("claim")).result == "0-1"


async def test_the_greeting_comes_before_what_happens_while_it_is_made(site, ann, monkeypatch):
    bob, received = await site.login("bob"), site.app.lobby.received

    async def challenged_meanwhile(*arguments):
        found = await received(*arguments)
        await bob.do("challenge ann")
        return found

    monkeypatch.setattr(site.app.lobby, "received", challenged_meanwhile)
    socket = await ann.connect()
    assert (socket.events, socket.greeting["challenges"]) == ([], [])
    assert (await socket.hear("challenge"))["challenge"]["from"] == "bob"


async def test_an_answer_shows_one_step_though_the_game_moves_on_meanwhile(site, visit, monkeypatch):
    _, bob = await sit_down(site)
    ann, look = await visit(site, "ann"), site.app.games.look

    async def look_once_bob_has_resigned(*arguments):
        await bob.do("resign")
        return await look(*arguments)

    monkeypatch.setattr(site.app.games, "look", look_once_bob_has_resigned)
    moved = json.loads((await ann.post("/move", source="e2", target="e4")).text)
    assert (moved["step"], moved["result"], moved.get("reason")) == (1, None, None)


async def test_a_login_with_no_unfinished_game_is_told_so(site, visit):
    await visit(site, "ann")
    answer = await (await visit(site)).post("/login", id="ann")
    assert answer["lines"][-1] == "You have no unfinished games." and answer["games"] == []
