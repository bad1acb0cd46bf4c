"""An organiser's commands for the games in the room: pairing, pausing and correcting them."""

import contextlib
import re
from collections.abc import Sequence

from server.console import room_views
from server.console.arguments import (
    first_word,
    group_named,
    misuse,
    read_group_or_all,
    read_number,
    read_people,
    without_prefix,
    words_in,
)
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.rulings import read_rule, ruled_view
from server.console.session import ExpectedStep, LineSession
from server.console.topics import Topic
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Code, Refusal
from server.games.text import counted, whole_number
from server.games.views import Text, View
from server.play.app import App
from server.play.organising.arbiter import Affected, Arbiter, Which
from server.play.organising.matchmaker import Matchmaker, Paired
from server.play.organising.room import Room, Seated
from server.play.people.accounts import read_user

LESSON = Topic(
    "lesson",
    "pair people, pause their games, correct a result",
    """\
PEOPLE are ids and groups, as in `ann bob group:4b group:"Year 5"`. Where a
game may stand, a number is a game: `id:123` and `id:all` are people.""",
    for_organisers=True,
)
_ROOM = Manual("room [GROUP]", "show who is playing, free or away")
_WALL = Manual("wall [GROUP]", "list the running games, with their clocks")
_PAIR = Manual(
    "pair WHITE BLACK|group:NAME|all [TERMS]",
    "start a game for two, or games for all who are free",
    """\
TERMS are those of `challenge`, less the colour: `pair group:4b 10+5 rated`.
Of a group, those are paired who are online and free, near ratings together.
Free means in no game whose clock runs, or is about to.""",
)
_PAUSE = Manual(
    "pause NUMBER|PEOPLE|all",
    "stop the clocks and the moves of games",
    "It lasts until `resume`, also over a restart. It stops games between two, and\n"
    "those with a clock against the computer. A tournament is paused too, if at\n"
    "least half of its players are meant.",
)
_RESUME = Manual(
    "resume NUMBER|PEOPLE|all",
    "let them go on",
    "A game's clocks wait until both players are at its board, however long that\ntakes. `room` shows for whom.",
)
_RESULT = Manual(
    "result NUMBER 1-0|0-1|1/2-1/2|void [was RESULT]",
    "end a game, or correct its result",
    "Ratings move by the difference. A void game counts for nothing.\n"
    "In a tournament, `+/-`, `-/+` and `-/-` enter a forfeit, which is not rated.\n"
    "With `was unfinished` or `was 1-0`, it is refused if that is no longer so.",
)
_CLOCK = Manual("clock NUMBER white|black +SEC|-SEC", "give a side more time, or take some away")

_SECONDS = re.compile(r"[+-]0*[1-9][0-9]{0,5}")


