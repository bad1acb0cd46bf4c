"""The bots that play."""

import asyncio
import time
from collections.abc import Awaitable
from random import Random

import chess

from bench.crash.bot import Bot, Table, Way
from bench.crash.link import RETRY_S, code_of

_LONGEST_GAME = 60
_KEYS = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}
_FREE, _BALLS = " OP", "o0"
_KNIGHTS_DANCE = ("g1f3", "g8f6", "f3g1", "f6g8")
_LONGEST_FLOODED_GAME = 200
# Over the routes, each request of a burst has a connection of its own.
_MOVES_A_BURST = {Way.LINES: 20, Way.WEBSOCKET: 20, Way.ROUTES: 5}
_LOOKS_A_MOVE = 4
# A new challenge replaces the last, and on a slow database would do so before any `accept` could commit.
_ANSWER_WITHIN_S = 3


def any_move(fen: str, chance: Random) -> str:
    # Under the capture rules there may be moves where FIDE has none.
    board = chess.Board(fen)
    return chance.choice(sorted(move.uci() for move in board.legal_moves or board.pseudo_legal_moves) or ["end"])


class Soloist(Bot):
    """With no `opening`, it is a second connection of the same id, which races the first for each turn."""

    def __init__(self, table: Table, opening: str | None, way: Way = Way.LINES) -> None:
        super().__init__(table, table.name, way)
        self._opening = opening

    async def begin(self) -> None:
        if self._opening is None:
            await self.wait()
        elif code_of(await self.start(self._opening)) == "game-running":  # a start that was in doubt
            await self.link.insist("board")

    async def play(self) -> None:
        if self.view["step"] >= _LONGEST_GAME:
            await self.change("end")
        elif "map" in self.view:
            await self.change(self._keys())
        elif self.chance.random() < 0.03:
            await self.change("a1h7")  # no piece moves so
        else:
            await self.change(any_move(self.view["fen"], self.chance), behind=self.chance.random() < 0.03)

    def _keys(self) -> str:
        """Only keys that work, so that the stored step must be this very line."""
        if self.view["turns"] and self.chance.random() < 0.2:
            return self.chance.choice("uur")
        cells = {(x, y): cell for y, row in enumerate(self.view["map"]) for x, cell in enumerate(row)}
        (x, y), keys = self.view["player"], ""
        for key in self.chance.choices(list(_KEYS), k=8):
            right, down = _KEYS[key]
            ahead = cells[x + right, y + down]
            if ahead in _FREE:
                x, y, keys = x + right, y + down, keys + key
            elif ahead in _BALLS and cells[x + 2 * right, y + 2 * down] in _FREE:
                return keys + key
        return keys or "r"


class Racer(Bot):
    async def begin(self) -> None:
        reply = await self.start(f"start race pobi,woni,jun {self.chance.randint(1, 9)}")
        if reply["type"] == "ok":
            name = f"race{reply['game']}"
            if (await self.link.ask(f"save {name}"))["type"] == "ok":
                self.table.ledger.about(reply["game"]).names[self.user] = name

    async def play(self) -> None:
        raise RuntimeError("a race is over as soon as it begins")


class Opponent(Bot):
    """It sends its `opening` until a game begins. After `stalls_at` steps it stops moving, so that a flag must fall."""

    def __init__(
        self, table: Table, role: str, opening: str, way: Way = Way.LINES, stalls_at: int | None = None
    ) -> None:
        super().__init__(table, f"{table.name}-{role}", way)
        self._opening = opening
        self._stalls_at = stalls_at

    async def begin(self) -> None:
        is_open = code_of(await self.start(self._opening)) is None
        asks_again, games = time.monotonic() + is_open * _ANSWER_WITHIN_S, len(self.table.finished)
        while self.table.game is None and len(self.table.finished) == games:
            await self.wait()
            if time.monotonic() > asks_again:
                return

    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        offered = [word for word, by in view["offers"].items() if by != view["side"]]
        if view["paused"] == "adjourned" or (self._stalls_at and view["step"] >= self._stalls_at):
            await self.wait()
        elif offered and luck < 0.8:
            await self.change(offered[0] if luck < 0.4 else "decline")
        elif view["turn"] != view["side"]:
            await (self.change("e2e4") if luck < 0.02 else self.wait())
        elif view["step"] >= _LONGEST_GAME or luck < 0.02:
            await self.change("abort" if view["can_abort"] else "resign")
        elif luck > 0.88 and not self._stalls_at:
            await self.change(self.chance.choice(["draw", "takeback", "takeback", "adjourn"]))
        else:
            await self.change(self.pick())

    def pick(self) -> str:
        return any_move(self.view["fen"], self.chance)


class PawnRacer(Opponent):
    def pick(self) -> str:
        """The pawn that arrives is stored as a queen, and the audit looks for the very move that was sent."""
        move = super().pick()
        return f"{move[:4]}q" if move[4:] else move


class Spectator(Bot):
    async def begin(self) -> None:
        await self.wait()

    async def open(self, game: int) -> None:
        await self.link.insist(f"watch {game}")

    async def play(self) -> None:
        await self.wait()


class MoverByRoutes(Bot):
    """A player's second login, which races the first for each move. The routes have no challenges or offers."""

    async def begin(self) -> None:
        await asyncio.sleep(RETRY_S)

    async def play(self) -> None:
        view = self.view
        may_move = view["turn"] == view["side"] and view["paused"] != "adjourned"
        await (self.change(any_move(view["fen"], self.chance)) if may_move else self.wait())


class AgainstTheComputer(Bot):
    """It never prompts the computer, which must take up its turn by itself after a fault."""

    async def begin(self) -> None:
        colour, clock = self.chance.choice(["white", "black"]), self.chance.choice(["", "5+1"])
        await self.start(f"start computer 3 {colour} {clock}".strip())

    async def play(self) -> None:
        view, luck = self.view, self.chance.random()
        if view["turn"] != view["side"]:
            await self.wait()
        elif view["step"] >= _LONGEST_GAME:
            await self.change("resign")
        else:
            await self.change("takeback" if luck < 0.1 else any_move(view["fen"], self.chance))


class Flooder(Soloist):
    """It sends a burst of moves and looks without waiting for replies, and ignores `busy` and `too-fast`."""

    async def play(self) -> None:
        game, step = self.view["game"], self.view["step"]
        if step >= _LONGEST_FLOODED_GAME:
            await self.change("end")
            return
        burst: list[Awaitable[object]] = []
        for ahead in range(step, step + _MOVES_A_BURST[self.way]):
            burst.append(self.send_the_change(_KNIGHTS_DANCE[ahead % len(_KNIGHTS_DANCE)], game, ahead))
            burst += [self.link.ask("board") for _ in range(_LOOKS_A_MOVE)]
        for outcome in await asyncio.gather(*burst, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
