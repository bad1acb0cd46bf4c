"""News for users that is no step of a game. It reaches them on whichever server they are."""

from server.games.views import Text, seen_by
from server.play.hall import Hall
from server.play.live import LiveGame, shown
from server.play.peers import Notice, event_of, user_notice
from server.play.replay import ON_THE_LOOP
from server.play.replies import Event
from server.play.session import Session


async def tell_user(hall: Hall, user_id: str, event: str, line: str, **fields: object) -> None:
    notice = user_notice(user_id, event, line, **fields)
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
        case {"user": user_id}:
            hall.presence.tell(user_id, event_of(notice))
        case {"game": game, "spectators": spectators}:
            if (live := hall.live.get(game)) and live.followers:
                event = event_of(notice, live.place)
                for follower, side in list(live.followers.items()):
                    if follower is not but and (side is None) == spectators:
                        live.tell_one(follower, event)
        case _:
            raise ValueError("it is of no known kind")


async def _seat(hall: Hall, user_id: str, live: LiveGame, side: int, but: Session | None) -> None:
    async with live.turn:
        views = seen_by(side, shown(await live.state(ON_THE_LOOP)))
        sessions = hall.presence.sessions(user_id)
        for session in sessions:
            hall.presence[user_id].invitations = None
            if session is but:
                continue
            # A sudden change of board could send a move to the wrong game, or to a question.
            if (session.question or session.is_on_the_clock) and session.front is not live and live.referee:
                opponent = live.referee.card.players[1 - side]
                line = f"Game {live.number} against {opponent} begins. `load {live.number}` opens it."
                session.tell(Event("waiting", [Text(line, waiting=live.number)]))
            else:
                session.follow(live, side)
                session.tell(Event("start", [Text(f"Game {live.number} begins."), *views], live.place))
    kept = [each.front.number for each in sessions if each.is_on_the_clock and each.front and each.front is not live]
    if kept and but is None:  # a reconnect must bring back the game whose clock runs
        await hall.store.users.set_front(user_id, kept[0])
