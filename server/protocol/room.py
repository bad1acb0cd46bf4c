"""The room and the wall: who is doing what, and their boards."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, Struct, UnsetType

from infra.clock import calendar_ms
from server.games.match.results import NAME_OF_SIDE
from server.games.match.state import Pause
from server.play import topics
from server.play.events import Topic
from server.play.organising.room_monitor import Attendee, Doing, RoomMonitor, RoomState
from server.play.people.actor import Actor
from server.play.wall import Board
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


class InTheRoom(Struct):
    people: Sequence[RoomPerson]
    more: bool
    ended: Sequence[RoomGame]
    changes_at_ms: int | None


class ShowRoom(Feed[InTheRoom], frozen=True):
    group: str | None = None
    ended_too: bool = False

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE, topics.MATCHES]

    def games(self, answer: InTheRoom) -> Iterable[Topic]:
        for person in answer.people:
            for game in person.games:
                yield topics.board(game.game)  # for `waits_for`
                if person.doing is Doing.FREE:  # a move would make them count as playing again
                    yield game.game

    def lasts_s(self, answer: InTheRoom) -> float | None:
        return _seconds_until(answer.changes_at_ms)


class WallPlayers(Struct):
    white: str
    black: str


class WallClocks(Struct):
    white: int  # milliseconds left
    black: int


class WallBoard(Struct):
    game: int
    kind: str
    step: int
    players: WallPlayers
    turn: str
    clocks: WallClocks | None
    running: str | None
    paused: Pause | None
    result: str | None
    # Only a game on a chess board has these.
    fen: str | UnsetType = UNSET
    last_move: str | UnsetType | None = UNSET
    check: bool | UnsetType = UNSET

    @classmethod
    def of(cls, board: Board) -> "WallBoard":
        game, match = board.game, board.match
        return cls(
            game.number,
            game.kind,
            game.step,
            WallPlayers(*match.info.players),
            NAME_OF_SIDE[match.turn],
            WallClocks(*match.clocks) if match.clocks else None,
            None if match.running is None else NAME_OF_SIDE[match.running],
            match.paused,
            board.result.outcome if board.result else None,
            **board.position,
        )


class WallBoards(Struct):
    boards: Sequence[WallBoard]
    more: bool
    changes_at_ms: int | None = None

    @classmethod
    def of(cls, boards: Sequence[Board], more: bool, changes_at_ms: int | None = None) -> "WallBoards":
        return cls([*map(WallBoard.of, boards)], more, changes_at_ms)


class ShowWall(Feed[WallBoards], frozen=True):
    group: str | None = None
    ended_too: bool = False

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE, topics.MATCHES]

    def games(self, answer: WallBoards) -> Iterable[int]:
        return [board.game for board in answer.boards]

    def lasts_s(self, answer: WallBoards) -> float | None:
        return _seconds_until(answer.changes_at_ms)


class RoomHandlers:
    def __init__(self, room_monitor: RoomMonitor) -> None:
        self._room = room_monitor

    async def show_room(self, caller: Caller, request: ShowRoom) -> InTheRoom:
        room = await self._room.look(caller.actor, request.group, request.ended_too)
        ended = [RoomGame(each.number, each.kind, each.players, result=each.outcome) for each in room.ended]
        people = [_person(each, room) for each in room.attendees]
        return InTheRoom(people, room.has_more_people, ended, room.changes_at_ms)

    async def show_wall(self, caller: Caller, request: ShowWall) -> WallBoards:
        return WallBoards.of(*await self._room.boards(caller.actor, request.group, request.ended_too))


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
    )


def _seconds_until(at_ms: int | None) -> float | None:
    return None if at_ms is None else (at_ms - calendar_ms()) / 1000
