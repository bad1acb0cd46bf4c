"""What any user can do about another's conduct: block them, and report a game to the staff."""

import contextlib

from infra.sql import StorageError
from infra.token_bucket import KeyedBuckets
from server.play import topics
from server.play.chat import LONGEST_TALK, checked_text
from server.play.events import Reported
from server.play.hub import Hub
from server.play.library import Library
from server.play.people.actor import Actor
from server.play.people.finder import PeopleFinder
from server.play.people.naming import require_both
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.blocks import BlockDao
from server.store.named_ids import Naming
from server.store.people import PeopleDao
from server.store.reports import ReportDao
from server.store.users import User

MOST_BLOCKS = 1000
MOST_OPEN_REPORTS = 20  # of one id, so that nobody fills the organisers' first page
_REPORTS_AN_HOUR = 10
_LONGEST_REPORT = 10 * LONGEST_TALK


class Safety:
    def __init__(
        self,
        blocks: BlockDao,
        reports: ReportDao,
        people: PeopleDao,
        finder: PeopleFinder,
        roles: Roles,
        library: Library,
        hub: Hub,
    ) -> None:
        self._blocks = blocks
        self._reports = reports
        self._people = people
        self._finder = finder
        self._roles = roles
        self._library = library
        self._hub = hub
        self._reporting = KeyedBuckets(_REPORTS_AN_HOUR / 3600, _REPORTS_AN_HOUR)

    async def block(self, actor: Actor, other: User) -> User:
        if other.id == actor.user.id:
            raise Reason.SELF_BLOCK.refusal()
        other = (await self._finder.person(other)).user
        if len(await self.blocked(actor)) >= MOST_BLOCKS:
            raise Reason.TOO_MANY_BLOCKS.refusal(most=MOST_BLOCKS)
        require_both(await self._blocks.add(Naming(actor.user.id, actor.credential_version, other.id)), other)
        self._announce_block(actor, other)
        return other

    async def unblock(self, actor: Actor, other: User) -> User:
        other = (await self._finder.person(other)).user
        await self._blocks.remove(actor.user.id, other.id)
        self._announce_block(actor, other)
        return other

    def _announce_block(self, actor: Actor, other: User) -> None:
        for topic in (topics.LOBBY, topics.user(actor.user.id), topics.user(other.id)):
            self._hub.changed(topic)

    async def blocked(self, actor: Actor) -> list[User]:
        return await self._blocks.blocked_by(actor.user.id)

    async def report(self, actor: Actor, game: int, text: str) -> bool:
        """Words about the same game are added to the earlier ones. Returns whether any of the staff can read it."""
        await self._library.require_public(game)
        text = text and checked_text(text)
        if not self._reporting.take(actor.key):
            raise Reason.REPORT_RATE.refusal()
        staff, made = [each.id for each in await self._people.organisers()], await self._reports.made_by(actor.user.id)
        if game not in made and len(made) >= MOST_OPEN_REPORTS:
            raise Reason.TOO_MANY_REPORTS.refusal(most=MOST_OPEN_REPORTS)
        earlier = made.get(game, "")
        whole = earlier if text in earlier else " / ".join(filter(None, (earlier, text)))
        if len(whole) > _LONGEST_REPORT:
            raise Reason.REPORT_FULL.refusal(game=game)
        await self._reports.put(game, actor.user.id, whole)
        self._hub.changed(topics.REPORTS)
        with contextlib.suppress(StorageError):  # it is stored, and `reports` lists it
            staff += await self._roles.teachers_for_report(game, actor.user.id)
            for user_id in staff:
                await self._hub.broadcast(user_id, Reported(game, actor.user.name, text))
        return bool(staff)
