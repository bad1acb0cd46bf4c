"""Talking at the board, reading what was said, and what to do about someone who is rude."""

from collections.abc import Iterable

from server.console.arguments import misuse, read_number, read_page, without_prefix
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.session import LineSession
from server.console.topics import TALK
from server.console.views import warning
from server.games.customs import all_of, moment
from server.games.interface import Manual
from server.games.views import Text, Worded
from server.play import events
from server.protocol.talk import Block, Blocked, ListBlocked, ReadTalk, Report, ReportMade, Said, Say, Talk
from server.words import Words, joined, tr, trn

_SAY = Manual("say TEXT", tr("talk to your opponent, or as a spectator to the others"), TALK.details)
_TALK = Manual(
    "talk [NUMBER]",
    tr("show what was said in the game in front, or in another"),
    joined("\n", [TALK.details, tr("`talk NUMBER before LINE` goes on with a long list.")]),
)
_BLOCK = Manual(
    "block [ID]",
    tr("hear no talk from someone, and get no game with them"),
    tr(
        "They cannot challenge you, and your seeks do not meet. A teacher or organiser can still pair the two of you. "
        "With no id it lists those whom you have blocked."
    ),
)
_UNBLOCK = Manual("unblock ID", tr("undo that"))
_REPORT = Manual("report NUMBER [TEXT]", tr("ask the teachers and organisers to look at a game"))


async def _say(session: LineSession, text: str) -> Reply:
    return Reply([Worded(await session.call(Say(session.require_front().game.number, text)), _said_lines)])


def _said_lines(said: Said) -> Iterable[Words]:
    if said.among_spectators:
        yield tr("You say to the spectators: {text}", text=said.said.text)
    else:
        yield tr("You say to the other player: {text}", text=said.said.text)
    if said.opponent_away:
        yield warning(tr("Your opponent is not at the board, and gets it now or at their next login."))


async def _talk(session: LineSession, arguments: str) -> Reply:
    word, _, rest = arguments.partition(" ")
    game = read_number(word, _TALK.usage) if word else session.require_front().game.number
    return Reply([Worded(await session.call(ReadTalk(game, read_page(rest, _TALK.usage))), _talk_lines, game)])


def _talk_lines(kept: Talk, game: int) -> Iterable[Words]:
    yield (
        trn("Said in the last {days} day in game {game}:", "Said in the last {days} days in game {game}:")
        if kept.talk
        else trn(
            "Nothing was said in the last {days} day in game {game}.",
            "Nothing was said in the last {days} days in game {game}.",
        )
    ).filled(days=kept.kept_days, game=game)
    for line in kept.talk:
        speaker = line.name if line.side else tr("{name}, watching", name=line.name)
        yield f"  {moment(line.at_ms)}  {speaker}: {line.text}"
    if kept.more:
        yield tr("`talk {game} before {line}` shows earlier talk.", game=game, line=kept.talk[0].number)


async def _block(session: LineSession, name: str) -> Reply:
    if not name:
        return Reply([Worded(await session.call(ListBlocked()), _blocked_lines)])
    done = await session.call(Block(without_prefix(name)))
    return Reply([Text(tr("You have blocked {name}. `unblock {name}` undoes that.", name=done.id))])


def _blocked_lines(listed: Blocked) -> Iterable[Words]:
    names = all_of(listed.blocked)
    yield tr("You have blocked {names}.", names=names) if names else tr("You have blocked nobody.")


async def _unblock(session: LineSession, name: str) -> Reply:
    if not name:
        raise misuse(_UNBLOCK.usage)
    done = await session.call(Block(without_prefix(name), blocked=False))
    return Reply([Text(tr("{name} is not blocked.", name=done.id))])


async def _report(session: LineSession, arguments: str) -> Reply:
    word, _, text = arguments.partition(" ")
    game = read_number(word, _REPORT.usage)
    return Reply([Worded(await session.call(Report(game, text.strip())), _report_lines, game)])


def _report_lines(made: ReportMade, game: int) -> Iterable[Words]:
    if made.has_organisers:
        yield tr("The teachers and organisers are asked to look at game {game}.", game=game)
    else:
        yield tr("Game {game} is reported, but there is no organiser yet.", game=game)


@lines_of.register
def _talked(event: events.Said) -> Iterable[Words]:
    yield tr("{name} says: {text}", name=event.name, text=event.text)


@lines_of.register
def _talk_missed(event: events.TalkMissed) -> Iterable[Words]:
    for each in event.lines:
        yield tr("In game {game}, {name} said: {text}", game=each.game, name=each.name, text=each.text)
    if event.more:
        yield tr("More was said earlier. `talk NUMBER` shows all of a game's talk.")


TABLE = (
    Command(TALK, _SAY, _say),
    Command(TALK, _TALK, _talk),
    Command(TALK, _BLOCK, _block),
    Command(TALK, _UNBLOCK, _unblock),
    Command(TALK, _REPORT, _report),
)
