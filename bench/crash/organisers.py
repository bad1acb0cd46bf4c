"""An organiser who steps into other people's games, and the pupils whom they pair."""

from bench.crash.bot import Bot, Table
from bench.crash.ledger import Attempt, Ledger, Message
from bench.crash.link import code_of
from bench.crash.players import Opponent
from harness import programs
from harness.programs import ORGANISER

RULINGS = ("1-0", "0-1", "1/2-1/2", "void")
_RECENT_GAMES = 3


def appoint(db: str, ledger: Ledger) -> None:
    ledger.give_password(ORGANISER, programs.appoint(db))


class Organiser(Bot):
    """Their commands take no guard, so one that is in doubt may be stored or not."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, ORGANISER)

    async def play(self) -> None:
        raise RuntimeError("an organiser has no game in front")

    async def rule(self, game: int, ruling: str) -> bool:
        """True if the game has that result now."""
        order, reply = await self._order(game, f"ruling {ruling}", f"result {game} {ruling}")
        order.stored = "ruled" in reply and reply["ruled"]["changed"]
        return "ruled" in reply

    async def pause(self, game: int, which: object) -> None:
        order, reply = await self._order(game, "pause", f"pause {which}")
        order.stored = game in reply.get("games", ())

    async def resume(self, game: int, which: object) -> None:
        order, reply = await self._order(game, "unpause", f"resume {which}")
        order.stored = game in reply.get("games", ())

    async def correct_clock(self, game: int, side: int, seconds: int) -> None:
        line = f"clock {game} {('white', 'black')[side]} {seconds:+}"
        order, reply = await self._order(game, f"clock {side} {1000 * seconds}", line)
        order.stored = code_of(reply) is None

    async def _order(self, game: int, words: str, line: str) -> tuple[Attempt, Message]:
        ledger = self.table.ledger
        ledger.about(game).orders.append(order := Attempt(words, 0))
        reply = await self.send(order, line)
        ledger.touched.add(game)
        return order, reply


class Teacher(Organiser):
    """They pair two pupils, pause and resume their game, correct its clocks, and rule on it and on earlier ones."""

    def __init__(self, table: Table, pupils: list["Pupil"], terms: str) -> None:
        super().__init__(table)
        self._pupils = pupils
        self._terms = terms

    async def begin(self) -> None:
        users = self.chance.sample([pupil.user for pupil in self._pupils], 2)
        attempt = Attempt("pair", 0)
        for user in users:
            self.table.ledger.starts[user].append(attempt)
        await self.send(attempt, f"pair {' '.join(users)} {self._terms}")
        await self.wait()

    async def open(self, game: int) -> None:
        chance, luck = self.chance, self.chance.random()
        which = chance.choice([game, self._pupils[0].user])
        if any(pupil.view.get("paused") == "organiser" for pupil in self._pupils) and luck < 0.6:
            await self.resume(game, which)
        elif luck < 0.25:
            await self.pause(game, which)
        elif luck < 0.5:
            await self.correct_clock(game, chance.randrange(2), chance.choice([-1, 1]) * chance.randint(1, 30))
        elif luck < 0.8 and self.table.finished:
            await self.rule(chance.choice(sorted(self.table.finished)[-_RECENT_GAMES:]), chance.choice(RULINGS))
        elif luck > 0.85:
            await self.rule(game, chance.choice(RULINGS))


class Pupil(Opponent):
    def __init__(self, table: Table, role: str) -> None:
        super().__init__(table, role, opening="")

    async def begin(self) -> None:
        await self.wait()
