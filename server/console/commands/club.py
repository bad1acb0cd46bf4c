"""Life round the boards: who is here, watching, the players, and the ladder."""

import re
from collections.abc import Mapping, Sequence

from server.console import game_lists, people_views, views
from server.console.arguments import as_word, read_group_or_all, read_page, without_prefix
from server.console.commands.command import Command
from server.console.filters import read_listing
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.console.topics import BASICS, CLUB
from server.games.interface import Game, Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, fold, whole_number
from server.games.views import Text, View
from server.play.app import App
from server.play.directory import Directory, LadderPage
from server.play.library import Library
from server.play.people.accounts import read_user
from server.protocol.caller import Caller
from server.protocol.keeping import Unwatch, Watch
from server.store.users import Profile
from server.words import tr

_PLAYER = Manual(
    "player [ID]",
    "show someone's rating, record and games against others",
    "Games played alone stay private. `player ID before NUMBER` lists older games.",
)
_LADDER = Manual(
    "ladder [GROUP] [-bots]",
    "show a group's ladder, or leave the bots out",
    "With `after PLACE` at its end, it goes on with a long ladder.",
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
_MOST_BOTS_LISTED = 200
_AFTER_A_PLACE = re.compile(r"(?:^| )after ([0-9]{1,9})$", re.IGNORECASE)


class ClubCommands:
    def __init__(self, directory: Directory, library: Library, kinds: Mapping[str, type[Game]]) -> None:
        self._directory = directory
        self._library = library
        self._kinds = kinds
        self.table = [
            Command(BASICS, _GAMES, self._games),
            Command(CLUB, Manual("who", "list who is online"), self._who),
            Command(CLUB, Manual("bots", "list the bots that are online"), self._bots),
            Command(CLUB, Manual("watch [NUMBER]", "list the running games, or follow one"), self._watch),
            Command(CLUB, Manual("unwatch", "stop following it"), self._unwatch),
            Command(CLUB, _PLAYER, self._player),
            Command(CLUB, Manual("top", "show the ladder"), self._top),
            Command(CLUB, _LADDER, self._ladder),
        ]

    async def _who(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        count, first = await self._directory.online()
        people = await self._directory.people(session.actor, [fold(name) for name, _ in first])
        lines, online = [], []
        for name, game in first:
            profile = people[fold(name)].profile if fold(name) in people else Profile()
            shown = people_views.with_real_name(name, profile.real_name, is_bot=profile.is_bot)
            lines.append(f"  {shown}{f', playing game {game}' if game else ''}")
            online.append({"name": name, "real_name": profile.real_name, "bot": profile.is_bot, "playing": game})
        if count > len(first):
            lines.append(f"  and {count - len(first)} more")
        return Reply(
            [Text(f"{counted(count, 'user')} online:", *lines, online=online, count=count, more=count > len(first))]
        )

    async def _bots(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        bots, more = await self._directory.online_bots(session.actor, _MOST_BOTS_LISTED)
        heading = "These bots are online; `challenge ID 5+3` asks one for a game:" if bots else "No bot is online."
        fields = [{"name": each.user.name, "rating": round(each.rating.rating)} for each in bots]
        lines = [*(f"  {each.rating!s:5}  {each.user.name}" for each in bots), *["  and more"] * more]
        return Reply([Text(heading, *lines, online_bots=fields, more=more)])

    async def _watch(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        words = arguments.lower().split()
        number = whole_number(words[-1]) if words else None
        if words and (number is None or words[:-1] not in ([], ["before"])):
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(arguments)} is no game number; `watch` alone lists the games")
        if number is None or len(words) > 1:
            return Reply([game_lists.running_games(await self._library.running(number))])
        shown = await session.call(Watch(number))
        if shown.snapshot.side is not None:
            return views.brought(shown, tr("Game {game} is yours, and in front.", game=number))
        return views.brought(shown, tr("You are watching game {game}. `unwatch` stops.", game=number))

    async def _games(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        finished_too, before, search, filters = read_listing(arguments, self._kinds)
        if search:
            games, more = await self._library.search(session.actor, search, before)
            return Reply([game_lists.found_games(games, more, session.front_number, filters)])
        games, more = await self._library.newest(session.actor, finished_too=finished_too, before=before)
        return Reply([game_lists.own_games(games, more, session.front_number, finished_too=finished_too)])

    async def _unwatch(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        if not session.watching:
            raise Refusal(Code.NO_GAME, "you are not watching a game")
        back = views.resumed(await session.call(Unwatch()))
        return Reply([Text(tr("You have stopped watching.")), *back.views], back.front)

    async def _top(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        page = await self._directory.ladder(session.actor)
        return Reply([people_views.ladder(page.entries), _how_to_go_on(page, "ladder")])

    async def _ladder(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        after = _AFTER_A_PLACE.search(arguments)
        which = arguments[: after.start()].strip() if after else arguments
        rest, _, last = which.rpartition(" ")
        bots = last.lower() != "-bots"
        actor, group = session.actor, read_group_or_all(which if bots else rest.strip(), _LADDER.usage)
        page = await self._directory.ladder(actor, group, bots=bots, after=int(after[1]) if after else 0)
        if after and not page.entries:
            raise Refusal(Code.BAD_ARGUMENT, f"the ladder has no place after {after[1]}")
        shown = people_views.ladder(page.entries, "The ladder." if group is None else f"The ladder of {group}.")
        names = [each.name for each in await self._directory.groups_seen_by(actor)]
        choice = [f"`ladder GROUP` narrows it to {', '.join(map(as_word, names))}."] if names and not group else []
        return Reply([shown, _how_to_go_on(page, f"ladder {which}".strip()), Text(*choice, groups=names)])

    async def _player(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        name, _, rest = arguments.partition(" ")
        user, before = read_user(without_prefix(name)) if name else session.actor.user, read_page(rest, _PLAYER.usage)
        return Reply([people_views.player(await self._directory.player(session.actor, user, before))])


def _how_to_go_on(page: LadderPage, command: str) -> View:
    if page.next_after is None:
        return Text(more=False)
    return Text(f"`{command} after {page.next_after}` lists the next places.", more=True, places_after=page.next_after)


def table(app: App) -> Sequence[Command]:
    return ClubCommands(app.directory, app.library, app.kinds).table


async def unfinished_games(app: App, caller: Caller) -> View:
    games, more = await app.library.newest(caller.actor)
    return game_lists.own_games(games, more, caller.game.number if caller.game else None)
