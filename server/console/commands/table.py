"""The table of commands, with `help` and the few that concern only the connection."""

from collections.abc import Collection, Sequence

from infra.workers import WorkerPool
from server.console.commands.command import Command
from server.console.commands.demos import SHOW
from server.console.commands.help import Help
from server.console.messages import Reply, farewell
from server.console.session import LineSession
from server.console.suggestions import nearest
from server.console.topics import BASICS, COMPUTER, SETTINGS
from server.games.interface import Game, Manual
from server.games.refusal import Code, Refusal, shortened
from server.games.views import Style, Text
from server.words import Words, tr

_ALIASES = {"q": "quit", "exit": "quit", "?": "help"}

_STYLE = Manual(
    "style plain|labels|unicode",
    tr("choose how boards are drawn"),
    tr(
        "`labels` adds the files and ranks, and turns the board when you have Black. `unicode` does the same with "
        "chess figures. It lasts until you disconnect."
    ),
)


class Table:
    def __init__(
        self, games: Collection[type[Game]], workers: WorkerPool, connections: int, commands: Sequence[Command]
    ) -> None:
        """Of two commands with one name, the later is run."""
        self._workers = workers
        self._connections = connections
        self._playable = {COMPUTER.name, *(game.kind for game in games if game.manual.name == "start")}
        commands = [
            *commands,
            Command(BASICS, Manual("rules", tr("explain the game in front")), self._rules),
            Command(SETTINGS, _STYLE, _style),
            Command(SETTINGS, Manual("format text|json", tr("choose lines, or JSON for programs")), _format),
            Command(SETTINGS, Manual("stats", tr("show your worker thread and the server's pools")), self._stats),
            Command(
                SETTINGS, Manual("help [COMMAND]", tr("list the topics, or explain a topic or a command")), self._help
            ),
            Command(SETTINGS, Manual("quit", tr("leave; your games are kept. So do `q` and `exit`")), _quit),
        ]
        self.commands = {each.manual.name: each for each in commands}
        self.commands |= {alias: self.commands[name] for alias, name in _ALIASES.items()}
        self.players_help = Help(
            [game for game in games if not game.has_audience], [each for each in commands if not each.is_restricted]
        )
        self.staff_help = Help(games, commands)

    def guess(self, session: LineSession, word: str) -> Words | None:
        """For a word that is no command: a question that names the nearest one."""
        help_ = self._help_for(session)
        meant = nearest(word, help_.names)
        if meant is None or meant in help_.command_names:
            return tr("Did you mean `{word}`?", word=meant) if meant else None
        if meant in self._playable:
            return tr("Did you mean `start {word}`, or `help {word}`?", word=meant)
        return tr("Did you mean `help {word}`?", word=meant)

    def _help_for(self, session: LineSession) -> Help:
        return self.staff_help if session.actor.seems_staff else self.players_help

    async def _stats(self, session: LineSession, _: str) -> Reply:
        counts = {
            "worker": session.actor.worker.number,
            "workers": self._workers.alive,
            "overflow": self._workers.overflow,
            "connections": self._connections,
        }
        return Reply([Text(*(f"{key}: {count}" for key, count in counts.items()), **counts)])

    async def _help(self, session: LineSession, words: str) -> Reply:
        help_ = self._help_for(session)
        if not words:
            return Reply([help_.overview])
        word, *rest = words.lower().split()
        if word == "start" and rest and rest[0] in help_.topic_names:
            word = rest[0]
        if found := help_.about(_ALIASES.get(word, word)):
            return Reply(found)
        if meant := nearest(word, help_.names):
            line = tr('There is no "{word}"; the nearest is `{meant}`.', word=shortened(word), meant=meant)
            return Reply([Text(line), *help_.about(meant)])
        message = tr('There is no topic or command "{word}". `help` lists them.', word=shortened(word))
        raise Refusal(Code.BAD_ARGUMENT, message, "no-such-topic")

    async def _rules(self, session: LineSession, _: str) -> Reply:
        if session.is_in_audience:
            return await self._help(session, SHOW.name)
        return await self._help(session, session.front.game.rules.kind if session.front else "")


async def _quit(session: LineSession, _: str) -> Reply:
    return farewell()


async def _style(session: LineSession, name: str) -> Reply:
    try:
        session.style = Style(name.lower())
    except ValueError:
        raise Refusal(Code.BAD_ARGUMENT, tr("The styles are `plain`, `labels` and `unicode`."), "usage") from None
    return Reply([Text(f"style: {session.style}")])


async def _format(session: LineSession, name: str) -> Reply:
    if name.lower() not in ("text", "json"):
        raise Refusal(Code.BAD_ARGUMENT, tr("The formats are `text` and `json`."), "usage")
    session.wants_json = name.lower() == "json"
    return Reply()
