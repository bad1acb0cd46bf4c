"""Beginning a game that is the caller's alone."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from server.games.interface import Game, Question, Setup, Supplies
from server.games.match.computer import read_level
from server.games.match.kinds import MatchKinds
from server.games.match.terms import Terms
from server.play.computer import Computer
from server.play.games import Games
from server.play.people.audiences import Audiences
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.play.starter import Starter
from server.play.teaching.packs import Packs
from server.protocol.caller import Caller, InFront
from server.protocol.messages import Request
from server.words import Words, tr


class Asked(Struct):
    """The game needs to know more. Send the request again, with one more answer."""

    question: Words


class Start(Request[InFront | Asked], frozen=True):
    """As a game's own rules read it."""

    kind: str = ""  # none is the server's first
    arguments: str = ""
    answers: tuple[str, ...] = ()


class PlayComputer(Request[InFront], frozen=True):
    level: int
    terms: Terms


class StartingHandlers:
    def __init__(
        self,
        kinds: Mapping[str, type[Game]],
        matches: MatchKinds,
        packs: Packs,
        starter: Starter,
        computer: Computer,
        games: Games,
        audiences: Audiences,
        roles: Roles,
    ) -> None:
        self._kinds = kinds
        self._matches = matches
        self._packs = packs
        self._starter = starter
        self._computer = computer
        self._games = games
        self._audiences = audiences
        self._roles = roles

    async def start(self, caller: Caller, request: Start) -> InFront | Asked:
        if (rules := self._kinds.get(request.kind or next(iter(self._kinds)))) is None:
            raise Reason.NO_SUCH_KIND.refusal(kind=request.kind)
        if rules.has_audience:
            await self._roles.require_staff(caller.actor)
        if not request.answers:
            await self.require_nothing_running(caller)
        word, _, rest = request.arguments.partition(" ")
        if rules.for_two and word.lower() == "computer":
            level, terms = read_level(rest)
            return await self.play_computer(
                caller, PlayComputer(level, self._matches.read_terms(f"{request.kind} {terms}"))
            )

        def read(supplies: Supplies) -> Setup | Question:
            setup = rules.prepare(request.arguments, supplies)
            for answer in request.answers:
                setup = setup.take_answer(answer) if isinstance(setup, Question) else setup
            return setup

        setup = await self._prepare(caller, rules, request.arguments, read)
        return Asked(setup.text) if isinstance(setup, Question) else await self.begin(caller, rules, setup)

    async def play_computer(self, caller: Caller, request: PlayComputer) -> InFront:
        await self.require_nothing_running(caller)
        terms = self._matches.checked(request.terms)
        return await _bring_new(caller, await self._computer.start(caller.actor, request.level, terms))

    async def require_nothing_running(self, caller: Caller) -> None:
        """A teacher's board is never finished, so it is set aside unasked."""
        await self._audiences.require_free(caller.actor)
        if (game := caller.game) and not game.rules.has_audience:
            now = await self._games.snapshot(caller.actor, game.number)
            if not (now.result or now.is_spectators):
                refusal = Reason.GAME_RUNNING.refusal(game=game.number)
                if game.between_two:
                    refusal.advice = tr("`adjourn alone` sets it aside.")
                raise refusal

    async def begin_in_pack(self, caller: Caller, rules: type[Game], pack: str, exercise: int | None) -> InFront:
        """`PackRules` promises these words."""
        arguments = '"{}" {}'.format(pack.replace('"', '""'), exercise or "")
        setup = await self._prepare(caller, rules, arguments, lambda supplies: rules.prepare(arguments, supplies))
        assert isinstance(setup, Setup)
        return await self.begin(caller, rules, setup)

    async def begin(self, caller: Caller, rules: type[Game], setup: Setup) -> InFront:
        """Whatever is in front is set aside."""
        return await _bring_new(caller, await self._starter.start(caller.actor, rules, setup))

    async def _prepare(
        self, caller: Caller, rules: type[Game], arguments: str, read: Callable[[Supplies], Setup | Question]
    ) -> Setup | Question:
        return await caller.actor.worker.run(read, await self._packs.supplies(caller.actor, rules.kind, arguments))


async def _bring_new(caller: Caller, game: int) -> InFront:
    shown = await caller.bring_to_front(game)
    shown.is_new = True
    return shown
