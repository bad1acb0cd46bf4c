"""At the board: taking a step in a game, and looking at it."""

from collections.abc import Awaitable, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from server.games import actions
from server.games.interface import Game, GameCommand
from server.games.match.state import PAUSES_UNTIL_BOTH_COME
from server.games.views import Text, View
from server.play import topics
from server.play.events import Stepped, Topic
from server.play.games import Games, Look, Snapshot, is_in_audience
from server.play.people.actor import Actor
from server.play.reasons import Reason
from server.play.teaching.shows import Shows
from server.protocol.caller import Caller
from server.protocol.messages import Feed, Number, Request
from server.protocol.piece_letters import refuse_own_letters
from server.protocol.runs import Runs
from server.words import tr

PlayersAction = (
    actions.End | actions.Resign | actions.Abort | actions.Propose | actions.Accept | actions.Decline | actions.ClaimWin
)


class Play(Request[Stepped], frozen=True, gc=False):
    """One of the game's own commands. With no name, `arguments` are its shorthand, such as `e2e4`."""

    is_urgent = True

    game: Number
    command: str = ""
    arguments: str = ""
    step: Number | None = None  # the count that the sender last saw, so that sending it twice does no harm


class Act(Request[Stepped], frozen=True):
    is_urgent = True

    game: Number
    action: PlayersAction
    step: Number | None = None


class Show(Request[Snapshot], frozen=True):
    game: Number
    what: Literal["board", "status", "history", "nothing"] = "board"  # each comes with how the game stands


class Attendance(Struct):
    is_over: bool
    is_here: bool  # the user, on any connection
    is_awaited: bool  # the opponent is at the board, and the game waits for both
    is_on_the_clock: bool  # it has one, and is not paused


class ReadAttendance(Feed[Attendance], frozen=True):
    """For a page that calls its user to another game, to know when that no longer holds."""

    game: Number

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.board(self.game)]


def _status(game: Game) -> Sequence[View]:
    return game.status()


def _history(game: Game) -> Sequence[View]:
    return game.history()


_VIEWS: dict[str, Look] = {"status": _status, "history": _history}


def _command(rules: type[Game], request: Play) -> GameCommand:
    if request.command:
        command = rules.commands.get(request.command)
    else:
        command = rules.shorthand(request.arguments) or rules.fallback
    if command is None:
        raise Reason.NOT_OF_THIS_GAME.refusal(command=request.command or request.arguments)
    return command


class PlayingHandlers:
    def __init__(self, games: Games, runs: Runs, shows: Shows) -> None:
        self._games = games
        self._runs = runs
        self._shows = shows

    def play(self, caller: Caller, request: Play) -> Awaitable[Stepped]:
        """For a plain move in the game in front it is no coroutine itself, which would cost 1% of the move's time."""
        if caller.language.piece_letters and not request.arguments.islower():
            return self._play_with_capitals(caller, request)
        if (game := caller.game) and game.number == request.game and not (game.rules.packs or game.rules.has_audience):
            command = _command(game.rules, request)
            if command.changes:
                action = actions.Play(command, request.arguments)
                return self._games.act(caller.actor, request.game, action, request.step, caller.arrived_ms)
        return self._play(caller, request)

    async def _play_with_capitals(self, caller: Caller, request: Play) -> Stepped:
        await refuse_own_letters(self._games, caller, request.game, request.arguments)
        return await self._play(caller, request)

    async def _play(self, caller: Caller, request: Play) -> Stepped:
        actor, arguments = caller.actor, request.arguments
        game, _ = await self._games.open(actor, request.game)
        command = _command(game.rules, request)
        if command is game.rules.commands.get("move") and is_in_audience(actor, game):
            ref, answer = await self._shows.answer(actor, game.number, arguments, request.step)
            said = tr("Your answer is {move}. Another move replaces it.", move=answer.san)
            return Stepped(ref, None, [Text(said, answer=answer.move, answer_san=answer.san)])
        if game.rules.has_audience and command.changes:
            await self._shows.require_steering(actor, game.number)
        elif not command.changes and (game.match or game.rules.has_audience):  # a spectator may look too
            seen = await self._games.look(
                actor, game.number, lambda state: command.run(state, arguments).views, caller.hold_notifications
            )
            return Stepped(seen.game, None, seen.views)
        step = request.step if command.changes else None
        stepped = await self._games.act(actor, game.number, actions.Play(command, arguments), step, caller.arrived_ms)
        if stepped.is_attempt and not stepped.bye:
            await self._runs.after_attempt(caller)
        return stepped

    async def act(self, caller: Caller, request: Act) -> Stepped:
        return await self._games.act(caller.actor, request.game, request.action, request.step, caller.arrived_ms)

    async def show(self, caller: Caller, request: Show) -> Snapshot:
        """The steps that are stored while it is being looked at are told after the reply."""
        if request.what == "nothing":
            return await self._games.snapshot(caller.actor, request.game)
        view = _VIEWS.get(request.what) or caller.view
        return await self._games.look(caller.actor, request.game, view, caller.hold_notifications)

    async def read_attendance(self, caller: Caller, request: ReadAttendance) -> Attendance:
        now = await self._games.snapshot(caller.actor, request.game)
        if now.match is None or now.side is None:
            raise Reason.NO_SEAT.refusal(game=request.game)
        present = (await self._games.sides_present([request.game]))[request.game]
        is_awaited = bool(now.match.pauses & PAUSES_UNTIL_BOTH_COME) and 1 - now.side in present
        return Attendance(now.result is not None, now.side in present, is_awaited, now.match.on_the_clock)
