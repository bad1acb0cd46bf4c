"""The commands for finding a game, and working out which challenge or offer an answer is meant for."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

from server.console import invitations, views
from server.console.arguments import misuse
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import LineSession
from server.console.topics import OPPONENTS
from server.games.actions import Accept, Decline, Offer
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.refusal import Code, Refusal, quoted
from server.games.text import fold
from server.games.views import Text, View, Worded
from server.play.events import Stepped
from server.play.reasons import Reason
from server.protocol.caller import Caller, InFront
from server.protocol.lobby import (
    AcceptChallenge,
    CancelChallenge,
    CancelChallenges,
    DeclineChallenge,
    FindInvitation,
    ListChallenges,
    ListSeeks,
    Posted,
    Rematch,
    Seek,
    SendChallenge,
)
from server.words import tr

_MOST_CHOICES_NAMED = 10
_OFFERS = {offer.value: offer for offer in Offer}

_CHALLENGE = Manual(
    "challenge ID [MIN+SEC] [white|black] [rated] [capture|960] [fen FEN]",
    tr("invite someone to a game of chess"),
    tr(
        "5+3 is five minutes each, and three seconds more with every move. Without it there is no clock, and the game "
        "may last for weeks. The colour is yours; give none and it is drawn. Only standard games from the usual "
        "position are rated. A challenge lapses after 30 minutes, or after a week if it has no clock. A second "
        "challenge to the same id replaces the first. Add `mini pawns` for a mini-game."
    ),
)
_SEEK = Manual(
    "seek MIN+SEC [rated]",
    tr("play the next person who seeks the same"),
    tr("Add `white` or `black` to play only with that colour."),
)
_CHALLENGES = Manual("challenges [after ID]", tr("list the challenges to you, or go on with a long list"))
_SEEKS = Manual("seeks [after ID]", tr("list the seeks, or go on with a long list"))
_WHICH = tr(
    "Give a user's id for their challenge, or `draw`, `takeback` or `adjourn` for that offer. A program gives # and "
    "the challenge's own id, or # and the offer."
)


async def _challenge(kinds: MatchKinds, session: LineSession, arguments: str) -> Reply:
    name, _, words = arguments.partition(" ")
    if not name:
        message = tr("Challenge whom? Say `challenge ID`, or `challenge ID 5+3` for a clock.")
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    return _posted_or_begun(await session.call(SendChallenge(name, kinds.read_terms(words))))


async def _seek(kinds: MatchKinds, session: LineSession, arguments: str) -> Reply:
    return _posted_or_begun(await session.call(Seek(kinds.read_terms(arguments))))


async def _rematch(session: LineSession, _: str) -> Reply:
    return _posted_or_begun(await session.call(Rematch(session.require_front().game.number)))


def _posted_or_begun(outcome: Posted | InFront) -> Reply:
    if isinstance(outcome, Posted):
        return Reply([Worded(outcome, invitations.posted)])
    return views.brought(outcome, None if outcome.is_new else "")  # else an event has said that it begins


async def _accept(session: LineSession, which: str) -> Reply | Stepped:
    meant = await _meant(session, which, "accept")
    if meant is None or isinstance(meant, Offer):
        return await session.act(Accept(meant))
    with _lapsing(which):
        return _posted_or_begun(await session.call(AcceptChallenge(meant)))


async def _decline(session: LineSession, which: str) -> Reply | Stepped:
    meant = await _meant(session, which, "decline")
    if meant is None or isinstance(meant, Offer):
        return await session.act(Decline(meant))
    with _lapsing(which):
        [declined] = (await session.call(DeclineChallenge(meant))).closed
    return Reply([Text(tr("You decline {name}'s challenge.", name=declined.sender))])


async def _cancel(session: LineSession, which: str) -> Reply:
    request = CancelChallenge(which[1:]) if which.startswith("#") else CancelChallenges(which)
    return Reply([Worded(await session.call(request), invitations.withdrawn)])


async def _lobby(session: LineSession, _: str) -> Reply:
    own, seeks = await session.call(ListChallenges()), await session.call(ListSeeks(alone=True))
    more, lines = bool(own.challenges_after or seeks.seeks_after), [*map(invitations.sent, own.sent)]
    if not (own.sent or own.challenges or seeks.seeks or more):
        lines = [tr("No challenge or seek is open. `challenge ID` or `seek 5+3` makes one.")]
    return Reply([Worded(own, invitations.received), Text(*lines, more=more), Worded(seeks, invitations.seeks)])


async def _challenges(session: LineSession, arguments: str) -> Reply:
    listed = await session.call(ListChallenges(_read_after(arguments, _CHALLENGES)))
    return Reply([Worded(listed, invitations.received, tr("No challenge to you is open."))])


async def _seeks(session: LineSession, arguments: str) -> Reply:
    listed = await session.call(ListSeeks(_read_after(arguments, _SEEKS), alone=True))
    return Reply([Worded(listed, invitations.seeks, tr("No seek is open to you."))])


def _read_after(text: str, manual: Manual) -> str:
    match text.split():
        case []:
            return ""
        case [word, name] if word.lower() == "after":
            return name
    raise misuse(manual.usage)


async def _meant(session: LineSession, which: str, command: str) -> str | Offer | None:
    """The id of a challenge or seek, or an offer in the game in front, where None is whatever has been offered."""
    if which.startswith("#"):
        return _OFFERS.get(which[1:].lower()) or which[1:]
    found = (await session.call(FindInvitation(which))).invitations if which else ()
    if found and found[0].to:
        return found[0].id
    opponent, offers = await _open_offers(session)
    if offers and fold(which) in ("", opponent):
        return None
    if (offer := _OFFERS.get(fold(which))) in offers:
        return offer
    if not (found := found if which else (await session.call(ListChallenges())).challenges):
        raise _lapsed(which)
    # In a running game a bare `accept` may be meant for an offer that has just lapsed.
    if len(found) > 1 or (not which and session.is_on_the_clock):
        choices = ", ".join(f"`{command} {each.sender}`" for each in found[:_MOST_CHOICES_NAMED])
        message = tr("Whose challenge do you mean? Say which: {choices}.", choices=choices)
        advice = tr("`lobby` lists more.") if len(found) > _MOST_CHOICES_NAMED else ""
        raise Refusal(Code.BAD_ARGUMENT, message, "which-challenge", advice=advice)
    return found[0].id


async def _open_offers(session: LineSession) -> tuple[str, list[Offer]]:
    """The opponent's id, and their offers."""
    front = session.front
    if front and front.side is not None and await session.front_is_running() and (match := front.game.match):
        return fold(match.info.players[1 - front.side]), match.offers_to(front.side)
    return "", []


