"""Staff's commands for the games in the room: pairing, pausing and correcting them."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from functools import partial

from server.console.arguments import (
    first_word,
    group_named,
    misuse,
    read_group_or_all,
    read_named,
    read_number,
    without_prefix,
    words_in,
)
from server.console.commands.command import Command
from server.console.commands.members import summarised
from server.console.messages import Reply
from server.console.room_views import room_lines, wall_lines
from server.console.rulings import read_rule
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.customs import all_of
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.match.results import NAME_OF_SIDE, VOID
from server.games.refusal import Code, Refusal
from server.games.text import whole_number
from server.games.views import Worded
from server.protocol import lessons
from server.protocol.messages import Named
from server.protocol.room import ShowRoom, ShowWall
from server.words import Words, tr, trn

LESSON = Topic(
    "lesson",
    tr("pair people, pause their games, correct a result"),
    tr(
        'PEOPLE are ids and groups, as in `ann bob group:4b group:"Year 5"`. Where a game may stand, a number is a '
        "game: `id:123` and `id:all` are people."
    ),
    for_staff=True,
)
_ROOM = Manual("room [GROUP]", tr("show who is playing, free or away"))
_WALL = Manual("wall [GROUP]", tr("list the running games, with their clocks"))
_PAIR = Manual(
    "pair WHITE BLACK|group:NAME|all [but ID,ID] [TERMS]",
    tr("start a game for two, or games for all who are free"),
    tr(
        "TERMS are those of `challenge`, less the colour: `pair group:4b 10+5 rated`. Of a group, those are paired "
        "who are online and free: new opponents first, then near ratings, and they sit out by turns. Free means in "
        "no game whose clock runs, or is about to."
    ),
)
_PAUSE = Manual(
    "pause NUMBER|PEOPLE|all",
    tr("stop the clocks and the moves of games"),
    tr(
        "It lasts until `resume`, also over a restart. It stops games between two, and those with a clock against "
        "the computer. A tournament is paused too, if at least half of its players are meant."
    ),
)
_RESUME = Manual(
    "resume NUMBER|PEOPLE|all",
    tr("let them go on"),
    tr("A game's clocks wait until both players are at its board, however long that takes. `room` shows for whom."),
)
_RESULT = Manual(
    "result NUMBER 1-0|0-1|1/2-1/2|void [was RESULT]",
    tr("end a game, or correct its result"),
    tr(
        "Ratings move by the difference. A void game counts for nothing. In a tournament, `+/-`, `-/+` and `-/-` "
        "enter a forfeit, which is not rated. With `was unfinished` or `was 1-0`, it is refused if that is no "
        "longer so. `result PEOPLE|all void` ends all their unfinished games between two, outside tournaments."
    ),
)
_CLOCK = Manual("clock NUMBER white|black +SEC|-SEC", tr("give a side more time, or take some away"))
_END = Manual("lesson end GROUP|all", tr("pause their games, end logins by code, and back up"))

_BUT = re.compile(r"but +(\S+) *(.*)", re.IGNORECASE)
_SECONDS = re.compile(r"[+-]0*[1-9][0-9]{0,5}")


async def _room(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(ShowRoom(read_group_or_all(arguments, _ROOM.usage))), room_lines)])


async def _wall(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(ShowWall(read_group_or_all(arguments, _WALL.usage))), wall_lines)])


async def _pair(kinds: MatchKinds, session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(_read_pairing(kinds, arguments)), _pair_lines)])


def _read_pairing(kinds: MatchKinds, arguments: str) -> lessons.PairAll | lessons.PairTwo:
    first, rest = first_word(arguments)
    if (group := group_named(first)) is not None or (first.lower() == "all" and _are_terms(kinds, rest)):
        if not (but := _BUT.fullmatch(rest)):
            return lessons.PairAll(group, kinds.read_terms(rest))
        return lessons.PairAll(group, kinds.read_terms(but[2]), read_named([but[1]]).ids)
    second, rest = first_word(rest)
    if not second:
        raise misuse(_PAIR.usage)
    return lessons.PairTwo(without_prefix(first), without_prefix(second), kinds.read_terms(rest))


def _are_terms(kinds: MatchKinds, text: str) -> bool:
    """Whether what follows `pair all` is terms. Otherwise it is Black's id, and White is someone called "all"."""
    word = text.partition(" ")[0]
    with contextlib.suppress(Refusal):
        kinds.read_terms(word)
        return True
    return "+" in word or word.lower() in ("fen", "but")


