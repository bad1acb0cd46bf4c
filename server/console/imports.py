"""The report of a PGN import, in words and as fields."""

from server.decoding import ENCODING_CHOICES
from server.games.refusal import quoted
from server.games.text import counted
from server.games.views import Text
from server.play.archive import Guess, ImportSummary, Remark


def summary_line(summary: ImportSummary) -> str:
    skipped = f" and skipped {summary.skipped}" if summary.skipped else ""
    line = f"Imported {counted(summary.imported, 'game')}{skipped}."
    if summary.already_there:
        line += f" {counted(summary.already_there, 'game was', 'games were')} already there."
    if summary.corrected:
        line += f" Corrected the letters of {counted(summary.corrected, 'game')} imported earlier."
    return line


def remark_line(remark: Remark) -> str:
    game = "" if remark.game is None else f"game {remark.game}{' is skipped' if remark.skipped else ''}: "
    return f"line {remark.line}: {game}{remark.text}"


def guess_line(guess: Guess, how_to_name: str) -> str:
    return (
        f"line {guess.line}: text that is not Unicode is read as {guess.encoding}, as in {quoted(guess.sample)}; "
        f"if that looks wrong, import the file again with {how_to_name}, which corrects these games"
    )


def upload_report(summary: ImportSummary) -> Text:
    lines, guess = [summary_line(summary), *map(remark_line, summary.remarks)], summary.guess
    if summary.more_remarks:
        lines.append(f"And {counted(summary.more_remarks, 'more notice')}.")
    if guess:
        lines.append(guess_line(guess, "its encoding, such as ?encoding=cp1251"))
    return Text(
        *lines,
        imported=summary.imported,
        skipped=summary.skipped,
        already_there=summary.already_there,
        corrected=summary.corrected,
        guessed_encoding=guess.encoding if guess else None,
        guessed_sample=guess.sample if guess else None,
        encodings=ENCODING_CHOICES,
        remarks=[remark._asdict() for remark in summary.remarks],
        more_remarks=summary.more_remarks,
    )
