"""Someone who has proved who they are, for the length of one connection or request."""

from infra.workers import Worker
from server.store.users import Account

_MOST_SIDES = 200


class Actor:
    __slots__ = ("address", "credential_version", "sides", "user", "worker")

    def __init__(self, account: Account, address: str, worker: Worker) -> None:
        self.user = account.user
        self.credential_version = account.credential_version
        self.address = address
        self.worker = worker
        # Games that the database has said this actor may read, so that a move need not ask it again.
        # Each has the actor's side, which is None for a spectator and in a solo game.
        self.sides: dict[int, int | None] = {}

    def note_side(self, game: int, side: int | None) -> None:
        if len(self.sides) >= _MOST_SIDES:
            self.sides.clear()
        self.sides[game] = side
