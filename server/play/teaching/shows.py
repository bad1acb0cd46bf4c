"""Showing a teacher's board to a class, and the class's answers."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from infra.pacing import Turnstile
from infra.sql import Conflict
from server.games.actions import Play
from server.games.demo.game import ASK, CLOSE, LEAVE, REVEAL
from server.games.demo.shown import Shown
from server.games.demo.views import Asking, Tally
from server.games.interface import Game
from server.games.refusal import Refusal
from server.play import topics
from server.play.events import GameRef, Stepped
from server.play.games import Games, is_in_audience
from server.play.hub import Hub
from server.play.live.game import LiveGame
from server.play.people.actor import Actor
from server.play.people.audiences import MOST_LISTED, Audiences, Roll
from server.play.people.finder import People, PeopleFinder
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.people import PeopleDao, Person
from server.store.shows import NewAnswer, Show, ShowDao
from server.store.users import User

_ANSWERS_A_TURN = 2
_ATTEMPTS = 8  # each further one means that the teacher has drawn something meanwhile


class Whereabouts(StrEnum):
    HERE = "here"
    AWAY = "away"
    PLAYING = "playing"  # their clock runs
    ELSEWHERE = "elsewhere"  # another teacher has shown them a board since


class Viewer(NamedTuple):
    person: Person
    where: Whereabouts


class Answers(NamedTuple):
    asking: Asking | None
    tally: Sequence[Tally]
    by_move: dict[str, list[User]]  # those whom the reader teaches


class Shows:
    def __init__(
        self,
        dao: ShowDao,
        people: PeopleDao,
        audiences: Audiences,
        roles: Roles,
        finder: PeopleFinder,
        games: Games,
        hub: Hub,
    ) -> None:
        self._dao = dao
        self._people = people
        self._audiences = audiences
        self._roles = roles
        self._finder = finder
        self._games = games
        self._hub = hub
        self._listed_from = audiences.roll
        self._listed: dict[int, list[Viewer]] = {}  # by game
        self._answering = Turnstile(_ANSWERS_A_TURN)

    async def show(self, actor: Actor, game: int, named: People | None) -> list[Show]:
        """None is all whom they teach. Returns other teachers' shows from which it takes someone."""
        reach, live = await self._roles.reach(actor), await self._own(actor, game)
        if live.result:
            raise Reason.GAME_OVER.refusal(game=game)
        if named is None:
            if reach.classes is not None and not reach.classes:
                raise Reason.NOBODY_NAMED.refusal()
            groups, users = reach.classes or (), []
        else:
            groups = [await reach.group(name) for name in named.groups]
            people = await reach.people(People(named.users)) if named.users else []
            users = [each.user for each in people if each.user.id != actor.user.id]
            if not (groups or users):
                raise Reason.NOBODY_NAMED.refusal()
        keys, is_for_all = [*{group.key for group in groups}], named is None and reach.classes is None
        await self._audiences.refresh()
        before = {each: self._audiences.latest_for(each) for each in self._audiences.roll.online}
        async with self._finder.refusing_if_removed(users):
            await self._dao.show(game, actor.user.id, keys, [each.id for each in users], is_for_all=is_for_all)
        try:
            await self._put_away_other_classes_answers(actor, game)
        finally:
            await self._audiences.changed()
        others = {
            show.game: show
            for user_id, show in before.items()
            if show and show.teacher.id != actor.user.id and (now := self._audiences.latest_for(user_id))
            if now.game == game
        }
        return [*others.values()]

    async def unshow(self, actor: Actor) -> bool:
        """Returns whether they had a board on show."""
        await self._roles.require_staff(actor)
        return await self._audiences.release(actor)

    def on_show_of(self, actor: Actor) -> int | None:
        return self._audiences.own_show(actor)

    async def audience(self, actor: Actor, game: int) -> tuple[Show | None, list[Viewer]]:
        """Of a show to everyone, it lists only those who are online."""
        await self._roles.require_staff(actor)
        await self._own(actor, game)
        roll = self._audiences.roll
        if (show := _of(game, roll.shows)) is None:
            return None, []
        if self._listed_from is not roll:  # a feed asks again at every step and answer
            self._listed_from, self._listed = roll, {}
        if (viewers := (listed := self._listed).get(game)) is None:
            ids = sorted(filter(show.is_for, roll.online) if show.is_for_all else show.ids)[:MOST_LISTED]
            people = await self._people.find(ids)
            viewers = listed[game] = [Viewer(people[each], _where(each, game, roll)) for each in ids if each in people]
        return show, viewers

    async def answer(self, actor: Actor, game: int, text: str, expect: int | None) -> tuple[GameRef, Tally]:
        """A pupil's move. Without `expect`, it is for the position as it was when it arrived."""
        live, _ = await self._games.open(actor, game)
        expect = live.ref.step if expect is None else expect

        def read(state: Game) -> tuple[GameRef, Tally, NewAnswer]:
            if live.ref.step != expect:
                raise Reason.MOVED_ON.refusal(game=game, step=live.ref.step)
            question, move = _shown(state).read_answer(text)
            return live.ref, move, NewAnswer(game, question, actor.user.id, move.move, live.stored_steps)

        await self._answering.turn()
        for attempt in range(_ATTEMPTS):
            found = None
            # A whole class would queue for the lock. If this copy is behind another server's, the write fails.
            if not attempt and live.state and not live.lock.locked:
                with contextlib.suppress(Refusal):
                    found = read(live.state.on_show())
            ref, move, answer = found or await self._games.read(actor, game, read)
            try:
                if await self._dao.answer(answer):
                    self._hub.changed(topics.board(game))
                    return ref, move
            except Conflict:
                raise Reason.ACCOUNT_CHANGED.refusal() from None
        raise Reason.CONTENDED.refusal(game=game)

    async def require_steering(self, actor: Actor, game: int) -> None:
        await self._own(actor, game)
        await self._roles.require_staff(actor)

    async def own_answer(self, actor: Actor, game: int) -> str | None:
        await self._board(actor, game)
        question = await self._games.read(actor, game, lambda state: _shown(state).question)
        return await self._dao.answer_of(actor.user.id, game, question) if question else None

    async def answers(self, actor: Actor, game: int) -> Answers:
        """To the last question in the position on show."""
        live = await self._board(actor, game)
        asked = await self._games.read(actor, game, lambda state: _shown(state).asked())
        if is_in_audience(actor, live):
            if asked.asking is not Asking.REVEALED:
                raise Reason.NOT_REVEALED.refusal()
            return Answers(asked.asking, asked.revealed, {})
        if asked.number is None:
            await self._roles.require_staff(actor)
            return Answers(None, (), {})
        reach, by_move = await self._roles.reach(actor), defaultdict[str, list[User]](list)
        for user, move in await self._dao.answers(game, asked.number):
            by_move[move].append(user)
        counts = sorted(((move, len(users)) for move, users in by_move.items()), key=lambda each: (-each[1], each[0]))
        theirs = {move: [each for each in users if reach.teaches(each.id)] for move, users in by_move.items()}
        return Answers(asked.asking, asked.tally(counts), theirs)

    async def reveal(self, actor: Actor, game: int, expect: int | None) -> Stepped:
        await self._roles.require_staff(actor)
        await self._own(actor, game)
        closed = await self._games.act(actor, game, Play(CLOSE), expect)
        answers = await self.answers(actor, game)
        counts = " ".join(f"{each.move}={each.count}" for each in answers.tally)
        return await self._games.act(actor, game, Play(REVEAL, counts), closed.game.step)

    async def _put_away_other_classes_answers(self, actor: Actor, game: int) -> None:
        """Their tally would give the question away, and one that is still open would count them."""
        asked = await self._games.read(actor, game, lambda state: _shown(state).asked())
        if asked.number and asked.asking is not Asking.CLOSED and (show := _of(game, await self._dao.shows())):
            answers = await self._dao.answers(game, asked.number)
            if answers and not any(show.is_for(user.id) for user, _ in answers):
                for command in (LEAVE, ASK) if asked.asking is Asking.OPEN else (LEAVE,):
                    await self._games.act(actor, game, Play(command))

    async def _board(self, actor: Actor, game: int) -> LiveGame:
        live, _ = await self._games.open(actor, game)
        if not live.rules.has_audience:
            raise Reason.NO_TEACHERS_BOARD.refusal(game=game)
        return live

    async def _own(self, actor: Actor, game: int) -> LiveGame:
        if is_in_audience(actor, live := await self._board(actor, game)):
            raise Reason.TEACHER_STEERS.refusal()
        return live


def _where(user_id: str, game: int, roll: Roll) -> Whereabouts:
    if user_id not in roll.online:
        return Whereabouts.AWAY
    if user_id in roll.playing:
        return Whereabouts.PLAYING
    latest = next(show for show in roll.shows if show.is_for(user_id))
    return Whereabouts.HERE if latest.game == game else Whereabouts.ELSEWHERE


def _shown(state: Game) -> Shown:
    assert isinstance(state, Shown)
    return state


def _of(game: int, shows: Sequence[Show]) -> Show | None:
    return next((each for each in shows if each.game == game), None)
