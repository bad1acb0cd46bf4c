"""`adjourn play` on a terminal."""

import re

from harness.ports import free_port
from harness.processes import ADJOURN
from server.cli.shelves import load_shelves
from tests.support.tmux import Pane

ESCAPE = "\x1b["


async def test_editing_completion_history_and_styles(server, terminal):
    pane = terminal(server.port)
    await pane.ends_with("user id?")
    pane.enter("ann")
    await pane.ends_with("adjourn >")
    pane.type("help opp\t")
    await pane.ends_with("adjourn > help opponents")
    pane.press("C-c")
    pane.type("star\t stan\t")
    await pane.ends_with("adjourn > start standard")
    pane.enter("")
    await pane.shows("8  ♜  ♞  ♝  ♛  ♚")
    assert f"{ESCAPE}48;5;" in pane.screen(colours=True)
    pane.type("2e4")
    pane.press("Home", "e", "Enter")
    await pane.shows("from e2 to e4")
    await pane.ends_with("chess >")
    pane.press("Up", "Up")
    await pane.ends_with("chess > start standard")
    pane.press("C-c")
    pane.paste("style labels\nstyle plain\n")
    await pane.shows("8  R  N  B  Q  K")
    await pane.shows("\nRNBQKBNR\n")
    pane.enter("quit")
    await pane.ends_with("Your games are kept.\nexit status 0")


async def test_black_without_colour_sees_a_turned_board_a_ticking_clock_and_an_unbroken_line(server, terminal):
    ann = await server.login("ann")
    pane = terminal(server.port, "--id", "bob", NO_COLOR="1")
    await pane.ends_with("adjourn >")
    await ann.do("challenge bob 10+0 white")
    pane.enter("accept")
    await pane.matches(r"1  r  n  b  k  q  b  n  r\n(.*\n){7}   h  g  f  e  d  c  b  a")
    pane.type("e7")
    await pane.ends_with("chess > e7")
    await ann.do("e4")
    await pane.matches(r"\* White's pawn moves from e2 to e4\.\n(.*\n)+chess > e7\Z")
    pane.enter("e5")
    first = await pane.matches(r"> ann \(white\) (9:\d\d) +bob \(black\) 10:00\nchess >\Z")
    await pane.matches(rf"> ann \(white\) (?!{first[1]})9:")
    assert "clock:" not in pane.screen()
    pane.enter("position 0")
    await pane.matches(r"The first position\.\n1  r  n  b  k(.*\n)+.*An earlier position")
    assert ESCAPE not in pane.screen(colours=True)
    pane.press("C-d")
    await pane.ends_with("exit status 0")


async def test_a_line_that_a_step_overtakes_is_handed_back(server, relay, terminal):
    ann = await server.login("ann")
    await ann.do("start")
    caught, go_on = relay.hold("e5")
    pane = terminal(relay.port, "--id", "ann")
    await pane.ends_with("chess >")
    pane.enter("e5")
    await caught.wait()
    await ann.do("e4")
    go_on.set()
    await pane.ends_with("Enter sends it again.\nchess > e5")
    assert await ann.status("step") == "1"
    pane.enter("")
    await ann.hear("e7 to e5")


async def test_arrows_move_at_once_on_one_coloured_map_and_still_edit_a_line(server, terminal):
    pane = terminal(server.port, "--id", "ann")
    await pane.ends_with("adjourn >")
    pane.enter("start sokoban")
    await pane.ends_with("SOKOBAN >")
    assert re.search(r"\x1b\[33m(\x1b\[\d+m)*o", pane.screen(colours=True))
    pane.press("Left")
    await pane.matches(r"cleared: Stage 1 in 1 turn(.*\n)+SOKOBAN >\Z")
    pane.press("Right", "Left", "Up")
    await pane.shows("w: moved up")
    assert "moved right" not in pane.screen()
    pane.press("C-p")
    await pane.ends_with("SOKOBAN > start sokoban")
    pane.press("C-c")
    pane.type("stats")
    pane.press("Left", "u", "Enter")
    await pane.shows("\nturns: 3\n")


