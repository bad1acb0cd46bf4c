"""The table of commands, which also gives `help`."""

from collections.abc import Iterable

from server.games.interface import Game, Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.views import Style, Text
from server.play.commands import any_game, listing, starting
from server.play.commands.club_table import CLUB_COMMANDS
from server.play.live import Guard
from server.play.replies import Reply
from server.play.session import Command, Session

_USAGE_WIDTH = 22


async def _help(session: Session, topic: str, guard: Guard | None) -> Reply:
    games = session.hall.kinds.values()
    manuals = [command.manual for command in COMMANDS.values()]
    manuals += [manual for game in games for manual in _manuals_of(game)]
    topic = ALIASES.get(topic.lower(), topic.lower())
    if not topic:
        lines = ["Commands:", *_summaries(command.manual for command in _TABLE)]
        lines += ["With other people:", *_summaries(command.manual for command in CLUB_COMMANDS)]
        for game in games:
            lines += [f"In {game.kind}:", *_summaries([game.manual, *_manuals_of(game)])]
        lines.append(f"More: `help COMMAND`, {', '.join(f'`help {game.kind}`' for game in games)}.")
        usages = [manual.usage for manual in (*manuals, *(game.manual for game in games))]
        return Reply([Text(*lines, usages=usages)])
    found = [manual for manual in manuals if manual.name == topic]
    found += [game.manual for game in games if topic in ("start", game.kind)]
    if not found:
        raise Refusal(Code.BAD_ARGUMENT, f"there is no command {quoted(topic)}; `help` lists them")
    return Reply([Text(f"{each.usage}: {each.summary}", *each.details.splitlines()) for each in found])


def _manuals_of(game: type[Game]) -> list[Manual]:
    return [command.manual for command in game.commands.values()] + [each.manual for each in game.shelf_commands]


def _summaries(manuals: Iterable[Manual]) -> list[str]:
    lines = []
    for manual in manuals:
        usage = manual.usage
        if len(usage) >= _USAGE_WIDTH:
            lines.append(f"  {usage}")
            usage = ""
        lines.append(f"  {usage:{_USAGE_WIDTH}}{manual.summary}")
    return lines


async def _quit(session: Session, _: str, guard: Guard | None) -> Reply:
    return farewell()


def farewell() -> Reply:
    return Reply([Text("Goodbye. Your games are kept.")], bye=True)


async def _stats(session: Session, _: str, guard: Guard | None) -> Reply:
    hall = session.hall
    counts = {
        "worker": session.worker.number,
        "workers": hall.workers.alive,
        "overflow": hall.workers.overflow,
        "connections": hall.store.database.pool.size,
    }
    return Reply([Text(*(f"{key}: {count}" for key, count in counts.items()), **counts)])


async def _style(session: Session, name: str, guard: Guard | None) -> Reply:
    try:
        session.style = Style(name.lower())
    except ValueError:
        raise Refusal(Code.BAD_ARGUMENT, "the styles are plain, labels and unicode") from None
    return Reply([Text(f"style: {session.style}")])


async def _format(session: Session, name: str, guard: Guard | None) -> Reply:
    if name.lower() not in ("text", "json"):
        raise Refusal(Code.BAD_ARGUMENT, "the formats are text and json")
    session.wants_json = name.lower() == "json"
    return Reply()


_TABLE = (
    Command(Manual("start [GAME]", "begin a game; with nothing after it, chess"), starting.start),
    Command(Manual("board", "show the game in front"), any_game.board),
    Command(Manual("status", "show its number, step count, scores and result"), any_game.status),
    Command(Manual("history", "show what has been played"), any_game.history),
    Command(any_game.END, any_game.end),
    Command(
        Manual(
            "adjourn [alone]",
            "set the game aside, to go on with it later",
            """\
Between two players this is an offer, and once both have made it the clocks
stop until both have loaded the game. `adjourn alone` asks nobody, and stops
no clock.""",
        ),
        any_game.adjourn,
    ),
    Command(
        Manual(
            "games [all]",
            "list your unfinished games, or all of them",
            "The newest come first. `games before NUMBER` goes on with a long list.",
        ),
        listing.games,
    ),
    Command(Manual("save [NAME]", "name the game; every step is saved anyway"), any_game.save),
    Command(Manual("load NUMBER|NAME", "bring one of your games to the front"), any_game.load),
    Command(Manual("delete NUMBER", "delete one of your games for good"), any_game.delete),
    Command(Manual("style plain|labels|unicode", "choose how boards are drawn"), _style),
    Command(Manual("format text|json", "choose lines, or JSON for programs"), _format),
    Command(Manual("stats", "show your worker thread and the server's pools"), _stats),
    Command(Manual("help [COMMAND]", "show this list, or more about one command"), _help),
    Command(Manual("quit", "leave; your games are kept. `q` and `exit` do the same"), _quit),
)
COMMANDS = {command.manual.name: command for command in (*_TABLE, *CLUB_COMMANDS)}
ALIASES = {"q": "quit", "exit": "quit"}
