"""Challenges, seeks and rematches."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct, field

from infra.clock import calendar_ms
from server.games.match.kinds import MatchKinds
from server.games.match.results import NAME_OF_SIDE
from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal
from server.games.text import fold
from server.play import events, topics
from server.play.computer import Computer
from server.play.games import Games
from server.play.lobby import Lobby
from server.play.people.accounts import LONGEST_ID, read_user
from server.play.people.actor import Actor
from server.protocol.caller import Caller, GameBegins, InFront
from server.protocol.messages import Feed, News, Number, Request, news_of
from server.protocol.tailored import Tailored
from server.words import Words, joined, tr

_HAS_SIDE = (tr("{name} has White"), tr("{name} has Black"))
_YOU_PLAY = (tr("you play White"), tr("you play Black"))


class Invitation(Struct):
    """A challenge, or a seek, which is to nobody."""

    id: str
    kind: str
    sender: str = field(name="from")
    to: str | None
    terms: Words  # in full
    brief: Words  # the same with no FEN, and with the reader's own colour
    rules: str
    clock: str | None
    rated: bool
    set_position: bool
    colour: str | None  # the sender's
    rematch_of: int | None

    @classmethod
    def of(cls, challenge: events.Challenge, *, for_sender: bool = False) -> "Invitation":
        terms, sender, side = challenge.terms, challenge.challenger.name, challenge.terms.side
        full, brief = list[Words]([terms.words]), list[Words]([terms.words])
        if side is not None:
            full.append(_HAS_SIDE[side].filled(name=sender))
            brief.append(_YOU_PLAY[side if for_sender else 1 - side])
        if terms.position:
            full.append(f"fen {terms.position}")
        return cls(
            challenge.id, terms.kind, sender, challenge.opponent.name if challenge.opponent else None,
            joined(", ", full), joined(", ", brief), terms.variant, str(terms.clock) if terms.clock else None,
            terms.rated, terms.position is not None, None if side is None else NAME_OF_SIDE[side], challenge.rematch_of,
        )  # fmt: skip


class Posted(Struct, omit_defaults=True):
    id: str
    posted: Invitation
    opponent_away: bool
    replaces: str | None = None  # the id of the sender's earlier one
    replaced_terms: Words | None = None


class SendChallenge(Request[Posted], frozen=True):
    opponent: str
    terms: Terms


class Seek(Request[Posted | InFront], frozen=True):
    """The game begins at once if someone seeks the same."""

    terms: Terms


class Rematch(Request[Posted | InFront], frozen=True):
    """The game begins at once against the computer, or if the opponent has offered one too."""

    game: Number


class AcceptChallenge(Request[InFront], frozen=True):
    """Or a seek."""

    id: str


class ChallengesClosed(Struct):
    closed: Sequence[Invitation]


class DeclineChallenge(Request[ChallengesClosed], frozen=True):
    id: str


class CancelChallenge(Request[ChallengesClosed], frozen=True):
    """Or a seek."""

    id: str


class CancelChallenges(Request[ChallengesClosed], frozen=True):
    opponent: str = ""  # none withdraws them all, and the seek


class Challenges(Struct):
    challenges: Sequence[Invitation]
    challenges_after: str | None
    sent: Sequence[Invitation]  # with the user's seek; only on the first page
    lapses_ms: int | None  # when the first of all these does


class ListChallenges(Feed[Challenges], frozen=True):
    after: str = ""

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.user(actor.user.id)]

    def lasts_s(self, answer: Challenges) -> float | None:
        return seconds_until(answer.lapses_ms)


class Seeks(Tailored):
    seeks: Sequence[Invitation]
    seeks_after: str | None
    lapses_ms: int | None


class ListSeeks(Feed[Seeks], frozen=True):
    after: str = ""
    alone: bool = False  # it is read for nobody else

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.LOBBY, topics.PEOPLE, topics.MATCHES]  # a seeker may leave, or find a game

    def is_public(self) -> bool:
        return not self.alone

    def lasts_s(self, answer: Seeks) -> float | None:
        return seconds_until(answer.lapses_ms)


class InvitationsFrom(Struct):
    invitations: Sequence[Invitation]  # one at most


class FindInvitation(Request[InvitationsFrom], frozen=True):
    """Someone's challenge to the user, or else their seek."""

    sender: str


def seconds_until(at_ms: int | None) -> float | None:
    return None if at_ms is None else max(at_ms - calendar_ms(), 1) / 1000