async def test_sokoban_keeps_one_map_on_a_small_screen_whatever_is_typed(start_local, tmp_path, terminal):
    tall = ["#######", "#@ $ .#", *["#     #"] * 30, "#######"]
    (tmp_path / "two.xsb").write_text("\n".join(["Hall", "########", "#@  $ .#", "########", "", "Tall", *tall]))
    server = await start_local(shelves=load_shelves(tmp_path))
    ann = await server.login("ann")
    pane = terminal(server.port, "--id", "bob", size=(80, 24))
    await pane.ends_with("adjourn >")
    pane.enter("start sokoban two")
    await pane.ends_with("SOKOBAN >")
    pane.press("Right", "Left")
    pane.enter("dad", "undo", "hint")
    await pane.shows("hint: push")
    await ann.do("challenge bob")
    pane.press("Up")
    await pane.matches(r"\* ann challenges.*\nHall +turns 4.*\n#{8}\n#P  o O#\n#{8}\nwarning: cannot move up.*\n")
    assert (pane.screen().count("P  o"), pane.screen().count("SOKOBAN >")) == (1, 1)
    pane.enter("dddd")
    await pane.matches(r"#    P0#\n#{8}\ncleared: Hall(.*\n)+Tall +turns 0")
    assert pane.screen().count("Hall  ") == 1
    height = pane.screen().count("\n")
    pane.press(*["Down"] * 30)
    await pane.matches(r"Tall +turns 30.*\n(#     #\n){18}#P    #\n#{7}\ns: moved down\nArrow keys.*\nSOKOBAN >\Z")
    assert pane.screen().count("\n") == height


async def test_long_lines_are_broken_between_words(server, terminal):
    ann = await server.login("ann")
    pane = terminal(server.port, "--id", "bob", size=(50, 24))
    await pane.ends_with("adjourn >")
    await ann.do("challenge bob black")
    pane.enter("accept", "Ke3")
    await pane.shows(
        "error: The king on e1 cannot go to e3. A king\nmoves one square in any direction. (illegal-move)\n"
    )
    await ann.do("say" + " 안녕 friend" * 5)
    await pane.shows("* ann says: 안녕 friend 안녕 friend 안녕 friend\n* 안녕 friend 안녕 friend\n")


async def test_a_race_is_played_out_and_enter_skips_to_its_finish(server, terminal):
    pane = terminal(server.port, "--id", "ann")
    await pane.ends_with("adjourn >")
    pane.enter("start race", "pobi,우니", "30")
    await pane.matches(r"(pobi :(.*\n)+){2}Enter skips")
    assert "winner" not in pane.screen()
    pane.enter("")
    await pane.matches(r"winner.*\n(.*\n)*race >\Z")
    assert pane.screen().count("우니 :") == 30


async def test_a_password_is_never_shown_or_remembered(server, relay, terminal):
    pane = terminal(relay.port, "--id", "ann")
    await pane.ends_with("adjourn >")
    pane.type("password sesame")
    await pane.ends_with("adjourn > password ******")
    pane.enter("", "sesame")
    await pane.shows("Your password is set")
    caught, go_on = relay.hold("password")
    pane.enter("password")
    await caught.wait()
    pane.type("sesame")  # before the question has come
    go_on.set()
    await pane.ends_with("old password? ******")
    relay.cut()
    await pane.matches(r"Connected again\.\n(.*\n)*old password\? \*{6}\Z")
    pane.enter("")
    await pane.ends_with("new password?")
    pane.press("C-c")
    await pane.ends_with("Cancelled.\nadjourn >")
    pane.press("Up", "Up", "Up")
    await pane.ends_with("adjourn > password")
    assert "sesame" not in pane.screen()


async def test_a_password_is_not_echoed_when_only_the_output_is_piped(server):
    pane = Pane(f"{ADJOURN} play --port {server.port} --id ann | cat")
    try:
        pane.enter("password")
        await pane.ends_with("? new password")
        await pane.hides_typing()
        pane.enter("sesame")
        await pane.shows("Your password is set")
        assert "sesame" not in pane.screen()
    finally:
        pane.close()


async def test_it_waits_out_a_kill_and_leaves_when_logged_out(start_process, terminal):
    server = start_process()
    pane = terminal(server.port, "--id", "ann")
    await pane.ends_with("adjourn >")
    pane.enter("start", "e4")
    await pane.shows("Black to move")
    server.kill()
    await pane.shows("Not connected")
    pane.enter("e5")
    server.start()
    await pane.shows("from e7 to e5")
    ann = await server.login("ann")
    await ann.ask("password")
    await ann.do("sesame")
    await pane.matches(r"This login has ended.*\nexit status 0\Z")


async def test_ctrl_c_leaves_while_a_line_waits_for_the_server(server, relay, terminal):
    pane = terminal(relay.port, "--id", "ann")
    await pane.ends_with("adjourn >")
    relay.open.clear()
    relay.cut_at("start", arrives=False)
    pane.enter("start")
    await pane.shows("Not connected")
    pane.press("C-c")
    await pane.ends_with("exit status 0")


async def test_nobody_listening_is_one_line(terminal):
    await terminal(free_port()).matches(r"\Aadjourn: cannot connect to .*\n(.*\n)?exit status 1\Z")
