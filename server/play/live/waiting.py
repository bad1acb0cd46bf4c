"""Telling a player that their opponent waits at the board: when the opponent comes, and at each login."""

import contextlib

from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.match.state import PAUSES_UNTIL_BOTH_COME
from server.games.refusal import Refusal
from server.play.events import Awaited, LoggedIn
from server.play.hub import Hub
from server.play.live.game import LiveGame, WaitsAlone
from server.play.live.games import LiveGames
from server.play.live.reminders import HostReminders
from server.play.live.replay import ON_THE_LOOP
from server.play.peers import Peers
from server.store.games import GameDao


class Waiting:
    def __init__(self, dao: GameDao, live: LiveGames, hub: Hub, peers: Peers, tasks: BackgroundTasks) -> None:
        self._dao = dao
        self._live = live
        self._hub = hub
        self._peers = peers
        self._tasks = tasks
        self._host_reminders = HostReminders()
        self._awaited: dict[str, dict[int, int]] = {}  # by user id: games, each with the side that was seen to wait
        hub.listen(WaitsAlone, lambda event: self._start_telling(event.game, event.side))
        hub.listen(LoggedIn, self._on_login)

    def _start_telling(self, live: LiveGame, side: int) -> None:
        async def tell() -> None:
            with contextlib.suppress(StorageError):
                absent = (await self._dao.seated(live.number)).get(1 - side)
                if absent and (awaited := _awaited(live, side)):
                    self._awaited.setdefault(absent.id, {})[live.number] = side
                    if live.match and self._host_reminders.lets_through(live.match.info, 1 - side, awaited):
                        await self._hub.broadcast(absent.id, awaited)

        self._tasks.start(tell())

    def _on_login(self, event: LoggedIn) -> None:
        user_id = event.account.user.id
        if user_id in self._awaited or (self._peers.exist and event.account.has_unfinished_games):
            self._tasks.start(self._tell_again(user_id))

    async def _tell_again(self, user_id: str) -> None:
        at_this_login = HostReminders()
        with contextlib.suppress(StorageError, Refusal):
            for number, side in (self._awaited.pop(user_id, {}) | await self._peers.waiting_for(user_id)).items():
                async with self._live.reading(live := self._live.open(number), ON_THE_LOOP):
                    elsewhere = await self._peers.sides_elsewhere(number)
                if (await self._dao.find(user_id, number)) and (awaited := _awaited(live, side, elsewhere)):
                    self._awaited.setdefault(user_id, {})[number] = side
                    if live.match and at_this_login.lets_through(live.match.info, 1 - side, awaited):
                        self._hub.publish(user_id, awaited)


def _awaited(live: LiveGame, side: int, elsewhere: frozenset[int] = frozenset()) -> Awaited | None:
    """None unless that side still waits alone."""
    match = live.match
    if not (match and (match.pauses & PAUSES_UNTIL_BOTH_COME) and live.attendance.present | elsewhere == {side}):
        return None
    players = match.info.players
    return Awaited(live.number, live.ref.kind, players, players[side])
