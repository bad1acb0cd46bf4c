"""The report of a PGN import, as lines."""

from collections.abc import Iterator

from server.play.pgn_batches import Guess
from server.protocol.imports import ImportReport
from server.words import Sentence, Words, tr, trn


def report_lines(report: ImportReport, guess: Guess | None) -> Iterator[Words]:
    yield report.summary
    yield from (remark.message for remark in report.remarks)
    if report.more_remarks:
        yield trn("And {n} more remark.", "And {n} more remarks.", n=report.more_remarks)
    if guess:
        yield guess_line(guess, "?encoding=cp1251")


def guess_line(guess: Guess, example: str) -> Sentence:
    return tr(
        'line {line}: Text that is not Unicode is read as {encoding}, as in "{sample}". If that looks wrong, import '
        "the file again and name its encoding, as in {example}. That corrects these games.",
        **guess._asdict(),
        example=example,
    )
