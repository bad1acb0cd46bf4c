"""Telling a game that is written with another language's piece letters.

Reading it as English would not always fail: `R` is the king in French, and `Cxd4` and `Pf3` pass for pawns' moves.
So the game is also played by each language that has all of its letters.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import chess

from server.games.chess.imported import next_move
from server.games.chess.pgn.findings import Fault, Finding
from server.games.chess.pgn.source import Pause
from server.games.chess.pgn.written import Line
from server.games.chess.record import move_number
from server.games.chess.shortcuts import push
from server.games.refusal import Refusal
from server.games.text import printable

_ENGLISH = "KQRBN"
# King, queen, rook, bishop and knight.
_ALPHABETS = {
    "R D T F C": ["French"],
    "R D T A C": ["Spanish", "Italian"],
    "R D T B C": ["Portuguese"],
    "R D T N C": ["Romanian"],
    "K D T L S": ["German", "Scandinavian"],
    "K D T L P": ["Dutch"],
    "K D T L R": ["Finnish"],
    "K H W G S": ["Polish"],
    "K D V S J": ["Czech", "Slovak"],
    "K V B F H": ["Hungarian"],
    "Ş V K F A": ["Turkish"],
    "R M B G K": ["Indonesian"],
    "Кр Ф Л С К": ["Russian"],
}
_KING_IS_R = ["French", "Spanish", "Italian", "Portuguese"]
# A capital before a move, as in Sf3 or Cxe5, or after a promotion, as in e8=D.
_CAPITAL = r"Кр|[A-ZŞА-Я]"
_LETTER = re.compile(
    rf"(?<!\S)(?:{_CAPITAL})(?=[a-h]?[1-8]?[-x:]?[a-h][1-8])|(?:(?<=[a-h][18])|(?<=[a-h][18]=))(?:{_CAPITAL})(?![1-8])"
)
_NO_PAWN_MOVE = re.compile(r"(?<!\S)(?=Aa|Cc|Dd|Ff|Gg|Hh)(.).[1-8]")  # though it could be read as one
ADVICE = "piece letters must be English (K, Q, R, B and N), so save the game with those"


def other_language(main: Line, first: chess.Board, pause: Pause) -> Finding | None:
    """`PIECE_LETTERS` if the game is not to be read as English, and `KING_OR_ROOK` if it may be either."""
    moves = " ".join(_every_move(main))
    letters, plays = {*_LETTER.findall(moves)}, partial(_plays, main, first, pause)
    if not (foreign := letters - {*_ENGLISH}):
        # Only R for the king is tried. To name other languages for an English game with a slip would mislead.
        if not (letters <= {"R", "B"} and "R" in _LETTER.findall(" ".join(main.moves)) and plays({"R": "K"})):
            return None
        found, named = _first_with({"R"}, main, first), ["Portuguese"] if "B" in letters else _KING_IS_R
        if not plays({}):
            return _foreign(found, named)
        why = f"{found} is read as a rook's move, but in {_either(named)} it is the king's, which is legal too"
        return Finding(Fault.KING_OR_ROOK, why, found, named)
    fitting = _alphabets_with(letters)
    if playable := [each for each in fitting if plays(dict(zip(each.split(), _ENGLISH, strict=True)))]:
        fitting = playable
    elif no_pawn := _NO_PAWN_MOVE.search(moves):
        foreign, fitting = {no_pawn[1]}, _alphabets_with({no_pawn[1]})
    elif not fitting or plays({}):
        return None
    return _foreign(_first_with(foreign, main, first), [name for each in fitting for name in _ALPHABETS[each]])


def _alphabets_with(letters: set[str]) -> list[str]:
    return [alphabet for alphabet in _ALPHABETS if letters <= {*alphabet.split()}]


def _foreign(found: str, languages: Sequence[str]) -> Finding:
    why = f"{found}: {ADVICE}; it seems to be in {_either(languages)}"
    return Finding(Fault.PIECE_LETTERS, why, found, languages)


def _every_move(line: Line) -> Iterator[str]:
    yield from line.moves
    for notes in line.notes.values():
        for note in notes:
            if isinstance(note, Line):
                yield from _every_move(note)


def _plays(main: Line, first: chess.Board, pause: Pause, to_english: Mapping[str, str]) -> bool:
    board = first.copy(stack=False)
    for text in main.moves:
        pause()
        try:
            move = next_move(board, _LETTER.sub(lambda found: to_english.get(found[0], found[0]), text), check=True)
        except Refusal:
            return False
        push(board, move)
        if to_english and text.endswith("#") and not board.is_checkmate():
            return False
    return True


def _first_with(letters: set[str], main: Line, first: chess.Board) -> str:
    """The first such move, with its number if it is in the main line."""
    ply, move = next(each for each in enumerate(_every_move(main)) if letters & {*_LETTER.findall(each[1])})
    number = f"{move_number(first.ply() + ply)} " if ply < len(main.moves) else ""
    return number + printable(move)[:40]


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
