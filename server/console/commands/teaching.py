"""Homework, packs, and the analysis of a game."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from server.console import record_views, teaching_views, views
from server.console.arguments import as_word, first_word, misuse, read_named, read_number, without_prefix, words_in
from server.console.commands import mistakes
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.customs import day
from server.games.interface import Manual
from server.games.refusal import Code, Refusal
from server.games.views import Text, View, Worded
from server.play.analysis import AnalysisDone, AnalysisFailed, AnalysisProgress
from server.play.events import HomeworkSet
from server.protocol.analysis import Analyse, Analysed, ReadAnnotatedPgn
from server.protocol.caller import Caller
from server.protocol.records import ReadRecord
from server.protocol.runs import OpenPack
from server.protocol.teaching import (
    Assign,
    ComposeExercise,
    ListAllPacks,
    ListHomework,
    OwnHomework,
    ReadProgress,
    ReadTries,
    RemovePack,
)
from server.words import Words, joined, tr

LEARNING = Topic("learning", tr("homework, and an engine's look back at a game"))
TEACHING = Topic(
    "teaching",
    tr("packs of exercises, and homework"),
    tr(
        "Add a pack from a file in the browser, or with `adjourn pack add FILE`. "
        "Put a name with spaces in double quotes."
    ),
    for_staff=True,
)

_HOMEWORK = Manual("homework [PACK]", tr("list your homework, or go on with it"))
_ANALYSE = Manual(
    "analyse [NUMBER] [pgn]",
    tr("have an engine find a game's turning points"),
    tr("It is for a finished game or one played alone, and not while your clock runs. `pgn` prints it with the game."),
)
_PACK = Manual(
    "pack list|add|check|remove",
    tr("see the packs, add a position to one, or remove one"),
    tr(
        "`pack add NAME MOVES` makes a puzzle of the position in front, with those moves of both sides as its "
        "solution. Add `fen` and a FEN for another position. An engine warns of a bad solution. `pack check` only "
        "warns, and adds nothing.\n"
        "`pack mistakes NAME PEOPLE` makes a new pack from their last 30 days' games: positions where they blundered "
        "and one move was clearly best. `all` is all of your classes. `pack mistakes` alone shows how far that has "
        "come, and `pack cancel NAME` stops it.\n"
        "`pack remove NAME` ends it as homework, and changes no stored game or progress. A teacher changes only "
        "the packs that they made, and cannot remove one that a colleague has set."
    ),
)
_RECORD = Manual(
    "record [ID]", tr("show your rating, games, homework and days here"), tr("Staff can name one of their pupils.")
)
_ASSIGN = Manual(
    "assign PACK PEOPLE [due DAY]",
    tr("set a pack as homework"),
    tr(
        "A group's homework is also for whoever joins it later. DAY is written as in 2027-01-15, and ends at the "
        "server's midnight. Assigning again changes it. An id that is spelled `due` is written `id:due`."
    ),
)
_UNASSIGN = Manual(
    "unassign PACK PEOPLE",
    tr("undo that"),
    tr("An id loses it even if their class has it, but keeps what another class's teacher has set."),
)
_PROGRESS = Manual("progress PACK [PEOPLE]", tr("show how far they have come"))
_TRIES = Manual("tries PACK ID NUMBER", tr("show what someone tried at one exercise"))


async def _homework(session: LineSession, text: str) -> Reply:
    if not text:
        return Reply([Worded(await session.call(ListHomework()), teaching_views.homework)])
    return views.brought(await session.call(OpenPack(" ".join(words_in(text)))))


async def _analyse(session: LineSession, text: str) -> Reply:
    words = text.lower().split()
    numbers = [read_number(word, _ANALYSE.usage) for word in words if word != "pgn"]
    if len(numbers) > 1:
        raise misuse(_ANALYSE.usage)
    game = numbers[0] if numbers else session.require_front().game.number
    if "pgn" in words:
        return Reply([Worded(await session.call(ReadAnnotatedPgn(game)), lambda read: read.pgn[:-1].split("\n"))])
    return Reply([Worded(await session.call(Analyse(game)), teaching_views.analysis)])


async def _pack(session: LineSession, text: str) -> Reply:
    verb, rest = first_word(text)
    name, rest = first_word(rest)
    match verb := verb.lower():
        case "" | "list" if not name:
            return Reply([Worded(await session.call(ListAllPacks()), teaching_views.packs)])
        case "remove" if name and not rest:
            return Reply([Text(tr("The pack {pack} is removed.", pack=(await session.call(RemovePack(name))).removed))])
        case "mistakes" if name and not rest:
            raise misuse("pack mistakes NAME PEOPLE")
        case "mistakes":
            return await (mistakes.search(session, name, rest) if rest else mistakes.list_searches(session))
        case "cancel" if name and not rest:
            return await mistakes.cancel(session, name)
        case "add" | "check" if rest:
            solution, _, fen = rest.partition(" fen ")
            position = fen or session.require_front().game.number
            request = ComposeExercise(name, solution, position, "always" if verb == "add" else "never")
            return Reply([Worded(await session.call(request), teaching_views.composed)])
    raise Refusal(Code.BAD_ARGUMENT, tr("Say `pack list`, `pack add NAME MOVES` or `pack remove NAME`."), "usage")


async def _record(session: LineSession, text: str) -> Reply:
    if " " in text:
        raise misuse(_RECORD.usage)
    return Reply([Worded(await session.call(ReadRecord(without_prefix(text))), record_views.record)])


async def _assign(manual: Manual, session: LineSession, text: str) -> Reply:
    name, rest = first_word(text)
    words, due = words_in(rest), None
    if manual is _ASSIGN and "due" in (lowered := [word.lower() for word in words]):
        if lowered.index("due") != len(words) - 2:
            raise misuse(manual.usage)
        *words, _, due = words
    if not words:
        raise misuse(manual.usage)
    done = await session.call(Assign(name, read_named(words), manual is _ASSIGN, due))
    return Reply([Worded(done, teaching_views.assigned if manual is _ASSIGN else teaching_views.unassigned)])


async def _progress(session: LineSession, text: str) -> Reply:
    name, people = first_word(text)
    if not name:
        raise misuse(_PROGRESS.usage)
    request = ReadProgress(name, read_named(words_in(people)) if people else None)
    return Reply([Worded(await session.call(request), teaching_views.progress)])


async def _tries(session: LineSession, text: str) -> Reply:
    match words_in(text):
        case [name, user_id, word]:
            number = read_number(word, _TRIES.usage)
            found = await session.call(ReadTries(name, without_prefix(user_id), number))
            picture = found.picture.views if found.picture is not None else ()
            return Reply([*picture, Worded(replace(found, picture=None), teaching_views.tries)])
    raise misuse(_TRIES.usage)


@lines_of.register
def _homework_set(event: HomeworkSet) -> Iterable[Words]:
    dated = tr("You have homework: {pack}, due {day}. `homework {word}` begins it.")
    line = dated if event.due else tr("You have homework: {pack}. `homework {word}` begins it.")
    yield line.filled(pack=event.pack, day=event.due and day(event.due), word=as_word(event.pack))


@lines_of.register
def _analysing(event: AnalysisProgress) -> Iterable[Words]:
    return ()  # only programs and pages get it


@lines_of.register
def _analysed(event: AnalysisDone) -> Iterable[Words]:
    return teaching_views.analysis(Analysed(event.game, event.moves))


@lines_of.register
def _not_analysed(event: AnalysisFailed) -> Iterable[Words]:
    yield joined(" ", [tr("Game {game} could not be analysed.", game=event.game), event.why.with_advice])


TABLE = [
    Command(LEARNING, _HOMEWORK, _homework),
    Command(LEARNING, _RECORD, _record),
    Command(LEARNING, _ANALYSE, _analyse),
    Command(LEARNING, mistakes.PRACTISE, mistakes.practise),
    Command(TEACHING, _PACK, _pack),
    Command(TEACHING, _ASSIGN, partial(_assign, _ASSIGN)),
    Command(TEACHING, _UNASSIGN, partial(_assign, _UNASSIGN)),
    Command(TEACHING, _PROGRESS, _progress),
    Command(TEACHING, _TRIES, _tries),
]


async def at_login(caller: Caller) -> Sequence[View]:
    still_open = [each for each in (await caller.call(ListHomework())).homework if each.next]
    return [Worded(OwnHomework(still_open), teaching_views.homework)] if still_open else []
