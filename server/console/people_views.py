"""People, the ladder and the room, as lines for people and fields for programs."""

from collections.abc import Sequence

from server.console.times import moment, until
from server.games.match.results import NAME_OF_SIDE
from server.games.text import counted
from server.games.views import Style, Text, View
from server.play.directory import PlayerPage
from server.play.organising.room import Seen
from server.play.wall import Board
from server.store.careers import MOST_RATINGS, PlayedGame
from server.store.groups import Group
from server.store.open_matches import OpenMatch
from server.store.people import Person
from server.store.ratings import LadderEntry
from server.store.users import shown_end


def with_real_name(name: str, real_name: str | None, *, is_bot: bool = False) -> str:
    remarks = ", ".join(filter(None, [real_name, "bot" if is_bot else None]))
    return f"{name} ({remarks})" if remarks else name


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
    about = [f"rated {person.rating}", "online" if page.is_online else "away", *_remarks(person)]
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
    fields = _person_fields(person, page.is_online, page.groups)
    fields["rating_history_full"] = len(rated) == MOST_RATINGS
    played = [*map(_played_fields, games)]
    return Text(*lines, **fields, record=record._asdict(), rating_history=history[::-1], games=played, more=page.more)


def room(seen: Seen) -> View:
    lines, people = [], []
    for each in seen.seated:
        person, waits = each.person, [(match, _waits_for(match, seen)) for match in each.matches]
        games = [*(_open_line(*wait) for wait in waits), *["and more"] * each.has_more_matches]
        about = ", ".join([each.doing, *games, *_remarks(person)])
        lines.append(f"  {person.rating!s:5}  {with_real_name(person.user.name, person.profile.real_name)}: {about}")
        fields = _person_fields(person, each.is_online, seen.groups[person.user.id])
        fields |= {"doing": each.doing, "free": not each.bound_by, "has_password": person.has_password}
        fields |= {"games": [_open_fields(*wait) for wait in waits], "more_games": each.has_more_matches}
        people.append(fields)
    if seen.more:
        lines.append("There are more people. `room GROUP` shows all of a group.")
    heading = f"{counted(len(people), 'person', 'people')}, {sum(each.is_online for each in seen.seated)} online:"
    return Text(heading, *lines, people=people, more=seen.more)


def wall(boards: Sequence[Board], more: bool = False) -> View:
    lines = [
        f"  {board.game.number}  {' - '.join(board.match.info.players)}: {_how_it_stands(board)}" for board in boards
    ]
    if more:
        lines.append("More games are unfinished. `watch` lists them all.")
    heading = "`watch NUMBER` follows one of these games:" if boards else "No game is running."
    return Text(heading, *lines, boards=[*map(_board_fields, boards)], more=more)


def _how_it_stands(board: Board) -> str:
    if board.result:
        return board.result.outcome
    clocks = [line.partition(": ")[2] for line in board.match.lines(Style.PLAIN)[:2]] if board.match.clocks else []
    return ", ".join([*clocks, "paused" if board.match.paused else f"{NAME_OF_SIDE[board.match.turn]} to move"])


def _board_fields(board: Board) -> dict[str, object]:
    match, game = board.match.fields(), board.game
    fields = {name: match[name] for name in ("players", "turn", "clocks", "running", "paused")}
    result = board.result and board.result.outcome
    return {"game": game.number, "kind": game.kind, "step": game.step, **fields, **board.position, "result": result}


def _person_fields(person: Person, is_online: bool, groups: Sequence[Group]) -> dict[str, object]:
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


def _remarks(person: Person) -> list[str]:
    profile = person.profile
    remarks = [
        profile.is_organiser and "organiser",
        profile.is_bot and "bot",
        profile.is_muted and f"muted{until(profile.muted_until_ms)}",
        profile.is_suspended and f"suspended{until(profile.suspended_until_ms)}",
    ]
    return [remark for remark in remarks if remark]


def _waits_for(match: OpenMatch, seen: Seen) -> list[str]:
    present = seen.sides_present.get(match.number, (0, 1))
    return [name for side, name in enumerate(match.players) if side not in present]


def _open_line(match: OpenMatch, waits_for: Sequence[str]) -> str:
    remark = f"waits for {' and '.join(waits_for)}" if waits_for else match.paused and "paused"
    return f"game {match.number} ({remark})" if remark else f"game {match.number}"


def _open_fields(match: OpenMatch, waits_for: Sequence[str]) -> dict[str, object]:
    fields = {"game": match.number, "kind": match.kind, "players": match.players}
    return fields | {"has_clock": match.has_clock, "paused": match.paused, "waits_for": waits_for}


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
