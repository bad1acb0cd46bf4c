"""Chess between two sides, one of which may be the computer.

There is no clock in here: the referee says who acts and how long the side to move has thought, and the step
records what was then left on that side's clock, as in `e2e4 @58300`. Apart from moves the steps are

    resign SIDE, forfeit SIDE, takeback SIDE, abort, flag, agree, draw, end      counted
    ~offer SIDE WORD, ~decline SIDE, ~adjourn, ~resume                          not counted

where SIDE is 0 for White and 1 for Black.
"""

from collections.abc import Sequence

import chess

from server.games.chess import manual, record
from server.games.chess.base import LOOKING, ChessBase
from server.games.chess.moves import find_move
from server.games.chess.rules import RuleSet, claimable_draw
from server.games.chess.spelling import read_spelling
from server.games.chess.standing import Card, Introduction, Standing
from server.games.chess.terms import read_terms
from server.games.interface import Answer, GameCommand, Origin, by_name
from server.games.match.results import ABORTED, AGREED, Ending, MatchResult, lost, spared
from server.games.refusal import Code, Refusal
from server.games.views import Text, View

ADJOURN, RESUME = "~adjourn", "~resume"
BETWEEN_THE_PLAYERS = ("~offer", "~decline")  # how the steps start that spectators do not hear of


