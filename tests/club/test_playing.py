import asyncio
import gc

import pytest

from tests.club.table import as_json, leave, play, sit_down
from tests.support.lines import eventually
from tests.support.programs import programs


async def test_each_side_moves_only_its_own_pieces_in_its_own_turn(either):
    ann, bob = await sit_down(either)
    for player, move in ((bob, "e2e4"), (bob, "e5"), (ann, "e7e5")):
        assert (await player.ask(move)).code == "not-your-turn"
    assert (await bob.ask("move x9")).code == "bad-argument"
    assert (await play(ann, bob, "f3 e5 g4 Qh4")).result == "0-1"
    await ann.hear("result: 0-1 Black wins by checkmate")
    assert (await ann.ask("a3")).code == "no-game"
    assert (await ann.ask("delete 1")).code == "not-allowed"


async def test_of_two_moves_for_one_turn_one_is_stored(either):
    ann, bob = await sit_down(either)
    twin = await either.login("ann")
    replies = await asyncio.gather(ann.ask("e4"), twin.ask("d4"))
    assert sorted(str(reply.code) for reply in replies) == ["None", "not-your-turn"]
    shown = {await player.fen() for player in (ann, twin, bob)}
    await either.restart()
    assert shown == {await (await either.login("bob")).fen()}


async def test_only_the_labelled_board_turns_for_black(server):
    ann, bob = await sit_down(server)
    assert (await bob.do("board")).board[0] == "RNBQKBNR"
    lines = (await bob.do("style labels", "board")).body
    assert lines[2:11:8] == ["1 r n b k q b n r", "  h g f e d c b a"]
    await ann.do("e4")
    await bob.hear("4 . . . p . . . .")
    assert "8 R N B Q K B N R" in (await ann.do("style labels", "board")).body


async def test_resign_abort_and_end(server):
    ann, bob = await sit_down(server)
    assert (await ann.ask("end")).code == "not-allowed"
    assert (await ann.ask("start")).code == "game-running"
    await ann.do("e4")
    assert (await bob.do("abort")).result == "*"
    ann, bob = await sit_down(server)
    await play(ann, bob, "e4 e5")
    assert (await ann.ask("abort")).code == "not-allowed"
    assert (await bob.do("resign")).result == "1-0"
    await ann.hear("result: 1-0 White wins by resignation")
    await ann.do("start")
    assert (await ann.ask("resign")).code == "not-allowed"


async def test_a_draw_offer_outlasts_the_offerers_move_but_not_the_opponents(server):
    ann, bob = await sit_down(server)
    await ann.do("draw", "draw", "e4")
    await bob.hear("ann offers a draw")
    assert await ann.status("step") == "1"
    await bob.do("e5")
    assert (await bob.ask("accept")).code == "not-allowed"
    assert (await bob.do("draw")).result is None
    await ann.do("decline Bob")
    await bob.hear("ann declines")
    await bob.do("draw")
    assert (await ann.do("accept"))["result"] == "1/2-1/2 Draw by agreement"


