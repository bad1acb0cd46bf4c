"""A game between two sides, one of which may be the computer.

There is no clock in here. The server says who acts and how long the side to move has thought, and the step records
what was then left on that side's clock. `steps.py` lists the steps. For any action but a move, `decisions.py` or
`arbitration.py` says which step it is, and this takes it.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, ClassVar

from msgspec import Struct

from server.games.actions import Action, Arbitration, Offer, Play, Propose
from server.games.interface import Answer, Game, Origin, Question, Setup, Supplies
from server.games.match import arbitration, decisions, steps
from server.games.match.results import (
    ABORTED,
    AGREED,
    LEFT_DRAWN,
    NAME_OF_SIDE,
    RULINGS,
    Ending,
    MatchResult,
    lost,
    spared,
)
from server.games.match.state import (
    NO_PAUSE,
    PAUSES_OF_MOVES,
    PAUSES_UNTIL_BOTH_COME,
    ClockState,
    ComputerSeat,
    Introduction,
    MatchInfo,
    MatchState,
    Pause,
    StepKind,
    TournamentGame,
)
from server.games.match.steps import is_move, timed, untimed
from server.games.match.terms import Terms, read_words
from server.games.refusal import Code, Refusal
from server.games.views import Text, View
from server.words import tr

# Of the rules in this package, stored with each game. Under version 1 a side that could not win still won by
# resignation or `claim`, a takeback left the increments, and a rated game could be agreed drawn at once.
MATCH_RULES_VERSION = 2

RESUMED = Text(tr("The game goes on, and the clocks are running again."))

_LEAST_AFTER_TAKEBACK_MS = 1000
_MOVE = StepKind.MOVE  # a member of an enum is slow to look up

# Chooses a move, as typed, from a level, a seed, and the most seconds that it should take. It is pickled.
Search = Callable[[int, int, float], str]


class Context(Struct, frozen=True, gc=False):
    side: int  # that acts
    spent_ms: int = 0  # by the side to move, since its clock was last set


class Ply(Struct, frozen=True, gc=False):
    move: str
    added_ms: int  # the increment that it earned
    left_ms: int | None  # on its mover's clock, with that increment


class Match(Game):
    """A game supplies `set_up`, `replay_move`, `picture`, and a command that moves for the side `turn`."""

    variants: ClassVar[Mapping[str, str]] = {}  # each word that terms may hold for one, and its name
    to_win: ClassVar[str] = "win"  # as in "Black cannot win"

    result: MatchResult | None

    def __init_subclass__(cls) -> None:
        cls.for_two = cls

    def __init__(self, origin: Origin) -> None:
        facts = origin.facts["match"]
        computer = ComputerSeat(**facts["computer"]) if "computer" in facts else None
        event = TournamentGame(**facts["tournament"]) if "tournament" in facts else None
        self.info = MatchInfo(
            origin.players, self.read_terms(facts["terms"]), facts.get("ratings"), computer, event,
            facts.get("bots", ()), facts.get("challenge"), origin.started_ms, facts.get("simul", False),
        )  # fmt: skip
        self.plies: list[Ply] = []
        control = self.info.terms.clock
        self._version: int = facts.get("version", 1)
        self._clocks = [control.base_ms] * 2 if control else None  # as at the last step that set them
        self._increment_ms = 1000 * control.added_s if control else 0
        self._clock_settings = 0
        self._last_step: StepKind | None = None
        self._begun = False  # both sides have moved, whatever was taken back since
        self._pauses = NO_PAUSE
        self._offers: dict[Offer, int] = {}  # replaced and never changed, so that a `MatchState` can share it
        self._lapsed_by: int | None = None  # who has just moved on from their own takeback offer
        self._replay_from_the_start([])

    # What a game supplies.

    @abstractmethod
    def set_up(self) -> None:
        """Put the first position on the board."""

    @abstractmethod
    def replay_move(self, step: str) -> object:
        """Play a stored move, through the same rules as its command."""

    @abstractmethod
    def picture(self) -> Sequence[View]:
        """The board."""

    # What it may change.

    def can_win(self, side: int) -> bool:
        """If not, the other side's flag, resignation or absence makes a draw."""
        return True

    def claimable_draw(self) -> MatchResult | None:
        return None

    def check_notation(self, text: str) -> None:
        """Refuse what is no move in any position. It is asked before `not-your-turn` is."""

    def retell_move(self, step: str) -> Sequence[View]:
        self.replay_move(step)
        return self.picture()

    @classmethod
    def checked_terms(cls, terms: Terms) -> Terms:
        """Refuse terms that this game cannot be played on."""
        if terms.rated or terms.position is not None:
            message = tr("That game is played unrated, and from the usual position.")
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-terms")
        return terms

    @classmethod
    def first_facts(cls, terms: Terms, chance: Random) -> Mapping[str, Any]:
        """What a new game starts from besides its terms, chance included. It comes back in `origin.facts`."""
        return {}

    @classmethod
    def has_computer(cls, terms: Terms) -> bool:
        """Whether `search` can play on these terms."""
        return False

    def search(self) -> Search:
        """For the side to move. It runs in another process, and the command `move` gets what it returns."""
        raise NotImplementedError

    # The same for every game.

    @classmethod
    @lru_cache(maxsize=64)
    def read_terms(cls, text: str) -> Terms:
        return cls.checked_terms(read_words(text, cls.kind, cls.variants))

    @classmethod
    def setup_for(cls, terms: Terms, title: str, chance: Random, **more: Any) -> Setup:
        match = {"terms": str(replace(terms, side=None)), "version": MATCH_RULES_VERSION, **more}
        return Setup(title, {**cls.first_facts(terms, chance), "match": match})

    @classmethod
    def prepare(cls, arguments: str, supplies: Supplies) -> Setup | Question:
        advice = tr("Say `challenge ID {kind}`.", kind=cls.kind)
        raise Refusal(Code.BAD_ARGUMENT, tr("That game takes two players."), "takes-two", advice=advice)

    def state(self) -> MatchState:
        """With the clocks as the last step left them."""
        clocks, going, event = self._clocks, self.result is None, self.info.tournament
        is_due = event and going and not (self._begun or self._pauses)
        noshow_ms = 1000 * event.noshow_s if event and is_due else None
        return MatchState(
            self.info, self._last_step, self.turn, clocks and tuple(clocks), self._clock_settings, self._clock,
            self._pauses if going else NO_PAUSE, going and not (self._begun or event), not going,
            self._offers if going else {}, len(self.plies), noshow_ms or None,
        )  # fmt: skip

    def apply(self, action: Action, context: Context) -> Answer:
        """Refuse and change nothing, or take a step. The views leave out `state`, which the server adds."""
        side, is_running = context.side, self._clock is ClockState.RUNNING
        left_ms = max(0, self._clocks[self.turn] - context.spent_ms) if self._clocks and is_running else None
        if type(action) is Play:
            return self._move(action, side, left_ms)
        if isinstance(action, Arbitration):
            words = arbitration.step_for(action, self.state().at(context.spent_ms, None), self.result)
        else:
            self._check_for_a_lapsed_takeback(action, side)
            words = decisions.step_for(action, side, self.state(), self._version, self.claimable_draw)
        if words is None:
            return Answer(())
        if words == "end":
            return self._end_early()
        if words.startswith(("~offer", "~decline")):
            left_ms = None
        elif words == "flag" and left_ms is not None:
            left_ms = 0
        self._take(words, left_ms)
        return Answer(self._news(words), timed(words, left_ms))

    def replay(self, step: str) -> None:
        words, left_ms = untimed(step)
        if is_move(words):
            self.replay_move(words)
            self._note_move(words, left_ms)
        else:
            self._take(words, left_ms)

    def retell(self, step: str) -> Sequence[View]:
        words, left_ms = untimed(step)
        if not is_move(words):
            self._take(words, left_ms)
            return self._news(words)
        views = self.retell_move(words)
        self._note_move(words, left_ms)
        return views

    def end(self) -> Answer:
        advice = tr("Say `resign` or `draw`.") if self.info.tournament else tr("Say `resign`, `draw` or `abort`.")
        raise Refusal(Code.NOT_ALLOWED, tr("One side cannot just end a game between two."), "takes-two", advice=advice)

    def board(self) -> Sequence[View]:
        return [Introduction(self.info), *self.picture()]

    def history(self) -> Sequence[View]:
        moves = [ply.move for ply in self.plies]
        pairs = [f"{index // 2 + 1}. {' '.join(moves[index : index + 2])}" for index in range(0, len(moves), 2)]
        return [Text(*pairs, moves=moves) if moves else Text(tr("No moves yet."), moves=moves)]

    def status(self) -> Sequence[View]:
        return [Text(f"turn: {NAME_OF_SIDE[self.turn]}", result=None), self._players_and_terms()]

    def _players_and_terms(self) -> View:
        white, black = self.info.players
        return Text(f"white player: {white}", f"black player: {black}", f"terms: {self.info.terms.summary}")

    @property
    def _clock(self) -> ClockState:
        if self._clocks is None or self.result:
            return ClockState.NONE
        if self._pauses:
            return ClockState.PAUSED
        return ClockState.RUNNING if self._begun else ClockState.NOT_STARTED

    def _replay_from_the_start(self, plies: list[Ply]) -> None:
        self.turn, self.result, self.plies = 0, None, plies
        self.set_up()
        for ply in plies:
            self.replay_move(ply.move)
            self.turn = 1 - self.turn

    def _move(self, play: Play, side: int, left_ms: int | None) -> Answer:
        if side != self.turn or self._pauses & PAUSES_OF_MOVES:
            self.check_notation(play.arguments)
            decisions.require_running(self.state())
            raise Refusal(
                Code.NOT_YOUR_TURN, tr("It is {name}'s turn.", name=self.info.players[self.turn]), "not-your-turn"
            )
        answer = play.command.run(self, play.arguments)
        if answer.step is not None:
            left_ms = None if left_ms is None else left_ms + self._increment_ms
            self._note_move(answer.step, left_ms)
            answer.step = timed(answer.step, left_ms)
        return answer

    def _note_move(self, move: str, left_ms: int | None) -> None:
        mover, clocks = self.turn, self._clocks
        self._set_clock(left_ms)
        self.plies.append(Ply(move, 0 if left_ms is None else self._increment_ms, clocks[mover] if clocks else None))
        self._last_step, self._lapsed_by = _MOVE, None
        if offers := self._offers:
            self._lapsed_by = mover if offers.get(Offer.TAKEBACK) == mover else None
            self._offers = {offer: by for offer, by in offers.items() if by == mover and offer is not Offer.TAKEBACK}
        self.turn = 1 - mover
        self._begun = self._begun or len(self.plies) > 1

    def _set_clock(self, left_ms: int | None) -> None:
        if self._clocks and left_ms is not None:
            self._clocks[self.turn] = left_ms
        self._clock_settings += 1

    def _end_early(self) -> Answer:
        answer = self.end()
        self._last_step = StepKind.END
        return answer

    def _check_for_a_lapsed_takeback(self, action: Action, side: int) -> None:
        """A `takeback` that was meant to accept an offer which has just lapsed must not ask for one instead."""
        if self._lapsed_by == 1 - side and action == Propose(Offer.TAKEBACK) and Offer.TAKEBACK not in self._offers:
            self._lapsed_by = None  # refused once: a second `takeback` makes an offer
            message, advice = tr("That offer lapsed with the last move."), tr("`takeback` again asks for your own.")
            raise Refusal(Code.NOT_ALLOWED, message, "takeback-lapsed", advice=advice)

    # Taking a step that is no move, whether it is live or stored.

    def _take(self, words: str, left_ms: int | None) -> None:
        match words.split():
            case ["~offer", side, offer]:
                self._last_step, self._offers = StepKind.OFFER, {**self._offers, Offer(offer): int(side)}
            case ["~decline", side, *named]:
                kept = [(o, by) for o, by in self._offers.items() if by == int(side) or (named and o not in named)]
                self._last_step, self._offers = StepKind.DECLINE, dict(kept)
            case ["~adjourn"]:
                self._set_clock(left_ms)
                self._offers = {offer: by for offer, by in self._offers.items() if offer is not Offer.ADJOURN}
                self._last_step, self._pauses = StepKind.ADJOURN, self._pauses - PAUSES_UNTIL_BOTH_COME
                if self._clocks:
                    self._pauses |= {Pause.ADJOURNED}
            case ["~wait"]:
                self._set_clock(left_ms)
                self._last_step, self._pauses = StepKind.WAIT, self._pauses | {Pause.ABSENCE}
            case ["~resume"]:
                self._set_clock(left_ms)
                self._last_step, self._pauses = StepKind.RESUME, self._pauses - PAUSES_UNTIL_BOTH_COME
            case ["~pause"]:
                self._set_clock(left_ms)
                self._last_step, self._pauses = StepKind.PAUSE, self._pauses - {Pause.ABSENCE} | {Pause.ORGANISER}
            case ["~unpause", *then]:
                self._set_clock(left_ms)
                self._last_step, self._pauses = StepKind.UNPAUSE, self._pauses - {Pause.ORGANISER, Pause.ABSENCE}
                if then == ["wait"]:
                    self._pauses |= {Pause.ABSENCE}
            case ["~clock", side, added_ms] if self._clocks:
                self._set_clock(left_ms)
                self._clocks[int(side)] += int(added_ms)
                self._last_step = StepKind.CLOCK
            case ["takeback", side]:
                self._set_clock(left_ms)
                self._take_back(decisions.plies_to_take_back(int(side), self.turn))
            case ["end"]:
                self._end_early()
            case ending:
                self._set_clock(left_ms)
                self._last_step, self.result = StepKind.END, self._result_of(ending)

    def _take_back(self, count: int) -> None:
        if (clocks := self._clocks) and self._version > 1:
            for mover, ply in zip((1 - self.turn, self.turn), reversed(self.plies[-count:]), strict=False):
                # The increment may be spent already, and an agreed takeback must not make a flag fall.
                clocks[mover] = max(clocks[mover] - ply.added_ms, min(clocks[mover], _LEAST_AFTER_TAKEBACK_MS))
        self._replay_from_the_start(self.plies[:-count])
        self._last_step, self._offers, self._lapsed_by = StepKind.TAKEBACK, {}, None

    def _result_of(self, words: list[str]) -> MatchResult:
        match words:
            case ["resign", side]:
                return self._loss(int(side), Ending.RESIGNATION)
            case [steps.ABANDONMENT, side]:
                return self._loss(int(side), Ending.ABANDONMENT)
            case [steps.ABANDONMENT_DRAWN, side]:
                return LEFT_DRAWN[int(side)]
            case ["flag"]:
                return self._loss(self.turn, Ending.TIME)
            case ["ruling" | steps.FORFEIT, ruling]:
                return RULINGS[ruling]
            case ["abort"]:
                return ABORTED
            case ["agree"]:
                return AGREED
            case ["draw"] if claimed := self.claimable_draw():
                return claimed
        raise ValueError(f"there is no such step here: {words}")

    def _loss(self, loser: int, ending: Ending) -> MatchResult:
        if (self._version > 1 or ending is Ending.TIME) and not self.can_win(1 - loser):  # FIDE 5.1.2 and 6.9
            return spared(loser, ending, self.to_win)
        return lost(loser, ending)

    def _news(self, words: str) -> Sequence[View]:
        players = self.info.players
        match words.split():
            case ["takeback", side]:
                return [Text(tr("{name}'s last move is taken back.", name=players[int(side)])), *self.picture()]
            case ["~decline", side, *_]:
                return [Text(tr("{name} declines.", name=players[int(side)]), declined_by=NAME_OF_SIDE[int(side)])]
            case ["~adjourn"] if Pause.ADJOURNED not in self._pauses:
                return [Text(tr("Both players set the game aside."))]
            case ["~resume"]:
                return [RESUMED]
        return arbitration.news(words.split())
