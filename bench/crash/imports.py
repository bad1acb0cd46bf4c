"""The check of imports: an acknowledged file is stored whole, and one in doubt up to the end of some game."""

import json
from collections import defaultdict
from random import Random

import chess

from bench.crash.ledger import Breach, Ledger, Outcome, Upload
from bench.crash.players import any_move
from bench.crash.records import Record
from bench.crash.tally import Tally

_GAMES_A_FILE = 3
_MOST_MOVES = 12
# An import commits about 100,000 characters at a time, so this comment ends a transaction in mid-file.
_LONG_COMMENT = "{" + "A long note. " * 8000 + "}"


def new_upload(ledger: Ledger, user: str, chance: Random, *, in_two_parts: bool) -> tuple[Upload, str]:
    """It is noted in the ledger. A game's tag `Round` leads back to the upload, and to its place in the file."""
    boards, text = [_random_game(chance) for _ in range(_GAMES_A_FILE)], ""
    for place, board in enumerate(boards):
        comment = _LONG_COMMENT if in_two_parts and place == 0 else ""
        moves = chess.Board().variation_san(board.move_stack)
        text += f'[Round "{len(ledger.uploads)}.{place}"]\n[Result "*"]\n\n{moves} {comment} *\n\n'
    ledger.uploads.append(Upload(user, [[move.uci() for move in board.move_stack] for board in boards]))
    return ledger.uploads[-1], text


def _random_game(chance: Random) -> chess.Board:
    board = chess.Board()
    for _ in range(chance.randint(2, _MOST_MOVES)):
        if not board.is_checkmate():
            board.push_uci(any_move(board.fen(), chance))
    return board


class Imports:
    def __init__(self, ledger: Ledger, tally: Tally) -> None:
        self._ledger = ledger
        self._tally = tally
        self._stored: defaultdict[int, dict[int, int]] = defaultdict(dict)  # game numbers, by upload and place

    def due(self) -> set[int]:
        return {n for n, upload in enumerate(self._ledger.uploads) if upload.outcome is Outcome.ACKNOWLEDGED}

    def take(self, record: Record) -> bool:
        """Check the game against the file that it came from. False if it is not an imported game."""
        if (imported := json.loads(record.setup).get("imported")) is None:
            return False
        try:
            number, place = map(int, imported["tags"]["Round"].split("."))
            upload = self._ledger.uploads[number]
            moves = upload.games[place]
        except (ValueError, IndexError):
            self._ledger.report(Breach.UNASKED, f"game {record.number} is from no file that was sent")
            return True
        name = f"game {record.number}, from place {place} of upload {number}"
        if self._stored[number].setdefault(place, record.number) != record.number:
            self._ledger.report(Breach.TWICE, name)
        if [row.step for row in record.rows] != moves or [seat.user for seat in record.seats] != [upload.user]:
            self._ledger.report(Breach.PART, f"{name}: {len(record.rows)} of {len(moves)} moves, and {record.seats}")
        return True

    def check(self, due: set[int]) -> None:
        """Once every imported game of a snapshot has been taken."""
        tally, cut_short = self._tally, 0
        for number, upload in enumerate(self._ledger.uploads):
            places = sorted(self._stored[number])
            detail = f"upload {number} has {len(upload.games)} games, and these are stored: {places}"
            if number in due and len(places) < len(upload.games):
                self._ledger.report(Breach.LOST, detail)
            elif places and upload.outcome is Outcome.REFUSED:
                self._ledger.report(Breach.REFUSED, detail)
            elif places != list(range(len(places))):
                self._ledger.report(Breach.PART, detail)
            cut_short += 0 < len(places) < len(upload.games)
        tally.imported = sum(map(len, self._stored.values()))
        tally.uploads, tally.uploads_cut_short = len(due), cut_short
        tally.uploads_in_doubt = sum(upload.outcome is Outcome.UNKNOWN for upload in self._ledger.uploads)
