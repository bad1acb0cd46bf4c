"""Levels for the tests, and short ways to read and play them."""

from random import Random

from server.games.interface import Origin, Supplies
from server.games.sokoban.files.reading import read_levels
from server.games.sokoban.game import SokobanGame
from server.games.sokoban.packs import pack_of
from server.games.views import Style

MINE = """\
Hall
########
#P o O #
########
=====
Room
 #####
##   #
#P o #
#  O #
######
"""

YARD = """\
#######
#  .  #
# $*$ #
#  +  #
#     #
#######
"""


def read(text):
    return read_levels(text if isinstance(text, bytes) else text.encode()).levels


def new_game(text):
    setup = SokobanGame.prepare("test", Supplies(Random(0), {"test": pack_of(read(text))}))
    return SokobanGame(Origin(setup.facts, ["ann"], 0, setup.material))


def lines_of(views):
    return [line for view in views for line in view.lines(Style.PLAIN)]
