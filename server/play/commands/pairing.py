"""From an answered challenge to a stored game, in front for both players."""

import asyncio
import contextlib
from typing import cast

from infra.clock import calendar_ms
from infra.sql import StorageError
from server.games.chess.game import ChessGame
from server.games.chess.match import ChessMatch
from server.games.chess.terms import read_terms, title_of
from server.games.interface import Origin
from server.games.views import Text
from server.play.hall import Hall
from server.play.notices import seat_player
from server.play.replies import Event, Reply
from server.play.session import Session
from server.store.challenges import Challenge
from server.store.games import NewGame
from server.store.users import Seat

_RETRY_S = 0.5


async def pair(session: Session, theirs: Challenge, *mine: Challenge) -> Reply | None:
    """Begin a game on the challenger's terms. None if one of the challenges has closed meanwhile."""
    hall, terms = session.hall, read_terms(theirs.terms)
    their_side = hall.chance.randrange(2) if terms.side is None else terms.side
    users = [session.user, theirs.challenger] if their_side else [theirs.challenger, session.user]
    ids, names = [user.id for user in users], [user.name for user in users]
    ratings = [*map(str, await hall.store.ratings.of(ids))] if terms.rated else None
    setup, started_ms = terms.setup(title_of(names, terms), hall.chance, ratings=ratings), calendar_ms()
    match = cast(ChessMatch, await session.worker.run(ChessGame.begin, Origin(setup.facts, names, started_ms)))
    seats = {user_id: side for side, user_id in enumerate(ids)}
    game = NewGame(
        match.kind, match.rules_version, setup.title, setup.facts, names, seats, started_ms, first_turn=match.turn
    )
    number = await hall.store.games.numbers.take()
    try:
        if not await hall.store.games.create_from(number, game, [theirs, *mine]):
            return None
        live = hall.live.open(number)
        live.begin(match)
        await seat_player(hall, theirs.challenger.id, number, their_side)
        await seat_player(hall, session.user.id, number, 1 - their_side, but=session)
    except StorageError:
        hall.tasks.start(_seat_if_it_was_stored(hall, number))
        raise
    views = await session.bring_to_front(Seat(number, 1 - their_side), remember=False)
    session.tell(Event("start", [Text(f"Game {number} begins.")], live.place))
    return Reply(views)


async def _seat_if_it_was_stored(hall: Hall, number: int) -> None:
    """The game may be stored for all that, and the challenger would never hear of the game."""
    while True:
        await asyncio.sleep(_RETRY_S)
        with contextlib.suppress(StorageError):
            await hall.store.games.settle(number)
            for side, user in (await hall.store.games.seated(number)).items():
                await seat_player(hall, user.id, number, side)
            return
