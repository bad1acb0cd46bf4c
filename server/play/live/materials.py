"""Materials in memory: one copy of each, however many games use it."""

import asyncio
from collections.abc import Iterable
from weakref import WeakValueDictionary

from server.games.interface import Material
from server.store.materials import MaterialDao


class Materials:
    def __init__(self, dao: MaterialDao, on_shelves: Iterable[Material]) -> None:
        self._dao = dao
        self._known = WeakValueDictionary({material.digest: material for material in on_shelves})
        self._loading: dict[str, asyncio.Task[Material]] = {}

    async def keep(self, material: Material) -> None:
        await self._dao.keep(material.digest, material.parts)

    async def get(self, digest: str) -> Material:
        if material := self._known.get(digest):
            return material
        # After a restart a whole class asks for the same pack at once.
        if digest not in self._loading:
            self._loading[digest] = asyncio.create_task(self._load(digest))
        return await self._loading[digest]

    async def _load(self, digest: str) -> Material:
        try:
            material = await asyncio.to_thread(Material.of, await self._dao.load(digest))
        finally:
            del self._loading[digest]
        if material.digest != digest:
            raise ValueError(f"the material {digest} is missing or damaged")
        return self._known.setdefault(digest, material)
