"""From a setup, or from terms and two players, to a stored game."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.locks import KeyedLocks
from infra.pacing import paced
from infra.sql import StorageError, Transaction
from infra.tasks import BackgroundTasks
from server.games.interface import Game, Origin, Setup
from server.games.match.kinds import MatchKinds
from server.games.match.match import Match
from server.games.match.state import TournamentGame
from server.games.match.terms import Terms
from server.play import topics
from server.play.events import GameStarted
from server.play.hub import Hub
from server.play.live.game import LiveGame, stored_clock
from server.play.live.games import LiveGames
from server.play.live.materials import Materials
from server.play.live.replay import ON_THE_LOOP, Runner
from server.play.live.stored_facts import stored_facts, stored_result
from server.play.peers import Peers
from server.play.people.actor import Actor
from server.play.people.audiences import Audiences
from server.play.people.limits import Quota
from server.play.people.presence import Login
from server.play.people.storage import StorageBound
from server.play.public_ids import spelled
from server.play.reasons import Reason
from server.store.clocks import Clock
from server.store.games import GameDao, NewGame
from server.store.people import PeopleDao, Person
from server.store.simuls import HOST
from server.store.users import User

_RETRY_S = 0.5
_KEPT_FOR_PLAYERS_S = 10.0  # in memory, so that those who come to their new games need no replay


class NewMatch(NamedTuple):
    terms: Terms
    players: Sequence[User]  # by side
    answers: Sequence[int] = ()  # the tokens of challenges that must still be open, and that close with it
    tournament: TournamentGame | None = None
    in_simul: bool = False  # which White gives


class Starter:
    def __init__(
        self,
        dao: GameDao,
        people: PeopleDao,
        materials: Materials,
        live: LiveGames,
        kinds: MatchKinds,
        hub: Hub,
        peers: Peers,
        tasks: BackgroundTasks,
        chance: Random,
        most_games: int,
        storage: StorageBound,
        audiences: Audiences,
    ) -> None:
        self._dao = dao
        self._people = people
        self._materials = materials
        self._live = live
        self._kinds = kinds
        self._hub = hub
        self._peers = peers
        self._tasks = tasks
        self._chance = chance
        self._quota = Quota(most_games, Reason.TOO_MANY_GAMES)
        self._storage = storage
        self._audiences = audiences
        self._adding = KeyedLocks()
        hub.listen(GameStarted, self._remember_side)

    @contextlib.asynccontextmanager
    async def room_for(self, actor: Actor) -> AsyncIterator[None]:
        """Refuses an id that may have no more games. Store the new one within this, or two could take one place."""
        await self._audiences.require_free(actor)
        async with self._adding[actor.user.id]:
            await self._storage.admit_game(actor.user.id)
            await self._quota.take(actor.user.id, partial(self._dao.count_unfinished, actor.user.id))
            yield

    async def start(self, actor: Actor, rules: type[Game], setup: Setup) -> int:
        """A game that is the actor's alone."""
        players, started_ms = [setup.opponent] if setup.opponent else [], calendar_ms()
        players.insert(setup.side or 0, actor.user.name)
        async with self.room_for(actor):
            state = await actor.worker.run(rules.begin, Origin(setup.facts, players, started_ms, setup.material))
            if setup.material:
                await self._materials.keep(setup.material)
            seats, result = {actor.user.id: setup.side}, stored_result(state.result) if state.result else None
            material = setup.material.digest if setup.material else None
            game = NewGame(
                rules.kind, rules.rules_version, setup.title, setup.facts, players, seats, started_ms, result, material,
                clock=stored_clock(state.state()) if isinstance(state, Match) else Clock.STANDS,
                facts=stored_facts(state),
            )  # fmt: skip
            live = self._live.begin(await self._dao.create(game), state)
        actor.note_side(live.number, setup.side)
        self._hub.changed(topics.user(actor.user.id))
        if live.match:
            self._hub.changed(topics.MATCHES)
        return _kept_for_a_moment(live)

    async def start_match(self, new: NewMatch, by: Actor | None = None) -> int | None:
        """None if one of its challenges has closed. All the players' logins but `by` hear `GameStarted`."""
        people = await self._people.find([user.id for user in new.players])
        game, match = await self._prepare(new, people, by.worker if by else ON_THE_LOOP)
        number = await self._dao.numbers.take()
        with self._announcing_if_stored_after_all({number: new}):
            if not await self._dao.create_from(number, game, new.answers, partial(self._write_news, {number: new}, by)):
                return None
            self._peers.news_stored()
            live = self._live.begin(number, match)
            self._announce(number, new, (0, 1), by)
        return _kept_for_a_moment(live)

    async def start_together(
        self, new: Sequence[NewMatch], before: Callable[[Sequence[int]], Transaction[None]]
    ) -> Sequence[int] | None:
        """Games that their players did not ask for, in one commit with the statements of `before`.

        That gets their numbers, and if it raises `Conflict` nothing is stored, and this returns None.
        """
        people = await self._people.find([user.id for each in new for user in each.players])
        prepared = [await self._prepare(each, people, ON_THE_LOOP) async for each in paced(new)]
        numbers = await self._dao.numbers.take_many(len(new))
        numbered = dict(zip(numbers, new, strict=True))

        def statements() -> Transaction[None]:
            yield from before(numbers)
            yield from self._write_news(numbered, None)

        with self._announcing_if_stored_after_all(numbered):
            games = {number: game for number, (game, _) in zip(numbers, prepared, strict=True)}
            if not await self._dao.create_together(games, statements):
                return None
            self._peers.news_stored()
            # Held from now, so that `begin` can tell if someone has played in one before its turn comes.
            lives = [self._live.open(number) for number in numbers]
            asyncio.get_running_loop().call_later(_KEPT_FOR_PLAYERS_S, lambda: lives)
            async for number, (_, match) in paced(zip(numbers, prepared, strict=True), waking=True):
                self._live.begin(number, match)
                self._announce(number, numbered[number], (0, 1), None)
        return numbers

    async def _prepare(self, new: NewMatch, people: Mapping[str, Person], runner: Runner) -> tuple[NewGame, Match]:
        """One who is not among `people` has just been removed, and the game's commit will fail."""
        terms, rules, names = new.terms, self._kinds[new.terms.kind], [user.name for user in new.players]
        known = {side: people[user.id] for side, user in enumerate(new.players) if user.id in people}
        ratings = [str(each.rating) for each in known.values()] if terms.rated else None
        title, more = terms.title(names), dict[str, object](ratings=ratings)
        if bots := [side for side, each in known.items() if each.profile.is_bot]:
            more["bots"] = bots
        if new.answers:
            more["challenge"] = new.answers[0]
        if new.in_simul:
            more["simul"] = True
        if event := new.tournament:
            title, more["tournament"] = f"{title}, {event.name}, round {event.round}", event._asdict()
        setup = rules.setup_for(terms, title, self._chance, **more)
        match = await runner.run(rules, Origin(setup.facts, names, started_ms := calendar_ms()))
        seats = {user.id: side for side, user in enumerate(new.players)}
        game = NewGame(
            rules.kind, rules.rules_version, setup.title, setup.facts, names, seats, started_ms,
            first_turn=match.turn, clock=stored_clock(match.state()), facts=stored_facts(match),
        )  # fmt: skip
        return game, match

    def _write_news(self, games: Mapping[int, NewMatch], by: Actor | None) -> Transaction[None]:
        news = [(each.player.id, each) for game in games.items() for each in _start_events(*game, (0, 1), by)]
        return self._peers.write_news(news)

    def _announce(self, number: int, new: NewMatch, sides: Collection[int], by: Actor | None) -> None:
        """On this server. The others have it from `_write_news`."""
        for started in _start_events(number, new, sides, by):
            self._hub.publish(started.player.id, started, but=by)
        for side in sides:
            self._hub.changed(topics.user(new.players[side].id))
        self._hub.changed(topics.MATCHES)

    @contextlib.contextmanager
    def _announcing_if_stored_after_all(self, games: Mapping[int, NewMatch]) -> Iterator[None]:
        """A commit that failed can have landed, and the players would never hear of their games."""

        async def announce_if_stored(number: int, new: NewMatch) -> None:
            while True:
                with contextlib.suppress(StorageError):
                    await self._dao.settle(number)
                    return self._announce(number, new, await self._dao.seated(number), None)
                await asyncio.sleep(_RETRY_S)

        async def announce_all() -> None:
            await asyncio.sleep(_RETRY_S)
            for number, new in games.items():
                await announce_if_stored(number, new)

        try:
            yield
        except StorageError:
            self._tasks.start(announce_all())
            raise

    def _remember_side(self, event: GameStarted) -> None:
        for login in self._hub.subscriptions(event.player.id):
            if isinstance(login, Login):
                login.owner.note_side(event.game, event.side)


def _start_events(number: int, new: NewMatch, sides: Iterable[int], by: Actor | None) -> Iterator[GameStarted]:
    challenge = spelled(new.answers[0]) if new.answers else None
    for side in sides:
        if new.in_simul and side == HOST:  # who would be taken from each board to the next
            continue
        player, opponent = new.players[side], new.players[1 - side]
        accepted = by is not None and by.user.id == player.id
        yield GameStarted(number, new.terms.kind, player, side, opponent, accepted, challenge, new.tournament)


def _kept_for_a_moment(live: LiveGame) -> int:
    """A game stays in memory only while something refers to it, and the caller gets only its number.

    So a callback that does nothing holds it until the loop's next turn, by when the caller has begun to watch it.
    """
    asyncio.get_running_loop().call_soon(lambda: live)
    return live.number
