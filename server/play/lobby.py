"""Finding a game: challenges, seeks and rematches. They are stored, so each can be taken up only once.

Terms never change under an id: new terms are a new challenge.
"""

import asyncio
import contextlib
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from infra.token_bucket import MOST_KEYS, KeyedBuckets
from server.games.match.kinds import MatchKinds
from server.games.match.terms import STANDARD, Terms
from server.games.refusal import Code, Refusal
from server.play import topics
from server.play.events import CameOnline, Challenge, ChallengeClosed, ChallengeOpened, Echo, GameStarted, WentOffline
from server.play.games import Games
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.limits import Quota
from server.play.people.naming import require_both
from server.play.people.presence import Presence
from server.play.public_ids import spelled, token_in
from server.play.reasons import Reason
from server.play.starter import NewMatch, Starter
from server.store.blocks import BlockDao
from server.store.challenges import ANYONE, ChallengeDao, StoredChallenge
from server.store.users import AccountKey, User, UserDao
from server.words import tr

MOST_OPEN_CHALLENGES = 100
CHALLENGES_A_PAGE = 100
SEEK_GRACE_S = 10.0  # for a page that reloads, or a client that reconnects
CLOCKED_LAPSES_MS = 30 * 60_000
_UNCLOCKED_LAPSES_MS = 7 * 24 * 3600_000
_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE = 0.2, 20


class Page(list[Challenge]):
    """Pages go by the challengers' ids, each of which has one entry at most. Within a page the oldest come first."""

    def __init__(
        self, challenges: Iterable[Challenge], stored: Iterable[StoredChallenge], next_after: str | None = None
    ) -> None:
        super().__init__(challenges)
        self.lapses_ms = min((each.expires_ms for each in stored), default=None)  # when the first of them does
        self.next_after = next_after  # the id after which the next page begins, if there is one


