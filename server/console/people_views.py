"""People, the ladder and the room, as lines for people and fields for programs."""

from collections.abc import Sequence

from server.console.times import moment, until
from server.games.match.results import NAME_OF_SIDE
from server.games.text import counted
from server.games.views import Text, View
from server.play.directory import PlayerPage
from server.store.careers import MOST_RATINGS, PlayedGame
from server.store.groups import Group
from server.store.people import Person
from server.store.ratings import LadderEntry
from server.store.users import shown_end


def with_real_name(name: str, real_name: str | None, *, is_bot: bool = False) -> str:
    found = ", ".join(filter(None, [real_name, "bot" if is_bot else None]))
    return f"{name} ({found})" if found else name


def ladder(entries: Sequence[tuple[int, LadderEntry]], heading: str = "The ladder.") -> View:
    if not entries:
        return Text("Nobody has a rating yet. `challenge ID 5+3 rated` plays for one.", ladder=[])
    lines = [
        f"{place:4}  {each.rating!s:5}  {with_real_name(each.name, each.real_name, is_bot=each.is_bot)}, "
        f"{counted(each.games, 'game')}"
        for place, each in entries
    ]
    fields = [
        {
            "place": place,
            "name": each.name,
            "real_name": each.real_name,
            "bot": each.is_bot,
            "rating": round(each.rating.rating),
            "provisional": each.rating.provisional,
            "games": each.games,
        }
        for place, each in entries
    ]
    return Text(f"{heading} A ? marks a rating that is still provisional.", *lines, ladder=fields)


def player(page: PlayerPage) -> View:
    person, (record, rated, games) = page.person, page.career
    about = [f"rated {person.rating}", "online" if page.is_online else "away", *remarks(person)]
    lines = [
        f"{with_real_name(person.user.name, person.profile.real_name)}: {', '.join(about)}.",
        f"Against others: {record.won} won, {record.drawn} drawn, {record.lost} lost.",
        *([f"In the groups {', '.join(group.name for group in page.groups)}."] if page.groups else []),
        *map(_played_line, games),
        *([f"`player {person.user.name} before {games[-1].number}` lists older games."] if page.more else []),
    ]
    # Back from today's rating, so that a corrected result moves all that came after it.
    rating, history = round(person.rating.rating), []
    for game in rated:
        history.append({"game": game.number, "at_ms": game.started_ms, "before": rating - game.gain, "after": rating})
        rating -= game.gain
    fields = person_fields(person, page.is_online, page.groups)
    fields["rating_history_full"] = len(rated) == MOST_RATINGS
    played = [*map(_played_fields, games)]
    return Text(*lines, **fields, record=record._asdict(), rating_history=history[::-1], games=played, more=page.more)


def person_fields(person: Person, is_online: bool, groups: Sequence[Group]) -> dict[str, object]:
    profile = person.profile
    return {
        "id": person.user.name,
        "real_name": profile.real_name,
        "role": profile.role,
        "online": is_online,
        "rating": round(person.rating.rating),
        "provisional": person.rating.provisional,
        "groups": [group.name for group in groups],
        "muted": {"until_ms": shown_end(profile.muted_until_ms)} if profile.is_muted else None,
        "suspended": {"until_ms": shown_end(profile.suspended_until_ms)} if profile.is_suspended else None,
    }


def remarks(person: Person) -> list[str]:
    profile = person.profile
    found = [
        profile.is_organiser and "organiser",
        profile.is_bot and "bot",
        profile.is_muted and f"muted{until(profile.muted_until_ms)}",
        profile.is_suspended and f"suspended{until(profile.suspended_until_ms)}",
    ]
    return [remark for remark in found if remark]


def _played_line(game: PlayedGame) -> str:
    change = f", {game.change.after - game.change.before:+}" if game.change else ""
    return f"  {game.number}  {moment(game.started_ms)[:10]}  {game.title}: {game.outcome or 'unfinished'}{change}"


def _played_fields(game: PlayedGame) -> dict[str, object]:
    return {
        "game": game.number,
        "kind": game.kind,
        "white": game.players[0],
        "black": game.players[1],
        "side": NAME_OF_SIDE[game.side],
        "started_ms": game.started_ms,
        "result": game.outcome,
        "rating_change": game.change and game.change._asdict(),
    }
