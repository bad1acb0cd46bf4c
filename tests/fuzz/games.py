"""What follows `start`, and then a game's own commands: chess spellings, FENs, terms, keys and race entries.

A line is accepted or refused. A refusal changes nothing, and the stored steps replay to the same game.
"""

import contextlib
import json
from random import Random

from server.cli.shelves import load_shelves
from server.games.chess.match import ChessMatch
from server.games.interface import Origin, Question, Supplies
from server.games.refusal import Refusal
from server.games.registry import GAMES
from server.games.text import printable
from server.games.views import Style
from tests.fuzz.shared import ODD_NUMBERS, ODD_TEXT, assert_safe_to_show, words

SEEDS = [
    b"chess\ne4\nmove e7 e5\nNf3\nb8c6\nBb5\nmoves g8\nNf6\nO-O\nfen\npgn\ndraw\nposition 2",
    b"chess standard fen r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 9\nexd6\n0-0-0\nKb8\nmove g2 h1 q\nb8=Q+",
    b"chess 960 fen 1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1\ne1g1\no-o-o",
    b"chess fen 4k3/8/8/8/8/8/4R3/4K3 w - - 0 1\nRxe8",
    b"chess 5.5+3 white rated",
    b"mini pawns\nb4\na5\nbxa5\nundo\ntry 1 c5 bxc5\npgn",
    b"mini all fen r3k2r/1P6/8/3pP3/8/8/6p1/R3K1KR w KQkq d6 0 9\nexd6\ne1c1\nb8\nbxa8=N\nKf1\nmoves",
    b"mini promote fen 2r5/1P6/8/8/8/8/1p6/B7 w\nB1b2\nbc8\ntry 0 b8 Rc1",
    b"learn 34\nhint\ne2e4\nagain\nskip\nexercise 80\nKf1\nexample\nexercise 97\nO-O\nexercise 112\nskip",
    b"sokoban Map 2\nwasd\nuUr\nlurd 2(lU)r3d\nq",
    b"sokoban\na\nlurd rR",
    b"race pobi, woni,jun 5",
    "race\n한글,b\n3".encode(),
]
WORDS = [
    *words("standard 960 capture fen first all white black rated 1+0 .5+180 KQkq HAha move moves lurd Map ( ) , ~"),
    *words("O-O 0-0-0 -- @ x = + # e.p. !? e8=Q a1 h8 ♘ position pgn draw"),
    *ODD_TEXT,
    *ODD_NUMBERS,
]

_KINDS = {game.kind: game for game in GAMES}
_SHELVES = load_shelves(None)


def check(data):
    first, *lines = (printable(line).strip() for line in data.decode(errors="ignore").split("\n"))
    kind, _, arguments = first.partition(" ")
    rules, lines = _KINDS.get(kind, GAMES[0]), iter(lines)
    _check_terms(rules.for_two or ChessMatch, arguments)
    try:
        setup = rules.prepare(arguments.strip(), Supplies(Random(0), _SHELVES.get(rules.kind, {})))
        while isinstance(setup, Question):
            setup = setup.take_answer(next(lines, "") or "?")
    except Refusal as refusal:
        assert_safe_to_show(refusal.message)
        return
    origin = Origin(json.loads(json.dumps(setup.facts)), ["ann"], 0, setup.material)
    live, replayed = rules.begin(origin), rules.begin(origin)
    for line in lines:
        if step := _play(live, line):
            replayed.replay(step)
    assert _shown(live) == _shown(replayed)


def _check_terms(match, text):
    try:
        terms = match.read_terms(text)
    except Refusal:
        return
    assert match.read_terms(str(terms)) == terms


def _play(game, line):
    word, _, arguments = line.partition(" ")
    if not (command := game.commands.get(word.lower())):
        command, arguments = game.shorthand(line) or game.fallback, line
    if not line or command is None or (command.changes and game.result):
        return None
    with contextlib.suppress(Refusal):
        answer = command.run(game, arguments.strip())
        assert_safe_to_show(*(text for view in answer.views for text in view.lines(Style.PLAIN)))
        return answer.step
    return None


def _shown(game):
    return game.result, [view.lines(Style.PLAIN) for view in (*game.board(), *game.status(), *game.history())]
