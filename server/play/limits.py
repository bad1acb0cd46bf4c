"""The limits that depend on the size of an installation, and the gate that keeps them."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from infra.token_bucket import TokenBucket
from server.games.refusal import Code, Refusal
from server.games.views import Text
from server.play.replies import Event

if TYPE_CHECKING:
    from server.play.session import Session

log = logging.getLogger(__name__)

LOG_IN_WITHIN_S = 300.0
_BURST_S = 2
_LEAST_QUEUE = 1000
_MOST_ADDRESSES = 10_000

_TOO_SLOW = Event("timeout", [Text("Nobody has logged in here. Connect again when you are ready.")], bye=True)


@dataclass(frozen=True)
class Limits:
    rate_limit: int = 1000  # commands a second on one connection; 0 for any number
    max_clients: int = 20_000  # connections
    max_new_ids: int = 50_000  # an hour, from one address
    max_games: int = 1000  # unfinished, for one id

    @property
    def before_login(self) -> int:
        return max(1, self.max_clients * 3 // 4)

    @property
    def queued(self) -> int:
        """Commands that are being answered, where a long one counts once more for each KiB."""
        return max(_LEAST_QUEUE, self.before_login)


class Gate:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._inside: set[Session] = set()
        self.room_in_the_queue = limits.queued
        self.refusals: Counter[Code] = Counter()
        self._strangers: OrderedDict[Session, float] = OrderedDict()  # not logged in, and since when
        self._new_ids: OrderedDict[str, TokenBucket] = OrderedDict()
        self._quiet_until = 0.0

    @property
    def connections(self) -> int:
        return len(self._inside)

    def enter(self, session: "Session") -> None:
        """For a connection that stays. Unless this refuses, `leave` must follow."""
        if self.connections >= self.limits.max_clients:
            self.refusals[Code.BUSY] += 1
            raise self.busy(f"it has its {self.limits.max_clients} connections")
        self._inside.add(session)
        self.doubt(session)

    def doubt(self, session: "Session") -> None:
        """It has yet to log in."""
        if session in self._inside:
            self._strangers[session] = time.monotonic()
        # The oldest makes way, so that idle connections cannot keep everyone from logging in.
        if len(self._strangers) > self.limits.before_login:
            self._strangers.popitem(last=False)[0].tell(_TOO_SLOW)

    def know(self, session: "Session") -> None:
        self._strangers.pop(session, None)

    def leave(self, session: "Session") -> None:
        self._inside.discard(session)
        self.know(session)

    def command_allowance(self) -> TokenBucket | None:
        rate = self.limits.rate_limit
        return TokenBucket(rate, _BURST_S * rate) if rate else None

    def allow_new_id(self, address: str) -> None:
        most = self.limits.max_new_ids
        allowance = self._new_ids.setdefault(address, TokenBucket(most / 3600, most))
        self._new_ids.move_to_end(address)
        if len(self._new_ids) > _MOST_ADDRESSES:
            self._new_ids.popitem(last=False)
        if not allowance.take():
            raise Refusal(Code.TOO_FAST, "too many new ids have come from your address; use one that you have, or wait")

    def busy(self, why: str) -> Refusal:
        if time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + 10
            log.warning("answering `busy`: %s", why)
        return Refusal(Code.BUSY, f"the server is busy, as {why}; try again in a moment")

    async def dismiss_idle_strangers(self) -> None:
        while True:
            await asyncio.sleep(LOG_IN_WITHIN_S / 60)
            came_before = time.monotonic() - LOG_IN_WITHIN_S
            while self._strangers and next(iter(self._strangers.values())) < came_before:
                self._strangers.popitem(last=False)[0].tell(_TOO_SLOW)
