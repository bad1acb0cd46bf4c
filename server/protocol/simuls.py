"""A simul: seating its players, going from board to board, and seeing them all."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from server.games.match.kinds import MatchKinds
from server.games.match.terms import Terms
from server.play import topics
from server.play.events import Topic
from server.play.organising.matchmaker import NewPair
from server.play.organising.simuls import LeftOut, Simul, Simuls, SimulScore
from server.play.people.actor import Actor
from server.play.people.audiences import Audiences
from server.protocol.caller import Caller, InFront
from server.protocol.fronts import Fronts
from server.protocol.members import Summary
from server.protocol.messages import Feed, Named, Request
from server.words import Words, joined, tr, trn

_LEFT_OUT = {
    LeftOut.SEATED: tr("Already in the simul: {names}."),
    LeftOut.PLAYING: tr("Still playing: {names}."),
    LeftOut.AWAY: tr("Away: {names}."),
}


class NotSeated(Struct):
    id: str
    real_name: str | None
    why: LeftOut


class SimulBegun(Summary):
    games: Sequence[NewPair]
    left_over: Sequence[NotSeated]
    is_new: bool  # or else these games join a simul that was running


class BeginSimul(Request[SimulBegun], frozen=True):
    """Or add boards to the one that is running."""

    people: Named | None  # None is all whom the user teaches
    terms: Terms | None = None  # None keeps those of the simul
    goes_on: bool = False  # with its score, even if all of its games are over


class NextBoard(Request[InFront], frozen=True):
    or_call: bool = False  # for one who sees no other board: if none waits, be told when one does


class ShowSimul(Feed[Simul], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.user(actor.user.id), topics.PEOPLE]

    def games(self, answer: Simul) -> Iterable[Topic]:
        return [topic for each in answer.boards for topic in (each.board.game, topics.board(each.board.game))]


class SimulEnded(Summary):
    score: SimulScore


class EndSimul(Request[SimulEnded], frozen=True):
    keep: bool = False  # its unfinished games are paused, and not made void


class SimulHandlers:
    def __init__(self, simuls: Simuls, kinds: MatchKinds, fronts: Fronts, audiences: Audiences) -> None:
        self._audiences = audiences
        self._simuls = simuls
        self._kinds = kinds
        self._fronts = fronts

    async def begin_simul(self, caller: Caller, request: BeginSimul) -> SimulBegun:
        people = request.people.people() if request.people else None
        terms = self._kinds.checked(request.terms) if request.terms else None
        games, left_out, is_new = await self._simuls.seat(caller.actor, people, terms, goes_on=request.goes_on)
        if games:  # nobody can teach from the front and give a simul at once
            await self._audiences.release(caller.actor)
        left_over = [NotSeated(each.person.user.name, each.person.profile.real_name, why) for each, why in left_out]
        begun = trn("{count} game begun.", "{count} games begun.", count=len(games)) if games else NO_BOARDS
        return SimulBegun(joined(" ", [begun, *left_out_words(left_over, ", ".join)]), games, left_over, is_new)

    async def next_board(self, caller: Caller, request: NextBoard) -> InFront:
        return await self._fronts.load(caller, await self._simuls.next_game(caller.actor, or_call=request.or_call))

    async def show_simul(self, caller: Caller, request: ShowSimul) -> Simul:
        return await self._simuls.look(caller.actor)

    async def end_simul(self, caller: Caller, request: EndSimul) -> SimulEnded:
        score = await self._simuls.end(caller.actor, keep=request.keep)
        return SimulEnded(joined(" ", [tr("The simul is over."), score_words(score)]), score)


NO_BOARDS = tr("No game has begun.")


def left_out_words(left_over: Sequence[NotSeated], listed: Callable[[list[str]], Words]) -> Iterable[Words]:
    for why, sentence in _LEFT_OUT.items():
        if ids := [each.id for each in left_over if each.why is why]:
            yield sentence.filled(names=listed(ids))


def score_words(score: SimulScore) -> Words:
    return tr("Won: {won}. Drawn: {drawn}. Lost: {lost}.", won=score.won, drawn=score.drawn, lost=score.lost)
