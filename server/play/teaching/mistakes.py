"""Homework from a class's own mistakes: searches of their recent games, each of which ends in a pack.

A search is stored with its list of games, and so is what it finds in each, so any server can go on with it. One holds
it at a time, which only saves work: every step can be repeated, and two servers that race store the same single pack.
"""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Sequence
from itertools import chain, count, islice, zip_longest

from infra.clock import calendar_ms
from infra.fair_share import Share
from infra.long_work import LongWork
from infra.sql import StorageError
from infra.tasks import BackgroundTasks
from server.games.interface import Material
from server.games.refusal import Code, Refusal
from server.play import topics
from server.play.analysis import moves_of
from server.play.events import LoggedIn, MistakesSearched
from server.play.hub import Hub
from server.play.live.replay import Replays
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.finder import People
from server.play.people.presence import Presence
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.teaching.editor import PackEditor
from server.play.teaching.packs import LONGEST_PACK_NAME, MOST_PACKS, Packs, key_of, read_pack_name, store_pack
from server.play.teaching.scout import KIND, NOTHING, Scout
from server.store.mistakes import MistakeDao, Search, Source
from server.store.packs import PackDao
from server.words import tr, trn

log = logging.getLogger(__name__)

RECENT_DAYS = 30
MOST_OF_A_PUPIL = 10  # games, the newest
MOST_GAMES = 300
MOST_PUZZLES = 50
MOST_RUNNING = 3  # searches, of one id

_DAY_MS = 86_400_000
_LOOK_EVERY_S = 2.0
_HELD_FOR_MS = 8_000


