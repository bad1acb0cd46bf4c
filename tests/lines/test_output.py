"""How views become lines."""

import chess
import pytest

from server.console import output
from server.console.messages import Reply, WordedEvent
from server.games.chess.game import ChessGame
from server.games.interface import Origin
from server.games.views import Style, Text, seen_by


@pytest.mark.parametrize("line", ["ok", "ok chess ", "error: no (busy)", "? user id", "* news"])
@pytest.mark.parametrize("before", [[], ["first"]])
def test_a_line_that_could_pass_for_a_last_line_or_an_event_is_indented(line, before):
    reply = Reply([Text(*before, line), Text(), Text(line, "okay? *")])
    assert output.reply_text(reply, Style.PLAIN).split("\r\n") == [*before, f" {line}", f" {line}", "okay? *", "ok", ""]


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("side", [None, 0, 1])
def test_a_board_has_the_same_lines_in_a_reply_an_event_and_json(style, side):
    game = ChessGame(Origin({"rules": "standard", "fen": chess.STARTING_FEN}, ["ann"], 0))
    views = seen_by(side, [*game.move("e2e4").views, Text("", "after")])
    lines = output.reply_object(Reply(views), style)["lines"]
    assert lines[0] == "White's pawn moves from e2 to e4." and lines[-3:] == ["Black to move.", "", "after"]
    assert output.reply_text(Reply(views), style) == "".join(f"{line}\r\n" for line in [*lines, "ok"])
    assert output.event_text(WordedEvent("step", views), style) == "".join(f"* {line}\r\n" for line in lines)
