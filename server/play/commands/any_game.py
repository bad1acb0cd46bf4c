"""The commands that every game shares: ending, looking, and keeping games."""

import unicodedata
from collections.abc import Callable, Sequence

from infra.sql import Conflict
from server.games.interface import Game, GameCommand, Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.text import fold, whole_number
from server.games.views import Text, View, seen_by
from server.play.live import Guard, shown, with_result
from server.play.refereeing.referee import OFFER_TO_ADJOURN
from server.play.replies import Reply
from server.play.session import Session, clock_warning
from server.store.users import Seat

# Folding can triple a name's length, and its key must fit an index of 191 characters.
LONGEST_NAME = 60

END = Manual("end", "end the running game for good; with none running, leave")
_END_GAME = GameCommand(END, lambda game, _: game.end(), changes=True)


async def end(session: Session, _: str, guard: Guard | None) -> Reply:
    if not await session.front_is_running(guard):
        return Reply([Text("No game is running. Goodbye.")], bye=True)
    return await session.require_front().run(session, _END_GAME, "", guard)


async def board(session: Session, _: str, guard: Guard | None) -> Reply:
    return Reply(await _look(session, shown))


async def history(session: Session, _: str, guard: Guard | None) -> Reply:
    return Reply(await _look(session, lambda game: with_result(game, game.history())))


async def status(session: Session, _: str, guard: Guard | None) -> Reply:
    live = session.require_front()
    views = await _look(session, lambda game: with_result(game, game.status()))
    return Reply([Text(f"game: {live.number}", f"kind: {live.rules.kind}", f"step: {live.steps}"), *views])


async def _look(session: Session, view: Callable[[Game], Sequence[View]]) -> Sequence[View]:
    live = session.require_front()
    async with live.turn:
        views = await session.worker.run(view, await live.state(session.worker))
        return seen_by(live.followers.get(session), views)


async def adjourn(session: Session, arguments: str, guard: Guard | None) -> Reply:
    if arguments.lower() not in ("", "alone"):
        raise Refusal(Code.BAD_ARGUMENT, "say `adjourn`, or `adjourn alone` to leave a game between two as it runs")
    await session.check(guard)
    live = session.require_front()
    number = live.number
    if session.watching:
        raise Refusal(Code.NOT_ALLOWED, f"you are only watching game {number}; `unwatch` leaves it")
    if live.between_two and not (live.over or arguments):
        return await live.run(session, OFFER_TO_ADJOURN, "", guard)
    await session.hall.store.users.set_front(session.user.id, None)
    aside = Text(f"Game {number} is set aside. `load {number}` brings it back.")
    reply = Reply([clock_warning(number) if session.is_on_the_clock else aside])
    session.leave_front()
    return reply


async def save(session: Session, name: str, guard: Guard | None) -> Reply:
    await session.check(guard)
    live, dao = session.require_front(), session.hall.store.games
    if session.watching:
        raise Refusal(Code.NOT_ALLOWED, f"you are only watching game {live.number}")
    name = _tidy(name)
    if len(name) > LONGEST_NAME:
        raise Refusal(Code.BAD_ARGUMENT, f"a name has at most {LONGEST_NAME} characters")
    if name.isdecimal():
        raise Refusal(Code.BAD_ARGUMENT, "a name cannot be a number, or `load` would take it for one")
    async with live.turn:
        await live.state(session.worker)  # settles a doubtful step before anything is called saved
        if not name:
            return Reply([Text(f"Game {live.number} is saved, as it is at every step. `save NAME` names it.")])
        try:
            await dao.rename(live.number, session.user.id, name, fold(name))
        except Conflict:
            other = await dao.find(session.user.id, fold(name))
            raise Refusal(
                Code.BAD_ARGUMENT, f"your game {other and other.game} is already called {quoted(name)}"
            ) from None
    return Reply([Text(f"Game {live.number} is saved. `load {name}` brings it back.", name=name)])


async def load(session: Session, number_or_name: str, guard: Guard | None) -> Reply:
    if not number_or_name:
        raise Refusal(Code.BAD_ARGUMENT, "load which game? Give its number or name; `games` lists them")
    seat = await _own_seat(session, number_or_name)
    return Reply([Text(f"Game {seat.game} is in front."), *await session.bring_to_front(seat, remember=True)])


async def delete(session: Session, number: str, guard: Guard | None) -> Reply:
    if not number.isdecimal():
        raise Refusal(Code.BAD_ARGUMENT, "delete which game? Give its number; `games all` lists them")
    await session.check(guard)
    seat = await _own_seat(session, number)
    if await session.hall.store.games.is_between_two(seat.game):
        raise Refusal(Code.NOT_ALLOWED, f"game {seat.game} is your opponent's record too, so it stays")
    live = session.hall.live.open(seat.game)
    async with live.turn:
        await live.delete(session)
    return Reply([Text(f"Game {live.number} is deleted.")])


async def _own_seat(session: Session, number_or_name: str) -> Seat:
    """Another id's game looks just like one that does not exist."""
    number = whole_number(number_or_name)
    key = fold(_tidy(number_or_name)) if number is None else number
    found = await session.hall.store.games.find(session.user.id, key)
    if found is None:
        raise Refusal(Code.NO_GAME, f"you have no game {quoted(number_or_name)}; `games all` lists yours")
    return found


def _tidy(name: str) -> str:
    # Cut first: normalising takes quadratic time on a long run of accents.
    return unicodedata.normalize("NFC", " ".join(name.split())[: 5 * LONGEST_NAME])