class Lobby:
    def __init__(
        self,
        dao: ChallengeDao,
        users: UserDao,
        blocks: BlockDao,
        kinds: MatchKinds,
        starter: Starter,
        games: Games,
        presence: Presence,
        hub: Hub,
        tasks: BackgroundTasks,
    ) -> None:
        self._dao = dao
        self._users = users
        self._blocks = blocks
        self._kinds = kinds
        self._starter = starter
        self._games = games
        self._presence = presence
        self._hub = hub
        self._tasks = tasks
        self._matching = KeyedLocks()
        self._quota = Quota(MOST_OPEN_CHALLENGES, Reason.TOO_MANY_CHALLENGES)
        self._invitations = KeyedBuckets(_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE)  # by sender and opponent
        self._senders: dict[str, AccountKey] = {}  # by id, since a game that begins names no account
        # Ids that may have a seek open. Each value is replaced when its id comes back online, which calls off the
        # withdrawal that began when it left.
        self._seekers: dict[str, object] = {}
        hub.listen(GameStarted, self._refill_invitations)
        hub.listen(CameOnline, self._on_arrival)
        hub.listen(WentOffline, self._on_departure)

    async def challenge(self, actor: Actor, opponent: User, terms: Terms) -> Challenge:
        """It replaces the actor's last one to that opponent."""
        if opponent.id == actor.user.id:
            raise Reason.SELF_CHALLENGE.refusal()
        here = self._presence.logins.get(opponent.id)
        known = here[0].owner if here else await self._users.find(opponent.id)
        if known is None:
            raise Reason.NO_SUCH_ID.refusal(name=opponent.name)
        return await self._tell_both(await self._post(actor, known.user, terms))

    async def seek(self, actor: Actor, terms: Terms, rating_range: range | None = None) -> Challenge | int:
        """The seek, or the number of the game if someone seeks the same, and each suits the other."""
        if terms.clock is None or terms.position or terms.variant != STANDARD:
            raise Reason.SEEK_TERMS.refusal()
        # Posted first and matched second, so that of two who seek at once on two servers, one sees the other.
        async with self._matching[replace(terms, side=None)]:
            self._seekers.setdefault(actor.user.id, object())
            mine = await self._post(actor, ANYONE, terms, rating_range=rating_range)
            return await self._match(mine, rating_range, actor) or mine

    async def rematch(self, actor: Actor, game: int) -> Challenge | int:
        """The offer, or the number of the game if the opponent has made one too."""
        snapshot = await self._games.snapshot(actor, game)
        match, side = snapshot.match, snapshot.side
        if not (match and match.over) or match.info.computer or side is None:
            raise Reason.NO_REMATCH.refusal()
        if match.info.tournament:
            raise Reason.TOURNAMENT_REMATCH.refusal()
        if match.info.in_simul:  # with the colours swapped it would be no board of the simul
            raise Refusal(Code.NOT_ALLOWED, tr("In a simul only the teacher can start a board again."), "simul-rematch")
        if (opponent := (await self._games.players(game)).get(1 - side)) is None:
            raise Reason.OPPONENT_REMOVED.refusal(name=match.info.players[1 - side])
        async with self._matching[game]:
            mine = await self._post(actor, opponent, replace(match.info.terms, side=1 - side), rematch_of=game)
            for theirs in await self.received_from(actor, opponent.id):
                if theirs.rematch_of == game and (number := await self._start(actor.user, actor, theirs, mine)):
                    return number
        return await self._tell_both(mine)

    async def accept(self, actor: Actor, challenge: Challenge) -> int:
        """A challenge to the actor, or a seek that is open to them."""
        if challenge.challenger.id == actor.user.id:
            raise Reason.SELF_CHALLENGE.refusal()
        if challenge.opponent and challenge.opponent.id != actor.user.id:
            raise Reason.CHALLENGE_GONE.refusal()
        if challenge.opponent or await self._open_to(actor.user, await self._dao.find(int(challenge.id, 36))):
            async with self._starter.room_for(actor):
                if number := await self._start(actor.user, actor, challenge):
                    return number
        if await self._users.find(challenge.challenger.id) is None:
            raise Reason.NO_SUCH_ID.refusal(name=challenge.challenger.name)
        raise Reason.CHALLENGE_GONE.refusal()

    async def decline(self, actor: Actor, challenge: Challenge, reason: str = "") -> None:
        await self._close(actor, ChallengeClosed(challenge, True, reason), challenge.opponent)

    async def cancel(self, actor: Actor, challenge: Challenge) -> None:
        await self._close(actor, ChallengeClosed(challenge, False), challenge.challenger)

    async def is_away(self, user: User) -> bool:
        return not await self._presence.online_among([user.id])

    async def find(self, challenge_id: str) -> Challenge:
        token = token_in(challenge_id)
        for challenge in self._decoded(() if token is None else await self._dao.find(token)):
            return challenge
        raise Reason.CHALLENGE_GONE.refusal()

    async def received(self, actor: Actor, after: str = "") -> Page:
        stored, next_after = _first_page(await self._dao.sent_to(actor.user.id, after, CHALLENGES_A_PAGE + 1))
        return Page(self._decoded(stored), stored, next_after)

    async def received_from(self, actor: Actor, challenger: str) -> list[Challenge]:
        """One at most."""
        found = await self._dao.between(challenger, actor.user.id)
        return self._decoded(found) if found and actor.user.id not in await self._blocks.blockers_of(challenger) else []

    async def sent(self, actor: Actor) -> Page:
        stored = await self._dao.sent_by(actor.user.id)
        return Page(self._decoded(stored), stored)

    async def seeks(self, after: str = "", reader: Actor | None = None) -> tuple[Page, Mapping[str, set[str]]]:
        """With the ids to hide each seeker from: that reader's, or any that is online on this server."""
        found = await self._dao.seeks(here=self._seekers_here, after=after, most=CHALLENGES_A_PAGE + 1)
        stored, next_after = _first_page(found)
        online = await self._presence.online_among([each.challenger.id for each in stored])
        stored = [each for each in stored if each.challenger.id in online]
        closed_to, ratings = await self._blocks.either_way_of([*online]), {}
        if any(each.rating_range for each in stored):
            ratings = await self._dao.ratings([reader.user.id] if reader else [*self._presence.logins])
        for seek in stored:
            closed_to[seek.challenger.id].add(seek.challenger.id)
            if wanted := seek.rating_range:
                closed_to[seek.challenger.id].update(each for each, rating in ratings.items() if rating not in wanted)
        return Page(self._decoded(stored), stored, next_after), closed_to

    async def seek_of(self, actor: Actor, seeker: str) -> list[Challenge]:
        """One at most, if it is open to the actor."""
        return await self._open_to(actor.user, await self._dao.between(seeker, ANYONE.id))

    async def _open_to(self, user: User, seeks: Sequence[StoredChallenge]) -> list[Challenge]:
        """Those of others who are online and take the user's rating, unless one of the two has blocked the other."""
        if any(each.rating_range for each in seeks):
            rating = (await self._dao.ratings([user.id]))[user.id]
            seeks = [each for each in seeks if not each.rating_range or rating in each.rating_range]
        online = await self._presence.online_among([s.challenger.id for s in seeks if s.challenger.id != user.id])
        if online:
            online -= (await self._blocks.either_way_of([user.id]))[user.id]
        return self._decoded(each for each in seeks if each.challenger.id in online)

    def _seekers_here(self) -> list[str]:
        return [each for each in self._seekers if each in self._presence]

    def _decoded(self, stored: Iterable[StoredChallenge]) -> list[Challenge]:
        challenges = []
        for each in stored:
            with contextlib.suppress(Refusal):  # it is for a game that this server no longer offers
                challenges.append(_challenge(each, self._kinds.read_terms(each.terms)))
        return challenges

    async def _post(
        self,
        actor: Actor,
        opponent: User,
        terms: Terms,
        rematch_of: int | None = None,
        rating_range: range | None = None,
    ) -> Challenge:
        async def count_the_others() -> int:
            return sum(each.opponent.id != opponent.id for each in await self._dao.sent_by(actor.user.id))

        if len(self._senders) >= MOST_KEYS:
            self._senders.clear()
        self._senders[actor.user.id] = actor.key
        if not self._invitations.take((actor.key, opponent.id)):  # each lands on the opponent's screen
            raise Reason.CHALLENGE_RATE.refusal()
        if opponent != ANYONE and opponent.id in await self._blocks.blockers_of(actor.user.id):
            raise Reason.BLOCKED.refusal(name=opponent.name)
        replaced = self._decoded(await self._dao.between(actor.user.id, opponent.id))
        expires_ms = calendar_ms() + (CLOCKED_LAPSES_MS if terms.clock else _UNCLOCKED_LAPSES_MS)
        token = await self._dao.new_token()
        stored = StoredChallenge(token, actor.user, opponent, str(terms), rematch_of, expires_ms, rating_range)
        async with self._starter.room_for(actor):
            await self._quota.take(actor.user.id, count_the_others)
            require_both(await self._dao.post(stored, actor.credential_version), opponent)
        self._announce_lists(stored)
        return _challenge(stored, terms, replaced[0] if replaced else None)

    def _announce_lists(self, challenge: Challenge | StoredChallenge) -> None:
        opponent = challenge.opponent or ANYONE
        self._hub.changed(topics.user(challenge.challenger.id))
        self._hub.changed(topics.user(opponent.id) if opponent.id else topics.LOBBY)

    async def _tell_both(self, challenge: Challenge) -> Challenge:
        if challenge.opponent:
            await self._hub.broadcast(challenge.opponent.id, opened := ChallengeOpened(challenge))
            await self._hub.broadcast(challenge.challenger.id, Echo(opened))
        return challenge

    async def _close(self, actor: Actor, closed: ChallengeClosed, entitled: User | None) -> None:
        challenge = closed.challenge
        if not (entitled and entitled.id == actor.user.id and await self._dao.withdraw(int(challenge.id, 36))):
            raise Reason.CHALLENGE_GONE.refusal()
        self._announce_lists(challenge)
        if other := challenge.challenger if closed.declined else challenge.opponent:
            await self._hub.broadcast(other.id, closed)
            await self._hub.broadcast(actor.user.id, Echo(closed))

    async def _match(self, mine: Challenge, rating_range: range | None, by: Actor | None) -> int | None:
        sides = [side for side in (None, 0, 1) if side is None or side != mine.terms.side]
        seeks = await self._dao.seeks(*(str(replace(mine.terms, side=side)) for side in sides), here=self._seekers_here)
        if rating_range:
            ratings = await self._dao.ratings([each.challenger.id for each in seeks])
            seeks = [each for each in seeks if ratings[each.challenger.id] in rating_range]
        for theirs in await self._open_to(mine.challenger, seeks):
            if number := await self._start(mine.challenger, by, theirs, mine):
                return number
        return None

    async def _start(self, user: User, by: Actor | None, theirs: Challenge, *mine: Challenge) -> int | None:
        """On the challenger's terms. None if one of the challenges has closed meanwhile."""
        their_side = next(
            (1 - each.terms.side for each in mine if each.terms.side is not None), theirs.challengers_side
        )
        players = [user, theirs.challenger] if their_side else [theirs.challenger, user]
        tokens = [int(each.id, 36) for each in (theirs, *mine)]
        return await self._starter.start_match(NewMatch(theirs.terms, players, tokens), by)

    def _refill_invitations(self, event: GameStarted) -> None:
        """The limit on invitations is for those that lead to nothing."""
        for opponent in (event.opponent, ANYONE):
            self._invitations.refill((self._senders.get(event.player.id), opponent.id))

    def _on_arrival(self, event: CameOnline) -> None:
        if event.seeking or event.user.id in self._seekers:
            self._seekers[event.user.id] = object()
            self._tasks.start(self._match_again(event.user))

    def _on_departure(self, event: WentOffline) -> None:
        if presence_mark := self._seekers.get(event.user.id):
            self._tasks.start(self._withdraw_once_gone(event.user, presence_mark))

    async def _match_again(self, user: User) -> None:
        """Nobody was matched with this seeker while they were away."""
        with contextlib.suppress(StorageError):
            for stored in await self._dao.between(user.id, ANYONE.id):
                for seek in self._decoded([stored]):
                    async with self._matching[replace(seek.terms, side=None)]:
                        await self._match(seek, stored.rating_range, None)

    async def _withdraw_once_gone(self, user: User, presence_mark: object) -> None:
        """Withdraw the seek of a user who has left this server, unless they come back within the grace.

        While they are online on another server it keeps checking, since that one may not know that they seek.
        """
        while self._seekers.get(user.id) is presence_mark:
            await asyncio.sleep(SEEK_GRACE_S)
            with contextlib.suppress(StorageError):
                seeks = await self._dao.between(user.id, ANYONE.id)
                is_online = bool(await self._presence.online_among([user.id]))
                if self._seekers.get(user.id) is presence_mark and not (seeks and is_online):
                    del self._seekers[user.id]
                    for seek in seeks:
                        await self._dao.withdraw(seek.token)
                        self._announce_lists(seek)


def _first_page(found: Sequence[StoredChallenge]) -> tuple[Sequence[StoredChallenge], str | None]:
    """From up to one more than a page holds."""
    if len(found) <= CHALLENGES_A_PAGE:
        return found, None
    last = sorted(each.challenger.id for each in found)[CHALLENGES_A_PAGE - 1]
    return [each for each in found if each.challenger.id <= last], last


def _challenge(stored: StoredChallenge, terms: Terms, replaces: Challenge | None = None) -> Challenge:
    # Programs are told the colours with the challenge, before there is a game. So random colours come from a hash of
    # what is stored: every server finds the same, and the challenger cannot know them in advance.
    drawn = hashlib.sha256(f"{stored.token} {stored.expires_ms}".encode()).digest()[0] % 2
    opponent = None if stored.opponent == ANYONE else stored.opponent
    side = drawn if terms.side is None else terms.side
    return Challenge(spelled(stored.token), stored.challenger, opponent, terms, side, stored.rematch_of, replaces)
