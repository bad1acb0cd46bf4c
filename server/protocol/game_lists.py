"""Lists of games: the user's own, and those that anyone may watch."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta, timezone

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Code, Refusal, shortened
from server.play import topics
from server.play.events import Topic
from server.play.library import Library
from server.play.people.actor import Actor
from server.protocol.caller import Caller
from server.protocol.game_titles import reason_words, title_words
from server.protocol.messages import Feed, Number, ZoneMinutes
from server.store.game_facts import Summary
from server.store.listings import ListedGame
from server.store.search import Outcome, Search
from server.words import Words, tr, trn

LONGEST_TEXT = 100
# What a list tells of a game's setup. The rest may be a game's secret.
_LISTED_FACTS = {
    "chess": ("rules",),
    "mini": ("variant", "rules"),
    "sokoban": ("pack", "level"),
    "race": ("cars",),
    "puzzle": ("pack", "puzzle"),
    "learn": ("pack", "exercise"),
}


class ListedSetup(Struct):
    rules: str | UnsetType = UNSET
    variant: str | UnsetType = UNSET  # a mini-game's name, or the goal of one's own
    pack: str | UnsetType = UNSET
    level: int | UnsetType = UNSET
    puzzle: int | UnsetType = UNSET
    exercise: int | UnsetType = UNSET
    cars: Sequence[str] | UnsetType = UNSET
    clock: str | UnsetType | None = UNSET
    rated: bool | UnsetType = UNSET
    bots: Sequence[str] | UnsetType = UNSET  # their colours
    computer: int | UnsetType | None = UNSET  # its level

    @classmethod
    def of(cls, game: Summary) -> "ListedSetup":
        setup = cls(**{name: game.setup[name] for name in _LISTED_FACTS.get(game.kind, ()) if name in game.setup})
        if game.facts.variant and (match := game.setup.get("match")):  # a solo game may have a fact of that name
            setup.clock, setup.rated = game.facts.time_control, game.facts.is_rated
            setup.bots = [NAME_OF_SIDE[side] for side in match.get("bots", ())]
            setup.computer = match.get("computer", {}).get("level")
        return setup


class GameEntry(Struct):
    number: int
    kind: str
    title: str  # as stored, for programs
    paused: str | None
    players: Sequence[str]
    setup: ListedSetup
    heading: Words
    details: Sequence[Words]


class OwnGame(GameEntry):
    name: str | None
    steps: int | None  # None between two
    started_ms: int
    result: str | None  # this and the next two are as stored
    outcome: str | None
    reason: str | None
    how_it_ended: Words | None
    my_turn: bool | None
    side: str | None
    imported: bool
    event: str | None
    date: str | None


def _entry(listed: ListedGame) -> GameEntry:
    game, words = listed.game, title_words(listed.game, listed.side)
    return GameEntry(game.number, game.kind, game.title, listed.paused, game.players, ListedSetup.of(game), *words)


def _own(listed: ListedGame) -> OwnGame:
    facts, result = listed.game.facts, listed.game.result
    return OwnGame(
        **asdict(_entry(listed)),
        name=listed.name,
        steps=listed.steps,
        started_ms=listed.game.started_ms,
        result=str(result) if result else None,
        outcome=result.outcome if result else None,
        reason=result.reason if result else None,
        how_it_ended=reason_words(result) if result else None,
        my_turn=listed.my_turn,
        side=None if listed.side is None else NAME_OF_SIDE[listed.side],
        imported=facts.is_imported,
        event=facts.event_tag,
        date=facts.date_tag,
    )


class OwnGames(Struct):
    games: Sequence[OwnGame]
    more: bool


class ListGames(Feed[OwnGames], frozen=True):
    """The user's own, newest first. A game must meet all that is given."""

    finished_too: bool = False
    unfinished_too: bool = True
    before: Number | None = None
    kind: str = ""
    opponent: str = ""
    name: str = ""
    result: Outcome | None = None
    first_day: date | None = None
    last_day: date | None = None
    zone_minutes: ZoneMinutes = 0  # where those days begin and end
    my_turn: bool = False

    def topics(self, actor: Actor) -> Iterable[Topic]:
        # A turn in a game that is not listed is told to the id, unless they are at its board. Then leaving is the news.
        return [topics.user(actor.user.id), *[actor.user.id, topics.PEOPLE] * self.my_turn]

    def games(self, answer: OwnGames) -> Iterable[int]:
        return [each.number for each in answer.games if each.my_turn is not None]


class RunningGames(Struct):
    running_games: Sequence[GameEntry]
    more: bool
    left_out: Sequence[str]  # the players who have further games


class ListRunningGames(Feed[RunningGames], frozen=True):
    before: Number | None = None

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.MATCHES]

    def is_public(self) -> bool:
        return True


class GameListHandlers:
    def __init__(self, library: Library, kinds: Collection[str]) -> None:
        self._library = library
        self._kinds = kinds

    async def list_games(self, caller: Caller, request: ListGames) -> OwnGames:
        finished = [False] * request.unfinished_too + [True] * request.finished_too
        games, more = await self._library.newest(caller.actor, finished, request.before, self._search(request))
        return OwnGames([*map(_own, games)], more)

    async def list_running_games(self, caller: Caller, request: ListRunningGames) -> RunningGames:
        games, more, left_out = await self._library.running(request.before)
        return RunningGames([*map(_entry, games)], more, left_out)

    def _search(self, request: ListGames) -> Search:
        if request.kind and request.kind not in self._kinds:
            message = tr(
                '"{kind}" is none of these: {known}.', kind=shortened(request.kind), known=", ".join(self._kinds)
            )
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-kind")
        if request.first_day and request.last_day and request.first_day > request.last_day:
            raise Refusal(Code.BAD_ARGUMENT, tr("Those dates end before they begin."), "dates-backwards")
        return Search(
            _tidy(request.opponent), _tidy(request.name), request.kind, request.result, request.first_day,
            request.last_day, request.my_turn, timezone(timedelta(minutes=request.zone_minutes)),
        )  # fmt: skip


def _tidy(text: str) -> str:
    if len(text := unicodedata.normalize("NFC", " ".join(text.split()))) > LONGEST_TEXT:
        message = trn(
            "Search for at most {most} character.", "Search for at most {most} characters.", most=LONGEST_TEXT
        )
        raise Refusal(Code.BAD_ARGUMENT, message, "search-length")
    return text
