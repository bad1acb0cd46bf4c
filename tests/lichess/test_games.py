import asyncio

import pytest

from infra.sql import StorageError
from tests.lichess.client import CLOCK, FOOLS_MATE, begin, play
from tests.support.lines import eventually
from tests.support.programs import organiser


async def test_a_game_is_told_whole_then_step_by_step_and_closes(site, time, connect, ann, bob):
    game = await begin(ann, bob, **CLOCK)
    stream = await bob.sit(game)
    assert stream.full | {"createdAt": 0} == {
        "type": "gameFull", "id": game, "rated": False, "speed": "blitz", "perf": {"name": "Blitz"}, "createdAt": 0,
        "variant": {"key": "standard", "name": "Standard", "short": "Std"}, "initialFen": "startpos",
        "white": {"id": "ann", "name": "Ann", "rating": 1500}, "black": {"id": "bob", "name": "bob", "rating": 1500},
        "clock": {"initial": 300_000, "increment": 3000},
        "state": {
            "type": "gameState", "moves": "", "wtime": 300_000, "btime": 300_000, "winc": 3000, "binc": 3000,
            "status": "started",
        },
    }  # fmt: skip
    await play(ann, bob, game, "f2f3 e7e5")
    cat = await connect(site, "cat")
    for client, action, status in [
        (bob, "move/e7e5", 400), (bob, "move/d7d5", 400), (ann, "move/e2e5", 400), (ann, "move/Nc3", 400),
        (ann, "abort", 400), (ann, "claim-draw", 400), (ann, "draw/perhaps", 400), (cat, "move/g2g4", 404),
    ]:  # fmt: skip
        assert (await client.refusal("POST", f"/api/board/game/{game}/{action}"))[0] == status, action
    assert (await cat.refusal("GET", f"/api/bot/game/stream/{game}"))[0] == 404
    time.advance(4)
    await play(ann, bob, game, "g2g4 d8h4")
    states = await stream.rest()
    assert [len(each["moves"].split()) for each in states] == [1, 2, 3, 4]
    final = {"moves": FOOLS_MATE, "wtime": 299_000, "btime": 303_000, "status": "mate", "winner": "black"}
    assert final.items() <= states[-1].items()
    late = await ann.sit(game)
    assert late.full["state"] == states[-1] and await late.rest() == []


@pytest.mark.parametrize(
    ("variant", "name", "told"), [("standard", "From Position", "e1g1 e8c8"), ("chess960", "Chess960", "e1h1 e8a8")]
)
async def test_castling_and_promotion(ann, bob, variant, name, told):
    fen = "r3k2r/6P1/8/8/8/8/8/R3K2R w KQq - 0 1"
    game = await begin(ann, bob, variant=variant, fen=fen)
    await play(ann, bob, game, "e1h1 e8a8")
    assert (await ann.refusal("POST", f"/api/bot/game/{game}/move/g7h8"))[0] == 400
    await ann.act(game, "move/g7h8n")
    full = (await ann.sit(game)).full
    assert (full["variant"]["name"], full["initialFen"], full["state"]["moves"]) == (name, fen, f"{told} g7h8n")
    assert (full["speed"], full["state"]["wtime"], full["state"]["winc"]) == ("correspondence", 2**31 - 1, 0)
    assert "clock" not in full


async def test_offers_and_talk(ann, bob):
    game = await begin(ann, bob)
    await play(ann, bob, game, "e2e4 e7e5")
    stream = await bob.sit(game)

    async def after(client, action):
        await client.act(game, action)
        state = await stream.next()
        return state["moves"], *(name for name, value in state.items() if value is True)

    await bob.act(game, "draw/no")  # with none on offer
    assert await after(ann, "draw/yes") == ("e2e4 e7e5", "wdraw")
    assert await after(bob, "draw/no") == ("e2e4 e7e5",)
    assert await after(bob, "takeback/yes") == ("e2e4 e7e5", "btakeback")
    assert await after(ann, "takeback/yes") == ("e2e4",)
    assert await after(bob, "move/c7c5?offeringDraw=true") == ("e2e4 c7c5",)
    assert (await stream.next())["bdraw"]
    await ann.act(game, "chat", room="spectator", text="dropped")
    for number in range(12):  # more than may be said at once
        await ann.act(game, "chat", room="player", text=f"line {number}")
    assert await stream.next() == {"type": "chatLine", "room": "player", "username": "Ann", "text": "line 0"}
    await ann.act(game, "move/g1f3?offeringDraw=true")
    *lines, last = await stream.rest()
    assert len(lines) < 11 and last["status"] == "draw" and "winner" not in last
    await ann.act(game, "chat", room="spectator", text="Thanks for watching!")


