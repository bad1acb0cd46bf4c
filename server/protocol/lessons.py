"""What staff do to games: pairing, pausing, and correcting a result or a clock."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from server.games.actions import Rule
from server.games.match.kinds import MatchKinds
from server.games.match.results import NAME_OF_SIDE, RULINGS, UNFINISHED, VOID
from server.games.match.terms import Terms
from server.games.refusal import Code, Refusal, shortened
from server.play.organising.arbiter import Affected, Arbiter, Which
from server.play.organising.bell import Bell
from server.play.organising.matchmaker import Matchmaker, NewPair, Paired
from server.play.people.accounts import read_user
from server.play.people.audiences import Audiences
from server.protocol.caller import Caller
from server.protocol.members import Summary
from server.protocol.messages import Named, Number, Request
from server.words import Words, joined, tr, trn

_MOST_NAMED = 12


class LeftOver(Struct):
    id: str
    real_name: str | None
    why: Literal["odd", "playing", "away"]


class NewPairs(Summary):
    games: Sequence[NewPair]
    left_over: Sequence[LeftOver]


class PairTwo(Request[NewPairs], frozen=True):
    white: str
    black: str
    terms: Terms


class PairAll(Request[NewPairs], frozen=True):
    """Those who are online and free."""

    group: str | None
    terms: Terms
    but: Sequence[str] = ()  # ids that are left out
    ends_show: bool = False  # of the user's own board, once games have begun


class GamesAffected(Summary):
    games: Sequence[int]
    tournament_numbers: Sequence[int]
    waiting_games: Sequence[int]


class PauseGames(Request[GamesAffected], frozen=True):
    which: Number | Named | None  # a game, the games of these people, or all


class ResumeGames(Request[GamesAffected], frozen=True):
    which: Number | Named | None


class LessonEnded(GamesAffected):
    logged_out: int


class EndLesson(Request[LessonEnded], frozen=True):
    group: str | None


class Leftover(Struct):
    game: int
    players: Sequence[str]


class Leftovers(Struct):
    games: Sequence[Leftover]


class ListLeftovers(Request[Leftovers], frozen=True):
    """The unfinished games between two, outside tournaments."""

    people: Named | None  # None is all whom the user teaches


class GamesVoided(Summary):
    games: Sequence[int]


class VoidLeftovers(Request[GamesVoided], frozen=True):
    people: Named | None
    only: Sequence[Number] | None = None


class GamePowers(Struct):
    may_rule: bool
    reads_all_talk: bool


class ReadGamePowers(Request[GamePowers], frozen=True):
    """For a page, which offers no button that would be refused."""

    game: Number


class GameRuling(Struct):
    game: int
    result: str
    changed: bool


class GameRuled(Summary):
    ruled: GameRuling


class RuleGame(Request[GameRuled], frozen=True):
    game: Number
    ruling: str  # a key of `RULINGS`
    was: str | None = None  # the result that the organiser saw, or "unfinished"
    step: Number | None = None


class ClockLeft(Struct):
    game: int
    side: str
    left_ms: int


class ClockCorrected(Summary):
    corrected: ClockLeft


class CorrectGameClock(Request[ClockCorrected], frozen=True, tag="correct-clock"):
    game: Number
    side: Annotated[int, Meta(ge=0, le=1)]
    seconds: int  # to add, or if negative to take away


class LessonHandlers:
    def __init__(
        self, matchmaker: Matchmaker, arbiter: Arbiter, bell: Bell, kinds: MatchKinds, audiences: Audiences
    ) -> None:
        self._audiences = audiences
        self._matchmaker = matchmaker
        self._arbiter = arbiter
        self._bell = bell
        self._kinds = kinds

    async def pair_two(self, caller: Caller, request: PairTwo) -> NewPairs:
        white, black, terms = read_user(request.white), read_user(request.black), self._kinds.checked(request.terms)
        return _new_pairs(await self._matchmaker.pair(caller.actor, white, black, terms))

    async def pair_all(self, caller: Caller, request: PairAll) -> NewPairs:
        terms = self._kinds.checked(request.terms)
        paired = await self._matchmaker.pair_all(caller.actor, request.group, terms, [*map(read_user, request.but)])
        if request.ends_show and paired.games:
            await self._audiences.release(caller.actor)
        return _new_pairs(paired)

    async def pause(self, caller: Caller, request: PauseGames) -> GamesAffected:
        paused = await self._arbiter.pause(caller.actor, _which(request.which))
        what = _labels(paused)
        summary = tr("Paused: {games}.", games=what) if what else tr("No such game was running.")
        return GamesAffected(summary, paused.games, paused.tournaments, ())

    async def resume(self, caller: Caller, request: ResumeGames) -> GamesAffected:
        resumed = await self._arbiter.resume(caller.actor, _which(request.which))
        what = _labels(resumed)
        summary = tr("Resumed: {games}.", games=what) if what else tr("No such game was paused.")
        return GamesAffected(summary, resumed.games, resumed.tournaments, resumed.waiting)

    async def end_lesson(self, caller: Caller, request: EndLesson) -> LessonEnded:
        paused, count = await self._bell.end_lesson(caller.actor, request.group)
        said: list[Words] = [tr("The lesson is over.")]
        if what := _labels(paused):
            said.append(tr("Paused: {games}.", games=what))
        if count:
            said.append(trn("{count} login by code has ended.", "{count} logins by code have ended.", count=count))
        return LessonEnded(joined(" ", said), paused.games, paused.tournaments, (), count)

    async def list_leftovers(self, caller: Caller, request: ListLeftovers) -> Leftovers:
        found = await self._arbiter.leftovers(caller.actor, request.people.people() if request.people else None)
        return Leftovers([Leftover(each.number, each.players) for each in found])

    async def void_leftovers(self, caller: Caller, request: VoidLeftovers) -> GamesVoided:
        people, only = request.people.people() if request.people else None, request.only
        games = await self._arbiter.void_leftovers(caller.actor, people, None if only is None else {*only})
        done = trn("{count} game is void.", "{count} games are void.", count=len(games))
        return GamesVoided(done if games else tr("No such game was unfinished."), games)

    async def read_game_powers(self, caller: Caller, request: ReadGamePowers) -> GamePowers:
        return GamePowers(*await self._arbiter.powers(caller.actor, request.game))

    async def rule(self, caller: Caller, request: RuleGame) -> GameRuled:
        game, ruling = request.game, request.ruling
        ruled = await self._arbiter.rule(caller.actor, game, checked_rule(ruling, request.was), request.step)
        said = (
            tr("Game {game} now has the result {result}.", game=game, result=ruling)
            if ruled.has_changed
            else tr("Game {game} already has the result {result}.", game=game, result=ruling)
        )
        outcome = RULINGS[ruling].outcome if ruling == VOID else ruling
        return GameRuled(joined(" ", [said, *gains_words(ruled.gains)]), GameRuling(game, outcome, ruled.has_changed))

    async def correct_clock(self, caller: Caller, request: CorrectGameClock) -> ClockCorrected:
        game, side = request.game, request.side
        if not request.seconds:
            raise Refusal(Code.BAD_ARGUMENT, tr("Add or take away at least one second."), "no-seconds")
        now = (await self._arbiter.correct_clock(caller.actor, game, side, request.seconds)).match
        assert now and now.clocks
        summary = _TIME_LEFT[side].filled(seconds=now.clocks[side] // 1000, game=game)
        return ClockCorrected(summary, ClockLeft(game, NAME_OF_SIDE[side], now.clocks[side]))


_TIME_LEFT = (
    trn("White has {seconds} second left in game {game}.", "White has {seconds} seconds left in game {game}."),
    trn("Black has {seconds} second left in game {game}.", "Black has {seconds} seconds left in game {game}."),
)
NO_PAIRS = tr("No two are online and free.")
_LEFT_OVER = {"odd": tr("Left over: {names}."), "playing": tr("Still playing: {names}."), "away": tr("Away: {names}.")}


def checked_rule(ruling: str, was: str | None) -> Rule:
    for word in (ruling,) if was in (None, UNFINISHED) else (ruling, was):
        if word not in RULINGS:
            raise Refusal(Code.BAD_ARGUMENT, tr('"{word}" is no result.', word=shortened(word or "")), "no-such-result")
    return Rule(ruling, was)


def gains_words(gains: Mapping[str, int]) -> list[Words]:
    return [tr("It gives {name} {points}.", name=name, points=f"{gain:+}") for name, gain in gains.items()]


def _which(which: int | Named | None) -> Which:
    return which.people() if isinstance(which, Named) else which


def _labels(affected: Affected) -> Words:
    """Empty if nothing was affected."""
    games = affected.games
    labels = [tr("tournament {number}", number=number) for number in affected.tournaments]
    if len(games) == 1:
        labels.insert(0, tr("game {game}", game=games[0]))
    elif games:
        labels.insert(0, trn("{count} game", "{count} games", count=len(games)))
    return joined(", ", labels) if labels else ""


def _new_pairs(paired: Paired) -> NewPairs:
    left_over = [
        LeftOver(
            each.person.user.name,
            each.person.profile.real_name,
            "away" if not each.is_online else "playing" if each.busy_in else "odd",
        )
        for each in paired.left_over
    ]
    begun = trn("{count} game begun.", "{count} games begun.", count=len(paired.games))
    summary = joined(" ", [begun, *left_over_words(left_over, _shortly)]) if paired.games else NO_PAIRS
    return NewPairs(summary, paired.games, left_over)


def left_over_words(left_over: Sequence[LeftOver], listed: Callable[[list[LeftOver]], Words]) -> Iterable[Words]:
    for why, sentence in _LEFT_OVER.items():
        if people := [each for each in left_over if each.why == why]:
            yield sentence.filled(names=listed(people))


def _shortly(people: Sequence[LeftOver]) -> Words:
    names, more = ", ".join(each.real_name or each.id for each in people[:_MOST_NAMED]), len(people) - _MOST_NAMED
    return trn("{names} and {more} more", "{names} and {more} more", names=names, more=more) if more > 0 else names