class Mistakes:
    def __init__(
        self,
        dao: MistakeDao,
        pack_dao: PackDao,
        packs: Packs,
        editor: PackEditor,
        scout: Scout,
        replays: Replays,
        roles: Roles,
        presence: Presence,
        long_work: LongWork,
        hub: Hub,
        peers: Peers,
        tasks: BackgroundTasks,
    ) -> None:
        self._dao = dao
        self._pack_dao = pack_dao
        self._packs = packs
        self._editor = editor
        self._scout = scout
        self._replays = replays
        self._roles = roles
        self._presence = presence
        self._thread = Share(long_work, Mistakes)
        self._hub = hub
        self._peers = peers
        self._tasks = tasks
        self._server = secrets.randbits(62)
        self._working: dict[int, asyncio.Task[None]] = {}  # by search
        self._changed = asyncio.Event()
        hub.listen(LoggedIn, self._on_login)

    async def begin(self, actor: Actor, name: str, named: People | None) -> tuple[str, int]:
        """With nobody named, for all of the actor's classes. Returns the pack's name, and the number of games."""
        reach, name = await self._roles.reach(actor), read_pack_name(name)
        user_ids = await self._pupils(reach, named)
        for pack in await self._editor.require_name(actor, name):
            message = tr('There is a pack "{name}" already. Choose another name.', name=pack.name)
            raise Refusal(Code.BAD_ARGUMENT, message, "pack-exists")
        if (
            sum(each.is_stored and each.owner == reach.teacher for each in (await self._packs.all()).values())
            >= MOST_PACKS
        ):
            raise Reason.TOO_MANY_PACKS.refusal(most=MOST_PACKS)
        recent = await self._dao.recent_games(user_ids, calendar_ms() - RECENT_DAYS * _DAY_MS, MOST_OF_A_PUPIL)
        newest_of_each_first = filter(None, chain.from_iterable(zip_longest(*recent)))
        chosen = {*islice(dict.fromkeys(each.game for each in newest_of_each_first), MOST_GAMES)}
        sources = [each for own in recent for each in own if each.game in chosen]
        try:
            games = await self._dao.add(actor.user.id, name, sources, lambda running: _objection(name, running))
        finally:  # a write that has failed may have landed
            self._note_change(actor.user.id)
        if isinstance(games, Refusal):
            raise games
        return name, games

    async def own(self, actor: Actor) -> list[Search]:
        """Those that run, and those that have ended since the actor last began one, unless their pack has gone."""
        await self._roles.reach(actor)
        searches = await self._dao.of(actor.user.id)
        made = await self._packs.named([key_of(each.name) for each in searches if each.size], loaded=False)
        return [each for each in searches if not each.size or key_of(each.name) in {pack.key for pack in made}]

    async def cancel(self, actor: Actor, name: str) -> str:
        """Returns its name."""
        for each in await self.own(actor):
            if key_of(each.name) == key_of(name) and await self._dao.cancel(each.number):
                self._note_change(actor.user.id)
                return each.name
        message = tr('You are not making a pack "{name}". It may be ready by now.', name=read_pack_name(name))
        raise Refusal(Code.BAD_ARGUMENT, message, "no-such-search")

    async def forget_ended(self, actor: Actor) -> None:
        await self._roles.reach(actor)
        await self._dao.forget_ended(actor.user.id)
        self._hub.changed(topics.mistakes(actor.user.id))

    async def watch(self) -> None:
        while True:
            self._changed.clear()
            is_idle = False
            with contextlib.suppress(StorageError):
                is_idle = not (await self._take_up_work() or self._peers.exist)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if is_idle else _LOOK_EVERY_S):
                    await self._changed.wait()

    async def _pupils(self, reach: Reach, named: People | None) -> list[str]:
        if named:
            return [each.user.id for each in await reach.people(named, to_play=True)]
        if user_ids := sorted(await self._dao.pupils() if reach.pupil_ids is None else reach.pupil_ids):
            return user_ids
        raise Reason.NOBODY_NAMED.refusal()

    def _note_change(self, user_id: str) -> None:
        self._changed.set()
        self._hub.changed(topics.mistakes(user_id))

    async def _take_up_work(self) -> bool:
        """It also stops what is cancelled or has passed to another server. Returns whether there is any."""
        if (searches := await self._dao.running()) and self._peers.exist:
            searches = await self._dao.hold(self._server, _HELD_FOR_MS)
        numbers = {each.number for each in searches}
        for number, task in [*self._working.items()]:
            if number not in numbers or task.done():
                self._working.pop(number).cancel()
        for each in searches:
            if each.number not in self._working and (started := self._tasks.start(self._work_on(each))):
                self._working[each.number] = started
        return bool(searches)

    async def _work_on(self, search: Search) -> None:
        """What a failing database or process leaves undone is taken up at the next look."""
        with contextlib.suppress(StorageError, Refusal):
            while source := await self._dao.next_source(search.number):
                await self._dao.note_found(search.number, source, await self._mistakes_in(source, search.user_id))
                self._hub.changed(topics.mistakes(search.user_id))
            # Not to be cancelled half-way by a look that finds the search ended.
            if ending := self._tasks.start(self._end(search)):
                await asyncio.shield(ending)

    async def _mistakes_in(self, source: Source, asker: str) -> str:
        try:
            score = moves_of((await self._replays.replay(source.game, self._thread)).game)
        except Refusal:  # it is too long or damaged, or has just been deleted
            return NOTHING
        try:
            return await self._scout.search(asker, source.game, score, source.side)
        except (StorageError, Refusal):
            raise
        except Exception:  # it would fail again at every look, and the class's other games would wait for ever
            log.exception("game %d could not be searched for mistakes", source.game)
            return NOTHING

    async def _end(self, search: Search) -> None:
        with contextlib.suppress(StorageError):
            if reach := await self._roles.reach_of_id(search.user_id):
                await self._make_pack(search, reach)
            else:
                await self._dao.drop(search.number)
            self._hub.changed(topics.mistakes(search.user_id))
            await self._tell(search.user_id)

    async def _make_pack(self, search: Search, reach: Reach) -> None:
        """Of those who are still their pupils."""
        findings = await self._dao.findings(search.number)
        own = [found for user_id, found in findings.items() if reach.teaches(user_id) or user_id == search.user_id]
        solvers = {search.user_id, *findings, *(reach.pupil_ids or ())}
        parts = await self._dao.settle(search.number, await self._scout.pack(own, MOST_PUZZLES, solvers))
        if parts is not None:
            name = await self._store(search, parts, reach.teacher) if parts else search.name
            await self._dao.end(search.number, name or search.name, len(parts) if name else 0, has_no_room=not name)

    async def _store(self, search: Search, parts: Sequence[str], teacher: str | None) -> str | None:
        """Returns its name, which has a number added if it was taken meanwhile. None if they may keep no more packs."""
        offered, digest = {key: pack.game.kind for key, pack in self._packs.built_in.items()}, Material.of(parts).digest
        for number in count(1):
            name = search.name if number == 1 else f"{search.name[: LONGEST_PACK_NAME - 10].rstrip()} ({number})"
            try:
                if key_of(name) not in offered:
                    await store_pack(self._pack_dao, offered, name, KIND, parts, search.user_id, [], teacher)
                    break
            except Refusal as refusal:
                if Reason.TOO_MANY_PACKS.matches(refusal):
                    return None
                taken = await self._pack_dao.named([key_of(name)])
                if [(each.digest, each.owner) for each in taken] == [(digest, teacher)]:  # by an earlier attempt
                    break
        self._hub.changed(topics.PACKS)
        return name

    def _on_login(self, event: LoggedIn) -> None:
        if event.account.profile.is_staff:
            self._tasks.start(self._tell(event.account.user.id))

    async def _tell(self, user_id: str) -> None:
        """Of each search that has ended, once. If they are away, that waits for their next login."""
        with contextlib.suppress(StorageError):
            for each in await self._dao.untold(user_id):
                if await self._presence.online_among([user_id]) and await self._dao.note_told(each.number):
                    await self._hub.broadcast(user_id, news_of_the_end(each))


def news_of_the_end(search: Search) -> MistakesSearched:
    return MistakesSearched(search.name, search.size, search.games, search.has_no_room)


def _objection(name: str, running: Sequence[Search]) -> Refusal | None:
    if any(key_of(each.name) == key_of(name) for each in running):
        message = tr('You are making a pack "{name}" already.', name=name)
        return Refusal(Code.NOT_ALLOWED, message, "search-running")
    if len(running) >= MOST_RUNNING:
        message = trn(
            "You are making {most} pack already. Wait for it, or cancel it.",
            "You are making {most} packs already. Wait for one, or cancel it.",
            most=MOST_RUNNING,
        )
        return Refusal(Code.TOO_FAST, message, "too-many-searches")
    return None
