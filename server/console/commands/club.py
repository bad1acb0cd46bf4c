"""Life round the boards: who is here, watching, the players, and the ladder."""

import re

from server.console import game_lists, people_views, views
from server.console.arguments import read_group_or_all, read_page, without_prefix
from server.console.commands.command import Command
from server.console.filters import read_listing
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import BASICS, CLUB
from server.games.interface import Manual
from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.games.views import Text, View, Worded
from server.protocol.caller import Caller
from server.protocol.club import ListBots, ListLadderGroups, ListOnline, ListPlayersGames, ReadLadder, ReadPlayer
from server.protocol.game_lists import ListGames, ListRunningGames
from server.protocol.saved_games import Unwatch, Watch
from server.words import joined, tr

_PLAYER = Manual(
    "player [ID]",
    tr("show someone's rating, record and games against others"),
    tr("Games played alone stay private. `player ID before NUMBER` lists older games."),
)
_LADDER = Manual(
    "ladder [GROUP] [-bots]",
    tr("show a group's ladder, or leave the bots out"),
    tr("With `after PLACE` at its end, it goes on with a long ladder."),
)
_FILTERS = {
    "opponent:TEXT": tr("part of the other player's name, or of either if imported"),
    "name:TEXT": tr('part of its name or title. Put "quotes" round several words'),
    "result:WORD": tr("`won`, `lost`, `drawn`, `1-0`, `0-1` or `unfinished`"),
    "date:DATE": tr("2024, 2024-05 or 2024-05-31. `from:` and `to:` give a range"),
    "zone:+02:00": tr("where those days begin and end, if not in UTC"),
    "kind:GAME": tr("such as `chess`"),
}
_GAMES = Manual(
    "games [all]",
    tr("list your unfinished games, or all of them"),
    joined(
        "\n",
        [
            tr("The newest come first. `games before NUMBER` goes on with a long list."),
            tr("Filters search all of your games, as in `games opponent:bob result:won`:"),
            *(joined("", [f"  {usage:15}", meaning]) for usage, meaning in _FILTERS.items()),
        ],
    ),
)
_AFTER_A_PLACE = re.compile(r"(?:^| )after ([0-9]{1,9})$", re.IGNORECASE)


async def _games(session: LineSession, arguments: str) -> Reply:
    request, filters = read_listing(arguments)
    listed = await session.call(request)
    return Reply([Worded(listed, game_lists.own_games, session.front_number, request.finished_too, filters)])


async def _who(session: LineSession, _: str) -> Reply:
    return Reply([Worded(await session.call(ListOnline()), people_views.online)])


async def _bots(session: LineSession, _: str) -> Reply:
    return Reply([Worded(await session.call(ListBots()), people_views.bots)])


async def _watch(session: LineSession, arguments: str) -> Reply:
    words = arguments.lower().split()
    number = whole_number(words[-1]) if words else None
    if words and (number is None or words[:-1] not in ([], ["before"])):
        message = tr('"{text}" is no game number. `watch` alone lists the games.', text=shortened(arguments))
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    if number is None or len(words) > 1:
        return Reply([Worded(await session.call(ListRunningGames(number)), game_lists.running_games)])
    shown = await session.call(Watch(number))
    if shown.snapshot.side is not None:
        return views.brought(shown, tr("Game {game} is yours, and in front.", game=number))
    return views.brought(shown, tr("You are watching game {game}. `unwatch` stops.", game=number))


async def _unwatch(session: LineSession, _: str) -> Reply:
    if not session.watching:
        raise Refusal(Code.NO_GAME, tr("You are not watching a game."), "not-watching")
    back = views.resumed(await session.call(Unwatch()))
    return Reply([Text(tr("You have stopped watching.")), *back.views], back.front)


async def _player(session: LineSession, arguments: str) -> Reply:
    name, _, rest = arguments.partition(" ")
    before = read_page(rest, _PLAYER.usage)
    player = await session.call(ReadPlayer(without_prefix(name)))
    games = await session.call(ListPlayersGames(player.id, before))
    return Reply([Worded(player, people_views.profile), Worded(games, people_views.played, player.id)])


async def _top(session: LineSession, _: str) -> Reply:
    return Reply([Worded(await session.call(ReadLadder(with_own_place=True)), people_views.ladder, None, "ladder")])


async def _ladder(session: LineSession, arguments: str) -> Reply:
    after = _AFTER_A_PLACE.search(arguments)
    which = arguments[: after.start()].strip() if after else arguments
    rest, _, last = which.rpartition(" ")
    bots = last.lower() != "-bots"
    group = read_group_or_all(which if bots else rest.strip(), _LADDER.usage)
    page = await session.call(ReadLadder(group, bots, int(after[1]) if after else 0, with_own_place=True))
    shown = Worded(page, people_views.ladder, group, f"ladder {which}".strip())
    return Reply([shown, Worded(await session.call(ListLadderGroups()), people_views.ladder_groups, group)])


TABLE = (
    Command(BASICS, _GAMES, _games),
    Command(CLUB, Manual("who", tr("list who is online")), _who),
    Command(CLUB, Manual("bots", tr("list the bots that are online")), _bots),
    Command(CLUB, Manual("watch [NUMBER]", tr("list the running games, or follow one")), _watch),
    Command(CLUB, Manual("unwatch", tr("stop following it")), _unwatch),
    Command(CLUB, _PLAYER, _player),
    Command(CLUB, Manual("top", tr("show the ladder")), _top),
    Command(CLUB, _LADDER, _ladder),
)


async def unfinished_games(caller: Caller) -> View:
    return Worded(await caller.call(ListGames()), game_lists.own_games, caller.game.number if caller.game else None)