class LessonCommands:
    def __init__(self, room: Room, matchmaker: Matchmaker, arbiter: Arbiter, kinds: MatchKinds) -> None:
        self._room = room
        self._matchmaker = matchmaker
        self._arbiter = arbiter
        self._kinds = kinds
        self.table = [
            Command(LESSON, _ROOM, self._show_the_room),
            Command(LESSON, _WALL, self._show_the_wall),
            Command(LESSON, _PAIR, self._pair),
            Command(LESSON, _PAUSE, self._pause),
            Command(LESSON, _RESUME, self._resume),
            Command(LESSON, _RESULT, self._result),
            Command(LESSON, _CLOCK, self._clock),
        ]

    async def _show_the_room(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        seen = await self._room.look(session.actor, read_group_or_all(arguments, _ROOM.usage))
        return Reply([room_views.room(seen)])

    async def _show_the_wall(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        boards, more = await self._room.boards(session.actor, read_group_or_all(arguments, _WALL.usage))
        return Reply([room_views.wall(boards, more)])

    async def _pair(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        actor, (first, rest) = session.actor, first_word(arguments)
        if (group := group_named(first)) is not None:
            return Reply([_paired(await self._matchmaker.pair_all(actor, group, self._kinds.read_terms(rest)))])
        if first.lower() == "all" and self._are_terms(rest):
            return Reply([_paired(await self._matchmaker.pair_all(actor, None, self._kinds.read_terms(rest)))])
        second, rest = first_word(rest)
        if not second:
            raise misuse(_PAIR.usage)
        white, black = (read_user(without_prefix(word)) for word in (first, second))
        return Reply([_paired(await self._matchmaker.pair(actor, white, black, self._kinds.read_terms(rest)))])

    def _are_terms(self, text: str) -> bool:
        """Whether what follows `pair all` is terms. Otherwise it is Black's id, and White is someone called "all"."""
        word = text.partition(" ")[0]
        with contextlib.suppress(Refusal):
            self._kinds.read_terms(word)
            return True
        return "+" in word or word.lower() == "fen"

    async def _pause(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        paused = await self._arbiter.pause(session.actor, _read_which(arguments, _PAUSE))
        return Reply([_changed(paused, "Paused", "No such game was running.")])

    async def _resume(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        resumed = await self._arbiter.resume(session.actor, _read_which(arguments, _RESUME))
        waiting = f"In {counted(len(resumed.waiting), 'game')} the clocks wait for a player; `room` shows for whom."
        news = Text(*[waiting] * bool(resumed.waiting), waiting_games=resumed.waiting)
        return Reply([_changed(resumed, "Resumed", "No such game was paused."), news])

    async def _result(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        word, _, rest = arguments.lower().partition(" ")
        game, rule = read_number(word, _RESULT.usage), read_rule(rest, _RESULT.usage)
        if expected and expected.game not in (None, game):
            raise Refusal(Code.BAD_ARGUMENT, f"the guard names game {expected.game}, and not game {game}")
        ruled = await self._arbiter.rule(session.actor, game, rule, expected and expected.step)
        return Reply([ruled_view(f"Game {game}", rule, ruled, game=game)])

    async def _clock(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        match arguments.lower().split():
            case [word, colour, seconds] if colour in NAME_OF_SIDE and _SECONDS.fullmatch(seconds):
                game, side = read_number(word, _CLOCK.usage), NAME_OF_SIDE.index(colour)
            case _:
                raise misuse(_CLOCK.usage)
        now = (await self._arbiter.correct_clock(session.actor, game, side, int(seconds))).match
        assert now and now.clocks
        line = f"{colour.title()} has {counted(now.clocks[side] // 1000, 'second')} left in game {game}."
        return Reply([Text(line, corrected={"game": game, "side": colour, "left_ms": now.clocks[side]})])


def _read_which(text: str, manual: Manual) -> Which:
    words = words_in(text)
    if len(words) == 1 and (number := whole_number(words[0])) is not None:
        return number
    if [word.lower() for word in words] == ["all"]:
        return None
    if not words or any(word.isdecimal() or word.lower() == "all" for word in words):
        raise Refusal(Code.BAD_ARGUMENT, f"say `{manual.usage}`: one game, or people, where `id:123` is a person")
    return read_people(words)


def _changed(affected: Affected, verb: str, otherwise: str) -> View:
    games, tournaments, _ = affected
    named = [f"game {games[0]}" if len(games) == 1 else f"{len(games)} games"] if games else []
    named += [f"tournament {number}" for number in tournaments]
    return Text(f"{verb}: {', '.join(named)}." if named else otherwise, games=games, tournament_numbers=tournaments)


def _paired(paired: Paired) -> View:
    lines = [f"{counted(len(paired.games), 'game')} begun:" if paired.games else "No two are online and free."]
    lines += [f"  {game.number}  {game.white.name} - {game.black.name}" for game in paired.games]
    left_over = [{"id": each.person.user.name, "why": _why_left_over(each)} for each in paired.left_over]
    for why, heading in (("odd", "Left over"), ("playing", "Still playing"), ("away", "Away")):
        if names := [each["id"] for each in left_over if each["why"] == why]:
            lines.append(f"{heading}: {', '.join(names)}.")
    games = [{"game": game.number, "white": game.white.name, "black": game.black.name} for game in paired.games]
    return Text(*lines, games=games, left_over=left_over)


def _why_left_over(seated: Seated) -> str:
    if not seated.is_online:
        return "away"
    return "playing" if seated.bound_by else "odd"


def table(app: App) -> Sequence[Command]:
    return LessonCommands(app.room, app.matchmaker, app.arbiter, app.match_kinds).table
