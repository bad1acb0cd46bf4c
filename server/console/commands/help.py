"""What `help` says. Bare, it has a line for each topic and none for a command, so that it always fits a screen."""

import re
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from server.console import topics
from server.console.commands.command import Command
from server.console.topics import Topic
from server.games.interface import Game, Manual
from server.games.layout import labelled, wrapped
from server.games.views import View, Worded
from server.protocol.messages import Done
from server.words import Words, tr

# A screen of 24 by 80, less the line that was typed, the reply's last line, and the cursor's.
ROWS = 21
_USAGE_WIDTH = 22
_TOPIC_WIDTH = 13
_TWO_COLUMNS = re.compile(r"  [!-~][ -~]{,20}?  +")


def first_steps(games: Iterable[type[Game]]) -> list[str]:
    _, *others = (game for game in games if game.kind not in ("learn", "mini") and not game.has_audience)
    ways: list[tuple[Words, Words]] = [
        (tr("new to chess"), tr("`start learn`, or `start computer 1 mini pawns`")),
        (tr("chess alone"), tr("`start standard`, or `start` to win by taking the king")),
        (tr("against the computer"), tr("`start computer 1`, or up to 8 for a stronger one")),
        (tr("against someone"), tr("`who` is online, `challenge ID`, or `seek 5+3`")),
        (tr("other games"), ", ".join(f"`start {game.kind}`" for game in others if game.manual.name == "start")),
    ]
    return [line for way, how in ways for line in labelled(way, how, _USAGE_WIDTH)]


class Completions(Struct):
    usages: Sequence[str]
    topics: Sequence[str]


class Help:
    """For one audience: it tells only of the commands that it is given."""

    def __init__(self, games: Collection[type[Game]], commands: Iterable[Command]) -> None:
        self._games = {game.kind: game for game in games}
        self._topics: dict[Topic, list[Manual]] = {}
        for game in games:
            self._topics[topics.topic_of(game)] = [command.manual for command in game.commands.values()]
            self._topics.setdefault(topics.COMPUTER, [])  # after chess, which is the first
        for command in commands:
            self._topics.setdefault(command.topic, []).append(command.manual)
        self._manuals = [manual for manuals in self._topics.values() for manual in manuals]
        self.command_names = {manual.name for manual in self._manuals}
        self.topic_names = [topic.name for topic in self._topics]
        self.names = {*self.command_names, *self.topic_names}
        usages = dict.fromkeys(manual.usage for manual in (*self._manuals, *(game.manual for game in games)))
        self.overview = Worded(Completions([*usages], self.topic_names), lambda _: self._overview())

    def about(self, word: str) -> Sequence[View]:
        """The command and the topic of that name. Nothing, if there is neither."""
        if word == "commands":
            return [Worded(Done(), lambda _: self._index())]
        return [Worded(Done(), lambda _: self._about(word))] if word in self.names else []

    def _about(self, word: str) -> list[str]:
        # Once each, though several games may share one.
        pages = dict.fromkeys(tuple(_explained(manual)) for manual in self._manuals if manual.name == word)
        lines = [line for page in pages for line in page]
        if word == "start":
            lines += _listed(game.manual for game in self._games.values() if game.manual.name == word)
            lines += _paragraphs(tr("`start computer` plays the computer. `help GAME` explains a game."))
        for topic in self._topics:
            if topic.name == word:
                lines += self._page(topic)
        return lines

    def _overview(self) -> list[str]:
        head = [
            *_paragraphs(tr("To play:")),
            *first_steps(self._games.values()),
            *_paragraphs(tr("To learn more, say `help` and one of these topics, as in `help chess`:")),
        ]
        foot = _paragraphs(tr("`help commands` names every command, and `help COMMAND` explains one."))
        # To fit the screen, all but the games lose their summaries, and then the games too.
        for explained in (self.topic_names, list(self._games), []):
            topics_explained = [topic for topic in self._topics if topic.name in explained]
            listed = [line for each in topics_explained for line in labelled(each.name, each.summary, _TOPIC_WIDTH)]
            others = ", ".join(name for name in self.topic_names if name not in explained)
            listed += wrapped(others, "  ", "  ")
            if len(head) + len(listed) + len(foot) <= ROWS:
                break
        return head + listed + foot

    def _index(self) -> list[str]:
        head = _paragraphs(tr("The commands of each topic; `help COMMAND` explains one:"))
        rows = {topic.name: " ".join(dict.fromkeys(each.name for each in own)) for topic, own in self._topics.items()}
        listed = [line for topic, names in rows.items() for line in labelled(topic, names, _TOPIC_WIDTH)]
        if len(head) + len(listed) > ROWS:  # then the topics share lines
            listed = wrapped("; ".join(f"{topic}: {names}" for topic, names in rows.items() if names), "  ", "  ")
        return head + listed

    def _page(self, topic: Topic) -> list[str]:
        game = self._games.get(topic.name)
        heading = game.manual if game else Manual(topic.name, topic.summary, topic.details)
        return [*_explained(heading), *_listed(self._topics[topic])]


def _explained(manual: Manual) -> list[str]:
    heading = wrapped(f"{manual.usage}: {manual.summary}", rest="  ")
    return [*heading, *_paragraphs(manual.details)]


def _paragraphs(words: Words) -> list[str]:
    lines = []
    for line in str(words).splitlines():
        lines += wrapped(line, rest=_hanging(line)) or [""]
    return lines


def _hanging(line: str) -> str:
    """An indented line goes on under its second column, or else a little further in."""
    if columns := _TWO_COLUMNS.match(line):
        return " " * len(columns[0])
    return "    " if line[:1] == " " else ""


def _listed(manuals: Iterable[Manual]) -> list[str]:
    return [line for manual in manuals for line in labelled(manual.usage, manual.summary, _USAGE_WIDTH)]
