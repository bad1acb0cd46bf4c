"""What `help` says about Sokoban."""

from server.games.interface import Manual

SOKOBAN = Manual(
    "start sokoban [PACK [LEVEL]]",
    "push every ball into a hole",
    """\
The map: # wall, O hole, o ball, 0 ball in a hole, P you. You push one ball
at a time, and never pull. A line may hold many keys, as in `ddwa`:
  w a s d  up, left, down, right; or the arrow keys, in telnet with Enter
  u U      undo a turn, redo it
  r        reset the stage; U can still walk the old path
  q        leave; your game is kept
`history` gives your solutions, as other Sokoban programs read them.""",
)

KEYS = Manual("KEYS", "play a line of keys")
# Were these no commands, their letters would run as keys, and the r in `redo` would reset the stage.
WORDS_FOR_KEYS = {
    Manual("undo", "undo a turn, as u does"): "u",
    Manual("redo", "redo a turn, as U does"): "U",
    Manual("restart", "begin the stage again, as r does"): "r",
    Manual("reset", "the same as `restart`"): "r",
}
HINT = Manual(
    "hint",
    "name a push that leads to a solution",
    """\
A place is (column, row), counted from 0 at the top left. In a large level
there may be no hint until you are near its end.""",
)
LURD = Manual(
    "lurd MOVES",
    "play a solution from another Sokoban program",
    """\
l, u, r and d are left, up, right and down, in either case. A count repeats a
move or a group: `3r2(uL)`. The moves go on from where you stand, so a long
solution can come in several lines.""",
)
PACKS = Manual("packs", "list the packs of levels")
BEST = Manual(
    "best [PACK]",
    "show your fewest turns and pushes for each level",
    "The two may come from different solutions. Deleting a game keeps them.",
)
