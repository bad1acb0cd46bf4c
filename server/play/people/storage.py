"""The bound on what each id may store. It keeps out new games, and never a step of a game in play."""

from infra.token_bucket import MOST_KEYS
from server.play.reasons import Reason
from server.store.sizes import SizeDao

MIB = 2**20
# Each new game is taken to need this much, and the id's games are measured again once that would have filled its room.
_PRESUMED_A_GAME = 8 * MIB


class StorageBound:
    def __init__(self, sizes: SizeDao, most_mib: int) -> None:
        self.most_mib = most_mib
        self._sizes = sizes
        self._presumed_room: dict[str, int] = {}

    async def room(self, user_id: str) -> int:
        """In bytes, measured now. Past the bound it is negative."""
        return self.most_mib * MIB - await self._sizes.total(user_id)

    async def admit_game(self, user_id: str) -> None:
        if (room := self._presumed_room.get(user_id, 0)) <= 0:
            ceiling = await self._sizes.ceiling(user_id)
            room = 0 if ceiling is None else self.most_mib * MIB - ceiling
        if room <= 0 and (room := await self.room(user_id)) <= 0:
            raise Reason.STORAGE_FULL.refusal(most=self.most_mib)
        if len(self._presumed_room) >= MOST_KEYS:
            self._presumed_room.clear()
        self._presumed_room[user_id] = room - _PRESUMED_A_GAME

    def note_import(self, user_id: str) -> None:
        self._presumed_room.pop(user_id, None)
