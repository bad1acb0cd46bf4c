"""Puzzles from people's own mistakes: `practise`, and what `pack mistakes` and `pack cancel` do."""

from collections.abc import Iterable

from server.console import views
from server.console.arguments import as_word, read_named, read_number, words_in
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.session import LineSession
from server.games.interface import Manual
from server.games.views import Worded
from server.play.events import MistakesSearched
from server.play.teaching.practice import PracticeProgress, PracticeSought
from server.protocol.caller import InFront
from server.protocol.mistakes import (
    CancelMistakeSearch,
    ListMistakeSearches,
    MistakeSearch,
    MistakeSearches,
    NoPracticeYet,
    Practise,
    SearchMistakes,
    outcome_of,
)
from server.words import Words, joined, tr, trn

PRACTISE = Manual(
    "practise [NUMBER]",
    tr("solve puzzles from your own blunders in a game"),
    tr(
        "It is for a finished game of yours, and not while your clock runs. Each puzzle is a position where you "
        "blundered and one move was clearly best. Nobody else sees them."
    ),
)

_NO_BLUNDER = tr("In game {game} you made no blunder where one move was clearly best.")


async def practise(session: LineSession, text: str) -> Reply:
    game = read_number(text, PRACTISE.usage) if text else session.require_front().game.number
    found = await session.call(Practise(game))
    return views.brought(found) if isinstance(found, InFront) else Reply([Worded(found, _no_practice_yet)])


async def search(session: LineSession, name: str, people: str) -> Reply:
    named = None if people.lower() == "all" else read_named(words_in(people))
    return Reply([Worded(await session.call(SearchMistakes(name, named)), _begun)])


async def list_searches(session: LineSession) -> Reply:
    return Reply([Worded(await session.call(ListMistakeSearches()), _listed)])


async def cancel(session: LineSession, name: str) -> Reply:
    done = await session.call(CancelMistakeSearch(name))
    return Reply([Worded(done, lambda _: [tr('"{pack}" is cancelled, and no pack is made.', pack=done.cancelled)])])


def _no_practice_yet(found: NoPracticeYet) -> Iterable[Words]:
    waiting = tr("Looking for your mistakes in game {game}. You are told when that is done.")
    yield (waiting if found.puzzles is None else _NO_BLUNDER).filled(game=found.mistakes_in)


def _progress(search: MistakeSearch) -> Words:
    line = trn('"{pack}": {done} of {games} game searched.', '"{pack}": {done} of {games} games searched.')
    return line.filled(games=search.games, done=search.done, pack=search.pack)


def _begun(search: MistakeSearch) -> Iterable[Words]:
    yield _progress(search)
    yield tr("You are told when it is done. `pack mistakes` shows how far it has come.")


def _listed(listed: MistakeSearches) -> Iterable[Words]:
    yield from (each.outcome or _progress(each) for each in listed.searches)
    if not listed.searches:
        yield tr("You are making no pack of mistakes. `pack mistakes NAME PEOPLE` begins one.")


@lines_of.register
def _searched(event: MistakesSearched) -> Iterable[Words]:
    advice = [tr("`start puzzle {word}` tries it.", word=as_word(event.pack))] if event.size else []
    yield joined(" ", [outcome_of(event), *advice])


@lines_of.register
def _seeking(event: PracticeProgress) -> Iterable[Words]:
    return ()  # only programs and pages get it


@lines_of.register
def _sought(event: PracticeSought) -> Iterable[Words]:
    if event.failure:
        yield joined(" ", [tr("Game {game} could not be analysed.", game=event.game), event.failure.with_advice])
    elif event.puzzles:
        yield tr("Your mistakes in game {game} are found. `practise {game}` begins.", game=event.game)
    else:
        yield _NO_BLUNDER.filled(game=event.game)
