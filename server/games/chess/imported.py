"""A game that came from a PGN file. Its steps are its moves, and its setup holds its tags and annotations.

It is over after its last move and no sooner: people play on past a draw that the rules would have called.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import chess

from server.games.chess import manual, record
from server.games.chess.base import LOOKING, MOVE, NO_NOTES, ChessBase
from server.games.chess.endings import ChessEnding, draw, win
from server.games.chess.moves import find_move
from server.games.chess.rules import CaptureBoard, RuleSet
from server.games.interface import Answer, GameCommand, Origin, Setup, Supplies, by_name
from server.games.match.results import DRAW, MatchResult
from server.games.refusal import Code, Refusal
from server.games.views import Text, View
from server.words import tr

_RESULTS = {
    "1-0": win(chess.WHITE, ChessEnding.RECORDED),
    "0-1": win(chess.BLACK, ChessEnding.RECORDED),
    DRAW: draw(ChessEnding.RECORDED),
    "*": MatchResult.of("*", tr("No result was recorded"), ChessEnding.RECORDED),
}
_LONGEST_SHOWN = 60  # of a tag's value, outside PGN
# A comment that holds only codes which no page draws, such as a clock's time. Arrows are `cal`, and circles `csl`.
_UNSHOWN = re.compile(r"\{\s*+(?:\[%(?!cal|csl)\w[^\[\]]*+\]\s*+)*+\}")


def imported_setup(rules: RuleSet, fen: str, tags: Mapping[str, str], plies: int, notes: Mapping[int, str]) -> Setup:
    """`notes` holds the PGN that follows each half-move: NAGs, comments and variations."""
    imported = {"tags": tags, "plies": plies, "notes": {str(ply): text for ply, text in notes.items()}}
    return Setup(f"{_heading(tags)}, imported", {"rules": rules.value, "fen": fen, "imported": imported})


def players_of(facts: Mapping[str, Any]) -> list[str]:
    return [facts["imported"]["tags"][side][:_LONGEST_SHOWN] for side in ("White", "Black")]


def recorded_result(facts: Mapping[str, Any]) -> MatchResult:
    return _RESULTS[facts["imported"]["tags"]["Result"]]


def next_move(board: chess.Board, text: str, check: bool) -> chess.Move:
    if type(board) is CaptureBoard and board.is_variant_end():
        raise Refusal(Code.ILLEGAL_MOVE, tr("A king has been captured."), "king-captured")
    return find_move(board, text, check)


def _heading(tags: Mapping[str, str]) -> str:
    white, black, event, date = (tags[name][:_LONGEST_SHOWN] for name in ("White", "Black", "Event", "Date"))
    if chapter := tags.get("ChapterName", "")[:_LONGEST_SHOWN].strip("? "):
        event = ": ".join(filter(None, [tags.get("StudyName", "")[:_LONGEST_SHOWN], chapter]))
    known = [part for part in (event, date.replace(".??", "")) if part.strip("?. ")]
    is_a_chapter = chapter and white == black == "?"
    return ", ".join(known if is_a_chapter else [f"{white} - {black}", *known])


class ImportedGame(ChessBase):
    __slots__ = ("_imported",)

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._imported = origin.facts["imported"]
        self._take_recorded_result()

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup:
        raise Refusal(Code.NOT_ALLOWED, tr("An imported game comes from a PGN file."), "imported")

    @property
    def has_notes(self) -> bool:
        return any(_UNSHOWN.sub("", text).strip() for text in self._imported["notes"].values())

    def replay(self, step: str) -> None:
        self._play(next_move(self._board, step, self._position.check))
        self._take_recorded_result()

    def end(self) -> Answer:
        raise Refusal(Code.NO_GAME, tr("An imported game is a record, and cannot be played on."), "imported")

    def board(self) -> Sequence[View]:
        advice = tr("It is imported: `position 0` to `position {last}` go through it.", last=len(self._moves))
        tags = self._imported["tags"]
        return [Text(f"{_heading(tags)}.", advice, tags=tags), *super().board()]

    def status(self) -> Sequence[View]:
        white, black = self._origin.players
        names = Text(f"white player: {white}", f"black player: {black}", tags=self._imported["tags"])
        return [*super().status(), names]

    def pgn_lines(self, notes: Mapping[int, str] = NO_NOTES) -> list[str]:
        own = {int(ply): text for ply, text in self._imported["notes"].items()}
        return record.written(self._imported["tags"], self._first_position(), self._san(), record.joined(notes, own))

    def _take_recorded_result(self) -> None:
        """The Result tag decides. If the board gives the same outcome, its reason is kept, such as checkmate."""
        recorded = recorded_result(self._origin.facts)
        if len(self._moves) < self._imported["plies"]:
            self.result = None
        elif self.result is None or self.result.outcome != recorded.outcome:
            self.result = recorded

    # Being over, the game refuses these two as any finished game does.
    commands = by_name(MOVE, GameCommand(manual.DRAW, lambda game, _: game.end(), changes=True), *LOOKING)
