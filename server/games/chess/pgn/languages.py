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
from server.games.chess.pgn.written import Line
from server.games.chess.record import move_number
from server.games.chess.shortcuts import push
from server.games.customs import all_of, one_of
from server.games.refusal import Refusal
from server.games.text import printable
from server.words import Sentence, joined, tr, trn

_ENGLISH = "KQRBN"
# King, queen, rook, bishop and knight.
_ALPHABETS = {
    "R D T F C": [tr("French")],
    "R D T A C": [tr("Spanish"), tr("Italian")],
    "R D T B C": [tr("Portuguese")],
    "R D T N C": [tr("Romanian")],
    "K D T L S": [tr("German"), tr("Scandinavian")],
    "K D T L P": [tr("Dutch")],
    "K D T L R": [tr("Finnish")],
    "K H W G S": [tr("Polish")],
    "K D V S J": [tr("Czech"), tr("Slovak")],
    "K V B F H": [tr("Hungarian")],
    "Ş V K F A": [tr("Turkish")],
    "R M B G K": [tr("Indonesian")],
    "Кр Ф Л С К": [tr("Russian")],
}
_KING_IS_R = [tr("French"), tr("Spanish"), tr("Italian"), tr("Portuguese")]
# A capital before a move, as in Sf3 or Cxe5, or after a promotion, as in e8=D.
_CAPITAL = r"Кр|[A-ZŞА-Я]"
_LETTER = re.compile(
    rf"(?<!\S)(?:{_CAPITAL})(?=[a-h]?[1-8]?[-x:]?[a-h][1-8])|(?:(?<=[a-h][18])|(?<=[a-h][18]=))(?:{_CAPITAL})(?![1-8])"
)
_NO_PAWN_MOVE = re.compile(r"(?<!\S)(?=Aa|Cc|Dd|Ff|Gg|Hh)(.).[1-8]")  # though it could be read as one
ADVICE = tr("Piece letters must be English (K, Q, R, B and N), so save the game with those.")


def other_language(main: Line, first: chess.Board) -> Finding | None:
    """`PIECE_LETTERS` if the game is not to be read as English, and `KING_OR_ROOK` if it may be either."""
    moves = " ".join(_every_move(main))
    letters, plays = {*_LETTER.findall(moves)}, partial(_plays, main, first)
    if not (foreign := letters - {*_ENGLISH}):
        # Only R for the king is tried. To name other languages for an English game with a slip would mislead.
        if not (letters <= {"R", "B"} and "R" in _LETTER.findall(" ".join(main.moves)) and plays({"R": "K"})):
            return None
        found, named = _first_with({"R"}, main, first), [tr("Portuguese")] if "B" in letters else _KING_IS_R
        if not plays({}):
            return _foreign(found, named)
        why = tr(
            "{move} is read as a rook's move, but it is also legal as the king's, whose letter is R in: {languages}.",
            move=found,
            languages=all_of(named),
        )
        return Finding(Fault.KING_OR_ROOK, why, found, [each.english for each in named])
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


def _foreign(found: str, languages: Sequence[Sentence]) -> Finding:
    guess = trn(
        "Its language seems to be {languages}.",
        "Its language seems to be one of these: {languages}.",
        n=len(languages),
        languages=one_of(languages),
    )
    why = joined(" ", [f"{found}:", ADVICE, guess])
    return Finding(Fault.PIECE_LETTERS, why, found, [each.english for each in languages])


def _every_move(line: Line) -> Iterator[str]:
    yield from line.moves
    for notes in line.notes.values():
        for note in notes:
            if isinstance(note, Line):
                yield from _every_move(note)


def _plays(main: Line, first: chess.Board, to_english: Mapping[str, str]) -> bool:
    board = first.copy(stack=False)
    for text in main.moves:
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
