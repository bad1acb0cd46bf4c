"""News for users that is no step of a game. It reaches them on whichever server they are."""

from server.games.views import Text, seen_by
from server.play.hall import Hall
from server.play.live import LiveGame, shown
from server.play.peers import Notice
from server.play.replay import ON_THE_LOOP
from server.play.replies import Event
from server.play.session import Session


async def tell_user(hall: Hall, user_id: str, event: str, line: str, **fields: object) -> None:
    notice = {"user": user_id, "event": event, "line": line, "fields": fields}
    await deliver(hall, notice)
    await hall.peers.send(notice, user_id)


async def tell_table(speaker: Session, live: LiveGame, line: str, **fields: object) -> None:
    """To the speaker's fellow players, or fellow spectators."""
    notice = {"game": live.number, "spectators": speaker.watching, "event": "talk", "line": line, "fields": fields}
    await deliver(speaker.hall, notice, but=speaker)
    await speaker.hall.peers.send(notice, live.number)


async def seat_player(hall: Hall, user_id: str, game: int, side: int, but: Session | None = None) -> None:
    """Bring a new game to the front on all of a player's connections."""
    notice = {"user": user_id, "game": game, "side": side}
    await deliver(hall, notice, but)
    await hall.peers.send(notice, user_id)


async def deliver(hall: Hall, notice: Notice, but: Session | None = None) -> None:
    """On this server."""
    match notice:
        case {"user": user_id, "game": game, "side": side}:
            if any(session is not but for session in hall.presence.sessions(user_id)):
                await _seat(hall, user_id, hall.live.open(game), side, but)
        case {"user": user_id, "event": name, "line": line, "fields": fields}:
            hall.presence.tell(user_id, Event(name, [Text(line, **fields)]))
        case {"game": game, "spectators": spectators, "event": name, "line": line, "fields": fields}:
            if (live := hall.live.get(game)) and live.followers:
                event = Event(name, [Text(line, **fields)], live.place)
                for follower, side in list(live.followers.items()):
                    if follower is not but and (side is None) == spectators:
                        follower.tell(event)
        case _:
            raise ValueError("it is of no known kind")


async def _seat(hall: Hall, user_id: str, live: LiveGame, side: int, but: Session | None) -> None:
    async with live.turn:
        views = seen_by(side, shown(await live.state(ON_THE_LOOP)))
        for session in hall.presence.sessions(user_id):
            if session is but:
                continue
            if _is_on_the_clock(session) and session.front is not live and live.referee:
                opponent = live.referee.card.players[1 - side]
                line = f"Game {live.number} against {opponent} begins. `load {live.number}` opens it."
                session.tell(Event("waiting", [Text(line, waiting=live.number)]))
            else:
                session.follow(live, side)
                session.tell(Event("start", [Text(f"Game {live.number} begins."), *views], live.place))


def _is_on_the_clock(session: Session) -> bool:
    """Then a sudden change of board could send a move to the wrong game."""
    live = session.front
    return bool(live and live.referee and live.referee.keeper.running and not session.watching)
