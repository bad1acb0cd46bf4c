"""Keeping games: setting aside, naming, loading and deleting. And each kind's commands for its shelf."""

from collections.abc import Iterable, Sequence
from functools import partial

from server.console import views
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import BASICS, topic_of
from server.games.actions import Offer, Propose
from server.games.interface import Game, Manual
from server.games.refusal import Code, Refusal
from server.games.text import whole_number
from server.games.views import Text
from server.play.events import Stepped
from server.play.reasons import Reason
from server.protocol.saved_games import Delete, Leave, Load, LookAtShelf, Save
from server.words import tr

_ADJOURN = Manual(
    "adjourn [alone]",
    tr("set the game aside, to go on with it later"),
    tr(
        "Between two players this is an offer, and once both have made it the clocks stop until both have loaded the "
        "game. `adjourn alone` asks nobody, and stops no clock."
    ),
)


async def _adjourn(session: LineSession, arguments: str) -> Reply | Stepped:
    if arguments.lower() not in ("", "alone"):
        message = tr("Say `adjourn`, or `adjourn alone` to leave a game between two as it runs.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    await session.check_guard()
    game = session.require_front().game
    if session.watching:
        raise Reason.NO_SEAT.refusal(game=game.number)
    if (game.between_two or session.is_on_the_clock) and not (game.result or arguments):
        return await session.act(Propose(Offer.ADJOURN))
    shown = (views.clock_warning if session.is_on_the_clock else views.set_aside)(game.number)
    await session.call(Leave())
    return Reply([shown])


async def _save(session: LineSession, name: str) -> Reply:
    await session.check_guard()
    game = session.require_front().game.number
    return views.saved(await session.call(Save(game, name)), game)


async def _load(session: LineSession, number_or_name: str) -> Reply:
    if not number_or_name:
        raise Refusal(Code.BAD_ARGUMENT, tr("Load which game? Give its number or name. `games` lists them."), "usage")
    return views.brought(await session.call(Load(number_or_name)))


async def _delete(session: LineSession, number: str) -> Reply:
    if not number.isdecimal():
        raise Refusal(Code.BAD_ARGUMENT, tr("Delete which game? Give its number. `games all` lists them."), "usage")
    await session.check_guard()
    if (game := whole_number(number)) is None:
        raise Reason.NO_OWN_GAME.refusal(wanted=number)
    await session.call(Delete(game))
    return Reply([Text(tr("Game {game} is deleted.", game=game))])


async def _look(kind: str, command: str, session: LineSession, arguments: str) -> Reply:
    return Reply(await session.call(LookAtShelf(kind, command, arguments)))


def shelf_table(games: Iterable[type[Game]]) -> Sequence[Command]:
    return [
        Command(topic_of(game), each.manual, partial(_look, game.kind, each.manual.name))
        for game in games
        for each in game.shelf_commands
    ]


TABLE = (
    Command(BASICS, _ADJOURN, _adjourn),
    Command(BASICS, Manual("save [NAME]", tr("name the game; every step is saved anyway")), _save),
    Command(BASICS, Manual("load NUMBER|NAME", tr("bring one of your games to the front")), _load),
    Command(BASICS, Manual("delete NUMBER", tr("delete one of your games for good")), _delete),
)
