"""A level file is refused with a reason, or gives levels that can be stored, shown and played."""

from random import Random

from server.games.interface import Origin, Supplies
from server.games.sokoban.files.drawing import LevelFileError
from server.games.sokoban.files.reading import read_levels
from server.games.sokoban.game import SokobanGame
from server.games.sokoban.level import Level, problem_in
from server.games.sokoban.packs import pack_of
from server.games.views import Style
from tests.fuzz.shared import ENCODING_MARKS, ODD_NUMBERS, ODD_TEXT, assert_safe_to_show, words

SEEDS = [
    b"Stage 1\n#####\n#OoP#\n#####\n=====\nStage 2\n######\n#P0oO#\n######\n",
    b"; 1\n\n######\n#+$ *#\n#  $.#\n######\nTitle: One\nComment:\nhi\nComment-End:\n\n'Two'\n5#|#@$.#|5#\n",
    b"Title: Pack\n\nA\n2(3#)\n#pb-.#\n2(3#)\nSolution\nRR\n",
    b'<?xml version="1.0" encoding="utf-8"?>\n<SokobanLevels><Title>T</Title><LevelCollection>'
    b'<Level Id="a&amp;b" Width="5"><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>',
]
WORDS = [
    *words("Title: Author: Comment: Comment-End: ===== :: ; | ( ) 99( ##### #@$.# <L> </L> <Level> </Level>"),
    *words("<!-- --> <![CDATA[ ]]> <!DOCTYPE <!ENTITY &#10; &#x9b; &#xD800; &x; xmlns= Id="),
    *ENCODING_MARKS,
    *ODD_TEXT,
    *ODD_NUMBERS,
]


def check(data):
    try:
        levels = read_levels(data).levels
    except LevelFileError as error:
        assert_safe_to_show(str(error))
        return
    supplies = Supplies(Random(0), {"pack": pack_of(levels)})
    for number, level in enumerate(levels, 1):
        assert_safe_to_show(level.title, problem_in(level.part))
        assert bool(problem_in(level.part)) != isinstance(level, Level)
        if isinstance(level, Level):
            assert Level.from_part(level.part) == level and 0 < level.balls <= level.holes
            assert level.map.count("@") + level.map.count("+") == 1
            if number <= 2:
                _play(SokobanGame.prepare(f"pack {number}", supplies))


def _play(setup):
    game = SokobanGame.begin(Origin(setup.facts, ["ann"], 0, setup.material))
    for view in (*game.board(), *game.fallback.run(game, "wwaassssddddwwuUr").views, *game.status()):
        assert_safe_to_show(*view.lines(Style.PLAIN))
