"""Showing the teacher's board, and the class's answers. Its other commands are the game's own."""

from collections.abc import Iterable

from server.console import views
from server.console.arguments import first_word, misuse, read_named, read_number, words_in
from server.console.commands.command import Command
from server.console.commands.members import summarised
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.customs import all_of
from server.games.demo.manual import DEMO
from server.games.demo.views import tally_line
from server.games.interface import Manual
from server.games.layout import wrapped
from server.games.views import Worded
from server.protocol import demos
from server.words import Words, joined, tr

SHOW = Topic(
    "show",
    tr("follow the teacher's board, and answer"),
    tr("When the teacher asks, type a move. That is your answer, and another move replaces it."),
)
_SHOW = Manual(
    "show PEOPLE|all",
    tr("bring them to the teacher's board that is in front"),
    tr(
        "`start demo` begins a board. Those who are away come when they log in, and those whose clock runs when it "
        "stops. They can begin no game until `unshow`, or until you have been away from the board for ten minutes."
    ),
)
_UNSHOW = Manual("unshow", tr("stop showing your board"))
_REVEAL = Manual("reveal", tr("end the question, and show everyone the tally"))
_ANSWERS = Manual("answers", tr("show the tally; only the teacher sees who said what"))


async def start(session: LineSession, arguments: str) -> Reply:
    word, rest = first_word(arguments)
    match word.lower():
        case "":
            request = demos.StartDemo()
        case "fen" if rest:
            request = demos.StartDemo(fen=rest)
        case "game":
            request = demos.StartDemo(game=read_number(rest, DEMO.usage))
        case "puzzle" if len(words := words_in(rest)) == 2:
            request = demos.StartDemo(pack=words[0], exercise=read_number(words[1], DEMO.usage))
        case _:
            raise misuse(DEMO.usage)
    return views.brought(await session.call(request))


async def _show(session: LineSession, arguments: str) -> Reply:
    if not arguments:
        raise misuse(_SHOW.usage)
    people = None if arguments.lower() == "all" else read_named(words_in(arguments))
    await session.check_guard()
    return summarised(await session.call(demos.ShowDemo(session.require_front().game.number, people)))


async def _unshow(session: LineSession, _: str) -> Reply:
    return summarised(await session.call(demos.Unshow()))


async def _answers(session: LineSession, _: str) -> Reply:
    return Reply([Worded(await session.call(demos.ReadAnswers(session.require_front().game.number)), _answer_lines)])


async def _reveal(session: LineSession, _: str) -> Reply:
    game, step = session.guarded()
    revealed = await session.call(demos.Reveal(game, step))
    # Its lines name nobody, since the teacher's terminal may be on the projector.
    named = Worded(await session.call(demos.ReadAnswers(game)), lambda _: ())
    return Reply([*views.step(revealed, None), named], revealed.game)


def _answer_lines(found: demos.ClassAnswers) -> Iterable[Words]:
    if not found.answers:
        yield tr("Nobody has answered.") if found.asking else tr("Nothing has been asked in this position.")
    for each in found.answers:
        line = tally_line(each.san, each.count)
        yield from wrapped(joined(" ", [line, f"({all_of(each.ids)})"]) if each.ids else line, rest="  ")


TABLE = (
    Command(SHOW, _SHOW, _show, for_staff=True),
    Command(SHOW, _UNSHOW, _unshow, for_staff=True),
    Command(SHOW, _REVEAL, _reveal, for_staff=True),
    Command(SHOW, _ANSWERS, _answers),
)
