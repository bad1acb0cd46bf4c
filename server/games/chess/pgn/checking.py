"""Playing a written game through the rules of live play, to get what is stored."""

import contextlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import chess

from server.games.chess.imported import imported_setup, next_move
from server.games.chess.pgn.findings import Fault, Finding, Unplayable
from server.games.chess.pgn.languages import ADVICE, other_language
from server.games.chess.pgn.words import NULL_MOVE, glyph, read_result
from server.games.chess.pgn.written import Line, WrittenGame
from server.games.chess.record import ROSTER, comment, move_number, movetext
from server.games.chess.rules import RuleSet, new_board
from server.games.chess.setup import checked_fen
from server.games.chess.shortcuts import in_check, push
from server.games.chess.spelling import read_spelling
from server.games.chess.variants import CHESS_VARIANTS
from server.games.interface import Setup
from server.games.refusal import Refusal, shortened
from server.games.text import printable
from server.words import Words, joined, tr, trn

# By the Variant tag's letters and digits.
_RULES = {
    **dict.fromkeys(("", "standard", "chess", "normal", "classical", "fromposition", "oddschess"), RuleSet.STANDARD),
    **dict.fromkeys(
        ("chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "wildfr", "freestyle"),
        RuleSet.CHESS960,
    ),
    "capture": RuleSet.CAPTURE,
}
# A move or a promotion with a piece letter of another language, such as Sf3, Cxe5 or e8=D.
_FOREIGN_MOVE = re.compile(r"(?:[^\W\d_a-zKQRBNP]\w{0,2}[-x:]?[a-h][1-8]|.*[a-h][18]=?[^\W\d_KQRBNkqrbn])[+#]*")


class CheckedGame(NamedTuple):
    setup: Setup
    steps: Sequence[str]
    remarks: Sequence[Finding]  # on whatever is not kept as it came


def check(game: WrittenGame) -> CheckedGame:
    """Raises `Unplayable`, which names the move and the reason."""
    if game.fault:
        raise Unplayable(game.fault)
    remarks = game.remarks.copy()
    tags = ROSTER | {name: game.charset.legible(value) for name, value in game.tags.items()}
    main = game.main
    if tags["Result"] == "0-0" and game.result is None and main.moves[-1:] == ["0-0"]:
        main = Line(main.moves[:-1], main.notes)  # both sides lost by default, and nobody castled
    tags["Result"] = _outcome(tags["Result"], game.result, remarks)
    rules, fen = _first_position(tags, remarks)
    player, board = _Player(game), new_board(rules, fen)
    if doubt := other_language(main, board):
        if doubt.reason is Fault.PIECE_LETTERS:
            raise Unplayable(doubt)
        remarks.append(doubt)
    steps, notes = player.play(main, board, main=True)
    remarks += dropped_variations(player.bad_variations)
    return CheckedGame(imported_setup(rules, fen, tags, len(steps), notes), steps, remarks)


def dropped_variations(faults: Sequence[Finding]) -> list[Finding]:
    """One remark for them all, if there are any."""
    why = trn(
        "{n} variation is left out, for a move that cannot be played: {why}",
        "{n} variations are left out, each for a move that cannot be played. The first is this: {why}",
    )
    return [
        Finding(Fault.VARIATION_DROPPED, why.filled(n=len(faults), why=each.text), each.found) for each in faults[:1]
    ]


def rules_named(variant: str) -> RuleSet:
    if (rules := _RULES.get(re.sub(r"[\W_]", "", variant.lower()))) is None:
        why = tr('The variant "{variant}" cannot be imported.', variant=shortened(variant))
        raise Unplayable(Finding(Fault.UNKNOWN_VARIANT, why, variant[:40]))
    return rules


def _outcome(tag: str, after_moves: str | None, remarks: list[Finding]) -> str:
    tagged = read_result(tag)
    outcome = tagged if tagged and tagged != "*" else after_moves or "*"
    if after_moves is None:
        remarks.append(Finding(Fault.NO_RESULT, tr("No result follows its moves, so it may have been cut short.")))
    elif after_moves not in (outcome, "*"):
        why = tr("Its moves end in {other}, but its Result tag, {tag}, is kept.", other=after_moves, tag=outcome)
        remarks.append(Finding(Fault.OTHER_RESULT, why, after_moves))
    if tagged is None and tag not in ("", "?"):
        why = tr('Its Result tag "{tag}" is not one that PGN has, and becomes {new}.', tag=shortened(tag), new=outcome)
        remarks.append(Finding(Fault.ODD_RESULT, why, tag[:40]))
    return outcome


def _first_position(tags: dict[str, str], remarks: list[Finding]) -> tuple[RuleSet, str]:
    """Also puts the tags that say so in the spelling that other programs read."""
    rules = rules_named(tags.get("Variant", ""))
    written, fen = tags.get("FEN", "").strip(), chess.STARTING_FEN
    if written:
        try:
            rules, fen, mended = _read_fen(rules, written)
        except Refusal as refusal:
            raise Unplayable(Finding(Fault.BAD_FEN, refusal.message, written[:100])) from None
        if mended:
            why = tr("Its FEN gives castling or en passant rights that the position rules out. They are left out.")
            remarks.append(Finding(Fault.RIGHTS_DROPPED, why))
        if mended or len(written.split()) < 6:
            written = fen
        tags |= {"SetUp": "1", "FEN": written}
    tags |= CHESS_VARIANTS[rules].pgn_tags(written or fen)
    return rules, fen


def _read_fen(rules: RuleSet, written: str) -> tuple[RuleSet, str, bool]:
    try:
        return rules, checked_fen(rules, written), False
    except Refusal as refusal:
        if rules is RuleSet.STANDARD:  # Chess960 games often come with no Variant tag
            with contextlib.suppress(Refusal):
                return RuleSet.CHESS960, checked_fen(RuleSet.CHESS960, written), False
        try:
            board = new_board(rules, written)
        except ValueError:
            raise refusal from None
    # Set-up dialogs leave KQkq standing whatever the position.
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.Status.INVALID_EP_SQUARE:
        board.ep_square = None
    return rules, checked_fen(rules, board.fen()), True


class _Player:
    def __init__(self, game: WrittenGame) -> None:
        self._game = game
        self.bad_variations: list[Finding] = []

    def play(self, line: Line, board: chess.Board, *, main: bool) -> tuple[list[str], dict[int, str]]:
        """The moves, as steps in the main line and as SAN elsewhere, and the PGN that follows each."""
        moves, notes = [], {}
        if 0 in line.notes:
            notes[0] = self._notes(line.notes[0], board)
        for ply, text in enumerate(line.moves, 1):
            move = (
                chess.Move.null()
                if text == NULL_MOVE and not main and not in_check(board)
                else find_written(board, text)
            )
            moves.append(move.uci() if main else board.san(move))
            if ply in line.notes:
                notes[ply] = self._notes(line.notes[ply], board)
            (push if move else chess.Board.push)(board, move)
        return moves, {ply: text for ply, text in notes.items() if text}

    def _notes(self, notes: Sequence[str | Line], before: chess.Board) -> str:
        return " ".join(filter(None, [self._note(note, before) for note in notes]))

    def _note(self, note: str | Line, before: chess.Board) -> str:
        if isinstance(note, str):
            if note[0] == "$":
                return glyph(note, before.turn)
            return comment(self._game.charset.legible(note[1:].replace("\n", " ")))
        try:
            san, notes = self.play(note, before.copy(stack=False), main=False)
        except Unplayable as unplayable:
            self.bad_variations.append(unplayable.finding)
            return ""
        # With no move it can only be a comment, which other programs would not read in brackets.
        return f"({movetext(before, san, notes)})" if san else notes.get(0, "")


def find_written(board: chess.Board, text: str) -> chess.Move:
    try:
        return next_move(board, text, check=True)  # assuming one is always safe, and quicker than finding out
    except Refusal as refusal:
        reason, why = _why_not(text, refusal)
        found = f"{move_number(board.ply())} {printable(text)[:40]}"
        raise Unplayable(Finding(reason, joined(": ", [found, why]), found)) from None


def _why_not(text: str, refusal: Refusal) -> tuple[Fault, Words]:
    if text == NULL_MOVE:
        return Fault.NULL_MOVE, tr("A side passes, which the rules do not allow.")
    if _FOREIGN_MOVE.fullmatch(text):
        return Fault.PIECE_LETTERS, ADVICE
    try:
        read_spelling(text)
    except Refusal:  # its message is for someone who types moves
        return Fault.NO_MOVE, tr("That is no move.")
    return Fault.ILLEGAL_MOVE, refusal.message
