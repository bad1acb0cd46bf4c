"""Packs, homework and analysis, as lines."""

from collections.abc import Iterable, Sequence

from server.console.arguments import as_word
from server.console.people_views import with_real_name
from server.console.spreadsheet import ID, NAME, as_date
from server.console.views import warning
from server.games.customs import all_of, day, decimal
from server.games.interface import Outcome
from server.games.layout import wrapped
from server.play.analysis import JudgedMove
from server.play.teaching.homework import Mark, Progress, ProgressRow, Tries
from server.protocol.analysis import Analysed
from server.protocol.teaching import Assigned, AssignedPack, Composed, ManagedPacks, OwnHomework
from server.store.progress import Work
from server.words import Words, joined, tr, trc, trn

_MARKS = {
    Mark.AT_ONCE: tr("solved"),
    Mark.WITH_HELP: tr("solved after tries or a hint"),
    Mark.COPIED: tr("solved after seeing the solution"),
    Mark.SKIPPED: tr("skipped"),
    Mark.TRIED: tr("tried"),
    Mark.HINTED: tr("only took a hint"),
    Mark.BEGUN: tr("begun"),
    Mark.NOT_REACHED: tr("not reached"),
    Mark.BROKEN: tr("broken"),
}
_OUTCOMES: dict[str, Words] = {
    Outcome.BEGUN: tr("begun"),
    Outcome.RIGHT: tr("right"),
    Outcome.WRONG: tr("wrong"),
    Outcome.HINT: tr("hint"),
    Outcome.SKIPPED: tr("skipped"),
    Outcome.SOLVED: tr("solved"),
}
_TURNING_POINTS = {
    "inaccuracy": tr("{move}: inaccuracy, {score}. {best} was better."),
    "mistake": tr("{move}: mistake, {score}. {best} was better."),
    "blunder": tr("{move}: blunder, {score}. {best} was better."),
}
_COUNTED = (
    trc("a spreadsheet's heading", "solved"),
    trc("a spreadsheet's heading", "wrong"),
    trc("a spreadsheet's heading", "total"),
    trc("a spreadsheet's heading", "hints"),
    trc("a spreadsheet's heading", "skips"),
)
_MOST_MARKS_IN_A_LINE = 60
_MOST_TURNING_POINTS = 12


def packs(listed: ManagedPacks) -> Iterable[Words]:
    yield tr("`assign PACK PEOPLE` sets one of these as homework:")
    for each in listed.packs:
        about: list[Words] = [each.pack_kind, trn("{count} exercise", "{count} exercises", count=each.size)]
        homework = [tr("homework for {count}", count=each.assigned)] if each.assigned else []
        owner = [tr("made by {name}", name=each.owner)] if each.owner else []
        yield f"  {as_word(each.pack)}: {joined(', ', [*about, *owner, *homework])}"


def composed(made: Composed) -> Iterable[Words]:
    if made.added:
        yield tr("It is puzzle {number} of {pack}.", number=made.added.number, pack=made.added.pack)
    else:
        yield tr("It can be added.")
    yield from map(warning, made.warnings)
    if made.doubts is None:
        yield tr("No engine has checked the solution.")


def homework(own: OwnHomework) -> Iterable[Words]:
    yield tr("Your homework; `homework PACK` goes on with one:") if own.homework else tr("You have no homework.")
    yield from map(assigned_pack, own.homework)


def assigned_pack(each: AssignedPack) -> Words:
    how_far = tr("{solved} of {total} solved") if each.next else tr("{solved} of {total} solved, all done")
    about = [how_far.filled(solved=each.solved, total=each.total), *_dates(each)]
    return f"  {as_word(each.pack)}: {joined(', ', about)}"


def _dates(work: AssignedPack | ProgressRow) -> Iterable[Words]:
    if work.due:
        yield (tr("overdue since {day}") if work.overdue else tr("due {day}")).filled(day=day(work.due))
    if work.late:
        yield trn("{count} solved late", "{count} solved late", count=work.late)


def timeliness(work: AssignedPack | ProgressRow) -> Words:
    """For a spreadsheet."""
    if work.solved < work.total:
        return trc("homework's status", "overdue") if work.overdue else trc("homework's status", "open")
    return trc("homework's status: done, but late", "late") if work.late else trc("homework's status", "done")


