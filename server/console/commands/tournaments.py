"""`tournament` and `tournaments`."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial

from server.console import room_views
from server.console import tournament_views as views
from server.console.arguments import first_word, misuse, read_named, read_number, read_page, without_prefix, words_in
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.notifications import lines_of
from server.console.rulings import read_rule
from server.console.session import LineSession
from server.console.topics import Topic
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.games.views import Style, Text, View, Worded
from server.play.reasons import Reason
from server.protocol.caller import Caller
from server.protocol.tournament_news import PlayingIn
from server.protocol.tournament_overview import ListTournaments, ReadTournament
from server.protocol.tournament_tables import (
    Crosstable,
    ReadPairings,
    ReadTournamentWall,
    ShowCrosstable,
    ShowStandings,
    StandingsTable,
)
from server.protocol.tournaments import (
    CatchUpOnTournaments,
    CreateTournament,
    GiveBye,
    JoinTournament,
    LeaveTournament,
    RuleBoard,
    RunTournament,
)
from server.store.tournament_rows import Format
from server.words import Language, Words, joined, reading_in, tr

TOURNAMENTS = Topic(
    "tournaments", tr("play in a Swiss, a round robin or an arena"), tr("Join one, and your games come to you.")
)

_LIST = Manual("tournaments [before NUMBER]", tr("list the open, running and finished ones"))
_NEW = Manual(
    "tournament new NAME FORMAT [OPTIONS] [TERMS]",
    tr("make one"),
    tr(
        "FORMAT is `swiss ROUNDS`, `roundrobin [double]` or `arena MINUTES`. OPTIONS are `manual` (each round waits "
        "for `next`), `break SECONDS` between rounds (30), and `noshow SECONDS` for a first move (60 with a clock, "
        'unless manual).\nFor example: tournament new "Autumn Cup" swiss 5 10+5 rated'
    ),
)
_ENTER = Manual("tournament join|withdraw NUMBER", tr("enter, or leave"))
_ENTER_OTHERS = Manual("tournament join|withdraw NUMBER PEOPLE", tr("the same for others, or bring them back"))
_BYE = Manual("tournament bye NUMBER ID [ROUND]", tr("give a half-point bye in the next Swiss round"))
_RESULT = Manual(
    "tournament result NUMBER ROUND BOARD RESULT [was RESULT]",
    tr("enter or correct a board's result"),
    tr("As `result`, but also for a board that never had a game."),
)
_RUN = Manual("tournament start|next|resume|stop NUMBER", tr("begin, pair a round, end a pause, or pair no more"))
_SHOW = Manual("tournament show|standings|crosstable|wall NUMBER", tr("see how it stands"))
_PAIRINGS = Manual("tournament pairings NUMBER [ROUND]", tr("list a round's games"))
_VERBS = {
    verb: manual
    for manual in (_NEW, _ENTER_OTHERS, _BYE, _RESULT, _RUN, _SHOW, _PAIRINGS)
    for verb in manual.usage.split()[1].split("|")
}
_WANTS_NUMBER = {
    "swiss": tr("After `swiss`, give its rounds as a whole number."),
    "arena": tr("After `arena`, give its minutes as a whole number."),
    "break": tr("After `break`, give seconds as a whole number."),
    "noshow": tr("After `noshow`, give seconds as a whole number."),
}

lines_of.register(views.news_lines)


async def _list(session: LineSession, arguments: str) -> Reply:
    return Reply([Worded(await session.call(ListTournaments(read_page(arguments, _LIST.usage))), views.list_lines)])


async def _tournament(kinds: MatchKinds, session: LineSession, arguments: str) -> Reply:
    verb, rest = first_word(arguments)
    verb, rest = ("show", verb) if verb.isdecimal() and not rest else (verb.lower(), rest)
    if (manual := _VERBS.get(verb)) is None:
        raise _bad_line(tr("After `tournament`, say one of these: {verbs}.", verbs=", ".join(_VERBS)))
    if manual is _NEW:
        if not session.actor.seems_staff:  # sooner than a complaint about the settings
            raise Reason.ORGANISERS_ONLY.refusal()
        return Reply([Worded(await session.call(_read_settings(kinds, rest)), views.overview_lines)])
    word, rest = first_word(rest)
    if rest and manual in (_RUN, _SHOW):
        raise misuse(manual.usage)
    if session.guard and manual is _RESULT:
        raise _bad_line(tr("A board has no steps. Say what you last saw with `was RESULT`."))
    return Reply([await _about_one(session, verb, read_number(word, manual.usage), rest)])


async def _about_one(session: LineSession, verb: str, number: int, rest: str) -> View:
    match verb:
        case "join" | "withdraw":
            people = read_named(words_in(rest)) if rest else None
            change = JoinTournament if verb == "join" else LeaveTournament
            return Worded(await session.call(change(number, people)), views.overview_lines)
        case "start" | "next" | "resume" | "stop":
            return Worded(await session.call(RunTournament(number, verb)), views.overview_lines)
        case "bye":
            return Worded(await session.call(_read_bye(number, rest)), lambda given: [given.summary])
        case "result":
            return Worded(await session.call(_read_result(number, rest)), lambda ruled: [ruled.summary])
        case "standings" | "crosstable":
            table = await (
                session.call(ShowStandings(number)) if verb == "standings" else session.call(ShowCrosstable(number))
            )
            return await session.actor.long_work.run(_laid_out, table, session.language)
        case "wall":
            return Worded(await session.call(ReadTournamentWall(number)), room_views.wall_lines)
        case "pairings":
            round_number = read_number(rest, _PAIRINGS.usage) if rest else None
            return Worded(await session.call(ReadPairings(number, round_number)), views.pairings_lines)
    return Worded(await session.call(ReadTournament(number)), views.overview_lines)


@lru_cache(maxsize=12)
def _laid_out(table: StandingsTable | Crosstable, language: Language) -> View:
    """Hundreds may ask for the same long table after a round."""
    with reading_in(language):
        if isinstance(table, Crosstable):
            view = Worded(table, views.crosstable_lines)
        else:
            view = Worded(table, views.standings_lines)
        return Text(*view.lines(Style.PLAIN), **view.fields())


def _read_bye(number: int, text: str) -> GiveBye:
    name, word = first_word(text)
    if not name:
        raise misuse(_BYE.usage)
    return GiveBye(number, without_prefix(name), read_number(word, _BYE.usage) if word else None)


def _read_result(number: int, text: str) -> RuleBoard:
    round_word, board_word, result = [*text.split(maxsplit=2), "", "", ""][:3]
    round_number, board = read_number(round_word, _RESULT.usage), read_number(board_word, _RESULT.usage)
    rule = read_rule(result, _RESULT.usage)
    return RuleBoard(number, round_number, board, rule.ruling, rule.seen)


def _read_settings(kinds: MatchKinds, text: str) -> CreateTournament:
    name, rest = first_word(text)
    if not (words := re.sub(r"(?i)^round[ -]robin\b", Format.ROUND_ROBIN, rest).split()):
        raise misuse(_NEW.usage)
    try:
        form = Format(words[0].lower())
    except ValueError:
        message = tr(
            '"{word}" is no format. Say `swiss ROUNDS`, `roundrobin` or `arena MINUTES`, after a name in double quotes.'
        )
        raise _bad_line(message.filled(word=shortened(words[0]))) from None
    if form is Format.ROUND_ROBIN:
        del words[0]
        length = 1 + _take_flag(words, "double")
    else:
        length = _take_number(words, form) or 0
    options = _take_flag(words, "manual"), _take_number(words, "break"), _take_number(words, "noshow")
    return CreateTournament(name, form, length, kinds.read_terms(" ".join(words)), *options)


def _take_flag(words: list[str], flag: str) -> bool:
    """Whether it is among the words. Like `_take_number`, this removes what it finds from the list."""
    count = len(words)
    words[:] = [word for word in words if word.lower() != flag]
    return len(words) < count


def _take_number(words: list[str], option: str) -> int | None:
    for at, word in enumerate(words):
        if word.lower() == option:
            if (number := whole_number("".join(words[at + 1 : at + 2]))) is None:
                raise _bad_line(_WANTS_NUMBER[option])
            del words[at : at + 2]
            return number
    return None


def _bad_line(message: Words) -> Refusal:
    return Refusal(Code.BAD_ARGUMENT, message, "usage")


def table(kinds: MatchKinds) -> Sequence[Command]:
    run = partial(_tournament, kinds)
    return [
        Command(TOURNAMENTS, _LIST, _list),
        *(Command(TOURNAMENTS, each, run, for_staff=True) for each in (_NEW, _ENTER_OTHERS, _BYE, _RESULT, _RUN)),
        *(Command(TOURNAMENTS, each, run) for each in (_ENTER, _SHOW, _PAIRINGS)),
    ]


async def at_login(caller: Caller) -> Sequence[View]:
    own, shown = await caller.call(CatchUpOnTournaments()), []
    if own.playing:
        fields = [PlayingIn(each.tournament, each.name, each.own_game) for each in own.playing]
        shown.append(Text(*map(views.playing_line, own.playing), playing_in=fields))
    if own.deserted:
        lines = [joined(" ", [e.text, views.RESUME_ADVICE.filled(tournament=e.tournament)]) for e in own.deserted]
        shown.append(Text(*lines, deserted=own.deserted))
    return shown
