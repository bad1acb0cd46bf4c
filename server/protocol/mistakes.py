"""Puzzles from people's own mistakes: a pack from a class's games, and one player's practice from one game."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from server.play import events, topics
from server.play.people.actor import Actor
from server.play.reasons import Reason
from server.play.teaching.mistakes import RECENT_DAYS, Mistakes, news_of_the_end
from server.play.teaching.packs import MOST_PACKS
from server.play.teaching.practice import Practice, PracticeProgress, PracticeSought, Run
from server.protocol.caller import Caller, InFront
from server.protocol.fronts import Fronts
from server.protocol.game_news import error_fields
from server.protocol.messages import Done, Feed, Named, News, Number, Request, news_of
from server.protocol.starting import StartingHandlers
from server.words import Words, tr, trn


class MistakeSearch(Struct):
    pack: str
    games: int
    done: int
    size: int | None = None  # once it has ended. With 0 no pack was made
    outcome: Words | None = None


class MistakeSearches(Struct):
    searches: Sequence[MistakeSearch]


class SearchMistakes(Request[MistakeSearch], frozen=True):
    """The event `pack` follows."""

    pack: str
    people: Named | None = None  # None for all of the user's classes


class ListMistakeSearches(Feed[MistakeSearches], frozen=True):
    """The user's own."""

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.mistakes(actor.user.id), topics.PACKS]


class SearchCancelled(Struct):
    cancelled: str


class CancelMistakeSearch(Request[SearchCancelled], frozen=True):
    pack: str


class ClearMistakeSearches(Request[Done], frozen=True):
    """Take those that have ended off the list. Their packs stay."""


class NoPracticeYet(Struct, omit_defaults=True):
    mistakes_in: int  # the game
    puzzles: int | None  # 0 if there is none. None while it is searched, and events then follow
    done: int | None = None  # moves
    total: int | None = None


class Practise(Request[InFront | NoPracticeYet], frozen=True):
    """Begin a run of puzzles from the user's blunders in a finished game of theirs, or go on with it.

    Whatever else is in front is set aside.
    """

    game: Number


class MistakeHandlers:
    def __init__(self, mistakes: Mistakes, practice: Practice, starting: StartingHandlers, fronts: Fronts) -> None:
        self._mistakes = mistakes
        self._practice = practice
        self._starting = starting
        self._fronts = fronts

    async def search_mistakes(self, caller: Caller, request: SearchMistakes) -> MistakeSearch:
        caller.hold_notifications()  # with no games to search, `pack` could overtake the reply
        people = request.people.people() if request.people else None
        return MistakeSearch(*await self._mistakes.begin(caller.actor, request.pack, people), done=0)

    async def list_mistake_searches(self, caller: Caller, request: ListMistakeSearches) -> MistakeSearches:
        searches = []
        for each in await self._mistakes.own(caller.actor):
            searches.append(search := MistakeSearch(each.name, each.games, each.games - each.waiting))
            if each.ended_ms:
                search.size, search.outcome = each.size, outcome_of(news_of_the_end(each))
        return MistakeSearches(searches)

    async def cancel_mistake_search(self, caller: Caller, request: CancelMistakeSearch) -> SearchCancelled:
        return SearchCancelled(await self._mistakes.cancel(caller.actor, request.pack))

    async def clear_mistake_searches(self, caller: Caller, request: ClearMistakeSearches) -> Done:
        await self._mistakes.forget_ended(caller.actor)
        return Done()

    async def practise(self, caller: Caller, request: Practise) -> InFront | NoPracticeYet:
        match await self._practice.prepare(caller.actor, request.game):
            case Run(rules, setup):
                return await self._starting.begin(caller, rules, setup)
            case int(unfinished):
                return await self._fronts.load(caller, unfinished)
            case PracticeProgress(game, done, total):
                return NoPracticeYet(game, None, done, total)
        return NoPracticeYet(request.game, 0)


def outcome_of(ended: events.MistakesSearched) -> Words:
    if ended.size:
        ready = trn('"{pack}" is ready, with {count} puzzle.', '"{pack}" is ready, with {count} puzzles.')
        return ready.filled(count=ended.size, pack=ended.pack)
    if ended.has_no_room:
        return Reason.TOO_MANY_PACKS.refusal(most=MOST_PACKS).message
    if ended.games:
        return tr('"{pack}" was not made: they made no blunder where one move was clearly best.', pack=ended.pack)
    return trn(
        '"{pack}" was not made: they have finished no game of standard chess in the last {days} day.',
        '"{pack}" was not made: they have finished no game of standard chess in the last {days} days.',
        days=RECENT_DAYS,
        pack=ended.pack,
    )


class PackOfMistakes(News, tag="pack"):
    pack: str
    size: int  # with 0 no pack was made
    games: int
    message: Words


class SeekingPractice(News, tag="practice-progress"):
    mistakes_in: int
    done: int
    total: int


class PracticeReady(News, tag="practice"):
    mistakes_in: int
    puzzles: int


class PracticeFailed(News, tag="practice-failed"):
    mistakes_in: int
    why: Mapping[str, object]
    message: Words  # as in `why`, but with no command to type


@news_of.register
def _searched(event: events.MistakesSearched) -> PackOfMistakes:
    return PackOfMistakes(event.pack, event.size, event.games, outcome_of(event))


@news_of.register
def _progress(event: PracticeProgress) -> SeekingPractice:
    return SeekingPractice(event.game, event.done, event.total)


@news_of.register
def _sought(event: PracticeSought) -> PracticeReady | PracticeFailed:
    if why := event.failure:
        return PracticeFailed(event.game, error_fields(why), why.message)
    return PracticeReady(event.game, event.puzzles)
