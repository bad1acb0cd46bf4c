"""Packs, homework and analysis, as lines for people and fields for programs."""

import textwrap
from collections.abc import Mapping, Sequence

from server.console.arguments import as_word
from server.console.messages import WordedEvent
from server.console.people_views import with_real_name
from server.games.text import counted
from server.games.views import Text, View
from server.play import events
from server.play.events import AnalysisDone, AnalysisProgress, HomeworkSet
from server.play.teaching.homework import Assignment, Grid, Mark, Tries
from server.play.teaching.packs import Pack
from server.protocol.game_news import error_fields

_MARKS = {
    Mark.AT_ONCE: "solved",
    Mark.WITH_HELP: "solved after tries or a hint",
    Mark.COPIED: "solved after seeing the solution",
    Mark.SKIPPED: "skipped",
    Mark.TRIED: "tried",
    Mark.HINTED: "only took a hint",
    Mark.BEGUN: "begun",
    Mark.NOT_REACHED: "not reached",
    Mark.BROKEN: "broken",
}
_FAULTS = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}
_MOST_MARKS_IN_A_LINE = 60
_MOST_TURNING_POINTS = 12


def packs(listed: Sequence[tuple[Pack, int]]) -> View:
    lines, fields = ["`assign PACK PEOPLE` sets one of these as homework:"], []
    for pack, assigned in listed:
        size, homework = len(pack.material.parts), f", homework for {assigned}" if assigned else ""
        lines.append(f"  {as_word(pack.name)}: {pack.game.kind}, {counted(size, 'exercise')}{homework}")
        fields.append({**_named(pack), "size": size, "assigned": assigned, "stored": pack.is_stored})
    return Text(*lines, packs=fields)


def doubts(turned_round: bool, judged: Sequence[Mapping[str, object]] | None) -> View:
    """About a solution. `judged` has the solver's moves that the engine finds fault with, and is None without one."""
    warnings = [
        f"the engine calls {each['number']} {each['san']} {_FAULTS[str(each['judgement'])]};"
        f" {each['best_san']} is better"
        for each in judged or ()
    ]
    if turned_round:
        warnings.insert(0, "the side that moves first is mated, so that move is played, and the pupil has the other")
    lines = [f"warning: {each}" for each in warnings] + ["No engine has checked the solution."] * (judged is None)
    return Text(*lines, doubts=judged, turned_round=turned_round)


def homework(own: Sequence[Assignment]) -> View:
    lines = [
        f"  {as_word(each.pack.name)}: {each.solved} of {each.total} solved{'' if each.next else ', all done'}"
        for each in own
    ]
    heading = "Your homework; `homework PACK` goes on with one:" if own else "You have no homework."
    fields = [{**_named(each.pack), "solved": each.solved, "total": each.total, "next": each.next} for each in own]
    return Text(heading, *lines, homework=fields)


def homework_set(event: HomeworkSet) -> View:
    line = f"You have homework: {event.pack}. `homework {as_word(event.pack)}` begins it."
    return Text(line, assigned={"pack": event.pack, "kind": event.kind})


def grid(shown: Grid) -> View:
    legend = ", ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark is not Mark.BROKEN)
    lines, rows = [f"Work on {shown.pack.name}.", *textwrap.wrap(legend, 79)], []
    for person, work, marks in shown.rows:
        name, real_name, reached = person.user.name, person.profile.real_name, marks.rstrip(Mark.NOT_REACHED)
        lines.append(f"  {with_real_name(name, real_name)}: {work.solved} of {shown.total} solved, {work.wrong} wrong")
        starts = range(0, max(len(reached), 1), _MOST_MARKS_IN_A_LINE)
        lines += [f"      {marks[start : start + _MOST_MARKS_IN_A_LINE]}" for start in starts]
        rows.append({"id": name, "real_name": real_name, **work._asdict(), "total": shown.total, "marks": reached})
    if others := [each.user.name for each in shown.unassigned]:
        lines.append(f"It is not the homework of {', '.join(others)}, so their work is private.")
    return Text(*lines, **_named(shown.pack), size=len(shown.pack.material.parts), progress=rows, unassigned=others)


def grid_table(shown: Grid) -> list[Sequence[object]]:
    """With a column for each exercise, up to the last that anyone has reached."""
    reached = max((len(row.marks.rstrip(Mark.NOT_REACHED)) for row in shown.rows), default=0)
    headings = ["id", "name", "solved", "wrong", "total", "hints", "skips"]
    table: list[Sequence[object]] = [[*headings, *range(1, reached + 1)]]
    for person, (solved, wrong, hints, skips), marks in shown.rows:
        cells = [_MARKS[Mark(each)] for each in marks[:reached]]
        table.append([person.user.name, person.profile.real_name, solved, wrong, shown.total, hints, skips, *cells])
    return table


def tries(shown: Tries) -> Sequence[View]:
    name, lines = shown.person.user.name, [f"  {outcome} {words}".rstrip() for outcome, words in shown.tried]
    heading = f"What {name} did:" if lines or any(shown.work) else f"{name} has not tried it."
    tried = [{"outcome": outcome, "what": words} for outcome, words in shown.tried]
    lines += [f"  and {shown.unlisted} more, of which only the count is kept"] * bool(shown.unlisted)
    facts = {"id": name, "work": shown.work._asdict(), "tried": tried, "unlisted": shown.unlisted}
    return [*shown.picture, Text(heading, *lines, **facts)]


def analysis_begun(progress: AnalysisProgress) -> View:
    line = f"Game {progress.game} is being analysed: {progress.done} of {progress.total} positions. You will be told."
    return Text(line, **analysis_progress(progress).fields())


def analysis_progress(progress: AnalysisProgress) -> View:
    """It has no line, so only programs and pages get it."""
    return Text(analysed=progress.game, done=progress.done, total=progress.total, analysis=None)


def analysis(done: AnalysisDone) -> View:
    judged = [each for each in done.moves if each["judgement"]]
    if (count := len(judged)) > _MOST_TURNING_POINTS:
        judged = [each for each in judged if each["judgement"] != "inaccuracy"][:_MOST_TURNING_POINTS]
    lines = [f"The turning points of game {done.game}:" if count else f"The engine finds no fault in game {done.game}."]
    lines += [
        f"  {each['number']} {each['san']}: {each['judgement']}, {_score(each)}. {each['best_san']} was better."
        for each in judged
    ]
    lines += [f"  and {counted(count - len(judged), 'other')}"] * (count > len(judged))
    return Text(*lines, f"`analyse {done.game} pgn` has every move.", analysed=done.game, analysis=done.moves)


def _score(move: Mapping[str, object]) -> str:
    if isinstance(mate := move.get("mate"), int):
        return f"{'White' if mate > 0 else 'Black'} mates in {abs(mate)}"
    return f"{cp / 100:+.1f}" if isinstance(cp := move.get("cp"), int) else ""


def _named(pack: Pack) -> dict[str, object]:
    return {"pack": pack.name, "pack_kind": pack.game.kind}


def event(event: events.Event) -> WordedEvent | None:
    match event:
        case events.HomeworkSet():
            return WordedEvent("homework", [homework_set(event)])
        case events.AnalysisProgress():
            return WordedEvent("analysing", [analysis_progress(event)])
        case events.AnalysisDone():
            return WordedEvent("analysis", [analysis(event)])
        case events.AnalysisFailed(game, why):
            line = f"Game {game} could not be analysed: {why}"
            return WordedEvent("analysis-failed", [Text(line, analysed=game, why=error_fields(why))])
    return None
