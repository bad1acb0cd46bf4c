"""Whether the server is open to new ids. A login reads that from the database; this is for organisers and greetings."""

import asyncio
import contextlib

from infra.sql import StorageError
from server.play.people.actor import Actor
from server.play.people.roles import Roles
from server.store.audit import Deed, LogEntry
from server.store.settings import NewIds, SettingDao

_READ_EVERY_S = 1.0


class NewIdsSetting:
    def __init__(self, settings: SettingDao, roles: Roles) -> None:
        self._settings = settings
        self._roles = roles
        self.last_read = NewIds.CLOSED  # for a greeting, which must not wait for the database

    async def read(self) -> NewIds:
        self.last_read = await self._settings.new_ids()
        return self.last_read

    async def show(self, actor: Actor) -> NewIds:
        await self._roles.require_organiser(actor)
        return await self.read()

    async def choose(self, actor: Actor, value: NewIds) -> None:
        """A later class list does not overrule it."""
        await self._roles.require_organiser(actor)
        await self._settings.set_new_ids(value, LogEntry(actor.user.id, Deed.NEW_IDS, detail=value.value))
        self.last_read = value

    async def watch(self) -> None:
        """A class list or another server may change it."""
        while True:
            await asyncio.sleep(_READ_EVERY_S)
            with contextlib.suppress(StorageError):
                await self.read()
