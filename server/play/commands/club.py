"""Life round the boards: who is here, watching, talking, and the ladder."""

import heapq
from collections.abc import Collection, Sequence
from operator import attrgetter

from infra.token_bucket import TokenBucket
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, whole_number
from server.games.views import Text
from server.play.commands import login
from server.play.commands.listing import BEYOND_EVERY_GAME
from server.play.live import Guard
from server.play.notices import tell_table
from server.play.people.presence import Visitor
from server.play.replies import Reply
from server.play.session import Session
from server.store.ratings import LadderEntry
from server.store.users import Seat

LONGEST_TALK = 400
_TALK_A_SECOND, _TALK_BURST = 0.5, 8
_MOST_LISTED = 200
_RUNGS = 50


async def who(session: Session, _: str, guard: Guard | None) -> Reply:
    hall = session.hall
    count, first = await hall.peers.online(_MOST_LISTED) or _online_here(hall.presence.visitors)
    lines = [f"  {name}, playing game {game}" if game else f"  {name}" for name, game in first]
    if count > len(first):
        lines.append(f"  and {count - len(first)} more")
    online = [{"name": name, "playing": game} for name, game in first]
    return Reply([Text(f"{counted(count, 'user')} online:", *lines, online=online, count=count)])


def _online_here(visitors: Collection[Visitor]) -> tuple[int, Sequence[tuple[str, int | None]]]:
    first = heapq.nsmallest(_MOST_LISTED, visitors, key=attrgetter("user.id"))
    return len(visitors), [(visitor.user.name, _playing(visitor)) for visitor in first]


def _playing(visitor: Visitor) -> int | None:
    """Only a game between two, since solo games are private."""
    for session in visitor.sessions:
        live = session.front
        if live and live.between_two and not (live.over or session.watching):
            return live.number
    return None


async def watch(session: Session, arguments: str, guard: Guard | None) -> Reply:
    dao, words = session.hall.store.games, arguments.lower().split()
    if not words:
        return await _list_running_games(session, BEYOND_EVERY_GAME)
    number = whole_number(words[-1])
    if number is None or words[:-1] not in ([], ["before"]):
        raise Refusal(Code.BAD_ARGUMENT, f"{quoted(arguments)} is no game number; `watch` alone lists the games")
    if words[:-1]:
        return await _list_running_games(session, number)
    if not await dao.is_between_two(number):
        raise Refusal(Code.NO_GAME, f"there is no game {number} between two players; `watch` alone lists them")
    if seat := await dao.find(session.user.id, number):
        return Reply(
            [Text(f"Game {number} is yours, and in front."), *await session.bring_to_front(seat, remember=True)]
        )
    views = await session.bring_to_front(Seat(number, None), remember=False)
    return Reply([Text(f"You are watching game {number}. `unwatch` stops."), *views])


async def _list_running_games(session: Session, before: int) -> Reply:
    found = await session.hall.store.games.running_between_two(before=before, most=_MOST_LISTED + 1)
    games, more = found[:_MOST_LISTED], len(found) > _MOST_LISTED
    lines = ["Running games; `watch NUMBER` follows one:" if games else "No game between two players is running."]
    lines += [f"  {number}  {title}" for number, title in games]
    if more:
        lines.append(f"`watch before {games[-1][0]}` lists older ones.")
    return Reply([Text(*lines, running_games=[{"number": n, "title": title} for n, title in games], more=more)])


async def unwatch(session: Session, _: str, guard: Guard | None) -> Reply:
    if not session.watching:
        raise Refusal(Code.NO_GAME, "you are not watching a game")
    account = await session.hall.store.users.find(session.user.id)
    session.leave_front()
    back = await login.resume(session, account) if account and account.front else ()
    return Reply([Text("You have stopped watching."), *back])


async def say(session: Session, text: str, guard: Guard | None) -> Reply:
    live = session.require_front()
    if live.referee is None or not live.between_two:
        raise Refusal(Code.NOT_ALLOWED, "there is nobody to talk to in a solo game")
    if not text:
        raise Refusal(Code.BAD_ARGUMENT, "say what? Put your words after `say`")
    if len(text) > LONGEST_TALK:
        raise Refusal(Code.TOO_LONG, f"say at most {LONGEST_TALK} characters at a time")
    visitor = session.hall.presence[session.user.id]
    visitor.talk = visitor.talk or TokenBucket(_TALK_A_SECOND, _TALK_BURST)
    if not visitor.talk.take():
        raise Refusal(Code.TOO_FAST, "you are talking too fast; wait a few seconds")
    name, watching, side = session.user.name, session.watching, session.side
    said = {"name": name, "text": text}
    await tell_table(session, live, f"{name} says: {text}", said=said)
    lines = [f"You say to the {'spectators' if watching else 'other player'}: {text}"]
    if side is not None and not live.referee.keeper.is_present(1 - side):
        lines.append("warning: your opponent is not at the board, and talk is not kept")
    return Reply([Text(*lines, said=said)])


async def top(session: Session, _: str, guard: Guard | None) -> Reply:
    ratings = session.hall.store.ratings
    ladder = list(enumerate(await ratings.top(_RUNGS), 1))
    if not ladder:
        return Reply([Text("Nobody has a rating yet. `challenge ID 5+3 rated` plays for one.", ladder=[])])
    if all(rung.user_id != session.user.id for _, rung in ladder) and (own := await ratings.place_of(session.user.id)):
        ladder.append(own)
    lines = [f"{place:4}  {rung.rating!s:5}  {rung.name}, {counted(rung.games, 'game')}" for place, rung in ladder]
    heading = "The ladder. A ? marks a rating that is still provisional."
    return Reply([Text(heading, *lines, ladder=[_rung_fields(*each) for each in ladder])])


def _rung_fields(place: int, rung: LadderEntry) -> dict[str, object]:
    rating = {"rating": round(rung.rating.rating), "provisional": rung.rating.provisional}
    return {"place": place, "name": rung.name, **rating, "games": rung.games}