class LobbyHandlers:
    def __init__(self, lobby: Lobby, kinds: MatchKinds, games: Games, computer: Computer) -> None:
        self._lobby = lobby
        self._kinds = kinds
        self._games = games
        self._computer = computer

    async def send_challenge(self, caller: Caller, request: SendChallenge) -> Posted:
        opponent, terms = read_user(request.opponent), self._kinds.checked(request.terms)
        return await self._posted(await self._lobby.challenge(caller.actor, opponent, terms))

    async def seek(self, caller: Caller, request: Seek) -> Posted | InFront:
        outcome = await self._lobby.seek(caller.actor, self._kinds.checked(request.terms))
        return await (_begun(caller, outcome) if isinstance(outcome, int) else self._posted(outcome))

    async def rematch(self, caller: Caller, request: Rematch) -> Posted | InFront:
        match = (await self._games.snapshot(caller.actor, request.game)).match
        if match and match.info.computer:
            shown = await caller.bring_to_front(await self._computer.rematch(caller.actor, request.game))
            shown.is_new = True
            return shown
        outcome = await self._lobby.rematch(caller.actor, request.game)
        return await (_begun(caller, outcome) if isinstance(outcome, int) else self._posted(outcome))

    async def accept_challenge(self, caller: Caller, request: AcceptChallenge) -> InFront:
        challenge = await self._lobby.find(request.id)
        return await _begun(caller, await self._lobby.accept(caller.actor, challenge))

    async def decline_challenge(self, caller: Caller, request: DeclineChallenge) -> ChallengesClosed:
        await self._lobby.decline(caller.actor, theirs := await self._lobby.find(request.id))
        return ChallengesClosed([Invitation.of(theirs)])

    async def cancel_challenge(self, caller: Caller, request: CancelChallenge) -> ChallengesClosed:
        await self._lobby.cancel(caller.actor, mine := await self._lobby.find(request.id))
        return ChallengesClosed([Invitation.of(mine, for_sender=True)])

    async def cancel_challenges(self, caller: Caller, request: CancelChallenges) -> ChallengesClosed:
        wanted, closed = request.opponent and read_user(request.opponent).id, []
        for mine in await self._lobby.sent(caller.actor):
            if not wanted or (mine.opponent and mine.opponent.id == wanted):
                with contextlib.suppress(Refusal):  # it has just been answered
                    await self._lobby.cancel(caller.actor, mine)
                    closed.append(Invitation.of(mine, for_sender=True))
        if not closed:
            raise Refusal(Code.NOT_ALLOWED, tr("You have no such challenge or seek open."), "nothing-to-cancel")
        return ChallengesClosed(closed)

    async def list_challenges(self, caller: Caller, request: ListChallenges) -> Challenges:
        received = await self._lobby.received(caller.actor, fold(request.after[: 2 * LONGEST_ID]))
        sent = None if request.after else await self._lobby.sent(caller.actor)
        lapses_ms = min(filter(None, (received.lapses_ms, sent.lapses_ms if sent else None)), default=None)
        own = [Invitation.of(each, for_sender=True) for each in sent or ()]
        return Challenges([*map(Invitation.of, received)], received.next_after, own, lapses_ms)

    async def list_seeks(self, caller: Caller, request: ListSeeks) -> Seeks:
        after = fold(request.after[: 2 * LONGEST_ID])
        page, closed_to = await self._lobby.seeks(after, caller.actor if request.alone else None)
        seeks = {each.challenger.id: Invitation.of(each) for each in page}

        @cache
        def without(hidden: frozenset[str]) -> Seeks:
            shown = [seek for seeker, seek in seeks.items() if seeker not in hidden]
            return Seeks(shown, page.next_after, page.lapses_ms)

        def tailor(reader: Actor) -> Seeks:
            return without(frozenset(seeker for seeker in seeks if reader.user.id in closed_to[seeker]))

        return Seeks.of(caller.actor, tailor)

    async def find_invitation(self, caller: Caller, request: FindInvitation) -> InvitationsFrom:
        actor, sender = caller.actor, read_user(request.sender).id
        found = await self._lobby.received_from(actor, sender) or await self._lobby.seek_of(actor, sender)
        return InvitationsFrom([*map(Invitation.of, found)])

    async def _posted(self, challenge: events.Challenge) -> Posted:
        is_away = challenge.opponent is not None and await self._lobby.is_away(challenge.opponent)
        return Posted(challenge.id, Invitation.of(challenge, for_sender=True), is_away, *_replaced(challenge))


async def _begun(caller: Caller, game: int) -> InFront:
    shown = await caller.bring_to_front(game)
    caller.tell(GameBegins(shown.snapshot.game))
    return shown


def _replaced(challenge: events.Challenge) -> tuple[str | None, Words | None]:
    return (old.id, Invitation.of(old).terms) if (old := challenge.replaces) else (None, None)


class Challenged(News, tag="challenge", omit_defaults=True):
    challenge: Invitation
    replaces: str | None = None
    replaced_terms: Words | None = None


class ChallengeDeclined(News, tag="declined"):
    by: str
    id: str


class ChallengeWithdrawn(News, tag="withdrawn"):
    by: str
    id: str


@news_of.register
def challenged(event: events.ChallengeOpened) -> Challenged:
    return Challenged(Invitation.of(event.challenge), *_replaced(event.challenge))


@news_of.register
def challenge_closed(event: events.ChallengeClosed) -> ChallengeDeclined | ChallengeWithdrawn:
    challenge = event.challenge
    if event.declined and challenge.opponent:
        return ChallengeDeclined(challenge.opponent.name, challenge.id)
    return ChallengeWithdrawn(challenge.challenger.name, challenge.id)
