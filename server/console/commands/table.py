"""The table of commands, which also gives `help`, and the few that concern only the connection."""

from collections.abc import Collection, Iterable, Sequence

from infra.workers import WorkerPool
from server.console.messages import Reply, farewell
from server.console.session import Command, ExpectedStep, Session
from server.games.interface import Game, Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.views import Style, Text

ALIASES = {"q": "quit", "exit": "quit"}

_USAGE_WIDTH = 22


class Table:
    def __init__(
        self,
        games: Collection[type[Game]],
        workers: WorkerPool,
        connections: int,
        general: Sequence[Command],
        with_others: Sequence[Command],
        for_shelves: Sequence[Command],
    ) -> None:
        self._games = games
        self._workers = workers
        self._connections = connections
        self._with_others = with_others
        self._general = [
            *general,
            Command(Manual("style plain|labels|unicode", "choose how boards are drawn"), _style),
            Command(Manual("format text|json", "choose lines, or JSON for programs"), _format),
            Command(Manual("stats", "show your worker thread and the server's pools"), self._stats),
            Command(Manual("help [COMMAND]", "show this list, or more about one command"), self._help),
            Command(Manual("quit", "leave; your games are kept. `q` and `exit` do the same"), _quit),
        ]
        # A later one wins, so no game's command can replace one of the server's.
        self.commands = {each.manual.name: each for each in (*for_shelves, *self._general, *with_others)}

    async def _stats(self, session: Session, _: str, expected: ExpectedStep | None) -> Reply:
        counts = {
            "worker": session.actor.worker.number,
            "workers": self._workers.alive,
            "overflow": self._workers.overflow,
            "connections": self._connections,
        }
        return Reply([Text(*(f"{key}: {count}" for key, count in counts.items()), **counts)])

    async def _help(self, session: Session, topic: str, expected: ExpectedStep | None) -> Reply:
        games = self._games
        manuals = [command.manual for command in (*self._general, *self._with_others)]
        manuals += [manual for game in games for manual in _manuals_of(game)]
        topic = ALIASES.get(topic.lower(), topic.lower())
        if not topic:
            lines = ["Commands:", *_summaries(command.manual for command in self._general)]
            lines += ["With other people:", *_summaries(command.manual for command in self._with_others)]
            for game in games:
                lines += [f"In {game.kind}:", *_summaries([game.manual, *_manuals_of(game)])]
            lines.append(f"More: `help COMMAND`, {', '.join(f'`help {game.kind}`' for game in games)}.")
            usages = dict.fromkeys(manual.usage for manual in (*manuals, *(game.manual for game in games)))
            return Reply([Text(*lines, usages=[*usages])])
        found = [manual for manual in manuals if manual.name == topic]
        found += [game.manual for game in games if topic in (game.manual.name, game.kind)]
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


async def _quit(session: Session, _: str, expected: ExpectedStep | None) -> Reply:
    return farewell()


async def _style(session: Session, name: str, expected: ExpectedStep | None) -> Reply:
    try:
        session.style = Style(name.lower())
    except ValueError:
        raise Refusal(Code.BAD_ARGUMENT, "the styles are plain, labels and unicode") from None
    return Reply([Text(f"style: {session.style}")])


async def _format(session: Session, name: str, expected: ExpectedStep | None) -> Reply:
    if name.lower() not in ("text", "json"):
        raise Refusal(Code.BAD_ARGUMENT, "the formats are text and json")
    session.wants_json = name.lower() == "json"
    return Reply()