def assigned(done: Assigned) -> Iterable[Words]:
    if done.changed:
        yield tr("{pack} is homework for {names}.", pack=done.pack, names=all_of(done.changed))
    if done.groups:
        yield tr("Whoever joins {groups} gets it too.", groups=all_of(done.groups))
    if done.due:
        yield tr("It is due {day}.", day=day(done.due))


def unassigned(done: Assigned) -> Iterable[Words]:
    if names := done.changed or done.groups:
        yield tr("{pack} is no longer homework for {names}.", pack=done.pack, names=all_of(names))
    if done.kept:
        yield tr("Another class or teacher has set it too, so it stays for {names}.", names=all_of(done.kept))


def progress(shown: Progress) -> Iterable[Words]:
    yield tr("Work on {pack}.", pack=shown.pack)
    yield from wrapped(", ".join(f"{mark} {name}" for mark, name in _MARKS.items() if mark != Mark.BROKEN))
    for row in shown.progress:
        counts = tr("{solved} of {total} solved, {wrong} wrong", solved=row.solved, total=row.total, wrong=row.wrong)
        yield f"  {with_real_name(row.id, row.real_name)}: {joined(', ', [counts, *_dates(row)])}"
        marks = row.marks.ljust(shown.size, Mark.NOT_REACHED)
        for start in range(0, max(len(row.marks), 1), _MOST_MARKS_IN_A_LINE):
            yield f"      {marks[start : start + _MOST_MARKS_IN_A_LINE]}"
    if shown.unassigned:
        yield tr("It is not the homework of {names}, so their work is private.", names=all_of(shown.unassigned))


def progress_table(shown: Progress) -> Iterable[Sequence[object]]:
    """With a column for each exercise, up to the last that anyone has reached."""
    reached = max((len(row.marks) for row in shown.progress), default=0)
    is_dated = any(row.due for row in shown.progress)
    meanings = {mark.value: str(name) for mark, name in _MARKS.items()}

    dated = trc("a spreadsheet's heading", "due"), trc("a spreadsheet's heading", "status")
    yield [ID, NAME, *_COUNTED, *range(1, reached + 1), *dated * is_dated]
    for row in shown.progress:
        marks: list[Words] = [meanings[mark] for mark in row.marks.ljust(reached, Mark.NOT_REACHED)]
        for number in row.late_exercises:
            marks[number - 1] = trc("how an exercise went, such as solved", "{mark} (late)", mark=marks[number - 1])
        counts = row.solved, row.wrong, row.total, row.hints, row.skips
        yield [row.id, row.real_name, *counts, *marks, *[as_date(row.due), timeliness(row)] * is_dated]


def tries(shown: Tries) -> Iterable[Words]:
    has_tried = shown.tried or shown.work != Work()
    yield (tr("What {name} did:") if has_tried else tr("{name} has not tried it.")).filled(name=shown.id)
    for each in shown.tried:
        yield f"  {_OUTCOMES[each.outcome]} {each.what}".rstrip()
    if count := shown.unlisted:
        more = trn(
            "and {count} more, of which only the count is kept", "and {count} more, of which only the count is kept"
        )
        yield f"  {more.filled(count=count)}"


def analysis(found: Analysed) -> Iterable[Words]:
    game = found.analysed
    if found.analysis is None:
        yield trn(
            "Game {game} is being analysed: {done} of {total} position. You will be told.",
            "Game {game} is being analysed: {done} of {total} positions. You will be told.",
            total=found.total,
            game=game,
            done=found.done,
        )
        return
    judged = [each for each in found.analysis if each.judgement]
    if (count := len(judged)) > _MOST_TURNING_POINTS:
        judged = [each for each in judged if each.judgement != "inaccuracy"][:_MOST_TURNING_POINTS]
    heading = tr("The turning points of game {game}:") if count else tr("The engine finds no fault in game {game}.")
    yield heading.filled(game=game)
    for each in judged:
        line = _TURNING_POINTS[str(each.judgement)]
        yield f"  {line.filled(move=f'{each.number} {each.san}', score=_score(each), best=each.best_san)}"
    if left := count - len(judged):
        yield joined("", ["  ", trn("and {count} other", "and {count} others", count=left)])
    yield tr("`analyse {game} pgn` has every move.", game=game)


def _score(move: JudgedMove) -> Words:
    if move.mate is None:
        return decimal((move.cp or 0) / 100, "+.1f")
    return (tr("White mates in {moves}") if move.chances > 0 else tr("Black mates in {moves}")).filled(
        moves=abs(move.mate)
    )
