"""`tournament` and `tournaments`."""

import re
from collections.abc import Awaitable, Callable, Sequence

from server.console import room_views, tournament_views
from server.console.arguments import first_word, misuse, read_number, read_page, read_people, without_prefix, words_in
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.rulings import read_rule, ruled_view
from server.console.session import ExpectedStep, LineSession
from server.console.topics import Topic
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.refusal import Code, Refusal, quoted
from server.games.text import whole_number
from server.games.views import Text, View
from server.play.app import App
from server.play.organising.arbiter import Arbiter, Ruled
from server.play.people.accounts import read_user
from server.play.people.actor import LONG, Actor
from server.play.reasons import Reason
from server.play.tournaments.service import Overview, Tournaments
from server.play.tournaments.settings import checked_settings
from server.protocol.caller import Caller
from server.store.tournament_rows import Entrant, Format, Settings, State

TOURNAMENTS = Topic(
    "tournaments", "play in a Swiss, a round robin or an arena", "Join one, and your games come to you."
)

_LIST = Manual("tournaments [before NUMBER]", "list the open, running and finished ones")
_NEW = Manual(
    "tournament new NAME FORMAT [OPTIONS] [TERMS]",
    "make one",
    """\
FORMAT is `swiss ROUNDS`, `roundrobin [double]` or `arena MINUTES`. OPTIONS are
`manual` (each round waits for `next`), `break SECONDS` between rounds (30),
and `noshow SECONDS` for a first move (60 with a clock, unless manual).
For example: tournament new "Autumn Cup" swiss 5 10+5 rated""",
)
_ENTER = Manual("tournament join|withdraw NUMBER", "enter, or leave")
_ENTER_OTHERS = Manual("tournament join|withdraw NUMBER PEOPLE", "the same for others, or bring them back")
_BYE = Manual("tournament bye NUMBER ID [ROUND]", "give a half-point bye in the next Swiss round")
_RESULT = Manual(
    "tournament result NUMBER ROUND BOARD RESULT [was RESULT]",
    "enter or correct a board's result",
    "As `result`, but also for a board that never had a game.",
)
_RUN = Manual("tournament start|next|resume|stop NUMBER", "begin, pair a round, end a pause, or pair no more")
_SHOW = Manual("tournament show|standings|crosstable|wall NUMBER", "see how it stands")
_PAIRINGS = Manual("tournament pairings NUMBER [ROUND]", "list a round's games")

_Verb = Callable[[Actor, int, str], Awaitable[Sequence[View]]]


