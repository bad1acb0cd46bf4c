"""A stored game played through the rules, keeping all that a client could rightly have been shown."""

import json
from collections import Counter
from typing import NamedTuple

from bench.crash.ledger import Message, picture_of
from bench.crash.records import Record, Row
from server.games.interface import UNCOUNTED, Material, Origin
from server.games.match.match import Match
from server.games.match.state import Pause
from server.games.registry import GAMES
from server.games.views import seen_by
from server.play.live.game import stored_clock
from server.store.clocks import Clock

_RULES = {game.kind: game for game in GAMES}
_ORDERS = ("~pause", "~unpause", "~clock ", "ruling ")


class Charge(NamedTuple):
    """What one step took from a clock, and between which two stored steps."""

    row: Row
    since_ms: int
    charged_ms: int


class Score(NamedTuple):
    """What a rated game was worth from one step on."""

    white: float | None  # None if it does not count
    step: int
    at_ms: int


class Replay:
    def __init__(self, record: Record, materials: dict[str, list[str]]) -> None:
        material = Material.of(materials[record.material]) if record.material else None
        origin = Origin(
            json.loads(record.setup), json.loads(record.players), record.started_ms, material, record.rules_version
        )
        self.game = _RULES[record.kind].begin(origin)
        self.rows: list[Row] = []
        self.pictures = [self.pictures_now()]  # by step count; an offer adds a picture to the same count
        self.words: Counter[tuple[int, str]] = Counter()  # each row, as the count before it and the command for it
        self.orders: Counter[str] = Counter()  # an organiser's rows, which `words` leaves out
        self.counted: list[str] = []  # the command for each step that counts
        self.by_the_computer: set[int] = set()  # the count before each of its moves
        self.charges: list[Charge] = []
        self.forfeits: list[Charge] = []  # the time for a first move, where it has run out
        self.ended_ms: int | None = None
        self.scores: list[Score] = []
        self._clock_set_ms = record.started_ms

    @property
    def is_paused(self) -> bool:
        return isinstance(self.game, Match) and Pause.ORGANISER in self.game.state().pauses

    @property
    def clock(self) -> Clock:
        return stored_clock(self.game.state()) if isinstance(self.game, Match) else Clock.STANDS

    @property
    def ruling(self) -> str | None:
        """Its result, in the word that a tournament keeps."""
        return self.game.result.ruling if isinstance(self.game, Match) and self.game.result else None

    def advance(self, row: Row) -> None:
        """Raises if the row cannot follow those before it."""
        if row.number != len(self.rows) + 1:
            raise ValueError("the row before it is missing")
        if self.game.result and not row.step.startswith("ruling "):
            raise ValueError("the game was already over")
        word = self.command_for(row.step)
        if isinstance(self.game, Match):
            self._advance_the_match(self.game, row, word)
        else:
            self.game.replay(row.step)
        self.rows.append(row)
        if row.step.startswith(_ORDERS):
            self.orders[row.step.partition(" @")[0].removeprefix(UNCOUNTED).removesuffix(" wait")] += 1
        else:
            self.words[len(self.counted), word] += 1
        if not row.step.startswith(UNCOUNTED):
            self.counted.append(word)
            self.pictures.append([])
        self.pictures[-1] += self.pictures_now()

    def command_for(self, step: str) -> str:
        """For the next step, as the ledger words it."""
        match step.split():
            case ["~offer", _, word]:
                return word
            case ["agree", *_]:
                return "draw"
            case ["exercise", _]:
                return step
            case words:
                return words[0].removeprefix(UNCOUNTED)

    def _advance_the_match(self, match: Match, row: Row, word: str) -> None:
        before, control = match.state(), match.info.terms.clock
        if (computer := match.info.computer) and computer.side == before.turn and word[1].isdigit():
            self.by_the_computer.add(len(self.counted))  # it pays for its thinking, whoever is at the board
        elif control and before.clocks and (left := row.step.partition(" @")[2]):
            added_ms = 1000 * control.added_s if word[1].isdigit() else 0
            self.charges.append(Charge(row, self._clock_set_ms, before.clocks[before.turn] + added_ms - int(left)))
        if word == "noshow":
            self.forfeits.append(Charge(row, self._clock_set_ms, before.first_move_ms or 0))
        match.replay(row.step)
        if match.state().clock_settings != before.clock_settings:
            self._clock_set_ms = row.at_ms
        if result := match.result:
            self.ended_ms = self.ended_ms or row.at_ms
            if match.info.terms.rated:
                self.scores.append(
                    Score(None if result.is_forfeit else result.white_score, len(self.counted) + 1, row.at_ms)
                )

    def pictures_now(self) -> list[Message]:
        fields: Message = {}
        state = [self.game.state()] if isinstance(self.game, Match) else []
        for view in [*seen_by(0, [*self.game.board(), *state]), *([self.game.result] if self.game.result else [])]:
            fields |= view.fields()
        return [picture_of(fields | {"running": None})]
