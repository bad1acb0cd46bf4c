"""Finding a game: challenges, seeks and rematches. They are stored, so each can be taken up only once."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from infra.clock import calendar_ms
from infra.token_bucket import TokenBucket
from server.games.chess.match import ChessMatch
from server.games.chess.rules import RuleSet
from server.games.chess.terms import NAME_OF_SIDE, Terms, read_terms
from server.games.refusal import Code, Refusal, quoted
from server.games.text import fold
from server.games.views import Text, View
from server.play.commands import starting
from server.play.commands.pairing import pair
from server.play.live import Guard
from server.play.notices import tell_user
from server.play.people.accounts import read_user
from server.play.refereeing.referee import step_command
from server.play.replies import Reply
from server.play.session import Session
from server.store.challenges import ANYONE, Challenge
from server.store.users import User

MOST_OPEN_CHALLENGES = 100
_CLOCKED_LAPSES_MS = 30 * 60_000
_UNCLOCKED_LAPSES_MS = 7 * 24 * 3600_000
_MOST_LISTED = 100
_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE = 0.2, 20

_ACCEPT_OFFER, _DECLINE_OFFER = step_command(ChessMatch.accept), step_command(ChessMatch.decline)


async def challenge(session: Session, arguments: str, guard: Guard | None) -> Reply:
    name, _, words = arguments.partition(" ")
    if not name:
        raise Refusal(Code.BAD_ARGUMENT, "challenge whom? Say `challenge ID`, or `challenge ID 5+3` for a clock")
    user, terms = read_user(name), read_terms(words)
    if user.id == session.user.id:
        raise Refusal(Code.BAD_ARGUMENT, "you cannot challenge yourself; `start` lets you move both sides")
    hall = session.hall
    known = hall.presence[user.id] if user.id in hall.presence else await hall.store.users.find(user.id)
    if known is None:
        raise Refusal(Code.BAD_ARGUMENT, f"nobody has the id {quoted(name)}; `who` lists those who are online")
    return await _sent(session, await _post(session, known.user, terms))


async def seek(session: Session, arguments: str, guard: Guard | None) -> Reply:
    terms, hall = read_terms(arguments), session.hall
    if terms.clock is None or terms.side is not None or terms.fen or terms.rules is not RuleSet.STANDARD:
        raise Refusal(Code.BAD_ARGUMENT, "say `seek MIN+SEC`, as in `seek 5+3`, and add `rated` if you like")
    # Posted first and matched second, so that of two who seek at once on two servers, one sees the other.
    async with hall.pairing[str(terms)]:
        mine = await _post(session, ANYONE, terms)
        hall.presence[session.user.id].seeking = True
        for theirs in await _open_seeks(session, str(terms)):
            if reply := await pair(session, theirs, mine):
                return reply
    return Reply([Text(f"You seek a game: {terms.summary}. It stands for 30 minutes, or until `cancel`.")])


async def rematch(session: Session, _: str, guard: Guard | None) -> Reply:
    live, side, hall = session.require_front(), session.side, session.hall
    if live.referee is None or side is None or await session.front_is_running():
        raise Refusal(Code.NOT_ALLOWED, "a rematch follows a finished game of yours against someone")
    card = live.referee.card
    terms = replace(card.terms, side=1 - side)
    if card.computer:
        return await starting.start(session, f"computer {card.computer['level']} {terms}", None)
    opponent = (await hall.store.games.seated(live.number)).get(1 - side)
    if opponent is None:
        raise Refusal(Code.NOT_ALLOWED, f"{card.players[1 - side]} has been removed from this server")
    async with hall.pairing[f"rematch {live.number}"]:
        mine = await _post(session, opponent, terms, rematch_of=live.number)
        for theirs in await hall.store.challenges.sent_to(session.user.id):
            if theirs.rematch_of == live.number and (reply := await pair(session, theirs, mine)):
                return reply
    return await _sent(session, mine)


async def accept(session: Session, name: str, guard: Guard | None) -> Reply:
    wanted = _id_of(name)
    # Nearly always the latest is meant, and then no lookup is needed: `pair` finds out if it has closed.
    visitor = session.hall.presence[session.user.id]
    latest, visitor.challenge = visitor.challenge, None
    if latest and latest.challenger.id == wanted and latest.expires_ms > calendar_ms() and not _is_playing(session):
        await session.require_room_for_a_game()
        if reply := await pair(session, latest):
            return reply
    theirs = await _meant(session, name, "accept")
    if theirs is None:
        return await session.require_front().run(session, _ACCEPT_OFFER, "", guard)
    await session.require_room_for_a_game()
    if reply := await pair(session, theirs):
        return reply
    raise _lapsed(theirs.challenger.name)


async def decline(session: Session, name: str, guard: Guard | None) -> Reply:
    theirs = await _meant(session, name, "decline")
    if theirs is None:
        return await session.require_front().run(session, _DECLINE_OFFER, "", guard)
    if theirs.opponent == ANYONE or not await session.hall.store.challenges.withdraw(theirs):
        raise _lapsed(theirs.challenger.name)
    me = session.user.name
    await tell_user(session.hall, theirs.challenger.id, "declined", f"{me} declines your challenge.", by=me)
    return Reply([Text(f"You decline {theirs.challenger.name}'s challenge.")])


async def cancel(session: Session, name: str, guard: Guard | None) -> Reply:
    dao, lines = session.hall.store.challenges, []
    wanted = _id_of(name)
    for mine in await dao.sent_by(session.user.id):
        if wanted in (None, mine.opponent.id) and await dao.withdraw(mine):
            lines.append(
                f"Your {'seek' if mine.opponent == ANYONE else f'challenge to {mine.opponent.name}'} is withdrawn."
            )
            me = session.user.name
            await tell_user(session.hall, mine.opponent.id, "withdrawn", f"{me} withdraws the challenge.", by=me)
    if not lines:
        raise Refusal(Code.NOT_ALLOWED, "you have no such challenge or seek open")
    return Reply([Text(*lines)])


async def lobby(session: Session, _: str, guard: Guard | None) -> Reply:
    sent = await session.hall.store.challenges.sent_by(session.user.id)
    seeks = (await _open_seeks(session))[:_MOST_LISTED]
    lines = [
        f"You {'seek a game' if c.opponent == ANYONE else f'challenge {c.opponent.name}'}: {_terms(c)}." for c in sent
    ]
    lines += [f"{c.challenger.name} seeks a game: {_terms(c)}. `accept {c.challenger.name}` takes it." for c in seeks]
    received = await list_challenges(session)
    if not (lines or received[0].lines(session.style)):
        lines = ["No challenge or seek is open. `challenge ID` or `seek 5+3` makes one."]
    return Reply([*received, Text(*lines, sent=[*map(_fields, sent)], seeks=[*map(_fields, seeks)])])


async def list_challenges(session: Session) -> Sequence[View]:
    received = (await session.hall.store.challenges.sent_to(session.user.id))[-_MOST_LISTED:]
    return [Text(*map(_invitation, received), challenges=[*map(_fields, received)])]


async def _post(session: Session, opponent: User, terms: Terms, rematch_of: int | None = None) -> Challenge:
    dao = session.hall.store.challenges
    _spare(session, opponent)
    await session.require_room_for_a_game()
    visitor = session.hall.presence[session.user.id]
    if visitor.room_for_challenges <= 0:  # counted only when those sent since the last count could reach the limit
        others = [each for each in await dao.sent_by(session.user.id) if each.opponent.id != opponent.id]
        visitor.room_for_challenges = MOST_OPEN_CHALLENGES - len(others)
    if visitor.room_for_challenges <= 0:
        raise Refusal(Code.NOT_ALLOWED, f"you have {MOST_OPEN_CHALLENGES} challenges open; `cancel` withdraws them")
    visitor.room_for_challenges -= 1
    expires_ms = calendar_ms() + (_CLOCKED_LAPSES_MS if terms.clock else _UNCLOCKED_LAPSES_MS)
    posted = Challenge(secrets.randbits(62), session.user, opponent, str(terms), rematch_of, expires_ms)
    await dao.post(posted)
    return posted


def _spare(session: Session, opponent: User) -> None:
    """Each challenge lands on the opponent's screen."""
    visitor = session.hall.presence[session.user.id]
    if visitor.invitations is None or len(visitor.invitations) > MOST_OPEN_CHALLENGES:
        visitor.invitations = {}
    if not visitor.invitations.setdefault(opponent.id, TokenBucket(_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE)).take():
        raise Refusal(Code.TOO_FAST, "you are asking too often; give them time to answer")


