"""Who is online, players and the ladder, as lines."""

from collections.abc import Iterable

from server.console.arguments import as_word
from server.console.room_views import lasting
from server.games.customs import all_of, day_at, one_of
from server.protocol.club import Ladder, LadderGroups, Online, OnlineBots, PlayerProfile, PlayersGames
from server.store.users import Role
from server.words import Words, joined, tr, trn

_ROLES = {Role.ORGANISER: tr("organiser"), Role.TEACHER: tr("teacher"), Role.BOT: tr("bot")}


def with_real_name(name: str, real_name: str | None, *, is_bot: bool = False) -> str:
    found = ", ".join(filter(None, [real_name, str(_ROLES[Role.BOT]) if is_bot else None]))
    return f"{name} ({found})" if found else name


def online(listed: Online) -> Iterable[Words]:
    yield trn("{count} user online:", "{count} users online:", count=listed.count)
    for each in listed.online:
        name = with_real_name(each.name, each.real_name, is_bot=each.bot)
        yield f"  {tr('{name}, playing game {game}', name=name, game=each.playing) if each.playing else name}"
    if listed.more:
        yield f"  {trn('and {count} more', 'and {count} more', count=listed.count - len(listed.online))}"


def bots(listed: OnlineBots) -> Iterable[Words]:
    if not listed.online_bots:
        yield tr("No bot is online.")
        return
    yield tr("These bots are online; `challenge ID 5+3` asks one for a game:")
    yield from (f"  {_rating(each.rating, each.provisional):5}  {each.name}" for each in listed.online_bots)
    if listed.more:
        yield f"  {tr('and more')}"


def ladder(page: Ladder, group: str | None, command: str) -> Iterable[Words]:
    if not page.ladder:
        yield tr("Nobody has a rating yet. `challenge ID 5+3 rated` plays for one.")
        return
    heading = tr("The ladder.") if group is None else tr("The ladder of {group}.", group=group)
    yield joined(" ", [heading, tr("A ? marks a rating that is still provisional.")])
    for each in page.ladder:
        name = with_real_name(each.name, each.real_name, is_bot=each.bot)
        games = trn("{count} game", "{count} games", count=each.games)
        yield f"{each.place:4}  {_rating(each.rating, each.provisional):5}  {name}, {games}"
    if page.more:
        yield tr("`{command} after {place}` lists the next places.", command=command, place=page.places_after)


def ladder_groups(listed: LadderGroups, chosen: str | None) -> Iterable[Words]:
    if listed.groups and not chosen:
        yield tr("`ladder GROUP` narrows it to {groups}.", groups=one_of(map(as_word, listed.groups)))


def profile(player: PlayerProfile) -> Iterable[Words]:
    about = [
        tr("rated {rating}", rating=_rating(player.rating, player.provisional)),
        tr("online") if player.online else tr("away"),
        _ROLES.get(player.role),
        lasting(player.muted, tr("muted"), tr("muted until {time} UTC")) if player.muted else None,
        lasting(player.suspended, tr("suspended"), tr("suspended until {time} UTC")) if player.suspended else None,
    ]
    yield f"{with_real_name(player.id, player.real_name)}: {joined(', ', filter(None, about))}."
    if player.groups:
        yield tr("In the groups {groups}.", groups=all_of(player.groups))


def played(listed: PlayersGames, name: str) -> Iterable[Words]:
    tally = listed.record
    yield tr(
        "Against others: {won} won, {drawn} drawn, {lost} lost.", won=tally.won, drawn=tally.drawn, lost=tally.lost
    )
    for game in listed.games:
        title = joined(", ", [f"{game.white} - {game.black}", *game.details])
        gain = f", {change.after - change.before:+}" if (change := game.rating_change) else ""
        outcome = game.result or tr("unfinished")
        yield f"  {game.game}  {day_at(game.started_ms)}  {title}: {outcome}{gain}"
    if listed.more:
        yield tr("`player {name} before {game}` lists older games.", name=name, game=listed.games[-1].game)


def _rating(rating: int, is_provisional: bool) -> str:
    return f"{rating}{'?' * is_provisional}"