@pytest.mark.parametrize(("claim", "winner"), [("claim-victory", "white"), ("claim-draw", None)])
async def test_an_opponent_who_has_gone_is_announced_and_can_be_claimed(site, time, ann, bob, claim, winner):
    game = await begin(ann, bob, **CLOCK)
    stream = await ann.sit(game)
    await play(ann, bob, game, "e2e4 e7e5")
    time.advance(5)
    assert (await stream.hear("opponentGone", gone=True))["claimWinInSeconds"] == 25
    assert await ann.refusal("POST", f"/api/bot/game/{game}/{claim}") == (400, "bob has 25 seconds to come back.")
    back = await bob.sit(game)
    await stream.hear("opponentGone", gone=False)
    back.close()
    await eventually(lambda: "bob" not in site.app.presence)
    time.advance(29.5)
    await stream.hear("opponentGone", claimWinInSeconds=1)
    time.advance(0.5)
    await stream.hear("opponentGone", claimWinInSeconds=0)
    await ann.act(game, claim)
    [last] = await stream.rest()
    assert (last["status"], last.get("winner")) == ("timeout", winner)


async def test_several_games_at_once_each_keep_their_own_clock(site, time, connect, ann):
    events, others = await ann.events(), [await connect(site, f"p{number}") for number in range(3)]
    games = [await begin(ann, other, **{"clock.limit": 10 * count}) for count, other in enumerate(others, 1)]
    streams = [await ann.sit(game) for game in games]
    await asyncio.gather(*(play(ann, other, game, "e2e4 e7e5") for other, game in zip(others, games, strict=True)))
    assert await ann.playing() == games[::-1]
    time.advance(20)
    for stream in streams[:2]:
        assert (await stream.hear("gameState", status="outoftime"))["winner"] == "black"
    assert {(await events.hear("gameFinish"))["game"]["id"] for _ in range(2)} == {*games[:2]}
    assert (await others[2].refusal("POST", f"/api/bot/game/{games[2]}/claim-victory"))[1] == "Ann is still here."
    assert await ann.playing() == games[2:]


async def test_a_legal_move_that_cannot_be_stored_now_is_to_be_sent_again(site, ann, bob, monkeypatch):
    async def fail(step):
        raise StorageError("the disk is full")

    game, teacher = await begin(ann, bob, **CLOCK), await organiser(site)
    stream, move = await bob.sit(game), f"/api/bot/game/{game}/move/e2e4"
    await teacher.do("pause 1")
    assert (await ann.refusal("POST", move))[0] == 503
    await teacher.do("resume 1")
    with monkeypatch.context() as patched:
        patched.setattr(site.app.store.games, "append", fail)
        assert (await ann.refusal("POST", move))[0] == 503
    answers = await asyncio.gather(*(ann.call("POST", move) for _ in range(2)))
    assert sorted(each.status for each in answers) == [200, 400]
    await stream.hear("gameState", moves="e2e4")


async def test_other_games_are_hidden_and_so_is_an_adjourned_one_until_it_resumes(site, ann):
    events, owner, bob = await ann.events(), await site.login("ann"), await site.login("bob")
    await owner.do("start", "adjourn", "start sokoban", "adjourn")
    for terms in "capture", "white 5+3":
        await bob.do(f"challenge ann {terms}")
        await owner.do("accept bob")
    game = (await events.next())["challenge"]["id"]
    assert (await events.next())["game"]["id"] == game and await ann.playing() == [game]
    for number in range(1, 4):
        assert (await ann.refusal("GET", f"/api/bot/game/stream/z{number:07}"))[0] == 404
        assert (await ann.refusal("POST", f"/api/bot/game/z{number:07}/resign"))[0] == 404

    stream = await ann.sit(game)
    await bob.do("load 4", "adjourn")
    await owner.do("load 4", "adjourn")
    assert (await stream.rest())[-1]["status"] == "started" and await ann.playing() == []
    assert (await ann.refusal("GET", f"/api/bot/game/stream/{game}"))[0] == 404
    newer = await ann.events()
    await bob.do("challenge ann")
    assert (await newer.next())["type"] == "challenge"
    await bob.do("load 4")
    await owner.do("load 4")
    for each in events, newer:
        assert (await each.hear("gameStart"))["game"]["id"] == game


async def test_mini_games_are_hidden(site, ann):
    events, owner, bob = await ann.events(), await site.login("ann"), await site.login("bob")
    await owner.do("start computer 1 mini pawns", "adjourn")
    await bob.do("challenge ann white mini pawns")
    await owner.do("accept bob")
    await bob.hear("begins")
    await bob.do("e4")
    await owner.do("e5")
    assert await ann.playing() == []
    for number in 1, 2:
        assert (await ann.refusal("GET", f"/api/bot/game/stream/z{number:07}"))[0] == 404
        assert (await ann.refusal("POST", f"/api/bot/game/z{number:07}/resign"))[0] == 404
    await bob.do("resign", "challenge ann 5+0")
    assert (await events.next())["challenge"]["timeControl"]["show"] == "5+0"
    assert (await ann.refusal("GET", "/game/export/z0000002"))[0] == 404
    assert (await ann.call("GET", "/api/games/user/ann")).text == ""