async def _sent(session: Session, mine: Challenge) -> Reply:
    hall, (user_id, name) = session.hall, mine.opponent
    if user_id in hall.presence:
        hall.presence[user_id].challenge = mine
    is_online = await hall.online_among([user_id])
    await tell_user(hall, user_id, "challenge", _invitation(mine), challenge=_fields(mine))
    line = f"You {f'offer {name} a rematch' if mine.rematch_of else f'challenge {name}'}: {_terms(mine)}."
    return Reply([Text(line if is_online else f"{line} {name} is away, and sees it at login.")])


async def _open_seeks(session: Session, terms: str | None = None) -> list[Challenge]:
    hall = session.hall
    seeks = await hall.store.challenges.seeks(terms)
    online = await hall.online_among([each.challenger.id for each in seeks if each.challenger.id != session.user.id])
    return [each for each in seeks if each.challenger.id in online]


async def _meant(session: Session, name: str, verb: str) -> Challenge | None:
    """The challenge or seek that the user answers, or None for an offer in the game in front."""
    live, playing, wanted = session.front, _is_playing(session), _id_of(name)
    opponent = live.referee.card.players[1 - (session.side or 0)] if live and live.referee and playing else None
    if live and opponent and wanted in (None, fold(opponent)):
        async with live.turn:
            match = await live.state(session.worker)
            if isinstance(match, ChessMatch) and any(by != session.side for by in match.offers.values()):
                return None
    received = await session.hall.store.challenges.sent_to(session.user.id)
    if wanted:
        received = [c for c in received if c.challenger.id == wanted]
        received = received or [c for c in await _open_seeks(session) if c.challenger.id == wanted]
    if not received:
        raise _lapsed(name)
    # In a running game a bare `accept` may be meant for an offer that has just lapsed.
    if len(received) > 1 or (not name and session.is_on_the_clock):
        choices = " or ".join(f"`{verb} {each.challenger.name}`" for each in received[:10])
        raise Refusal(Code.BAD_ARGUMENT, f"{verb} whose challenge? Say {choices}")
    return received[0]


def _id_of(name: str) -> str | None:
    return read_user(name).id if name else None


def _is_playing(session: Session) -> bool:
    return session.front is not None and session.side is not None and not session.front.over


def _lapsed(name: str) -> Refusal:
    what = f"challenge from {quoted(name)}" if name else "challenge or offer"
    return Refusal(Code.NOT_ALLOWED, f"no {what} is open to you; it may have lapsed or been withdrawn")


def _terms(challenge: Challenge) -> str:
    terms = read_terms(challenge.terms)
    colour = "" if terms.side is None else f", {challenge.challenger.name} has {NAME_OF_SIDE[terms.side].title()}"
    return terms.summary + colour + (f", fen {terms.fen}" if terms.fen else "")


def _invitation(challenge: Challenge) -> str:
    name = challenge.challenger.name
    what = "offers a rematch" if challenge.rematch_of else "challenges you"
    return f"{name} {what}: {_terms(challenge)}. Say `accept {name}` or `decline {name}`."


def _fields(challenge: Challenge) -> dict[str, object]:
    return {
        "from": challenge.challenger.name,
        "to": challenge.opponent.name or None,
        "terms": _terms(challenge),
        "rematch_of": challenge.rematch_of,
    }
