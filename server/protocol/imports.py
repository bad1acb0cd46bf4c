"""What came of importing a PGN file."""

from collections.abc import Sequence

from msgspec import Struct

from server.decoding import ENCODING_CHOICES, Encoding
from server.play.archive import ImportSummary
from server.play.pgn_batches import Remark
from server.words import Sentence, Words, joined, trn


class ImportReport(Struct):
    summary: Words
    imported: int
    skipped: int
    already_there: int
    corrected: int
    guessed_encoding: str | None
    guessed_sample: str | None
    encodings: Sequence[Encoding]
    remarks: Sequence[Remark]
    more_remarks: int

    @classmethod
    def of(cls, done: ImportSummary) -> "ImportReport":
        counts = done.imported, done.skipped, done.already_there, done.corrected
        encoding, sample = (done.guess.encoding, done.guess.sample) if done.guess else (None, None)
        return cls(summary_words(done), *counts, encoding, sample, ENCODING_CHOICES, done.remarks, done.more_remarks)


def summary_words(done: ImportSummary) -> Sentence:
    others = [
        trn("{n} game was already there.", "{n} games were already there.", n=done.already_there),
        trn(
            "Corrected the letters of {n} game imported earlier.",
            "Corrected the letters of {n} games imported earlier.",
            n=done.corrected,
        ),
        trn("{n} game was skipped.", "{n} games were skipped.", n=done.skipped),
    ]
    imported = trn("Imported {n} game.", "Imported {n} games.", n=done.imported)
    return joined(" ", [imported, *(each for each in others if each.values["n"])])