class ChessMatch(ChessBase):
    __slots__ = (
        "_clock_after", "_lapsed_by", "actor", "adjourned", "begun", "card", "clock_settings", "clocks", "held",
        "offers", "spent_ms", "turn",
    )  # fmt: skip

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        facts = origin.facts["match"]
        self.card = Card(origin.players, read_terms(facts["terms"]), facts.get("ratings"), facts.get("computer"))
        control = self.card.terms.clock
        self.clocks = [control.base_ms] * 2 if control else None  # as at the last step that set them
        self.clock_settings = 0  # how many steps have done so
        self.turn = 0 if self._board.turn else 1
        self.begun = False  # both sides have moved, whatever was taken back since
        self.adjourned = False
        self.offers: dict[str, int] = {}
        self._clock_after: list[int] = []  # each move's, for its mover
        self._lapsed_by: int | None = None  # who has just moved on from their own takeback offer
        # The referee sets these before each command.
        self.actor = 0
        self.spent_ms = 0
        self.held = False

    @property
    def ticking(self) -> bool:
        """Whether, by the rules, the clock of the side to move runs."""
        return self.clocks is not None and self.begun and not self.adjourned and self.result is None

    def board_for_an_engine(self) -> chess.Board:
        return self._board.copy()

    def move(self, text: str) -> Answer:
        if self.actor != self.turn or self.adjourned:
            read_spelling(text)
            self._require_running()
            raise Refusal(Code.NOT_YOUR_TURN, f"it is {self.card.players[self.turn]}'s turn")
        move, diagram = find_move(self._board, text, self._check), self._drawn()
        left_ms = self._left_ms()
        if left_ms is not None and (control := self.card.terms.clock):
            left_ms += 1000 * control.added_s
        step = self._moved(move, left_ms)
        views = [self._board_view(diagram.caption), self.standing()]
        return Answer(views, step if left_ms is None else f"{step} @{left_ms}")

    def resign(self, _: str) -> Answer:
        return self._step(f"resign {self.actor}")

    def abort(self, _: str) -> Answer:
        if self.begun:
            raise Refusal(Code.NOT_ALLOWED, "both sides have moved, so it is too late to abort; `resign` gives up")
        return self._step("abort")

    def forfeit(self, _: str) -> Answer:
        """The actor's opponent has left."""
        return self._step(f"forfeit {1 - self.actor}")

    def flag(self, _: str) -> Answer:
        self.spent_ms = max(self.clocks or [0])
        return self._step("flag")

    def draw(self, _: str) -> Answer:
        if self._rules is not RuleSet.CAPTURE and claimable_draw(self._board):
            return self._step("draw")
        if self.card.computer:
            raise Refusal(Code.NOT_ALLOWED, f"the computer plays on, and there is {manual.NOTHING_TO_CLAIM}")
        return self._offer("draw", "agree")

    def takeback(self, _: str) -> Answer:
        asker = self.offers.get("takeback", self.actor)
        if self._lapsed_by == 1 - self.actor and "takeback" not in self.offers:
            self._lapsed_by = None  # said once; the word then makes an offer again
            raise Refusal(Code.NOT_ALLOWED, "that offer lapsed with the last move; `takeback` again asks for your own")
        if self._plies_to_take_back(asker) > len(self._moves):
            raise Refusal(Code.NOT_ALLOWED, "you have made no move to take back")
        return self._step(f"takeback {asker}") if self.card.computer else self._offer("takeback", f"takeback {asker}")

    def adjourn(self, _: str) -> Answer:
        self._require_running()
        return self._offer("adjourn", ADJOURN)

    def resume(self, _: str) -> Answer:
        return self._step(RESUME)

    def accept(self, _: str) -> Answer:
        """Whichever offer the opponent has open."""
        word, *others = self._offers_to_the_actor()
        if others:
            raise Refusal(Code.BAD_ARGUMENT, f"accept which? Say `{'` or `'.join([word, *others])}`")
        return {"draw": self.draw, "takeback": self.takeback, "adjourn": self.adjourn}[word]("")

    def decline(self, _: str) -> Answer:
        self._offers_to_the_actor()
        return self._step(f"~decline {self.actor}", timed=False)

    def end(self) -> Answer:
        if not self.card.computer:
            raise Refusal(Code.NOT_ALLOWED, "a game between two ends by `resign`, `draw` or `abort`")
        return super().end()

    def replay(self, step: str) -> None:
        words, _, left = step.partition(" @")
        if words[1].isdigit():
            self._moved(find_move(self._board, words, self._check), int(left) if left else None)
        else:
            self._apply(words, int(left) if left else None)

    def retell(self, step: str) -> Sequence[View]:
        words, diagram = step.partition(" @")[0], self._drawn()
        self.replay(step)
        return [self._board_view(diagram.caption), self.standing()] if words[1].isdigit() else self.news(words)

    def board(self) -> Sequence[View]:
        return [Introduction(self.card), *super().board(), self.standing()]

    def status(self) -> Sequence[View]:
        white, black = self.card.players
        names = Text(f"white player: {white}", f"black player: {black}", f"terms: {self.card.terms.summary}")
        return [*super().status(), names, self.standing()]

    def standing(self) -> View:
        clocks, running, paused = self.clocks, None, None
        if clocks:
            clocks = clocks.copy()
            if self.ticking:
                clocks[self.turn] = max(0, clocks[self.turn] - self.spent_ms)
                running, paused = (None, "restart") if self.held else (self.turn, None)
            elif self.adjourned and not self.result:
                paused = "adjourned"
        offers = {} if self.result else self.offers.copy()
        return Standing(self.card, clocks, running, paused, offers, not self.begun and not self.result)

    def pgn_lines(self) -> list[str]:
        return record.match_pgn(self._rules, self._origin, self.card, self._moves, self._clock_after, self.result)

    def _require_running(self) -> None:
        if self.adjourned:
            raise Refusal(Code.NOT_ALLOWED, "the game is adjourned until both players have loaded it")

    def _offers_to_the_actor(self) -> list[str]:
        if words := [word for word, by in self.offers.items() if by != self.actor]:
            return words
        raise Refusal(Code.NOT_ALLOWED, "no challenge or offer is open to you; it may have lapsed")

    def _offer(self, word: str, once_accepted: str) -> Answer:
        if word not in self.offers:
            return self._step(f"~offer {self.actor} {word}", timed=False)
        return Answer([self.standing()]) if self.offers[word] == self.actor else self._step(once_accepted)

    def _plies_to_take_back(self, asker: int) -> int:
        return 2 if asker == self.turn else 1

    def _left_ms(self) -> int | None:
        return max(0, self.clocks[self.turn] - self.spent_ms) if self.clocks and self.ticking else None

    def _step(self, words: str, *, timed: bool = True) -> Answer:
        left_ms = self._left_ms() if timed else None
        self._apply(words, left_ms)
        return Answer(self.news(words), words if left_ms is None else f"{words} @{left_ms}")

    def _set_clock(self, left_ms: int | None) -> None:
        if self.clocks and left_ms is not None:
            self.clocks[self.turn] = left_ms
        self.clock_settings += 1
        self.spent_ms = 0

    def _moved(self, move: chess.Move, left_ms: int | None) -> str:
        mover = self.turn
        if clocks := self.clocks:
            if left_ms is not None:
                clocks[mover] = left_ms
            self._clock_after.append(clocks[mover])
        self.clock_settings += 1
        self.spent_ms, self._lapsed_by = 0, None
        if self.offers:
            self._lapsed_by = mover if self.offers.pop("takeback", None) == mover else None
            self.offers = {word: by for word, by in self.offers.items() if by == mover}
        step = self._play(move)
        self.turn = 1 - mover
        self.begun = self.begun or len(self._moves) > 1
        return step

    def _apply(self, words: str, left_ms: int | None) -> None:
        match words.split():
            case ["~offer", side, word]:
                self.offers[word] = int(side)
            case ["~decline", side]:
                self.offers = {word: by for word, by in self.offers.items() if by == int(side)}
            case ["~adjourn" | "~resume"]:
                self._set_clock(left_ms)
                if words == ADJOURN:
                    del self.offers["adjourn"]
                self.held = self.held and words == ADJOURN
                self.adjourned = words == ADJOURN and self.clocks is not None
            case ["takeback", side]:
                self._set_clock(left_ms)
                kept = len(self._moves) - self._plies_to_take_back(int(side))
                self._rewind(self._moves[:kept])
                self.turn = int(side)
                del self._clock_after[kept:]
                self.offers, self._lapsed_by = {}, None
            case ["end"]:
                self.end()
            case ending:
                self._set_clock(left_ms)
                self.result = self._ending(ending)

    def _ending(self, words: list[str]) -> MatchResult:
        match words:
            case ["resign", side]:
                return lost(int(side), Ending.RESIGNATION)
            case ["forfeit", side]:
                return lost(int(side), Ending.ABANDONMENT)
            case ["flag"]:
                return self._on_time(winner=not self._board.turn)
            case ["abort"]:
                return ABORTED
            case ["agree"]:
                return AGREED
            case ["draw"] if claimed := claimable_draw(self._board):
                return claimed
        raise ValueError(f"there is no such step here: {words}")

    def _on_time(self, winner: chess.Color) -> MatchResult:
        # Under the capture rules a check may be ignored, so any piece but the king could still win.
        bare_king = not self._board.occupied_co[winner] & ~self._board.kings
        if bare_king or (self._rules is not RuleSet.CAPTURE and self._board.has_insufficient_material(winner)):
            return spared(self.turn, Ending.TIME, "mate")
        return lost(self.turn, Ending.TIME)

    def news(self, words: str) -> Sequence[View]:
        players = self.card.players
        match words.split():
            case ["takeback", side]:
                return [self._board_view(f"{players[int(side)]}'s last move is taken back."), self.standing()]
            case ["~decline", side]:
                return [Text(f"{players[int(side)]} declines."), self.standing()]
            case ["~adjourn"] if not self.adjourned:
                return [Text("Both players set the game aside."), self.standing()]
            case ["~resume"]:
                return [Text("The game goes on, and the clocks are running again."), self.standing()]
        return [self.standing()]

    commands = by_name(
        GameCommand(manual.MOVE, move, changes=True), GameCommand(manual.DRAW, draw, changes=True), *LOOKING
    )
