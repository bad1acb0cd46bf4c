"""The check of imports: an acknowledged file is stored whole, and one in doubt up to the end of some game."""

import json
from collections import defaultdict

from bench.crash.ledger import Breach, Ledger, Outcome
from bench.crash.records import Record
from bench.crash.tally import Tally


def round_tag(upload: int, place: int) -> str:
    """It leads from a stored game back to the ledger's upload, and to the game's place in that file."""
    return f"{upload}.{place}"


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
