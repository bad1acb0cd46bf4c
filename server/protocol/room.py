"""The room and the wall: who is doing what, and their boards."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from infra.clock import calendar_ms
from server.play import topics
from server.play.events import Topic
from server.play.organising.room_monitor import Attendee, Doing, RoomMonitor, RoomState
from server.play.people.actor import Actor
from server.play.wall import WallBoards
from server.protocol.caller import Caller
from server.protocol.members import Member
from server.protocol.messages import Feed


class RoomGame(Struct):
    game: int
    kind: str
    players: Sequence[str]
    has_clock: bool = False
    paused: str | None = None
    waits_for: Sequence[str] = ()  # the players who are not at its board
    result: str | None = None


class RoomPerson(Member, kw_only=True):
    online: bool
    doing: Doing
    free: bool
    games: Sequence[RoomGame]
    more_games: bool
    in_other_classes: bool  # than the teacher's, who therefore cannot remove or suspend them
    computer_game: int | None  # the newest that is unfinished, of a pupil who is online


class InTheRoom(Struct):
    people: Sequence[RoomPerson]
    more: bool
    ended: Sequence[RoomGame]
    more_ended: bool
    changes_at_ms: int | None


Timed = TypeVar("Timed", InTheRoom, WallBoards)


class GroupFeed(Feed[Timed], frozen=True):
    group: str | None = None
    ended_too: bool = False

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE, topics.MATCHES]

    def lasts_s(self, answer: Timed) -> float | None:
        return None if answer.changes_at_ms is None else (answer.changes_at_ms - calendar_ms()) / 1000


class ShowRoom(GroupFeed[InTheRoom], frozen=True):
    def games(self, answer: InTheRoom) -> Iterable[Topic]:
        for person in answer.people:
            for game in person.games:
                yield topics.board(game.game)  # for `waits_for`
                if person.doing is Doing.FREE:  # a move would make them count as playing again
                    yield game.game


class ShowWall(GroupFeed[WallBoards], frozen=True):
    def games(self, answer: WallBoards) -> Iterable[int]:
        return [board.game for board in answer.boards]


class RoomHandlers:
    def __init__(self, room_monitor: RoomMonitor) -> None:
        self._room = room_monitor

    async def show_room(self, caller: Caller, request: ShowRoom) -> InTheRoom:
        room = await self._room.look(caller.actor, request.group, request.ended_too)
        ended = [RoomGame(each.number, each.kind, each.players, result=each.outcome) for each in room.ended]
        people = [_person(each, room) for each in room.attendees]
        return InTheRoom(people, room.has_more_people, ended, room.has_more_ended, room.changes_at_ms)

    async def show_wall(self, caller: Caller, request: ShowWall) -> WallBoards:
        return await self._room.boards(caller.actor, request.group, request.ended_too)


def _person(attendee: Attendee, room: RoomState) -> RoomPerson:
    games = []
    for match in attendee.matches:
        present = room.sides_present.get(match.number, (0, 1))
        absent = [name for side, name in enumerate(match.players) if side not in present]
        games.append(RoomGame(match.number, match.kind, match.players, match.has_clock, match.paused, absent))
    return RoomPerson.of(
        attendee.person,
        room.groups[attendee.person.user.id],
        online=attendee.is_online,
        doing=attendee.doing,
        free=not attendee.busy_in,
        games=games,
        more_games=attendee.has_more_matches,
        in_other_classes=attendee.person.user.id in room.in_other_classes,
        computer_game=room.against_computer.get(attendee.person.user.id),
    )
