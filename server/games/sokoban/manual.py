"""What `help` says about Sokoban."""

from server.games.interface import Manual
from server.words import tr

SOKOBAN = Manual(
    "start sokoban [PACK [LEVEL]]",
    tr("push every ball into a hole"),
    tr(
        "The map: # wall, O hole, o ball, 0 ball in a hole, P you. You push one ball at a time, and never pull. "
        "A line may hold many keys, as in `ddwa`:\n"
        "  w a s d  up, left, down, right; or the arrow keys, in telnet with Enter\n"
        "  u U      undo a turn, redo it\n"
        "  r        reset the stage; U can still walk the old path\n"
        "  q        leave; your game is kept\n"
        "`history` gives your solutions, as other Sokoban programs read them."
    ),
)

KEYS = Manual("KEYS", tr("play a line of keys"))
# If these were not commands, their letters would run as keys, and the r in `redo` would reset the stage.
WORDS_FOR_KEYS = {
    Manual("undo", tr("undo a turn, as u does")): "u",
    Manual("redo", tr("redo a turn, as U does")): "U",
    Manual("restart", tr("begin the stage again, as r does")): "r",
    Manual("reset", tr("the same as `restart`")): "r",
}
HINT = Manual(
    "hint",
    tr("name a push that leads to a solution"),
    tr(
        "A place is (column, row), counted from 0 at the top left. In a large level there may be no hint until you "
        "are near its end."
    ),
)
LURD = Manual(
    "lurd MOVES",
    tr("play a solution from another Sokoban program"),
    tr(
        "l, u, r and d are left, up, right and down, in either case. A count repeats a move or a group: `3r2(uL)`. "
        "The moves go on from where you stand, so a long solution can come in several lines."
    ),
)
PACKS = Manual("packs", tr("list the packs of levels"))
BEST = Manual(
    "best [PACK]",
    tr("show your fewest turns and pushes for each level"),
    tr("The two may come from different solutions. Deleting a game keeps them."),
)
