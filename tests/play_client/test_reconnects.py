"""When the line drops, the client comes back to where it was, and does nothing twice."""

import pytest

from tests.organising.lesson import paired
from tests.support.programs import PASSWORD, appoint

either_side_of_arrival = pytest.mark.parametrize("arrives", [False, True], ids=["line lost", "reply lost"])


async def test_a_script_goes_on_across_a_kill(start_process, piped):
    server = start_process()
    script = await piped(server.port, "--id", "ann")
    script.send("start standard", "style labels", "e4")
    await script.prints("Black to move")
    server.kill()
    script.send("e5", "history")
    server.start()
    assert await script.finish() == 0
    assert "1. e4 e5" in script.out
    assert "5 . . . . P . . ." in script.out
    assert "Reconnecting" in script.err


@either_side_of_arrival
async def test_a_key_that_could_be_played_twice_is_played_once(server, relay, piped, arrives):
    relay.cut_at("d ", arrives=arrives)
    script = await piped(relay.port, "--id", "ann")
    assert await script.finish("start sokoban Map 2", "d", "status") == 0
    assert "Connected again" in script.err
    assert "\nturns: 1\n" in script.out and "error" not in script.out


@either_side_of_arrival
@pytest.mark.parametrize("lines", [["start race a,b 3"], ["start race", "a,b", "3"]], ids=["one line", "questions"])
async def test_a_race_is_run_once(server, relay, piped, arrives, lines):
    relay.cut_at(lines[-1], arrives=arrives)
    script = await piped(relay.port, "--id", "ann")
    assert await script.finish(*lines, "games all") == 0
    assert script.out.count("\na : ") == 3
    assert script.out.count("Race: a, b, 3 rounds") == 1


@either_side_of_arrival
async def test_a_change_of_password_is_finished_and_the_new_one_logs_in_again(server, relay, piped, arrives):
    script = await piped(relay.port, "--id", "ann")
    relay.cut_at("second", arrives=arrives)
    script.send("password", "first", "password", "first", "second", "start")
    await script.prints("Game 1 begins")
    relay.cut_at("e4", arrives=False)
    assert await script.finish("e4") == 0
    assert "....p..." in script.out
    assert "second" not in script.out + script.err
    ann = await server.connect()
    await ann.ask("ann")
    assert (await ann.ask("second")).ok


async def test_a_password_changed_elsewhere_ends_the_client_after_one_guess(server, relay, piped):
    script = await piped(relay.port, "--id", "ann")
    script.send("password", "first")
    await script.prints("Your password is set")
    relay.open.clear()
    relay.cut()
    ann = await server.connect()
    for line in "ann", "first", "password", "first", "second":
        await ann.ask(line)
    relay.open.set()
    assert await script.ended() == 1
    assert "cannot log in again: the password has changed" in script.err
    assert (await server.app.store.users.find("ann")).misses == 1


async def test_the_game_comes_back_though_another_connection_has_loaded_another(server, relay, piped):
    script = await piped(relay.port, "--id", "ann")
    script.send("start")
    await script.prints("Game 1 begins")
    await (await server.login("ann")).do("adjourn", "start sokoban")
    relay.cut_at("e4", arrives=False)
    assert await script.finish("e4") == 0
    assert "....p..." in script.out and "Stage 1" not in script.out


async def test_a_spectator_gets_the_watched_game_back_unasked(server, relay, piped):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("challenge bob white")
    await bob.do("accept")
    script = await piped(relay.port, "--id", "cy")
    script.send("start sokoban", "watch 1")
    await script.prints("You are watching")
    relay.cut()
    await script.prints("You are watching")
    await ann.do("e4")
    await script.prints("* ....p...")


async def test_a_teachers_board_comes_and_goes_during_a_gap_and_a_comment_has_no_guard(server, relay, piped):
    await appoint(server)
    teacher, script = await piped(server.port, "--id", "teacher"), await piped(relay.port, "--id", "ann")
    script.send("start standard")
    await script.prints("Game 1 begins")
    teacher.send(PASSWORD, "start demo", "comment Watch f7")
    for line, then in ("show ann", "Watch f7\n"), ("unshow", "Game 1 is in"):
        relay.open.clear()
        relay.cut()
        teacher.send(line, "stats")
        await teacher.prints("overflow")
        relay.open.set()
        await script.prints(then)
    script.send("e4")
    await script.prints("from e2 to e4")


async def test_a_challenge_accepted_during_the_gap_comes_to_the_front(server, relay, piped):
    bob = await server.login("bob")
    script = await piped(relay.port, "--id", "ann")
    script.send("start sokoban", "challenge bob 5+0 white")
    await script.prints("You challenge bob")
    relay.open.clear()
    relay.cut()
    await bob.do("accept")
    relay.open.set()
    await script.prints("You are White")
    assert await script.finish("e4") == 0
    await bob.hear("e2 to e4")


async def test_talk_is_not_repeated_and_quit_does_not_reconnect(server, relay, piped):
    bob = await server.login("bob")
    script = await piped(relay.port, "--id", "ann")
    relay.cut_at("say", arrives=True)
    script.send("challenge bob")
    await bob.hear("challenges you")
    await bob.do("accept")
    script.send("say hello", "stats")
    await script.prints("workers")
    relay.cut_at("quit", arrives=False)
    assert await script.finish("quit") == 0
    await bob.do("board")
    assert bob.events.count("ann says: hello") == 1
    assert script.err.count("Reconnecting") == 1


async def test_a_clock_is_corrected_once(server, relay, piped):
    teacher, _, _ = await paired(server, "5+0")
    relay.cut_at("clock", arrives=True)
    script = await piped(relay.port, "--id", "teacher")
    assert await script.finish(PASSWORD, "clock 1 black +60") == 0
    assert "was not sent again" in script.err
    [board] = (await teacher.do("wall"))["boards"]
    assert board["clocks"]["black"] == 360_000


async def test_help_at_the_first_prompt_is_not_taken_for_the_id(server, relay, piped):
    script = await piped(relay.port)
    script.send("help", "ann", "start")
    await script.prints("ok chess")
    relay.cut()
    assert await script.finish("e4") == 0
    assert await (await server.login("ann")).status("step") == "1"
