"""The commands at the board. They need only the session, which has the game in front."""

from server.console import views
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import BASICS, OFFERS
from server.games.actions import Abort, ClaimWin, End, Offer, Propose, Resign
from server.games.interface import Manual
from server.games.refusal import Code, Refusal
from server.games.views import Text
from server.play.events import Stepped
from server.protocol.playing import PlayersAction, Show
from server.words import tr


async def _board(session: LineSession, _: str) -> Reply:
    return views.board(await session.call(Show(session.require_front().game.number)))


async def _status(session: LineSession, _: str) -> Reply:
    return views.status(await session.call(Show(session.require_front().game.number, "status")))


async def _history(session: LineSession, _: str) -> Reply:
    seen = await session.call(Show(session.require_front().game.number, "history"))
    return Reply([*seen.views, seen.result] if seen.result else seen.views, seen.game)


async def _end(session: LineSession, _: str) -> Reply | Stepped:
    if not await session.front_is_running(session.guard):
        return Reply([Text(tr("No game is running. Goodbye."))], bye=True)
    return await session.act(End())


async def _draw(session: LineSession, _: str) -> Reply | Stepped:
    """Solo chess has a `draw` of its own, which comes first."""
    if not (session.front and session.front.game.match):
        await session.check_guard()
        session.require_front()
        raise Refusal(Code.NO_GAME, tr("`draw` needs a game of chess in front, or one against someone."), "no-draws")
    return await session.act(Propose(Offer.DRAW))


def _doing(action: PlayersAction, manual: Manual) -> Command:
    return Command(OFFERS, manual, lambda session, _: session.act(action))


_TAKEBACK = Manual(
    "takeback",
    tr("ask to take your last move back, or agree to it"),
    tr("The offer lapses with the next move. Offers of `draw` and `adjourn` lapse when the opponent moves instead."),
)

_CLAIM = Manual(
    "claim",
    tr("win if your opponent has left a clocked game"),
    tr("They have 30 seconds to come back, or a tenth of the base time if that is more."),
)

TABLE = (
    Command(BASICS, Manual("board", tr("show the game in front")), _board),
    Command(BASICS, Manual("status", tr("show its number, step count, scores and result")), _status),
    Command(BASICS, Manual("history", tr("show what has been played")), _history),
    Command(BASICS, Manual("end", tr("end the running game for good; with none running, leave")), _end),
    Command(OFFERS, Manual("draw", tr("offer a draw, or agree to it")), _draw),
    _doing(Resign(), Manual("resign", tr("give up the game"))),
    _doing(Abort(), Manual("abort", tr("call the game off, before both sides have moved"))),
    _doing(Propose(Offer.TAKEBACK), _TAKEBACK),
    _doing(ClaimWin(), _CLAIM),
)
