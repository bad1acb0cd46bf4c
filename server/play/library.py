"""A user's own games and best scores: listing, finding, naming and deleting them."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.sql import Conflict, StorageError
from infra.tasks import BackgroundTasks
from server.games.interface import Best
from server.games.match.state import MatchInfo
from server.games.text import fold, whole_number
from server.play import topics
from server.play.events import GameFinished
from server.play.games import Games
from server.play.hub import Hub
from server.play.live.game import MatchChanged
from server.play.live.games import LiveGames
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.finder import tidy
from server.play.public_ids import FIRST_FOR_NUMBERS, token_in
from server.play.reasons import Reason
from server.store.bests import BestDao
from server.store.games import GameDao
from server.store.listings import ListedGame
from server.store.paging import upper_bound
from server.store.search import Search

__all__ = ["Library", "ListedGame"]  # transports may not import the store

GAMES_A_PAGE = 200
# Folding can triple a name's length, and its key must fit an index of 191 characters.
LONGEST_NAME = 60
_ANY = Search()
_RETRY_S = 1.0
_GAMES_OF_A_PLAYER = 5
_READS_A_PAGE = 10  # enough to get past all the unfinished games that two ids may have


class RunningPage(NamedTuple):
    games: Sequence[ListedGame]
    more: bool  # older ones
    left_out: Sequence[str]  # the players who have further games, which are not listed


class Library:
    def __init__(
        self,
        dao: GameDao,
        bests: BestDao,
        games: Games,
        live: LiveGames,
        tasks: BackgroundTasks,
        hub: Hub,
        peers: Peers,
    ) -> None:
        self._dao = dao
        self._bests = bests
        self._games = games
        self._live = live
        self._tasks = tasks
        self._hub = hub
        self._purging = asyncio.Lock()
        hub.listen(GameFinished, lambda event: self._announce(event.info))
        if peers.exist:  # on this server a list follows its games' own steps, which adds nothing to a move
            hub.listen(MatchChanged, self._announce_step)

    async def newest(
        self, actor: Actor, finished: Sequence[bool] = (False,), before: int | None = None, search: Search = _ANY
    ) -> tuple[list[ListedGame], bool]:
        """A page of the actor's games with a number under `before`, and whether there are more."""
        listings, user_id = self._dao.listings, actor.user.id
        read = partial(listings.newest, user_id) if search == _ANY else partial(listings.search, user_id, search)
        found = await read(finished=finished, before=upper_bound(before), most=GAMES_A_PAGE + 1)
        return found[:GAMES_A_PAGE], len(found) > GAMES_A_PAGE

    async def running(self, before: int | None = None) -> RunningPage:
        """The unfinished games between two, which anyone may watch, newest first.

        If they do not fit one page, it holds only a few of each player's, so that nobody can fill it.
        """
        read = partial(self._dao.listings.running_between_two, most=GAMES_A_PAGE + 1)
        found = await read(before=upper_bound(before))
        share = _GAMES_OF_A_PLAYER if len(found) > GAMES_A_PAGE else GAMES_A_PAGE
        shown, counts, left_out = list[int](), Counter[str](), set[str]()
        for reads_left in reversed(range(_READS_A_PAGE)):
            for number, names in found:
                if over := [name for name in names if counts[name] >= share]:
                    left_out.update(over)
                else:
                    shown.append(number)
                    counts.update(names)
            more = len(found) > GAMES_A_PAGE or len(shown) > GAMES_A_PAGE
            if len(shown) >= GAMES_A_PAGE or not (more and reads_left):
                break
            found = await read(before=found[-1].number)
        return RunningPage(await self._dao.listings.running_among(shown[:GAMES_A_PAGE]), more, sorted(left_out))

    async def find(self, actor: Actor, number_or_name: str) -> int:
        """One of the actor's own games. No name is a number."""
        number = whole_number(number_or_name)
        seat = await self._dao.find(actor.user.id, fold(tidy(number_or_name)) if number is None else number)
        if seat is None:
            if (
                number is not None
                and number in actor.sides
                and (live := self._live.get(number))
                and not live.between_two
            ):
                await self._live.reread(live)  # a killed server's `delete` can land after this one has loaded the game
            raise Reason.NO_OWN_GAME.refusal(wanted=number_or_name)
        actor.note_side(*seat)
        return seat.game

    async def by_public_id(self, game_id: str) -> int | None:
        """The number that it stands for. There may be no such game."""
        if (token := token_in(game_id)) is None:
            return None
        return token - FIRST_FOR_NUMBERS if token > FIRST_FOR_NUMBERS else await self._dao.from_challenge(token)

    async def last_step_ms(self, game: int) -> int | None:
        return await self._dao.last_step_ms(game)

    async def name_of(self, actor: Actor, game: int) -> str | None:
        return await self._dao.name_of(game, actor.user.id)

    async def require_public(self, game: int) -> None:
        if not await self._dao.is_between_two(game):
            raise Reason.NO_PUBLIC_GAME.refusal(game=game)

    async def rename(self, actor: Actor, game: int, name: str) -> str:
        """Returns the name as it is kept. A blank one changes nothing."""
        snapshot = await self._games.snapshot(actor, game)  # settles a doubtful step before anything is called saved
        if snapshot.is_spectators:
            raise Reason.NO_SEAT.refusal(game=game)
        if len(name := tidy(name)) > LONGEST_NAME:
            raise Reason.NAME_LENGTH.refusal(most=LONGEST_NAME)
        if name.isdecimal():
            raise Reason.NAME_IS_NUMBER.refusal()
        try:
            if name:
                await self._dao.rename(game, actor.user.id, name, fold(name))
        except Conflict:
            other = await self._dao.find(actor.user.id, fold(name))
            raise Reason.NAME_TAKEN.refusal(game=other and other.game, name=name) from None
        self._hub.changed(topics.user(actor.user.id))
        return name

    async def delete(self, actor: Actor, game: int) -> None:
        if not await self._games.has_seat(actor, game):
            raise Reason.NO_OWN_GAME.refusal(wanted=str(game))
        if await self._dao.is_between_two(game):
            raise Reason.SHARED_RECORD.refusal(game=game)
        live = self._live.open(game)
        async with live.lock:
            if not await self._live.delete(live, actor):
                self._tasks.start(self.purge())
        self._hub.changed(topics.user(actor.user.id))

    async def purge(self) -> None:
        """Remove the rows of deleted long games, also those that a stopped server has left."""
        while True:
            with contextlib.suppress(StorageError):
                async with self._purging:
                    return await self._dao.purge()
            await asyncio.sleep(_RETRY_S)

    async def bests(self, actor: Actor, kind: str) -> list[Best]:
        return [Best(b.task, b.measure, b.title, b.score) for b in await self._bests.of(actor.user.id, kind)]

    def _announce_step(self, event: MatchChanged) -> None:
        if event.stepped_here and event.game.match:
            self._announce(event.game.match.info)

    def _announce(self, game: MatchInfo) -> None:
        for name in game.players:
            self._hub.changed(topics.user(fold(name)))
