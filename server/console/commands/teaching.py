"""Homework, packs, and the analysis of a game."""

import asyncio
from collections.abc import Sequence
from functools import partial

from server.console import teaching_views, views
from server.console.arguments import first_word, misuse, read_number, read_people, without_prefix, words_in
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.console.topics import Topic
from server.games.interface import Manual
from server.games.refusal import Code, Refusal
from server.games.views import Text, View
from server.play.analysis import Analysis
from server.play.app import App
from server.play.events import AnalysisDone
from server.play.games import Games
from server.play.people.accounts import read_user
from server.play.teaching.editor import Exercise, PackEditor
from server.play.teaching.homework import Homework
from server.protocol.caller import Caller
from server.protocol.runs import OpenPack

_CHECKED_WITHIN_S = 6.0  # a page gives up on a reply after 13

LEARNING = Topic("learning", "homework, and an engine's look back at a game")
TEACHING = Topic(
    "teaching",
    "packs of exercises, and homework",
    "Add a pack from a file in the browser, or with `adjourn pack add FILE`.\nPut a name with spaces in double quotes.",
    for_organisers=True,
)

_HOMEWORK = Manual("homework [PACK]", "list your homework, or go on with it")
_ANALYSE = Manual(
    "analyse [NUMBER] [pgn]",
    "have an engine find a game's turning points",
    "It is for a finished game or one played alone, and not while your clock runs.\n`pgn` prints it with the game.",
)
_PACK = Manual(
    "pack list|add|check|remove",
    "see the packs, add a position to one, or remove one",
    """\
`pack add NAME MOVES` makes a puzzle of the position in front, with those moves
of both sides as its solution. Add `fen` and a FEN for another position.
An engine warns of a bad solution. `pack check` only warns, and adds nothing.
`pack remove NAME` ends it as homework, and changes no stored game or progress.""",
)
_ASSIGN = Manual("assign PACK PEOPLE", "set a pack as homework")
_UNASSIGN = Manual("unassign PACK PEOPLE", "undo that")
_PROGRESS = Manual("progress PACK [PEOPLE]", "show how far they have come")
_TRIES = Manual("tries PACK ID NUMBER", "show what someone tried at one exercise")


class TeachingCommands:
    def __init__(
        self,
        homework: Homework,
        editor: PackEditor,
        analysis: Analysis,
        games: Games,
    ) -> None:
        self._homework = homework
        self._editor = editor
        self._analysis = analysis
        self._games = games
        self.table = [
            Command(LEARNING, _HOMEWORK, self._own_homework),
            Command(LEARNING, _ANALYSE, self._analyse),
            Command(TEACHING, _PACK, self._pack),
            Command(TEACHING, _ASSIGN, partial(self._assign, _ASSIGN)),
            Command(TEACHING, _UNASSIGN, partial(self._assign, _UNASSIGN)),
            Command(TEACHING, _PROGRESS, self._progress),
            Command(TEACHING, _TRIES, self._tries),
        ]

    async def _own_homework(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        if not text:
            return Reply([teaching_views.homework(await self._homework.own(session.actor))])
        return views.brought(await session.call(OpenPack(" ".join(words_in(text)))))

    async def _analyse(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        words = text.lower().split()
        numbers = [read_number(word, _ANALYSE.usage) for word in words if word != "pgn"]
        if len(numbers) > 1:
            raise misuse(_ANALYSE.usage)
        game = numbers[0] if numbers else session.require_front().game.number
        if "pgn" in words:
            lines = await self._analysis.annotated_pgn(session.actor, game)
            return Reply([Text(*lines, pgn="\n".join(lines) + "\n")])
        found = await self._analysis.analyse(session.actor, game)
        if isinstance(found, AnalysisDone):
            return Reply([teaching_views.analysis(found)])
        return Reply([teaching_views.analysis_begun(found)])

    async def _pack(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        verb, rest = first_word(text)
        actor, (name, rest) = session.actor, first_word(rest)
        match verb.lower():
            case "" | "list" if not name:
                return Reply([teaching_views.packs(await self._editor.listing(actor))])
            case "remove" if name and not rest:
                return Reply([Text(f"The pack {(await self._editor.remove(actor, name)).name} is removed.")])
            case "add" | "check" if rest:
                solution, _, position = rest.partition(" fen ")
                position = position or await self._position_in_front(session)
                exercise = await self._editor.compose(actor, name, position, solution)
                doubts = await self._doubts(session, exercise, position)
                if verb.lower() == "check":
                    return Reply([Text("It can be added."), doubts])
                name, number = await self._editor.add_exercise(actor, name, exercise)
                return Reply(
                    [Text(f"It is puzzle {number} of {name}.", added={"pack": name, "number": number}), doubts]
                )
        raise Refusal(Code.BAD_ARGUMENT, "say `pack list`, `pack add NAME MOVES` or `pack remove NAME`")

    async def _doubts(self, session: LineSession, exercise: Exercise, position: str) -> View:
        if not (exercise.game.packs and exercise.game.packs.solution):
            return Text()
        fen, moves = exercise.game.packs.solution(exercise.part)
        is_turned_round = fen.split()[1] != [*position.split(), "w"][1]
        try:
            async with asyncio.timeout(_CHECKED_WITHIN_S):
                judged = await self._analysis.judge_line(session.actor, fen, moves)
        except (Refusal, TimeoutError):  # there is no engine, or none for them just now
            return teaching_views.doubts(is_turned_round, None)
        return teaching_views.doubts(is_turned_round, [each._asdict() for each in judged[::2] if each.judgement])

    async def _position_in_front(self, session: LineSession) -> str:
        snapshot = await self._games.look(session.actor, session.require_front().game.number)
        for view in snapshot.views:
            if fen := view.fields().get("fen"):
                return str(fen)
        raise Refusal(Code.NO_GAME, "the game in front has no chess position; add `fen` and a FEN")

    async def _assign(self, manual: Manual, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        (name, people), undo = first_word(text), manual is _UNASSIGN
        if not people:
            raise misuse(manual.usage)
        pack, users = await self._homework.assign(session.actor, name, read_people(words_in(people)), undo=undo)
        names = [each.name for each in users]
        return Reply([Text(f"{pack.name} is {'no longer ' * undo}homework for {', '.join(names)}.", changed=names)])

    async def _progress(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        name, people = first_word(text)
        if not name:
            raise misuse(_PROGRESS.usage)
        grid = await self._homework.grid(session.actor, name, read_people(words_in(people)) if people else None)
        return Reply([teaching_views.grid(grid)])

    async def _tries(self, session: LineSession, text: str, expected: ExpectedStep | None) -> Reply:
        match words_in(text):
            case [name, user_id, word]:
                user, number = read_user(without_prefix(user_id)), read_number(word, _TRIES.usage, of="exercise")
                return Reply(teaching_views.tries(await self._homework.tries(session.actor, name, user, number)))
        raise misuse(_TRIES.usage)


def table(app: App) -> Sequence[Command]:
    return TeachingCommands(app.homework, app.pack_editor, app.analysis, app.games).table


async def at_login(app: App, caller: Caller) -> Sequence[View]:
    still_open = [each for each in await app.homework.own(caller.actor) if each.next]
    return [teaching_views.homework(still_open)] if still_open else []