class TournamentCommands:
    def __init__(self, tournaments: Tournaments, arbiter: Arbiter, kinds: MatchKinds) -> None:
        self._tournaments = tournaments
        self._arbiter = arbiter
        self._kinds = kinds
        self._verbs: dict[str, tuple[Manual, _Verb]] = {
            "join": (_ENTER_OTHERS, self._join),
            "withdraw": (_ENTER_OTHERS, self._withdraw),
            "bye": (_BYE, self._bye),
            "result": (_RESULT, self._result),
            "start": (_RUN, self._start),
            "next": (_RUN, self._next),
            "resume": (_RUN, self._resume),
            "stop": (_RUN, self._stop),
            "show": (_SHOW, self._show),
            "standings": (_SHOW, self._standings),
            "crosstable": (_SHOW, self._crosstable),
            "wall": (_SHOW, self._wall),
            "pairings": (_PAIRINGS, self._pairings),
        }
        for_organisers = _NEW, _ENTER_OTHERS, _BYE, _RESULT, _RUN
        self.table = [
            Command(TOURNAMENTS, _LIST, self._list),
            *(Command(TOURNAMENTS, each, self._run, for_organisers=True) for each in for_organisers),
            *(Command(TOURNAMENTS, each, self._run) for each in (_ENTER, _SHOW, _PAIRINGS)),
        ]

    async def _list(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        found, more = await self._tournaments.listing(session.actor, read_page(arguments, _LIST.usage))
        return Reply([tournament_views.listing(found, more)])

    async def _run(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        actor, (verb, rest) = session.actor, first_word(arguments)
        if (verb := verb.lower()) == "new":
            if not actor.seems_organiser:  # sooner than a complaint about the settings
                raise Reason.ORGANISERS_ONLY.refusal()
            return Reply(_shown(await self._tournaments.create(actor, self._read_settings(rest)), actor))
        if verb.isdecimal() and not rest:
            verb, rest = "show", verb
        if verb not in self._verbs:
            raise Refusal(Code.BAD_ARGUMENT, f"after `tournament`, say one of new, {', '.join(self._verbs)}")
        (manual, run), (word, rest) = self._verbs[verb], first_word(rest)
        if rest and manual in (_RUN, _SHOW):
            raise misuse(manual.usage)
        if expected and manual is _RESULT:
            raise Refusal(Code.BAD_ARGUMENT, "a board has no steps: say what you last saw with `was RESULT`")
        return Reply(await run(actor, read_number(word, manual.usage, of="tournament"), rest))

    async def _join(self, actor: Actor, number: int, people: str) -> Sequence[View]:
        named = read_people(words_in(people)) if people else None
        entered, suspended = await self._tournaments.join(actor, number, named)
        names = [each.name for each in suspended]
        left_out = Text(*[f"Left out, as they are suspended: {', '.join(names)}."] * bool(names), suspended=names)
        overview = await self._tournaments.overview(number)
        return [_named("Entered", entered, "Nobody new is entered."), left_out, *_shown(overview, actor)]

    async def _withdraw(self, actor: Actor, number: int, people: str) -> Sequence[View]:
        left = await self._tournaments.withdraw(actor, number, read_people(words_in(people)) if people else None)
        overview = await self._tournaments.overview(number)
        return [_named("Withdrawn", left, "None of them was playing."), *_shown(overview, actor)]

    async def _bye(self, actor: Actor, number: int, text: str) -> Sequence[View]:
        name, word = first_word(text)
        if not name:
            raise misuse(_BYE.usage)
        round_number = read_number(word, _BYE.usage, of="round") if word else None
        entrant = await self._tournaments.give_bye(actor, number, read_user(without_prefix(name)), round_number)
        return [Text(f"{entrant.name} has a half-point bye in round {entrant.bye_round}.", round=entrant.bye_round)]

    async def _result(self, actor: Actor, number: int, text: str) -> Sequence[View]:
        round_word, board_word, result = [*text.split(maxsplit=2), "", "", ""][:3]
        round_number = read_number(round_word, _RESULT.usage, of="round")
        board, rule = read_number(board_word, _RESULT.usage, of="board"), read_rule(result, _RESULT.usage)
        if game := (await self._tournaments.board(number, round_number, board)).game:
            ruled = await self._arbiter.rule(actor, game, rule)
        else:
            changed = await self._tournaments.rule_on_board(actor, number, round_number, board, rule.ruling, rule.seen)
            ruled = Ruled(changed, {})
        place = {"round": round_number, "board": board, "game": game}
        return [ruled_view(f"Board {board} of round {round_number}", rule, ruled, **place)]

    async def _start(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        overview = await self._tournaments.start(actor, number)
        return [*_shown(overview, actor), await self._start_warnings(overview)]

    async def _start_warnings(self, overview: Overview) -> View:
        return tournament_views.start_warnings(
            overview.tournament, await self._tournaments.offline(overview.tournament)
        )

    async def _resume(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        overview = await self._tournaments.resume(actor, number)
        for game in filter(None, (each.game for each in overview.tournament.unfinished)):
            try:
                await self._arbiter.resume(actor, game)
            except Refusal as refusal:
                if not Reason.GAME_OVER.matches(refusal):
                    raise
        return _shown(overview, actor)

    async def _next(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        return _shown(await self._tournaments.next_round(actor, number), actor)

    async def _stop(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        return _shown(await self._tournaments.stop(actor, number), actor)

    async def _show(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        overview = await self._tournaments.overview(number)
        tournament = overview.tournament
        may_start = actor.seems_organiser and tournament.header.state is State.OPEN and len(tournament.active) > 1
        return [*_shown(overview, actor), *([await self._start_warnings(overview)] if may_start else [])]

    async def _standings(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        standings = await self._tournaments.standings(number)
        return [await actor.runner_for(LONG).run(tournament_views.standings, standings)]

    async def _crosstable(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        standings = await self._tournaments.standings(number)
        return [await actor.runner_for(LONG).run(tournament_views.crosstable, standings)]

    async def _wall(self, actor: Actor, number: int, _: str) -> Sequence[View]:
        return [room_views.wall(*await self._tournaments.boards(number))]

    async def _pairings(self, actor: Actor, number: int, word: str) -> Sequence[View]:
        round_number = read_number(word, _PAIRINGS.usage, of="round") if word else None
        return [tournament_views.pairings(*await self._tournaments.pairings(number, round_number))]

    def _read_settings(self, text: str) -> Settings:
        name, rest = first_word(text)
        words = re.sub(r"(?i)^round[ -]robin\b", Format.ROUND_ROBIN, rest).split()
        if not words:
            raise misuse(_NEW.usage)
        try:
            form = Format(words[0].lower())
        except ValueError:
            advice = "say `swiss ROUNDS`, `roundrobin` or `arena MINUTES`, after a name in double quotes"
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(words[0])} is no format: {advice}") from None
        if form is Format.ROUND_ROBIN:
            del words[0]
            length = 1 + _take_flag(words, "double")
        else:
            length = _take_number(words, form, "its rounds" if form is Format.SWISS else "its minutes") or 0
        is_manual = _take_flag(words, "manual")
        break_s, noshow_s = (_take_number(words, option, "seconds") for option in ("break", "noshow"))
        terms = self._kinds.read_terms(" ".join(words))
        return checked_settings(name, form, length, terms, is_manual=is_manual, break_s=break_s, noshow_s=noshow_s)


def _take_flag(words: list[str], flag: str) -> bool:
    """Whether it is among the words. Like `_take_number`, this removes what it finds from the list."""
    count = len(words)
    words[:] = [word for word in words if word.lower() != flag]
    return len(words) < count


def _take_number(words: list[str], option: str, what: str) -> int | None:
    for at, word in enumerate(words):
        if word.lower() == option:
            if (number := whole_number("".join(words[at + 1 : at + 2]))) is None:
                raise Refusal(Code.BAD_ARGUMENT, f"after `{option}`, give {what} as a whole number")
            del words[at : at + 2]
            return number
    return None


def _shown(overview: Overview, actor: Actor) -> Sequence[View]:
    warnings = [tournament_views.dropout_warning(overview.tournament)] if actor.seems_organiser else []
    return [tournament_views.overview(overview, actor.user.id), *warnings]


def _named(verb: str, entrants: Sequence[Entrant], otherwise: str) -> View:
    names = [each.name for each in entrants]
    return Text(f"{verb}: {', '.join(names)}." if names else otherwise, changed=names)


def table(app: App) -> Sequence[Command]:
    return TournamentCommands(app.tournaments, app.arbiter, app.match_kinds).table


async def at_login(app: App, caller: Caller) -> Sequence[View]:
    shown = []
    if playing := await app.tournaments.playing_in(caller.actor):
        shown.append(tournament_views.whereabouts(playing, caller.actor.user.id))
    if deserted := await app.tournaments.deserted(caller.actor):
        shown.append(tournament_views.deserted(deserted))
    return shown
