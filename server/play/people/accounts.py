"""Who may log in as whom, and ending the logins that a new password, a suspension or a removal has outdated."""

import asyncio
import contextlib
import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from infra.locks import KeyedLocks
from infra.sql import StorageError
from server.games.text import fold
from server.play import topics
from server.play.events import Changed, Dismissal, Dismissed, JoinedGroup, LanguageChanged
from server.play.hub import Hub
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.guesses import Guesses, Origin
from server.play.people.limits import AdmissionControl
from server.play.people.passwords import Hashers
from server.play.people.presence import Login, Presence
from server.play.reasons import Reason
from server.store.paging import batched
from server.store.settings import NewIds
from server.store.users import Account as Account
from server.store.users import ChangeCounts, NoAccount, User, UserDao, next_credential_version, shown_end

__all__ = ["LONGEST_ID", "Account", "Accounts", "read_user"]  # transports may not import the store

LONGEST_ID = 32

_WATCH_EVERY_S = 1.0
_IDS_A_QUERY = 1000


def read_user(text: str) -> User:
    name = unicodedata.normalize("NFC", text) if len(text) <= 4 * LONGEST_ID else text
    if not 1 <= len(name) <= LONGEST_ID:
        raise Reason.ID_LENGTH.refusal(most=LONGEST_ID)
    for character in name:
        category = unicodedata.category(character)
        if category[0] not in "LM" and category != "Nd" and character not in "_-.":
            raise Reason.ID_CHARACTER.refusal(character=character)
    return User(fold(name), name)


