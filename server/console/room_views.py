"""The room and the wall, in lines."""

from collections.abc import Sequence

from server.console.messages import WordedEvent
from server.console.people_views import person_fields, remarks, with_real_name
from server.games.match.results import NAME_OF_SIDE
from server.games.text import counted
from server.games.views import Style, Text, View
from server.play import events
from server.play.organising.room import Seen
from server.play.wall import Board
from server.store.open_matches import OpenMatch


def room(seen: Seen) -> View:
    lines, people = [], []
    for each in seen.seated:
        person, waits = each.person, [(match, _waits_for(match, seen)) for match in each.matches]
        games = [*(_open_line(*wait) for wait in waits), *["and more"] * each.has_more_matches]
        about = ", ".join([each.doing, *games, *remarks(person)])
        lines.append(f"  {person.rating!s:5}  {with_real_name(person.user.name, person.profile.real_name)}: {about}")
        fields = person_fields(person, each.is_online, seen.groups[person.user.id])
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


def _waits_for(match: OpenMatch, seen: Seen) -> list[str]:
    present = seen.sides_present.get(match.number, (0, 1))
    return [name for side, name in enumerate(match.players) if side not in present]


def _open_line(match: OpenMatch, waits_for: Sequence[str]) -> str:
    remark = f"waits for {' and '.join(waits_for)}" if waits_for else match.paused and "paused"
    return f"game {match.number} ({remark})" if remark else f"game {match.number}"


def _open_fields(match: OpenMatch, waits_for: Sequence[str]) -> dict[str, object]:
    fields = {"game": match.number, "kind": match.kind, "players": match.players}
    return fields | {"has_clock": match.has_clock, "paused": match.paused, "waits_for": waits_for}


def event(event: events.Event) -> WordedEvent | None:
    match event:
        case events.Announced(by, text):
            return WordedEvent("announcement", [Text(f"{by} announces: {text}", announcement={"by": by, "text": text})])
        case events.Reported(game, by, text):
            line = f"{by} reports game {game}{f': {text}' if text else '.'}"
            return WordedEvent("report", [Text(line, report={"game": game, "by": by, "text": text})])
    return None
