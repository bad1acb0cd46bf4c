"""Who plays what."""

from collections.abc import Callable
from functools import partial
from random import Random

import chess

from bench.crash.bot import Bot, Table
from bench.crash.ledger import Ledger

_LONGEST_GAME = 60
_KEYS = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}
_FREE, _BALLS = " OP", "o0"


def _any_move(fen: str, chance: Random) -> str:
    # Under the capture rules there may be moves where FIDE has none.
    board = chess.Board(fen)
    return chance.choice(sorted(move.uci() for move in board.legal_moves or board.pseudo_legal_moves) or ["end"])


class Soloist(Bot):
    """With no `opening`, it is a second connection of the same id, which races the first for each turn."""

    def __init__(self, table: Table, opening: str | None) -> None:
        super().__init__(table, table.name)
        self._opening = opening

    async def begin(self) -> None:
        await (self.start(self._opening) if self._opening else self.wait())

    async def play(self) -> None:
        if self.view["step"] >= _LONGEST_GAME:
            await self.change("end")
        elif "map" in self.view:
            await self.change(self._keys())
        elif self.chance.random() < 0.03:
            await self.change("a1h7")  # no piece moves so
        else:
            await self.change(_any_move(self.view["fen"], self.chance), behind=self.chance.random() < 0.03)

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
    """The host has the terms. After `stalls_at` steps neither moves, and a flag must fall."""

    def __init__(self, table: Table, terms: str | None, stalls_at: int | None) -> None:
        super().__init__(table, f"{table.name}-{'host' if terms else 'guest'}")
        self._terms = terms
        self._stalls_at = stalls_at

    async def begin(self) -> None:
        name = self.table.name
        await self.start(f"challenge {name}-guest {self._terms}" if self._terms else f"accept {name}-host")
        if self.table.game is None:
            await self.wait()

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
            await self.change(_any_move(view["fen"], self.chance))


class Spectator(Bot):
    async def begin(self) -> None:
        await self.wait()

    async def open(self, game: int) -> None:
        await self.link.insist(f"watch {game}")

    async def play(self) -> None:
        await self.wait()


def _solo(table: Table, opening: str, twin: bool = False) -> list[Bot]:
    return [Soloist(table, opening), *([Soloist(table, None)] if twin else [])]


def _match(table: Table, terms: str, stalls_at: int | None = None) -> list[Bot]:
    return [Opponent(table, terms, stalls_at), Opponent(table, None, stalls_at), Spectator(table, f"{table.name}-fan")]


# For each table: its longest pause before a command, in seconds, and its bots.
TABLES: dict[str, tuple[float, Callable[[Table], list[Bot]]]] = {
    "capture": (0.02, partial(_solo, opening="start")),
    "twins": (0.03, partial(_solo, opening="start standard", twin=True)),
    "sokoban": (0.03, partial(_solo, opening="start sokoban", twin=True)),
    "race": (0.2, lambda table: [Racer(table, table.name)]),
    "blitz": (0.02, partial(_match, terms="3+2 rated")),
    "rapid": (0.2, partial(_match, terms="10+0 rated")),
    "flag": (0.02, partial(_match, terms="0.017+0 rated", stalls_at=6)),
    "letters": (0.04, partial(_match, terms="standard")),
}


def lay_table(kind: str, name: str, ledger: Ledger, chance: Random, slowness: float = 1) -> Table:
    think_s, seat = TABLES[kind]
    table = Table(name, ledger, chance, think_s * slowness)
    table.bots = seat(table)
    return table
