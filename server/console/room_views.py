"""The room and the wall, in lines."""

from collections.abc import Iterable

from server.games.customs import moment
from server.play.organising.room_monitor import Doing
from server.play.wall import WallBoard, WallBoards
from server.protocol.members import Sanction
from server.protocol.room import InTheRoom, RoomGame, RoomPerson
from server.store.users import Role
from server.words import Sentence, Words, joined, tr, trn

_DOING = {Doing.PLAYING: tr("playing"), Doing.FREE: tr("free"), Doing.AWAY: tr("away")}
_ROLES = {Role.ORGANISER: tr("organiser"), Role.TEACHER: tr("teacher"), Role.BOT: tr("bot")}


def room_lines(room: InTheRoom) -> Iterable[Words]:
    count, online = len(room.people), sum(each.online for each in room.people)
    yield trn("{count} person, {online} online:", "{count} people, {online} online:", count=count, online=online)
    for each in room.people:
        rating = f"{each.rating}{'?' * each.provisional}"
        name = f"{each.id} ({each.real_name})" if each.real_name else each.id
        yield f"  {rating:5}  {name}: {joined(', ', _labels(each))}"
    if room.more:
        yield tr("There are more people. `room GROUP` shows all of a group.")


def _labels(person: RoomPerson) -> Iterable[Words]:
    yield _DOING[person.doing]
    yield from map(_game_label, person.games)
    if person.more_games:
        yield tr("and more")
    if person.computer_game:
        yield tr("game {game} (against the computer)", game=person.computer_game)
    if person.role in _ROLES:
        yield _ROLES[person.role]
    if person.muted:
        yield lasting(person.muted, tr("muted"), tr("muted until {time} UTC"))
    if person.suspended:
        yield lasting(person.suspended, tr("suspended"), tr("suspended until {time} UTC"))


def lasting(sanction: Sanction, for_good: Sentence, until: Sentence) -> Sentence:
    return until.filled(time=moment(sanction.until_ms)) if sanction.until_ms else for_good


def _game_label(game: RoomGame) -> Words:
    match game.waits_for:
        case [name]:
            return tr("game {game} (waits for {name})", game=game.game, name=name)
        case [white, black]:
            return tr("game {game} (waits for {white} and {black})", game=game.game, white=white, black=black)
    return (tr("game {game} (paused)") if game.paused else tr("game {game}")).filled(game=game.game)


def wall_lines(wall: WallBoards) -> Iterable[Words]:
    yield tr("`watch NUMBER` follows one of these games:") if wall.boards else tr("No game is running.")
    for board in wall.boards:
        yield f"  {board.game}  {board.players.white} - {board.players.black}: {board.result or _standing(board)}"
    if wall.more:
        yield tr("More games are unfinished. `watch` lists them all.")


def _standing(board: WallBoard) -> Words:
    clocks = (board.clocks.white, board.clocks.black) if board.clocks else ()
    turn = tr("white to move") if board.turn == "white" else tr("black to move")
    times = [f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 100 % 10}" for ms in clocks]
    return joined(", ", [*times, tr("paused") if board.paused else turn])
