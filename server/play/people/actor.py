"""Someone who has proved who they are, for the length of one connection or request."""

from infra.long_work import LongWork, LongWorkOf
from infra.workers import Worker
from server.store.users import Account

_MOST_SIDES = 200
# A game or a line of this size takes the rules a few milliseconds.
LONG = 2000


class Actor:
    __slots__ = ("_long_work", "address", "credential_version", "key", "seems_organiser", "sides", "user", "worker")

    def __init__(self, account: Account, address: str, worker: Worker, long_work: LongWork) -> None:
        self.user = account.user
        self.key = account.key
        self.credential_version = account.credential_version
        self.seems_organiser = account.profile.is_organiser  # when last looked at: only `Roles` grants anything
        self.address = address
        self.worker = worker
        self._long_work = long_work
        # Games that the database has said this actor may read, so that a move need not ask it again.
        # Each has the actor's side, which is None for a spectator and in a solo game.
        self.sides: dict[int, int | None] = {}

    def still_holds(self, account: Account) -> bool:
        """Whether this is the account that they logged in to, and nothing has ended its logins since."""
        return account.key == self.key and account.credential_version <= self.credential_version

    def runner_for(self, size: int) -> Worker | LongWorkOf:
        """Other ids may share the worker, so work on something long goes elsewhere."""
        return self.worker if size < LONG else LongWorkOf(self._long_work, self.user.id)

    def note_side(self, game: int, side: int | None) -> None:
        if len(self.sides) >= _MOST_SIDES:
            self.sides.clear()
        self.sides[game] = side