class Accounts:
    def __init__(
        self,
        users: UserDao,
        presence: Presence,
        admission: AdmissionControl,
        peers: Peers,
        members_only: bool,
        hub: Hub,
    ) -> None:
        self._users = users
        self._presence = presence
        self._admission = admission
        self._peers = peers
        self._hub = hub
        self.members_only = members_only
        self._hashers = Hashers(admission.busy)
        self._guesses = Guesses(users)
        self._by_id = KeyedLocks()

    def still_holds(self, account: Account, credential_version: int) -> bool:
        """Whether a cookie or a token that was given under that version is still good."""
        is_current = account.credential_version <= credential_version
        return is_current and self._admits(account) and not account.profile.is_suspended

    async def find(self, user_id: str) -> Account | None:
        return await self._users.find(user_id)

    async def reread(self, actor: Actor) -> Account:
        """The account as it stands now. It refuses if the actor's login has been ended.

        A login calls it after subscribing to the id's events, to learn what happened before that: a game may have
        begun while the password was being checked.
        """
        await self._peers.presence_stored()
        account = await self._users.find(actor.user.id)
        if account is None or not actor.still_holds(account):
            raise Reason.ACCOUNT_CHANGED.refusal()
        if account.front:
            actor.note_side(*account.front)
        return account

    async def find_or_add(self, user: User, address: str) -> tuple[Account, bool]:
        """The account, and whether it is new. If it has a password, that is yet to be checked.

        It may be a member's whose id has other accents or dots. Their id is not to be shown before that check.
        """
        found = await self._users.find_for_login(user.id)
        if isinstance(found, NoAccount) and found.lookalike:
            member = await self._users.find(found.lookalike)
            found = member if member and member.password_hash else found
        if not self._admits(found):
            raise Reason.MEMBERS_ONLY.refusal()
        if isinstance(found, Account):
            return found if found.password_hash else _unless_suspended(found), False
        if found.new_ids is NewIds.CLOSED:
            raise Reason.NO_NEW_IDS.refusal()
        self._admission.admit_new_id(address)
        return await self._users.add(user), True

    async def check_password(
        self, user_id: str, password: str, origin: Origin, is_wanted: Callable[[], bool]
    ) -> Account:
        """The account as it stands now. An id's guesses take turns, so that sending many at once gains nothing.

        One that is given up during its turn counts as wrong, or a guesser could hold the turn for ever at no cost.
        """
        if not password.strip():
            raise Reason.PASSWORD_MISSING.refusal()
        async with self._by_id[user_id]:
            if not is_wanted():
                raise Reason.PASSWORDS_BUSY.refusal()
            account, known = await self._users.find_with_sources(user_id) or (None, {})
            if account is None or account.password_hash is None:
                raise Reason.ID_REMOVED.refusal()
            self._guesses.require_turn(account, known, origin)
            if not await self._hashers.matches(account.password_hash, password, origin.address, is_wanted):
                await self._guesses.note_wrong(account, known, origin)
                raise Reason.PASSWORD_WRONG.refusal()
            await self._guesses.note_right(account, known, origin)
            return _unless_suspended(account)  # only now, since it is nobody else's business

    async def set_password(self, actor: Actor, password: str, origin: Origin) -> None:
        """Ends the id's other logins."""
        actor.require_own_login()
        password_hash = await self._hashers.hash(password, actor.address)
        old, new = actor.credential_version, next_credential_version(actor.credential_version)
        actor.credential_version = new  # first, or the watch could see the change and end this login too
        try:
            if not await self._users.set_password(actor.user.id, password_hash, new, origin.sources):
                raise Reason.ACCOUNT_CHANGED.refusal()
        except BaseException:
            actor.credential_version = old  # or the next change, by anyone, would leave this login standing
            raise
        for login in list(self._presence.logins.get(actor.user.id, ())):
            _dismiss_if_outdated(login, new, Dismissal.ACCOUNT_CHANGED)

    async def set_language(self, actor: Actor, code: str | None) -> None:
        """With None they have their class's again. The id's other logins get it within a second, by `watch`."""
        if not await self._users.set_language(actor.key, code):
            raise Reason.ACCOUNT_CHANGED.refusal()
        actor.language = code or (await self.reread(actor)).language

    async def hash_password(self, password: str, address: str) -> str:
        """For one that an organiser or the server's owner sets, from that address."""
        return await self._hashers.hash(password, address)

    def announce_change(self, regrouped: Iterable[str] = ()) -> None:
        """Refresh the lists of people now, and not at the next `watch`. `regrouped` are ids whose groups changed."""
        self._hub.changed(topics.PEOPLE)
        for user_id in regrouped:
            self._hub.changed(topics.user(user_id))
            self._hub.changed(topics.classes(user_id))

    def announce_joining(self, group_key: str, newcomers: Sequence[str]) -> None:
        self._hub.notify(JoinedGroup(group_key, newcomers))

    def dismiss(self, user_id: str, why: Dismissal) -> None:
        """At once, on this server, after a change that is stored. The others find it within a second."""
        for login in list(self._presence.logins.get(user_id, ())):
            if login.sink:
                login.sink.hear(Dismissed(why))

    async def set_front(self, actor: Actor, game: int | None) -> None:
        """The game that the id's next login is to show."""
        await self._users.set_front(actor.user.id, game)

    async def watch(self) -> None:
        """A shell tells only the database. So announce what has changed there, and end the logins that it outdates."""
        last: ChangeCounts | None = None
        # The logins are checked twice after a change, to catch one that was still on its way in the first time.
        checks_due = doubts_noted = 0
        while True:
            with contextlib.suppress(StorageError):
                if self._presence.logins or last is None:
                    counts = await self._users.change_counts()
                    if last is None or counts.accounts != last.accounts:
                        checks_due = 2
                    self._announce_changes(last or counts, counts)
                    last = counts
                    if checks_due:
                        await self._update_logins()
                        checks_due -= 1
                if (doubts := self._users.writes_in_doubt) != doubts_noted:  # one may have landed after all
                    await self._users.note_unannounced_change()
                    doubts_noted = doubts
            await asyncio.sleep(_WATCH_EVERY_S)

    def close(self) -> None:
        self._hashers.close()

    def _announce_changes(self, last: ChangeCounts, now: ChangeCounts) -> None:
        if now.accounts != last.accounts or now.log != last.log:
            self.announce_change()
        if now.accounts != last.accounts:  # a suspension or a removal withdraws an entrant
            self._hub.changed(topics.TOURNAMENTS)
        if now.unannounced != last.unannounced:
            for topic in self._hub.lists():
                self._hub.publish(topic, Changed())  # every server's watch tells its own users
        if now.packs != last.packs:
            self._hub.changed(topics.PACKS)

    def _admits(self, found: Account | NoAccount) -> bool:
        return not self.members_only or (isinstance(found, Account) and found.member)

    async def _update_logins(self) -> None:
        logins = [login for each in self._presence.logins.values() for login in each]
        for some in batched(logins, _IDS_A_QUERY):
            languages = [login.owner.language for login in some]
            states = await self._users.login_states([login.owner.user.id for login in some])
            for login, before in zip(some, languages, strict=True):
                version, is_suspended, language = states.get(login.owner.key, (math.inf, False, before))
                # One that was chosen during the read is newer than the answer.
                if login.sink and login.owner.language == before != language:
                    login.owner.language = language
                    login.sink.hear(LanguageChanged(language))
                _dismiss_if_outdated(login, version, Dismissal.SUSPENDED if is_suspended else Dismissal.ACCOUNT_CHANGED)


def _unless_suspended(account: Account) -> Account:
    if account.profile.is_suspended:
        raise Reason.SUSPENDED.lasting(shown_end(account.profile.suspended_until_ms))
    return account


def _dismiss_if_outdated(login: Login, version: float, why: Dismissal) -> None:
    if login.sink and login.owner.credential_version < version:
        login.sink.hear(Dismissed(why))