def _pair_lines(pairs: lessons.NewPairs) -> Iterable[Words]:
    count = len(pairs.games)
    yield trn("{count} game begun:", "{count} games begun:", count=count) if count else lessons.NO_PAIRS
    yield from (f"  {each.game}  {each.white} - {each.black}" for each in pairs.games)
    yield from lessons.left_over_words(pairs.left_over, lambda people: all_of(each.id for each in people))


async def _pause(session: LineSession, arguments: str) -> Reply:
    return summarised(await session.call(lessons.PauseGames(_read_which(arguments, _PAUSE))))


async def _resume(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(lessons.ResumeGames(_read_which(arguments, _RESUME))), _resumed_lines)])


def _read_which(text: str, manual: Manual) -> int | Named | None:
    words = words_in(text)
    if len(words) == 1 and (number := whole_number(words[0])) is not None:
        return number
    if [word.lower() for word in words] == ["all"]:
        return None
    if not words or any(word.isdecimal() or word.lower() == "all" for word in words):
        message = tr("Say `{usage}`: one game, or people, where `id:123` is a person.", usage=manual.usage)
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    return read_named(words)


def _resumed_lines(resumed: lessons.GamesAffected) -> Iterable[Words]:
    yield resumed.summary
    if resumed.waiting_games:
        yield trn(
            "In {count} game the clocks wait for a player; `room` shows for whom.",
            "In {count} games the clocks wait for a player; `room` shows for whom.",
            count=len(resumed.waiting_games),
        )


async def _result(session: LineSession, arguments: str) -> Reply:
    word, _, rest = arguments.lower().partition(" ")
    whose, _, last = arguments.rpartition(" ")
    if last.lower() == VOID and whose and not word.isdecimal():
        which = _read_which(whose, _RESULT)
        return summarised(await session.call(lessons.VoidLeftovers(which if isinstance(which, Named) else None)))
    game, rule = read_number(word, _RESULT.usage), read_rule(rest, _RESULT.usage)
    if session.guard and session.guard.game not in (None, game):
        message = tr("The guard names game {guarded}, and not game {game}.", guarded=session.guard.game, game=game)
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    step = session.guard.step if session.guard else None
    return summarised(await session.call(lessons.RuleGame(game, rule.ruling, rule.seen, step)))


async def _clock(session: LineSession, arguments: str) -> Reply:
    match arguments.lower().split():
        case [word, colour, seconds] if colour in NAME_OF_SIDE and _SECONDS.fullmatch(seconds):
            game, side = read_number(word, _CLOCK.usage), NAME_OF_SIDE.index(colour)
            return summarised(await session.call(lessons.CorrectGameClock(game, side, int(seconds))))
    raise misuse(_CLOCK.usage)


async def _lesson(session: LineSession, arguments: str) -> Reply:
    verb, rest = first_word(arguments)
    if verb.lower() != "end" or not rest:
        raise misuse(_END.usage)
    return summarised(await session.call(lessons.EndLesson(read_group_or_all(rest, _END.usage))))


def table(kinds: MatchKinds) -> Sequence[Command]:
    return [
        Command(LESSON, _ROOM, _room),
        Command(LESSON, _WALL, _wall),
        Command(LESSON, _PAIR, partial(_pair, kinds)),
        Command(LESSON, _PAUSE, _pause),
        Command(LESSON, _RESUME, _resume),
        Command(LESSON, _RESULT, _result),
        Command(LESSON, _CLOCK, _clock),
        Command(LESSON, _END, _lesson),
    ]
