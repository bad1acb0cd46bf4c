"""`simul` and `next`."""

import contextlib
from collections.abc import Iterable, Sequence
from functools import partial

from server.console import views
from server.console.arguments import first_word, misuse, read_named
from server.console.commands.command import Command
from server.console.commands.members import summarised
from server.console.messages import Reply
from server.console.room_views import wall_lines
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.customs import all_of
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.refusal import Refusal
from server.games.views import Worded
from server.play.organising.simuls import Simul
from server.play.wall import WallBoards
from server.protocol.saved_games import Load
from server.protocol.simuls import (
    NO_BOARDS,
    BeginSimul,
    EndSimul,
    NextBoard,
    ShowSimul,
    SimulBegun,
    left_out_words,
    score_words,
)
from server.words import Words, tr, trn

_TOPIC = Topic("simul", tr("play a whole class at once"), for_staff=True)
_SIMUL = Manual(
    "simul PEOPLE [TERMS]",
    tr("play them all at once, with White"),
    tr(
        "TERMS are those of `pair`, but never rated: `simul group:4b 30+30`. Of a group or of `all`, those play who "
        "are online and free. While a game of it is unfinished, this adds boards, on its terms unless you give others. "
        "Being at one board is being at all. `simul status` shows the boards and the score. `simul end` makes the "
        "unfinished games void, and `simul end keep` pauses them."
    ),
)
_NEXT = Manual("next", tr("in a simul, go to the board that has waited longest"))


async def _simul(kinds: MatchKinds, session: LineSession, arguments: str) -> Reply:
    match arguments.lower().split():
        case []:
            raise misuse(_SIMUL.usage)
        case ["status"]:
            return Reply([Worded(await session.call(ShowSimul()), _status_lines)])
        case ["end"] | ["end", "keep"] as words:
            return summarised(await session.call(EndSimul(keep="keep" in words)))
    begun = await session.call(_read_seating(kinds, arguments))
    listed, visit = Worded(begun, _begun_lines), session.front.visit if session.front else None
    is_at_a_board = visit and visit.is_hosts_own and not visit.game.result
    if not begun.games or (is_at_a_board and not begun.is_new):
        return Reply([listed])
    at_the_board = views.brought(await session.call(Load(str(begun.games[0].game))))
    return Reply([listed, *at_the_board.views], at_the_board.front)


def _read_seating(kinds: MatchKinds, arguments: str) -> BeginSimul:
    word, rest = first_word(arguments)
    words = [word]
    while rest and not _begins_terms(kinds, rest.partition(" ")[0]):
        word, rest = first_word(rest)
        words.append(word)
    people = None if [word.lower() for word in words] == ["all"] else read_named(words)
    return BeginSimul(people, kinds.read_terms(rest) if rest else None)


def _begins_terms(kinds: MatchKinds, word: str) -> bool:
    """Someone whose id is such a word is named as `id:WORD`."""
    with contextlib.suppress(Refusal):
        kinds.read_terms(word)
        return True
    return word.lower() == "fen" or ("+" in word and ":" not in word)


def _begun_lines(begun: SimulBegun) -> Iterable[Words]:
    yield trn("{count} game begun:", "{count} games begun:", count=len(begun.games)) if begun.games else NO_BOARDS
    yield from (f"  {each.game}  {each.white} - {each.black}" for each in begun.games)
    yield from left_out_words(begun.left_over, all_of)


def _status_lines(simul: Simul) -> Iterable[Words]:
    if not simul.boards:
        return [tr("You are giving no simul.")]
    _, *boards = wall_lines(WallBoards([each.board for each in simul.boards], more=False))
    return [score_words(simul.score), *boards]


async def _next(session: LineSession, arguments: str) -> Reply:
    if arguments:
        raise misuse(_NEXT.usage)
    return views.brought(await session.call(NextBoard(or_call=True)))


def table(kinds: MatchKinds) -> Sequence[Command]:
    return [Command(_TOPIC, _SIMUL, partial(_simul, kinds)), Command(_TOPIC, _NEXT, _next)]