async def test_a_draw_is_claimed_only_once_it_stands_on_the_board(server):
    ann, bob = await sit_down(server)
    await play(ann, bob, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert (await bob.do("draw")).result is None
    assert "threefold" in (await bob.do("Ng8", "draw"))["result"]


@pytest.mark.parametrize(("moves", "kept"), [("e4", "No moves yet."), ("e4 e5 Nf3 Nc6", "1. e4 e5")])
async def test_a_takeback_returns_to_before_the_askers_last_move(either, moves, kept):
    ann, bob = await sit_down(either)
    assert (await ann.ask("takeback")).code == "not-allowed"
    await play(ann, bob, moves)
    await ann.do("takeback")
    await bob.do("takeback")
    await ann.hear("taken back")
    await either.restart()
    ann = await either.login("ann")
    assert (await ann.do("history")).body == [kept]
    assert int(await ann.status("step")) == len(moves.split()) + 1


async def test_a_takeback_accepted_too_late_is_refused(server):
    ann, bob = await sit_down(server)
    await play(ann, bob, "e4 e5")
    await ann.do("takeback", "Nf3")
    assert "lapsed" in (await bob.ask("takeback")).last
    assert (await as_json(ann, "status"))["offers"] == {}
    await bob.do("takeback")
    assert (await as_json(ann, "status"))["offers"] == {"takeback": "black"}


@pytest.mark.parametrize("accepted_first", [False, True])
async def test_a_takeback_that_races_a_move_has_one_outcome(either, accepted_first):
    ann, bob = await sit_down(either)
    await play(ann, bob, "e4 e5")
    await ann.do("takeback")
    racers = [ann.ask("Nf3 @2"), bob.ask("takeback")]
    replies = await asyncio.gather(*(racers[::-1] if accepted_first else racers))
    assert sorted(reply.ok for reply in replies) == [False, True]
    shown = {await ann.fen(), await bob.fen()}
    await either.restart()
    assert shown == {await (await either.login("ann")).fen()}


async def test_a_returning_player_gets_position_turn_clocks_and_offers(either, time):
    ann, bob = await sit_down(either, "5+0")
    await play(ann, bob, "e4 e5")
    await leave(either, bob, "bob")
    time.advance(3)
    await ann.do("Nf3", "draw")
    await either.restart()
    welcome = (await either.login("bob")).welcome
    assert welcome.board[5] == ".....n.." and "Black to move." in welcome.body
    assert (welcome["white clock"], welcome["black clock"]) == ("4:57.0", "5:00.0")
    assert "ann offers a draw" in welcome.text


async def test_a_game_without_a_clock_can_be_set_aside_alone_and_leaves_memory(server):
    ann, bob = await sit_down(server)
    await ann.do("e4", "adjourn alone", "start")
    gc.disable()
    try:
        await bob.do("e5", "adjourn alone")
        await eventually(lambda: len(server.app.live) == 1)
    finally:
        gc.enable()
    assert "White to move." in (await ann.do("load 1")).body


async def test_capture_rules_between_two(server):
    ann, bob = await sit_down(server, "capture")
    assert "capturing the king" in (await play(ann, bob, "e4 f6 Qh5 a6 Qxe8"))["result"]


async def test_a_spectator_hears_moves_clocks_and_the_result_and_changes_nothing(either):
    ann, bob = await sit_down(either, "5+0")
    eve = await either.login("eve")
    await eve.do("start")
    assert "1  ann - bob, 5+0" in (await eve.do("watch")).text
    assert (await eve.ask("load 1")).code == (await ann.ask("watch 2")).code == "no-game"
    await eve.do("watch 1")
    for line in ("e4", "resign", "abort", "draw", "takeback", "adjourn", "claim", "end", "save mine", "rematch"):
        assert (await eve.ask(line)).code == "not-allowed", line
    await ann.do("draw", "e4")
    await bob.do("resign")
    await eve.do("stats")
    assert "....p..." in eve.events and "white clock: 5:00.0" in eve.events
    assert eve.events[-1].startswith("result: 1-0") and not any("offer" in line for line in eve.events)
    assert "Game 2 is in front" in (await eve.do("unwatch")).text
    assert "No game" in (await eve.do("watch")).text


async def test_a_crowd_hears_every_move_in_order_and_before_any_later_reply(server):
    ann, bob = await sit_down(server)
    crowd = await programs(server, " ".join(f"fan{number}" for number in range(40)))
    await asyncio.gather(*(fan.do("watch 1") for fan in crowd))
    await play(ann, bob, "e4 e5 Nf3")
    assert (await crowd[-1].do("status"))["step"] == len(crowd[-1].events) == 3
    for fan in crowd:
        assert [(await fan.hear("step"))["last_move"] for _ in range(3)] == ["e2e4", "e7e5", "g1f3"]


async def test_players_and_spectators_talk_apart_and_within_limits(server):
    ann, bob = await sit_down(server)
    eve, ida = await server.login("eve"), await server.login("ida")
    await asyncio.gather(eve.do("watch 1"), ida.do("watch 1"))
    await eve.do("say play e4")
    await ann.do("say good \x1b[2Jluck @8")
    for player in (bob, ida):
        await player.do("stats")
    assert [line for line in bob.events if "says" in line] == ["ann says: good luck @8"]
    assert ida.events == ["eve says: play e4"]
    assert (await ann.ask("say " + "x" * 401)).code == "too-long"
    assert "too-fast" in [(await ann.ask("say hi")).code for _ in range(50)]


async def test_a_spectator_who_stops_reading_is_dropped_and_the_players_notice_nothing(server):
    ann, bob = await sit_down(server)
    eve = await server.login("eve")
    await eve.do("watch 1")
    eve.send("format json")
    eve.writer.transport.pause_reading()
    server.shrink_buffers()
    for _ in range(3000):
        await ann.do("e4", "takeback")
        await bob.do("takeback")
        if "eve" not in server.app.presence:
            break
    assert "eve" not in server.app.presence
    assert (await play(ann, bob, "f3 e5 g4 Qh4")).result == "0-1"
