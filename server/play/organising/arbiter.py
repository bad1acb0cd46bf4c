"""Stepping into other people's games: pausing them, and correcting a clock or a result."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from server.games.actions import Arbitration, CorrectClock, PauseGame, Rule, Unpause
from server.games.match.results import NAME_OF_SIDE, UNFINISHED, VOID
from server.games.match.state import Pause
from server.games.refusal import Code, Refusal
from server.play.events import Stepped
from server.play.games import Games
from server.play.library import Library
from server.play.people.actor import Actor
from server.play.people.finder import People, read_group
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import AuditDao, Deed, LogEntry
from server.store.groups import GroupDao
from server.store.open_matches import OpenMatch, OpenMatchDao
from server.store.paging import batched

_REPLAYED_AT_ONCE = 50

Which = int | People | None  # a game, the games of these people, or all that are within reach


class Tournaments(Protocol):
    """What a pause or a ruling needs of that service."""

    async def set_paused(self, reach: Reach, user_ids: Collection[str] | None, is_paused: bool) -> list[int]: ...

    async def rule_on_deleted(self, actor: Actor, game: int, ruling: str, seen: str | None) -> bool | None: ...


class Affected(NamedTuple):
    games: Sequence[int]
    tournaments: Sequence[int] = ()
    waiting: Sequence[int] = ()  # those of the games between two whose clocks now wait for a player


class Ruled(NamedTuple):
    has_changed: bool
    gains: Mapping[str, int]  # in rating, by name


class Arbiter:
    def __init__(
        self,
        matches: OpenMatchDao,
        groups: GroupDao,
        audit: AuditDao,
        roles: Roles,
        library: Library,
        games: Games,
        tournaments: Tournaments,
        now_ms: Callable[[], int],
    ) -> None:
        self._matches = matches
        self._groups = groups
        self._audit = audit
        self._roles = roles
        self._library = library
        self._games = games
        self._tournaments = tournaments
        self._now_ms = now_ms

    async def pause(self, actor: Actor, which: Which) -> Affected:
        """Returns what was not paused before. All the clocks stop as of one instant."""
        return await self._pause_or_resume(actor, which, PauseGame(), Deed.PAUSE)

    async def resume(self, actor: Actor, which: Which) -> Affected:
        return await self._pause_or_resume(actor, which, Unpause(), Deed.RESUME)

    async def rule(self, actor: Actor, game: int, rule: Rule, expect: int | None = None) -> Ruled:
        """`expect` is the count of steps that the actor last saw."""
        try:
            stepped = await self._in_one_game(actor, game, rule, Deed.RESULT, rule.ruling, expect)
        except Refusal as refusal:
            if not Reason.NO_PUBLIC_GAME.matches(refusal):
                raise
            if (has_changed := await self._tournaments.rule_on_deleted(actor, game, rule.ruling, rule.seen)) is None:
                raise
            return Ruled(has_changed, {})
        changes, names = stepped.rating_changes or {}, stepped.match.info.players if stepped.match else ()
        return Ruled(bool(stepped.step), {names[side]: new - old for side, (old, new) in changes.items()})

    async def leftovers(self, actor: Actor, named: People | None) -> list[OpenMatch]:
        """Their unfinished games between two, outside tournaments."""
        reach = await self._roles.reach(actor)
        return await self._matches.friendly(_or_all(reach, named and await _ids_of(reach, named)))

    async def void_leftovers(self, actor: Actor, named: People | None, only: Collection[int] | None) -> Sequence[int]:
        """`only` are those that the actor has seen. One that ends meanwhile keeps its result."""
        numbers = [each.number for each in await self.leftovers(actor, named) if only is None or each.number in only]
        log = LogEntry(actor.user.id, Deed.RESULT, detail=VOID)
        return _affected(await self._in_all(numbers, Rule(VOID, UNFINISHED), log), ()).games

    async def powers(self, actor: Actor, game: int) -> tuple[bool, bool]:
        """Whether they may step into it, and whether they may read all of its talk."""
        reach = await self._roles.reach(actor)
        await self._library.require_public(game)
        return await reach.has_game(game), await reach.hears(game)

    async def correct_clock(self, actor: Actor, game: int, side: int, seconds: int) -> Stepped:
        detail = f"{NAME_OF_SIDE[side]} {seconds:+}"
        return await self._in_one_game(actor, game, CorrectClock(side, 1000 * seconds), Deed.CLOCK, detail)

    async def _in_one_game(
        self, actor: Actor, game: int, action: Arbitration, deed: Deed, detail: str = "", expect: int | None = None
    ) -> Stepped:
        await (await self._roles.reach(actor)).require_game(game)
        if not (deed is Deed.RESUME and await self._matches.is_paused(game)):  # as one against the computer can be
            await self._library.require_public(game)
        log = LogEntry(actor.user.id, deed, game=game, detail=detail)
        return await self._games.arbitrate(game, action, self._now_ms(), log, expect)

    async def _pause_or_resume(self, actor: Actor, which: Which, action: Arbitration, deed: Deed) -> Affected:
        if isinstance(which, int):
            return _affected([await self._in_one_game(actor, which, action, deed)], ())
        reach, is_pause = await self._roles.reach(actor), deed is Deed.PAUSE
        user_ids = None if which is None else await (self._to_pause if is_pause else self._to_resume)(reach, which)
        # Tournaments first, so that none begins a game after the games have been listed.
        tournaments = await self._tournaments.set_paused(reach, user_ids, is_pause)
        list_games = self._matches.unpaused if is_pause else self._matches.paused
        numbers = await list_games(_or_all(reach, user_ids))
        if which is None and reach.teacher:
            numbers |= await self._matches.in_tournaments_of(reach.teacher, paused=not is_pause)
        if reach.teacher and not is_pause:  # those wait for whoever can resume the tournament
            numbers -= await self._matches.in_paused_tournaments()
        if numbers or tournaments:
            await self._audit.add(await self._entries(actor, deed, reach, which))
        affected = _affected(await self._in_all(numbers, action), tournaments)
        keys = reach.class_keys if which is None else [read_group(name).key for name in which.groups]
        if not is_pause and keys != []:
            await self._groups.forget_paused(keys)
        return affected

    async def _to_pause(self, reach: Reach, named: People) -> list[str]:
        """Their ids. Who is in each group now is stored, for `_to_resume`."""
        user_ids = await _ids_of(reach, named)
        if named.groups:
            await self._groups.note_paused([read_group(name).key for name in named.groups])
        return user_ids

    async def _to_resume(self, reach: Reach, named: People) -> list[str]:
        """Their ids, with those who have left a group since it was paused, even if the group has gone with them."""
        then = {name: await self._groups.paused_ids(read_group(name).key) for name in named.groups}
        groups = [name for name, ids in then.items() if not ids or await self._groups.find(read_group(name).key)]
        now = await _ids_of(reach, named._replace(groups=groups)) if named.users or groups or not then else []
        return sorted(filter(reach.teaches, {*now}.union(*then.values())))

    async def _entries(self, actor: Actor, deed: Deed, reach: Reach, named: People | None) -> list[LogEntry]:
        if named is None and reach.classes is None:
            return [LogEntry(actor.user.id, deed, detail="all", groups=[g.key for g in await self._groups.sizes()])]
        groups = [await reach.group_or_new(name) for name in named.groups] if named else reach.classes or ()
        by_id = [LogEntry(actor.user.id, deed, user.id) for user in (named.users if named else ())]
        by_group = [  # a pupil's other teachers must be able to tell who has stopped their game
            LogEntry(actor.user.id, deed, detail=f"group:{group.name}", about=await self._groups.member_ids(group.key))
            for group in groups
        ]
        return by_id + by_group

    async def _in_all(
        self, numbers: Collection[int], action: Arbitration, log: LogEntry | None = None
    ) -> list[Stepped]:
        """A game whose clock runs here is in memory. Those all get in line for their locks at once, and go first."""
        instant_ms, steps = self._now_ms(), []

        async def act(game: int) -> None:
            try:
                steps.append(await self._games.arbitrate(game, action, instant_ms, log and log._replace(game=game)))
            except Refusal as refusal:
                if refusal.code not in (Code.NO_GAME, Code.STALE):  # it has just ended, or is deleted or damaged
                    raise

        here = [game for game in numbers if self._games.is_in_memory(game)]
        stored = sorted({*numbers} - {*here}, reverse=True)
        for some in (here, *batched(stored, _REPLAYED_AT_ONCE)):
            for outcome in await asyncio.gather(*map(act, some), return_exceptions=True):
                if outcome:
                    raise outcome
        return steps


def _affected(steps: Sequence[Stepped], tournaments: Sequence[int]) -> Affected:
    changed = {each.game.number: each.match for each in steps if each.step}
    waiting = [
        game for game, match in changed.items() if match and Pause.ABSENCE in match.pauses and not match.info.computer
    ]
    return Affected(sorted(changed), tournaments, sorted(waiting))


async def _ids_of(reach: Reach, named: People) -> list[str]:
    if named.users or len(named.groups) != 1:
        return [each.user.id for each in await reach.people(named)]
    return [each.user.id for each in await reach.members(named.groups[0])]  # a class may be empty


def _or_all(reach: Reach, user_ids: Sequence[str] | None) -> Sequence[str] | None:
    """None is still everyone, for an organiser."""
    return [*reach.pupil_ids] if user_ids is None and reach.pupil_ids is not None else user_ids
