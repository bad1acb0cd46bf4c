"""What `help` says about the teacher's board."""

from server.games.interface import Manual
from server.words import tr

DEMO = Manual(
    "start demo [fen FEN|game NUMBER|puzzle PACK NUMBER]",
    tr("the teacher's board"),
    tr("`help show` says how a class comes to it."),
)
GOTO = Manual(
    "goto PLY|next|back|end",
    tr("go along the line"),
    tr("Forwards it follows the main moves. Any other move that you make is a variation."),
)
SETUP = Manual("setup FEN", tr("begin a chapter from any position, even with no kings"))
ARROW = Manual(
    "arrow e2e4|e4|clear",
    tr("draw an arrow or a circle, or wipe them all"),
    tr("Add `red`, `yellow` or `blue` for another colour, or `off` to wipe that one. They stay with the position."),
)
ASK = Manual(
    "ask", tr("have everyone answer with a move"), tr("The question is open until `reveal`, or the next position.")
)
COMMENT = Manual("comment [TEXT]", tr("write this position's comment, or wipe it"))
COMMENTS = Manual("comments on|off", tr("whether the class sees this position's comment"))
TURN = Manual("turn [white|black]", tr("turn the board, for the class too"))
PASS = Manual("pass", tr("give the move to the other side"))
LINE = Manual(
    "line main|cut",
    tr("make this the main line, or delete it from here on"),
    tr("In a chapter's first position, `line cut` deletes the chapter."),
)
CHAPTER = Manual("chapter [NUMBER|name TEXT]", tr("list the chapters, open one, or name this one"))
