"""Keeping games: setting aside, listing, naming, loading and deleting. And each kind's commands for its shelf."""

from collections.abc import Mapping
from functools import partial

from server.console import game_lists, views
from server.console.commands.command import Command
from server.console.filters import read_listing
from server.console.fronts import Fronts
from server.console.messages import Reply
from server.console.session import ExpectedStep, Session
from server.console.topics import BASICS, topic_of
from server.games.actions import Offer, Propose
from server.games.interface import Game, Manual, ShelfCommand
from server.games.refusal import Code, Refusal
from server.games.views import Text
from server.play.events import Stepped
from server.play.library import Library
from server.play.people.accounts import Accounts
from server.play.people.actor import LONG
from server.play.reasons import Reason
from server.play.teaching.packs import Packs

_ADJOURN = Manual(
    "adjourn [alone]",
    "set the game aside, to go on with it later",
    """\
Between two players this is an offer, and once both have made it the clocks
stop until both have loaded the game. `adjourn alone` asks nobody, and stops
no clock.""",
)
_GAMES = Manual(
    "games [all]",
    "list your unfinished games, or all of them",
    """\
The newest come first. `games before NUMBER` goes on with a long list.
Filters search all of your games, as in `games opponent:bob result:won`:
  opponent:TEXT  part of the other player's name, or of either if imported
  name:TEXT      part of its name or title. Put "quotes" round several words
  result:WORD    won, lost, drawn, 1-0, 0-1 or unfinished
  date:DATE      2024, 2024-05 or 2024-05-31. from: and to: give a range
  zone:+02:00    where those days begin and end, if not in UTC
  kind:GAME      such as chess""",
)


class KeepingCommands:
    def __init__(
        self,
        kinds: Mapping[str, type[Game]],
        packs: Packs,
        library: Library,
        accounts: Accounts,
        fronts: Fronts,
    ) -> None:
        self._kinds = kinds
        self._packs = packs
        self._library = library
        self._accounts = accounts
        self._fronts = fronts
        self.table = [
            Command(BASICS, _ADJOURN, self._adjourn),
            Command(BASICS, _GAMES, self._games),
            Command(BASICS, Manual("save [NAME]", "name the game; every step is saved anyway"), self._save),
            Command(BASICS, Manual("load NUMBER|NAME", "bring one of your games to the front"), self._load),
            Command(BASICS, Manual("delete NUMBER", "delete one of your games for good"), self._delete),
        ]
        self.shelf_table = [
            Command(topic_of(game), each.manual, partial(self._look_at_shelf, kind, each))
            for kind, game in kinds.items()
            for each in game.shelf_commands
        ]

    async def _adjourn(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply | Stepped:
        if arguments.lower() not in ("", "alone"):
            raise Refusal(Code.BAD_ARGUMENT, "say `adjourn`, or `adjourn alone` to leave a game between two as it runs")
        await session.check(expected)
        game = session.require_front().game
        if session.watching:
            raise Reason.NO_SEAT.refusal(game=game.number)
        if (game.between_two or session.is_on_the_clock) and not (game.result or arguments):
            return await session.act(Propose(Offer.ADJOURN), expected)
        await self._accounts.set_front(session.actor, None)
        reply = Reply([(views.clock_warning if session.is_on_the_clock else views.set_aside)(game.number)])
        session.leave_front()
        return reply

    async def _games(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply:
        finished_too, before, search, filters = read_listing(arguments, self._kinds)
        if search:
            games, more = await self._library.search(session.actor, search, before)
            return Reply([game_lists.found_games(games, more, session.front_number, filters)])
        games, more = await self._library.newest(session.actor, finished_too=finished_too, before=before)
        return Reply([game_lists.own_games(games, more, session.front_number, finished_too=finished_too)])

    async def _save(self, session: Session, name: str, expected: ExpectedStep | None) -> Reply:
        await session.check(expected)
        game = session.require_front().game.number
        return Reply([views.saved(game, await self._library.rename(session.actor, game, name))])

    async def _load(self, session: Session, number_or_name: str, expected: ExpectedStep | None) -> Reply:
        if not number_or_name:
            raise Refusal(Code.BAD_ARGUMENT, "load which game? Give its number or name; `games` lists them")
        game = await self._library.find(session.actor, number_or_name)
        return Reply([views.in_front(game), *await self._fronts.load(session, game)])

    async def _delete(self, session: Session, number: str, expected: ExpectedStep | None) -> Reply:
        if not number.isdecimal():
            raise Refusal(Code.BAD_ARGUMENT, "delete which game? Give its number; `games all` lists them")
        await session.check(expected)
        game = await self._library.find(session.actor, number)
        await self._library.delete(session.actor, game)
        if session.front_number == game:
            session.leave_front()
        return Reply([Text(f"Game {game} is deleted.")])

    async def _look_at_shelf(
        self, kind: str, command: ShelfCommand, session: Session, arguments: str, expected: ExpectedStep | None
    ) -> Reply:
        bests = await self._library.bests(session.actor, kind)
        shelf = await self._packs.shelf(kind, arguments)
        return Reply(await session.actor.runner_for(LONG).run(command.run, shelf, bests, arguments))
