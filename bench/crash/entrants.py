"""The bots that run tournaments and play in them."""

from collections.abc import Callable
from random import Random

from bench.crash.bot import Bot, Table
from bench.crash.ledger import Breach, Countdown, Followed, Message, now_ms
from bench.crash.link import code_of
from bench.crash.organisers import RULINGS, Organiser
from bench.crash.players import any_move

# Shorter than most outages, so that one which was counted would cause a forfeit.
_NOSHOW_S = 3
_SHARE_OF_NO_SHOWS = 0.03
_MOST_PLIES = 8
_TERMS = "3+2 rated"
_FORFEITS = ("+/-", "-/+", "-/-")
_ARENA_ROUNDS = 6  # after which every other arena is stopped

Settings = Callable[[Random], str]


def swiss(chance: Random) -> str:
    return f"swiss 4 {chance.choice(['manual', 'break 0', 'break 3'])}"


def round_robin(chance: Random) -> str:
    return f"roundrobin {chance.choice(['manual', 'break 0', 'double break 0', 'break 3'])}"


def arena(chance: Random) -> str:
    return "arena 1"


def _desk(hall: Table) -> Table:
    """A table of one's own, since those in a tournament do not share one game."""
    return Table(hall.name, hall.ledger, hall.chance, hall.think_s)


class Entrant(Bot):
    """It plays short games, and now and then makes no first move."""

    def __init__(self, hall: Table, number: int) -> None:
        super().__init__(_desk(hall), f"{hall.name}-{number}")
        self._hall = hall
        self._looked: object = None
        self._shuns: dict[int, bool] = {}  # by game

    async def begin(self) -> None:
        """It looks for its game once for each login and result. After that a `start` event must bring it."""
        if self._looked == (occasion := (self.link, len(self.table.finished))):
            await self.wait()
            return
        for game in (await self.link.insist("games"))["games"]:
            if game["number"] not in self.table.finished:
                self.table.game = game["number"]
        self._looked = occasion

    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        shuns = self._shuns.setdefault(view["game"], luck < _SHARE_OF_NO_SHOWS) and not self._hall.is_closing
        if shuns or view["turn"] != view["side"]:
            await self.wait()
        elif view["offers"].get("draw", view["side"]) != view["side"]:
            await self.change("draw")
        elif view["step"] < 2 or luck > view["step"] / _MOST_PLIES:
            await self.change(any_move(view["fen"], self.chance))
        else:
            await self.change(self.chance.choice(["resign", "draw"]))


class Director(Organiser):
    """They run one tournament after another. Only a new round or an end counts as the hall's progress."""

    def __init__(self, hall: Table, entrants: list[Entrant], settings: Settings) -> None:
        super().__init__(_desk(hall))
        self._hall = hall
        self._ids = [each.user for each in entrants]
        self._settings = settings
        self._event: Followed | None = None
        self._unsettled: tuple[int, str] | None = None  # a ruling that must land before the standings are final
        self._asked_after = 0  # the last round that `next` was sent after
        self._timed: tuple[float, Message] | None = None  # the last look at a countdown, and when it was asked for

    async def begin(self) -> None:
        if self._unsettled:
            await self._settle(*self._unsettled)
        elif self._event:
            await self._direct(self._event)
        elif self._hall.is_closing:
            self._hall.progress += 1
        else:
            await self._create()
        await self.wait()

    async def _create(self) -> None:
        line = f"tournament new {self._hall.name} {self._settings(self.chance)} noshow {_NOSHOW_S} {_TERMS}"
        if number := (await self.link.ask(line)).get("tournament"):
            self.follow(number)

    def follow(self, number: int) -> None:
        self._event = self.table.ledger.tournaments[number] = Followed(number, self._hall.name)
        self._asked_after, self._timed = 0, None

    async def look_at(self, event: Followed) -> Message | None:
        asked_ms = now_ms()
        if code_of(shown := await self._say("show", event)):
            self.table.ledger.report(Breach.LOST, f"tournament {event.number} was made, and now: {shown['error']}")
            return None
        event.is_running, event.is_in_a_break = shown["state"] == "running", shown["waits_for"] == "break"
        self._note_the_countdown(event, asked_ms, shown)
        await self._note_new_rounds(event, shown["round"])
        return shown

    async def _direct(self, event: Followed) -> None:
        if not (shown := await self.look_at(event)):
            return
        is_long_arena = shown["format"] == "arena" and event.number % 2 and shown["round"] >= _ARENA_ROUNDS
        if shown["state"] == "finished":
            event.finished_by_ms = event.finished_by_ms or now_ms()
            if standings := (await self._say("standings", event)).get("standings"):
                event.standings, self._event = standings, None
                self._hall.progress += 1
        elif shown["state"] == "open":
            # A Swiss or an arena gets its last player as a latecomer.
            await self._say("join", event, *self._ids[: None if shown["format"] == "roundrobin" else -1])
            await self._say("start", event)
        elif self._hall.is_closing or is_long_arena:
            await self._say("stop", event)
        elif shown["waits_for"] == "resume":  # nobody came to a round
            await self._say("resume", event)
        elif shown["waits_for"] == "entrants":  # too many have forfeited
            await self._say("join", event, *self._ids)
        elif shown["waits_for"] == "organiser" and self.chance.random() < 0.7:
            self._asked_after = shown["round"]
            await self._say("next", event)
        else:
            await self._step_in(event, shown)

    def _note_the_countdown(self, event: Followed, asked_ms: float, shown: Message) -> None:
        if shown["held"]:  # it then shows what was last stored, which may be a little more than is left
            return
        if self._timed:
            since_ms, before = self._timed
            of = "arena" if shown["format"] == "arena" else "break"
            left_ms = 0 if of == "break" and shown["round"] > before["round"] else shown["left_ms"]
            if left_ms is not None:
                event.countdowns.append(Countdown(of, since_ms, now_ms(), before["left_ms"] - left_ms))
        self._timed = (asked_ms, shown) if event.is_running and shown["left_ms"] else None

    async def _note_new_rounds(self, event: Followed, last: int) -> None:
        while (number := len(event.rounds) + 1) <= last:
            event.rounds.append((await self._say("pairings", event, number))["pairings"])
            self._hall.progress += not self._hall.is_closing

    async def _step_in(self, event: Followed, shown: Message) -> None:
        chance, luck, is_swiss = self.chance, self.chance.random(), shown["format"] == "swiss"
        if luck < 0.1 and shown["format"] != "roundrobin":
            await self._say("join", event, *self._ids)
        elif luck > 0.99:
            await self._say("withdraw", event, chance.choice(self._ids))
        elif luck > 0.97 and is_swiss:
            await self._say("bye", event, chance.choice(self._ids))
        elif 0.5 < luck < 0.56:
            # gacrux would pair a Swiss otherwise after a correction, so there it must come before the next round.
            may_correct = shown["manual"] and self._asked_after < shown["round"]
            rounds = (event.rounds[-1:] if may_correct else []) if is_swiss else event.rounds
            if games := [board["game"] for boards in rounds for board in boards if board["game"]]:
                await self._settle(chance.choice(games), chance.choice([*RULINGS, *_FORFEITS]))

    async def _settle(self, game: int, ruling: str) -> None:
        self._unsettled = game, ruling
        if await self.rule(game, ruling):
            self._unsettled = None

    async def _say(self, verb: str, event: Followed, *words: object) -> Message:
        if verb in ("next", "stop", "withdraw"):  # each can cut a countdown short
            self._timed = None
        return await self.link.insist(" ".join(map(str, ["tournament", verb, event.number, *words])))
