"""Talk at the board. Players and spectators do not hear each other, and it is stored before anyone hears it."""

import asyncio
import contextlib
from typing import NamedTuple

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from infra.token_bucket import KeyedBuckets
from server.play import topics
from server.play.events import LoggedIn, Said, SaidElsewhere, TalkMissed
from server.play.games import Games, Watch
from server.play.hub import Hub
from server.play.peers import Peers
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.presence import Presence
from server.play.people.roles import Roles
from server.play.people.settings import LiveSettings
from server.play.reasons import Reason
from server.store.blocks import BlockDao
from server.store.paging import upper_bound
from server.store.talk import Listener, NewTalk, TalkDao, TalkLine
from server.store.users import shown_end

LONGEST_TALK = 400
LINES_A_PAGE = 100
_TALK_A_SECOND, _TALK_AT_ONCE = 0.5, 8
_TALK_A_DAY = 5000  # lines: since they are kept, this bounds what one id can store
_MISSED_PAGES_A_LOGIN = 3
_FORGET_EVERY_S = 3600.0


class Spoken(NamedTuple):
    said: Said
    opponent_away: bool


def checked_text(text: str) -> str:
    """The same limit holds for whatever one user writes to others."""
    if not text:
        raise Reason.TALK_EMPTY.refusal()
    if len(text) > LONGEST_TALK:
        raise Reason.TALK_LENGTH.refusal(most=LONGEST_TALK)
    return text


class Chat:
    def __init__(
        self,
        dao: TalkDao,
        blocks: BlockDao,
        games: Games,
        accounts: Accounts,
        roles: Roles,
        presence: Presence,
        hub: Hub,
        peers: Peers,
        tasks: BackgroundTasks,
        settings: LiveSettings,
    ) -> None:
        self._dao = dao
        self._blocks = blocks
        self._games = games
        self._accounts = accounts
        self._roles = roles
        self._presence = presence
        self._hub = hub
        self._peers = peers
        self._tasks = tasks
        self._settings = settings
        self._limits = KeyedBuckets(_TALK_A_SECOND, _TALK_AT_ONCE), KeyedBuckets(_TALK_A_DAY / 86400, _TALK_A_DAY)
        hub.listen(SaidElsewhere, self._pass_on)
        hub.listen(TalkMissed, self._note_telling)
        hub.listen(LoggedIn, self._note_login)

    @property
    def is_on(self) -> bool:
        """If not, only staff may talk, and a teacher only in the games of their pupils."""
        return self._settings.now.talk

    async def say(self, actor: Actor, game: int, text: str) -> Spoken:
        live, side = await self._games.open(actor, game)
        if not live.between_two:
            raise Reason.NOBODY_LISTENS.refusal()
        await self._require_a_voice(actor, game)
        said = Said(actor.user.name, checked_text(text), side is None)
        if not all(limit.take(actor.key) for limit in self._limits):
            raise Reason.TALK_RATE.refusal()
        blocked_by = frozenset(await self._blocks.blockers_of(actor.user.id))
        elsewhere = await self._peers.sides_elsewhere(game)
        is_away = side is not None and not (1 - side in elsewhere or live.attendance.is_here(1 - side))
        absent = (await self._games.players(game)).get(1 - side) if is_away and side is not None else None
        missed_by = absent.id if absent and absent.id not in blocked_by else None
        await self._dao.add(NewTalk(game, actor.user.id, side, text, missed_by))
        self._hub.changed(topics.talk(game))
        self._pass_on(relayed := SaidElsewhere(game, said, blocked_by), but=actor)
        await self._peers.send(game, relayed)
        if missed_by:
            await self._tell_what_was_missed(missed_by)
        return Spoken(said, is_away)

    async def history(self, actor: Actor, game: int, before: int | None = None) -> tuple[list[TalkLine], bool]:
        """The last lines that could be heard from the actor's place, oldest first, and whether there are more."""
        live, side = await self._games.open(actor, game)
        if not live.between_two:
            raise Reason.NOBODY_LISTENS.refusal()
        reach = await self._roles.reach_if_staff(actor)
        listener = None if reach and await reach.hears(game) else Listener(actor.user.id, side is None)
        lines = await self._dao.in_game(game, listener, before=upper_bound(before), most=LINES_A_PAGE + 1)
        return lines[-LINES_A_PAGE:], len(lines) > LINES_A_PAGE

    async def forget_old_talk(self) -> None:
        while True:
            with contextlib.suppress(StorageError):
                await self._dao.forget_old()
            await asyncio.sleep(_FORGET_EVERY_S)

    async def _require_a_voice(self, actor: Actor, game: int) -> None:
        profile = (await self._accounts.reread(actor)).profile
        if profile.is_muted:
            raise Reason.MUTED.lasting(shown_end(profile.muted_until_ms))
        if not (self.is_on or ((reach := await self._roles.reach_if_staff(actor)) and await reach.has_game(game))):
            raise Reason.TALK_OFF.refusal()

    def _pass_on(self, event: SaidElsewhere, but: Actor | None = None) -> None:
        for watch in self._hub.subscriptions(event.game):
            if isinstance(watch, Watch) and watch.sink and watch.owner is not but:
                is_near = (watch.side is None) == event.said.among_spectators
                if is_near and watch.owner.user.id not in event.blocked_by:
                    watch.sink.hear(event.said)

    def _note_login(self, event: LoggedIn) -> None:
        if event.account.has_missed_talk:
            self._tasks.start(self._tell_what_was_missed(event.account.user.id))

    def _note_telling(self, missed: TalkMissed) -> None:
        self._tasks.start(self._mark_heard(missed))

    async def _tell_what_was_missed(self, user_id: str) -> None:
        """If they are online. Otherwise, or if this fails, it is told at their next login."""
        with contextlib.suppress(StorageError):
            for _ in range(_MISSED_PAGES_A_LOGIN):
                found = await self._dao.missed_by(user_id, LINES_A_PAGE + 1)
                if not (found and await self._presence.online_among([user_id])):
                    return
                missed = TalkMissed(user_id, found[-LINES_A_PAGE:], len(found) > LINES_A_PAGE)
                await self._hub.broadcast(user_id, missed)
                if not (await self._mark_heard(missed) and missed.more):
                    return

    async def _mark_heard(self, missed: TalkMissed) -> bool:
        """Each server does this for its own logins, since only it knows which are screens that show no talk."""
        if any(not login.owner.is_screen for login in self._presence.logins.get(missed.to, ())):
            with contextlib.suppress(StorageError):
                # Only in these games, so that a flood in one hides nothing that was said in another.
                games = {line.game for line in missed.lines}
                await self._dao.mark_heard(missed.to, games, up_to=missed.lines[-1].number)
                return True
        return False
