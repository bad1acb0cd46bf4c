"""Finding a game: challenges, seeks and rematches. They are stored, so each can be taken up only once.

Terms never change under an id: new terms are a new challenge.
"""

import asyncio
import contextlib
import hashlib
from collections.abc import Iterable
from dataclasses import replace

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from infra.token_bucket import KeyedBuckets
from server.games.match.kinds import MatchKinds
from server.games.match.terms import STANDARD, Terms
from server.games.refusal import Refusal
from server.play.denials import Denial, Why
from server.play.events import CameOnline, Challenge, ChallengeClosed, ChallengeOpened, Echo, GameStarted, WentOffline
from server.play.games import Games
from server.play.hub import Hub
from server.play.people.actor import Actor
from server.play.people.limits import Quota
from server.play.people.presence import Presence
from server.play.public_ids import spelled, token_in
from server.play.starter import NewMatch, Starter
from server.store.blocks import BlockDao
from server.store.challenges import ANYONE, ChallengeDao, StoredChallenge
from server.store.users import User, UserDao

MOST_OPEN_CHALLENGES = 100
SEEK_GRACE_S = 10.0  # for a page that reloads, or a client that reconnects
CLOCKED_LAPSES_MS = 30 * 60_000
_UNCLOCKED_LAPSES_MS = 7 * 24 * 3600_000
_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE = 0.2, 20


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
        self._quota = Quota(MOST_OPEN_CHALLENGES, Why.TOO_MANY_CHALLENGES)
        self._invitations = KeyedBuckets(_INVITATIONS_A_SECOND, _INVITATIONS_AT_ONCE)  # by sender and opponent
        # Ids that may have a seek open. Each value is replaced when its id comes back online, which calls off the
        # withdrawal that began when it left.
        self._seekers: dict[str, object] = {}
        hub.listen(GameStarted, self._note_game)
        hub.listen(CameOnline, self._note_arrival)
        hub.listen(WentOffline, self._note_departure)

    async def challenge(self, actor: Actor, opponent: User, terms: Terms) -> Challenge:
        """It replaces the actor's last one to that opponent."""
        if opponent.id == actor.user.id:
            raise Denial(Why.SELF_CHALLENGE)
        here = self._presence.logins.get(opponent.id)
        known = here[0].owner if here else await self._users.find(opponent.id)
        if known is None:
            raise Denial(Why.NO_SUCH_ID, name=opponent.name)
        return await self._announced(await self._post(actor, known.user, terms))

    async def seek(self, actor: Actor, terms: Terms) -> Challenge | int:
        """The seek, or the number of the game if someone seeks the same."""
        if terms.clock is None or terms.side is not None or terms.position or terms.variant != STANDARD:
            raise Denial(Why.SEEK_TERMS)
        # Posted first and matched second, so that of two who seek at once on two servers, one sees the other.
        async with self._matching[terms]:
            self._seekers.setdefault(actor.user.id, object())
            mine = await self._post(actor, ANYONE, terms)
            return await self._match(mine, actor) or mine

    async def rematch(self, actor: Actor, game: int) -> Challenge | int:
        """The offer, or the number of the game if the opponent has made one too."""
        snapshot = await self._games.snapshot(actor, game)
        match, side = snapshot.match, snapshot.side
        if not (match and match.over) or match.info.computer or side is None:
            raise Denial(Why.NO_REMATCH)
        if match.info.tournament:
            raise Denial(Why.TOURNAMENT_REMATCH)
        if (opponent := (await self._games.players(game)).get(1 - side)) is None:
            raise Denial(Why.OPPONENT_REMOVED, name=match.info.players[1 - side])
        async with self._matching[game]:
            mine = await self._post(actor, opponent, replace(match.info.terms, side=1 - side), rematch_of=game)
            for theirs in await self.received(actor):
                if theirs.rematch_of == game and (number := await self._start(actor.user, actor, theirs, mine)):
                    return number
        return await self._announced(mine)

    async def accept(self, actor: Actor, challenge: Challenge) -> int:
        """A challenge to the actor, or the seek of someone who is online."""
        if challenge.challenger.id == actor.user.id:
            raise Denial(Why.SELF_CHALLENGE)
        if challenge.opponent and challenge.opponent.id != actor.user.id:
            raise Denial(Why.CHALLENGE_GONE)
        if not (challenge.opponent or await self._presence.online_among([challenge.challenger.id])):
            raise Denial(Why.CHALLENGE_GONE)
        if not challenge.opponent and challenge.challenger.id in await self._blocks.either_way(actor.user.id):
            raise Denial(Why.CHALLENGE_GONE)
        async with self._starter.room_for(actor):
            if (number := await self._start(actor.user, actor, challenge)) is None:
                raise Denial(Why.CHALLENGE_GONE)
        return number

    async def decline(self, actor: Actor, challenge: Challenge, reason: str = "") -> None:
        await self._close(actor, ChallengeClosed(challenge, True, reason), challenge.opponent)

    async def cancel(self, actor: Actor, challenge: Challenge) -> None:
        await self._close(actor, ChallengeClosed(challenge, False), challenge.challenger)

    async def find(self, challenge_id: str) -> Challenge:
        token = token_in(challenge_id)
        for challenge in self._read(() if token is None else await self._dao.find(token)):
            return challenge
        raise Denial(Why.CHALLENGE_GONE)

    async def received(self, actor: Actor) -> list[Challenge]:
        """Oldest first, like the two below."""
        return self._read(await self._dao.sent_to(actor.user.id))

    async def sent(self, actor: Actor) -> list[Challenge]:
        return self._read(await self._dao.sent_by(actor.user.id))

    async def seeks(self, but: User, terms: Terms | None = None) -> list[Challenge]:
        """Of the others who are online, unless one of the two has blocked the other."""
        seeks = await self._dao.seeks(
            str(terms) if terms else None, here=lambda: [each for each in self._seekers if each in self._presence]
        )
        online = await self._presence.online_among([s.challenger.id for s in seeks if s.challenger.id != but.id])
        if online:
            online -= await self._blocks.either_way(but.id)
        return self._read(each for each in seeks if each.challenger.id in online)

    def _read(self, stored: Iterable[StoredChallenge]) -> list[Challenge]:
        challenges = []
        for each in stored:
            with contextlib.suppress(Refusal):  # it is for a game that this server no longer offers
                challenges.append(_challenge(each, self._kinds.read_terms(each.terms)))
        return challenges

    async def _post(self, actor: Actor, opponent: User, terms: Terms, rematch_of: int | None = None) -> Challenge:
        async def count_the_others() -> int:
            return sum(each.opponent.id != opponent.id for each in await self._dao.sent_by(actor.user.id))

        if not self._invitations.take((actor.user.id, opponent.id)):  # each lands on the opponent's screen
            raise Denial(Why.CHALLENGE_RATE)
        if opponent != ANYONE and opponent.id in await self._blocks.blockers_of(actor.user.id):
            raise Denial(Why.BLOCKED, name=opponent.name)
        earlier = await self._dao.sent_by(actor.user.id)
        replaced = self._read(each for each in earlier if each.opponent.id == opponent.id)
        expires_ms = calendar_ms() + (CLOCKED_LAPSES_MS if terms.clock else _UNCLOCKED_LAPSES_MS)
        stored = StoredChallenge(await self._dao.new_token(), actor.user, opponent, str(terms), rematch_of, expires_ms)
        async with self._starter.room_for(actor):
            await self._quota.take(actor.user.id, count_the_others)
            await self._dao.post(stored)
        return _challenge(stored, terms, replaced[0] if replaced else None)

    async def _announced(self, challenge: Challenge) -> Challenge:
        if challenge.opponent:
            await self._hub.broadcast(challenge.opponent.id, opened := ChallengeOpened(challenge))
            await self._hub.broadcast(challenge.challenger.id, Echo(opened))
        return challenge

    async def _close(self, actor: Actor, closed: ChallengeClosed, entitled: User | None) -> None:
        challenge = closed.challenge
        if not (entitled and entitled.id == actor.user.id and await self._dao.withdraw(int(challenge.id, 36))):
            raise Denial(Why.CHALLENGE_GONE)
        if other := challenge.challenger if closed.declined else challenge.opponent:
            await self._hub.broadcast(other.id, closed)
            await self._hub.broadcast(actor.user.id, Echo(closed))

    async def _match(self, mine: Challenge, by: Actor | None) -> int | None:
        for theirs in await self.seeks(mine.challenger, mine.terms):
            if number := await self._start(mine.challenger, by, theirs, mine):
                return number
        return None

    async def _start(self, user: User, by: Actor | None, theirs: Challenge, *mine: Challenge) -> int | None:
        """On the challenger's terms. None if one of the challenges has closed meanwhile."""
        players = [user, theirs.challenger] if theirs.challengers_side else [theirs.challenger, user]
        tokens = [int(each.id, 36) for each in (theirs, *mine)]
        return await self._starter.start_match(NewMatch(theirs.terms, players, tokens), by)

    def _note_game(self, event: GameStarted) -> None:
        """The limit on invitations is for those that lead to nothing."""
        for opponent in (event.opponent, ANYONE):
            self._invitations.refill((event.player.id, opponent.id))

    def _note_arrival(self, event: CameOnline) -> None:
        if event.seeking or event.user.id in self._seekers:
            self._seekers[event.user.id] = object()
            self._tasks.start(self._match_again(event.user))

    def _note_departure(self, event: WentOffline) -> None:
        if stay := self._seekers.get(event.user.id):
            self._tasks.start(self._withdraw_once_gone(event.user, stay))

    async def _match_again(self, user: User) -> None:
        """Nobody was matched with this seeker while they were away."""
        with contextlib.suppress(StorageError):
            for seek in await self._seek_of(user):
                async with self._matching[seek.terms]:
                    await self._match(seek, None)

    async def _withdraw_once_gone(self, user: User, stay: object) -> None:
        """Withdraw the seek of a user who has left this server, unless they come back within the grace.

        While they are online on another server it keeps checking, since that one may not know that they seek.
        """
        while self._seekers.get(user.id) is stay:
            await asyncio.sleep(SEEK_GRACE_S)
            with contextlib.suppress(StorageError):
                seeks = await self._seek_of(user)
                is_online = bool(await self._presence.online_among([user.id]))
                if self._seekers.get(user.id) is stay and not (seeks and is_online):
                    del self._seekers[user.id]
                    for seek in seeks:
                        await self._dao.withdraw(int(seek.id, 36))

    async def _seek_of(self, user: User) -> list[Challenge]:
        """One at most."""
        return self._read(each for each in await self._dao.sent_by(user.id) if each.opponent == ANYONE)


def _challenge(stored: StoredChallenge, terms: Terms, replaces: Challenge | None = None) -> Challenge:
    # Programs are told the colours with the challenge, before there is a game. So random colours come from a hash of
    # what is stored: every server finds the same, and the challenger cannot know them in advance.
    drawn = hashlib.sha256(f"{stored.token} {stored.expires_ms}".encode()).digest()[0] % 2
    opponent = None if stored.opponent == ANYONE else stored.opponent
    side = drawn if terms.side is None else terms.side
    return Challenge(spelled(stored.token), stored.challenger, opponent, terms, side, stored.rematch_of, replaces)
