"""Someone who has proved who they are, for the length of one connection or request."""

from infra.fair_share import FairPool, Share
from infra.workers import Worker
from server.play.reasons import Reason
from server.store.users import STAFF, Account

_MOST_SIDES = 200
# From this size on, in characters, a game or a line of keys takes the rules a few milliseconds.
LONG = 2000


class Actor:
    __slots__ = (
        "_long_work", "_processes", "address", "by_code", "credential_version", "is_screen", "key",
        "language", "role", "sides", "user", "worker",
    )  # fmt: skip

    def __init__(
        self, account: Account, address: str, worker: Worker, long_work: FairPool, processes: FairPool
    ) -> None:
        self.user = account.user
        self.key = account.key
        self.credential_version = account.credential_version
        self.role = account.profile.role  # may be stale, so only `Roles` grants rights
        self.language = account.language
        self.is_screen = False  # a whole class looks at it, so nothing that is meant for the user is shown there
        self.by_code = False  # they picked their name from a class's list, as any classmate could have
        self.address = address
        self.worker = worker
        self._long_work = long_work
        self._processes = processes
        # Games that the database has said this actor may read, so that a move need not ask it again.
        # Each has the actor's side, which is None for a spectator and in a solo game.
        self.sides: dict[int, int | None] = {}

    @property
    def seems_staff(self) -> bool:
        return self.role in STAFF

    def require_own_login(self) -> None:
        """For a password or a token, with which a login by a class's code would outlast the lesson."""
        if self.by_code:
            raise Reason.IN_BY_CODE.refusal()

    def still_holds(self, account: Account) -> bool:
        """Whether this is the account that they logged in to, and nothing has ended its logins since."""
        return account.key == self.key and account.credential_version <= self.credential_version

    @property
    def long_work(self) -> Share:
        """A thread, for work of over a few milliseconds on what is in memory."""
        return Share(self._long_work, self.user.id)

    @property
    def processes(self) -> Share:
        """A process, for heavy work that needs nothing but its arguments."""
        return Share(self._processes, self.user.id)

    def runner_for(self, size: int) -> Worker | Share:
        """Other ids may share the worker, so work on something long goes elsewhere."""
        return self.worker if size < LONG else self.long_work

    def note_side(self, game: int, side: int | None) -> None:
        if len(self.sides) >= _MOST_SIDES:
            self.sides.clear()
        self.sides[game] = side