@contextlib.contextmanager
def _lapsing(which: str) -> Iterator[None]:
    """A challenge that has just gone is `stale` only if it was named by `#ID`. Otherwise it is `not-allowed`."""
    try:
        yield
    except Refusal as refusal:
        if Reason.CHALLENGE_GONE.matches(refusal) and not which.startswith("#"):
            raise _lapsed(which) from None
        raise


def _lapsed(which: str) -> Refusal:
    if not which:
        message = tr("No challenge or offer is open to you. It may have lapsed or been withdrawn.")
    elif which.lower() in _OFFERS:
        message = tr("No such offer is open to you. It may have lapsed or been withdrawn.")
    else:
        message = tr("No challenge from {name} is open to you. It may have lapsed or been withdrawn.")
    return Refusal(Code.NOT_ALLOWED, message.filled(name=quoted(which)), "nothing-to-answer")


def table(kinds: MatchKinds) -> Sequence[Command]:
    return (
        Command(OPPONENTS, _CHALLENGE, partial(_challenge, kinds)),
        Command(OPPONENTS, _SEEK, partial(_seek, kinds)),
        Command(OPPONENTS, Manual("lobby", tr("list the open challenges and seeks")), _lobby),
        Command(OPPONENTS, _CHALLENGES, _challenges),
        Command(OPPONENTS, _SEEKS, _seeks),
        Command(OPPONENTS, Manual("accept [ID]", tr("take up a challenge, a seek or an offer"), _WHICH), _accept),
        Command(OPPONENTS, Manual("decline [ID]", tr("turn down a challenge or an offer"), _WHICH), _decline),
        Command(
            OPPONENTS, Manual("cancel [ID]", tr("withdraw your challenges and your seek, or one challenge")), _cancel
        ),
        Command(OPPONENTS, Manual("rematch", tr("play again, with the colours changed")), _rematch),
    )


async def at_login(caller: Caller) -> Sequence[View]:
    return [Worded(await caller.call(ListChallenges()), invitations.received)]
