"""Who is online, and on which connections."""

import contextlib
import heapq
from collections.abc import Iterator, Mapping, Sequence

from infra.long_work import LongWork
from infra.processes import Processes
from infra.workers import WorkerPool
from server.games.text import fold
from server.play import topics
from server.play.events import CameOnline, Dismissal, Dismissed, LoggedIn, WentOffline
from server.play.hub import Hub, Sink, Subscription
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.store.users import Account


class Login(Subscription):
    """A connected actor's subscription to their own id."""

    __slots__ = ()

    owner: Actor


class Presence:
    def __init__(self, workers: WorkerPool, long_work: LongWork, processes: Processes, hub: Hub, peers: Peers) -> None:
        self._workers = workers
        self._long_work = long_work
        self._processes = processes
        self._hub = hub
        self._peers = peers
        self._logins: dict[str, list[Login]] = {}

    def __contains__(self, user_id: str) -> bool:
        """On this server."""
        return user_id in self._logins

    @property
    def logins(self) -> Mapping[str, Sequence[Login]]:
        """By user id."""
        return self._logins

    async def online_among(self, user_ids: Sequence[str]) -> set[str]:
        """On any server."""
        here = {user_id for user_id in user_ids if user_id in self._logins}
        return here | await self._peers.online_elsewhere([user_id for user_id in user_ids if user_id not in here])

    async def some_online(self, most: int) -> list[str]:
        """The first ids, on any server."""
        if everywhere := await self._peers.online(most):
            return [fold(name) for name, _ in everywhere[1]]
        return heapq.nsmallest(most, self._logins)

    def arrive(self, account: Account, address: str, sink: Sink) -> Login:
        user = account.user
        if (earlier := self._logins.get(user.id)) and earlier[0].owner.key < account.key:
            self._dismiss_earlier_owners(account)
        login = Login(user.id, sink, self._actor(account, address))
        self._hub.subscribe(login)
        self._logins.setdefault(user.id, []).append(login)
        if len(self._logins[user.id]) == 1:
            self._peers.presence_changed(user.id)
            self._hub.changed(topics.PEOPLE)
            self._hub.notify(CameOnline(user, account.seeking))
        self._hub.notify(LoggedIn(account))
        return login

    def leave(self, login: Login) -> None:
        """Call this once the actor's last command has been answered."""
        user = login.owner.user
        self._hub.unsubscribe(login)
        self._workers.release(user.id)
        self._logins[user.id].remove(login)
        if not self._logins[user.id]:
            del self._logins[user.id]
            self._peers.presence_changed(user.id)
            self._hub.changed(topics.PEOPLE)
            self._hub.notify(WentOffline(user))

    @contextlib.contextmanager
    def request(self, account: Account, address: str) -> Iterator[Actor]:
        """An actor for one request. It has the id's worker, but hears nothing, and does not make the id online."""
        try:
            yield self._actor(account, address)
        finally:
            self._workers.release(account.user.id)

    @contextlib.contextmanager
    def holding(self, actor: Actor) -> Iterator[None]:
        """For work in a logged-in actor's name that may outlast the login, and still needs its worker."""
        self._workers.lease(actor.user.id)
        try:
            yield
        finally:
            self._workers.release(actor.user.id)

    def _dismiss_earlier_owners(self, account: Account) -> None:
        """The id was removed and made anew. Its old owner's logins would hear the new owner's events."""
        for login in list(self._logins[account.user.id]):
            if login.sink and login.owner.key < account.key:
                login.sink.hear(Dismissed(Dismissal.ACCOUNT_CHANGED))

    def _actor(self, account: Account, address: str) -> Actor:
        return Actor(account, address, self._workers.lease(account.user.id), self._long_work, self._processes)
