"""`adjourn play` in a pipe."""

import asyncio
import json

from harness.ports import free_port
from server.cli.shelves import load_shelves
from server.play.people.limits import Limits
from tests.support.lines import eventually
from tests.support.programs import PASSWORD, appoint, programs


async def test_a_script_prints_just_what_the_protocol_says(server, start_local, tmp_path, piped):
    lines = ["zoë", "start standard", "e4", "e4", "", "style labels", "board", "end", "start sokoban", "da", "quit"]
    script = await piped(server.port)
    assert await script.finish(*lines, "never read") == 0
    twin = await (await start_local(str(tmp_path / "twin.db"), shelves=load_shelves(None))).connect()
    replies = [twin.greeting, *[await twin.ask(line) for line in lines]]
    assert script.out == "".join(f"{reply.text}\n" for reply in replies)
    assert script.err == ""


async def test_a_script_saved_on_windows_runs_and_a_line_that_is_not_utf8_is_refused(server, piped):
    script = await piped(server.port)
    script.process.stdin.write(b"\xef\xbb\xbfann\r\nstart\r\n\xff\xe9\r\ne4")
    assert await script.finish() == 0
    assert "Hello, ann." in script.out and "not UTF-8" in script.out and "....p..." in script.out


async def test_a_race_is_printed_whole_and_json_is_passed_on(server, piped):
    script = await piped(server.port, "--id", "ann")
    assert await script.finish("start race", "a,b", "200", "format json", "status") == 0
    assert script.out.count("\na : ") == 200
    assert json.loads(script.out.splitlines()[-1])["cars"] == ["a", "b"]


async def test_a_line_overtaken_by_another_step_still_runs(server, relay, piped):
    caught, go_on = relay.hold("Nf3")
    ann = await server.login("ann")
    await ann.do("start", "e4")
    script = await piped(relay.port, "--id", "ann")
    script.send("Nf3")
    await caught.wait()
    await ann.do("e5")
    go_on.set()
    assert await script.finish() == 0
    assert "stale" not in script.out
    assert await ann.status("step") == "3"


async def test_the_client_logs_in_over_a_line_so_slow_that_it_is_taken_for_telnet(server, relay, piped):
    caught, go_on = relay.hold("format json")
    script = await piped(relay.port, "--id", "ann")
    await caught.wait()
    await eventually(lambda: all(each._mid_line for each in server._lines._connections))
    go_on.set()
    assert await script.finish("start") == 0
    assert "ok chess" in script.out


async def test_free_text_arrives_with_no_guard_added(server, piped):
    await appoint(server)
    ann, _ = await programs(server, "ann bob")
    script = await piped(server.port, "--id", "teacher")
    lines = ["name ann Ann Lee", "announce Pens down", "pair ann bob", "report 1 too loud", "reports"]
    assert await script.finish(PASSWORD, *lines) == 0
    assert "ann is called Ann Lee.\n" in script.out and "teacher: too loud\n" in script.out
    assert (await ann.hear("announcement"))["announcement"]["text"] == "Pens down"


async def test_an_event_with_bye_ends_the_client(server, piped):
    script = await piped(server.port, "--id", "ann")
    await script.prints("Hello")
    ann = await server.login("ann")
    await ann.ask("password")
    await ann.do("sesame")
    assert await script.ended() == 1
    assert "* This login has ended" in script.out
    assert "Reconnecting" not in script.err


async def test_a_refused_login_is_one_line_and_a_failure(server, piped):
    ann = await server.login("ann")
    await ann.ask("password")
    await ann.do("sesame")
    for user_id, why in ("a b", "An id holds only"), ("ann", "That password is wrong"):
        script = await piped(server.port, "--id", user_id)
        assert await script.finish("guess") == 1
        assert script.err.startswith(f"adjourn: cannot log in: {why}") and script.err.count("\n") == 1


async def test_nobody_listening_is_one_line_and_a_failure(piped):
    port = free_port()
    script = await piped(port)
    assert await script.finish() == 1
    assert script.err.startswith(f"adjourn: cannot connect to 127.0.0.1:{port}: ") and script.err.count("\n") == 1


async def test_another_kind_of_server_is_one_line_and_a_failure(piped):
    def answer(reader, writer):
        writer.write(b"? who\r\n220 mail\r\n")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as stranger:
        script = await piped(stranger.sockets[0].getsockname()[1])
        assert await script.finish() == 1
    assert script.err.startswith("adjourn: cannot connect") and script.err.count("\n") == 1


async def test_a_full_server_is_named_as_the_cause(start_local, tmp_path, piped):
    full = await start_local(str(tmp_path / "full.db"), limits=Limits(max_clients=1))
    await full.login("ann")
    script = await piped(full.port)
    assert await script.finish("bob") != 0
    assert "The server is busy" in script.err


async def test_an_id_that_is_a_command_stops_the_script(server, piped):
    script = await piped(server.port, "--id", "help")
    assert await script.finish("start") == 1
    assert "choose another id" in script.err
