"""From an answered challenge to a stored game, in front for both players."""

from collections.abc import Sequence
from typing import cast

from server.games.chess.game import ChessGame
from server.games.chess.match import ChessMatch
from server.games.chess.terms import read_terms, title_of
from server.games.interface import Origin
from server.games.views import Text, View, seen_by
from server.play.hall import Hall
from server.play.live import LiveGame, shown
from server.play.replay import Runner
from server.play.replies import Event, Reply
from server.play.session import Session
from server.store.challenges import Challenge
from server.store.games import NewGame
from server.store.users import now_ms


async def pair(session: Session, theirs: Challenge, *mine: Challenge) -> Reply | None:
    """Begin a game on the challenger's terms. None if one of the challenges has closed meanwhile."""
    hall, terms = session.hall, read_terms(theirs.terms)
    their_side = hall.chance.randrange(2) if terms.side is None else terms.side
    users = [session.user, theirs.challenger] if their_side else [theirs.challenger, session.user]
    ids, names = [user.id for user in users], [user.name for user in users]
    ratings = [*map(str, await hall.store.ratings.of(ids))] if terms.rated else None
    setup, started_ms = terms.setup(title_of(names, terms), hall.chance, ratings=ratings), now_ms()
    match = cast(ChessMatch, await session.worker.run(ChessGame.begin, Origin(setup.facts, names, started_ms)))
    seats = {user_id: side for side, user_id in enumerate(ids)}
    game = NewGame(
        match.kind, match.rules_version, setup.title, setup.facts, names, seats, started_ms, first_turn=match.turn
    )
    number = await hall.store.games.create_from(game, [theirs, *mine])
    if number is None:
        return None
    live = hall.live.open(number)
    live.begin(match)
    return Reply(seen_by(1 - their_side, await seat_players(hall, live, ids, session.worker, session)))


async def seat_players(
    hall: Hall, live: LiveGame, ids: Sequence[str], runner: Runner, actor: Session | None
) -> Sequence[View]:
    """Bring a new game to the front on all of its players' connections. The actor's reply is to show it."""
    async with live.turn:
        views = await runner.run(shown, await live.state(runner))
        headline = Text(f"Game {live.number} begins.")
        for side, user_id in enumerate(ids):
            for session in hall.presence.sessions(user_id):
                if session is not actor and _is_on_the_clock(session, live):
                    line = f"Game {live.number} against {_opponent(live, side)} begins. `load {live.number}` opens it."
                    session.tell(Event("waiting", [Text(line, waiting=live.number)]))
                    continue
                session.follow(live, side)
                told = [headline] if session is actor else [headline, *seen_by(side, views)]
                session.tell(Event("start", told, live.place))
        return views


def _is_on_the_clock(session: Session, new: LiveGame) -> bool:
    """In another game, where a sudden change of board could send a move to the wrong one."""
    live = session.front
    return bool(live and live is not new and live.referee and live.referee.keeper.running and not session.watching)


def _opponent(live: LiveGame, side: int) -> str:
    assert live.referee
    return live.referee.card.players[1 - side]
