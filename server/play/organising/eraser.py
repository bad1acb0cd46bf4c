"""Carrying out forgettings, for a server or a shell. It grants nothing: its callers check who may ask.

A forgetting begins with one commit, which locks the child out and notes what is to be done. The rest takes many short
ones, and is safe to repeat and to run on two servers at once. The account goes last, so until then its seats say which
games are the child's, and nobody can take the id.
"""

import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from infra.sql import Conflict
from server.games.text import fold
from server.play.library import LONGEST_NAME
from server.play.live.replay import Runner
from server.play.organising.relabelling import Relabelling
from server.store.forgetting import Forgetting
from server.store.people import Spared
from server.store.reports import StillReported
from server.store.store import Store
from server.store.texts import FreeText, Place
from server.store.users import FOR_GOOD_MS, User

T = TypeVar("T")

_PASSES = 3  # over the same rows. The second finds nothing to do, unless someone else has written to one meanwhile


class Eraser:
    def __init__(self, store: Store, long_work: Runner) -> None:
        self._dao, self._texts, self._games = store.forgettings, store.texts, store.games
        self._people, self._members, self._reports = store.people, store.members, store.reports
        self._long_work = long_work

    async def removed(self) -> dict[str, User]:
        """By id, those who were removed and are not yet forgotten. It reads through all games between two."""
        names = [*await self._dao.unseated_players(), *await self._members.removed_names()]
        return {fold(name): User(fold(name), name) for name in sorted(names)}

    async def begin(self, present: Sequence[User], removed: Sequence[User], by: str | None, spared: Spared) -> bool:
        """False, with nothing begun, if one of `present` is `spared` or has just gone. It raises `StillReported`."""
        if not (user_ids := [user.id for user in present]):
            await self._dao.begin_for_removed(removed, by)
            return True
        await self._reports.refuse_while_reported(user_ids)
        return await self._people.suspend(
            user_ids, FOR_GOOD_MS, [], spared, partial(self._dao.write, present, removed, by)
        )

    async def finish(self) -> dict[str, StillReported]:
        """All that have been begun, by anyone. Returns, by id, those that must wait until a report is closed."""
        held_up: dict[str, StillReported] = {}
        due = []
        for each in await self._dao.unfinished():
            with _noting_a_report(held_up, each):
                if each.user_id:
                    await self._reports.refuse_while_reported([each.user_id])
                due.append(each)
        if due:
            await self._games.purge()  # a long game that they have deleted may still have its row
            await self._relabel(due)
            for each in due:
                with _noting_a_report(held_up, each):
                    if each.user_id:
                        await self._dao.remove(each.user_id)
            if done := [each for each in due if each.user_id not in held_up]:
                earlier = {each.id for each in done if each.was_removed}
                spellings = [name for name in await self._members.removed_names() if fold(name) in earlier]
                await self._dao.end([each.label for each in done], spellings)
        return held_up

    async def _relabel(self, forgettings: Sequence[Forgetting]) -> None:
        """Games follow their tournaments, and texts their games, since each looks for the labels in the one before."""
        relabelling = await self._long_work.run(Relabelling, forgettings, await self._dao.everyones_names())
        entrants, texts = await self._dao.removed_entrants(), self._texts
        for each in forgettings:
            if each.was_removed and (spellings := [name for name in entrants if fold(name) == each.id]):
                await self._dao.relabel_removed_entrants(spellings, each.label)
        async for numbers in texts.games_to_read([each.id for each in forgettings], relabelling.leaving):
            await self._rewrite(partial(texts.games, numbers), relabelling.game, texts.rewrite_games)
        for place in Place:
            write = self._rename_games if place is Place.SAVED_NAME else partial(texts.rewrite, place)
            async for stretch in texts.stretches(place):
                await self._rewrite(partial(texts.texts, place, stretch), partial(relabelling.text, place), write)
        async for stretch in texts.stretches(Place.ANNOUNCEMENT):
            removals = await texts.logged_removals(stretch)
            labels = {number: relabelling.label_of(name, at_ms) for number, name, at_ms in removals}
            await texts.rewrite_logged_removals({number: label for number, label in labels.items() if label})

    async def _rewrite(
        self,
        read: Callable[[], Awaitable[list[T]]],
        relabel: Callable[[T], T],
        write: Callable[[list[tuple[T, T]]], Awaitable[None]],
    ) -> None:
        for _ in range(_PASSES):
            if not ((rows := await read()) and (changes := await self._long_work.run(_changes, relabel, rows))):
                return
            await write(changes)

    async def _rename_games(self, changes: Sequence[tuple[FreeText, FreeText]]) -> None:
        for _, renamed in changes:
            game, user_id = int(renamed.key[0] or 0), str(renamed.key[1])
            # Two of a user's games cannot have one name.
            for suffix in ("", f" ({game})"):
                with contextlib.suppress(Conflict):
                    name = renamed.text[: LONGEST_NAME - len(suffix)].rstrip() + suffix
                    await self._games.rename(game, user_id, name, fold(name))
                    break


def _changes(relabel: Callable[[T], T], rows: Sequence[T]) -> list[tuple[T, T]]:
    return [(old, new) for old in rows if (new := relabel(old)) != old]


@contextlib.contextmanager
def _noting_a_report(held_up: dict[str, StillReported], forgetting: Forgetting) -> Iterator[None]:
    try:
        yield
    except StillReported as reported:
        held_up[forgetting.id] = reported
