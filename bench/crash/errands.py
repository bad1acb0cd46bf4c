"""The bots that change more than a game's steps: passwords, seeks, deletions and imports."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from bench.crash.bot import Bot, Ports, Table, Way
from bench.crash.browser import Routes
from bench.crash.imports import new_upload
from bench.crash.ledger import Attempt, Breach, Outcome, Thing
from bench.crash.link import PASSING_CODES, RETRY_S, Link, code_of
from bench.crash.players import Opponent, Soloist
from server.play.lobby import SEEK_GRACE_S


class Keyholder(Soloist):
    """It changes its password between moves. Each change costs the server two hashes, so they are few."""

    async def play(self) -> None:
        await (self.change_password() if self.chance.random() < 0.15 else super().play())

    async def change_password(self) -> None:
        """It asks for the same one until it knows that to be stored, so there are never more than two to try."""
        ledger = self.table.ledger
        attempts, known = ledger.passwords[self.user], ledger.known_password(self.user)
        new = attempts[-1].word if attempts and attempts[-1].word != known else f"secret-{len(attempts)}"
        reply = await self.link.insist("password")
        if known and reply.get("question") == "old password":
            reply = await self.link.insist(known)
        if reply.get("question") != "new password":
            raise ConnectionError("a change that was in doubt has landed, and the next login finds that out")
        while True:
            attempts.append(attempt := Attempt(new, 0))
            code = code_of(await self.send(attempt, new))
            attempt.stored = code is None
            if code is None:
                return
            if code not in PASSING_CODES:
                raise ConnectionError("this login is out of date")


class Deleter(Soloist):
    """It deletes most of its games after a few moves."""

    _doomed: int | None = None

    async def begin(self) -> None:
        await (self.delete(self._doomed) if self._doomed else super().begin())

    async def play(self) -> None:
        await (self.delete(self.view["game"]) if self.chance.random() < 0.3 else super().play())

    async def delete(self, game: int) -> None:
        self._doomed, self.table.game = game, None
        self.table.finished.add(game)
        attempt, ledger = Attempt("delete", 0), self.table.ledger
        ledger.removals[Thing("game", game)].append(attempt)
        code = code_of(await self.send(attempt, f"delete {game}"))
        ledger.touched.add(game)
        if code in (None, "no-game"):
            attempt.stored, self._doomed = True, None


class Seeker(Opponent):
    """It keeps one seek open, and now and then cancels it."""

    _open: Thing | None = None
    _absence: Attempt | None = None
    _left_at = 0.0

    async def begin(self) -> None:
        if not (sent := (await self.link.insist("lobby")).get("sent")):
            await self.seek()
        elif self.chance.random() < 0.3:
            await self.cancel(sent[0]["id"])
        await self.wait()

    async def seek(self) -> str | None:
        if seek_id := (await self.start(self._opening)).get("id"):
            self._open = _seek(seek_id)
            self.table.ledger.made.add(self._open)
        return seek_id

    async def cancel(self, seek_id: str) -> None:
        self.table.ledger.removals[_seek(seek_id)].append(attempt := Attempt("cancel", 0))
        attempt.stored = attempt.settle(code_of(await self.link.ask(f"cancel #{seek_id}")))

    @contextlib.asynccontextmanager
    async def connect(self, ports: Ports) -> AsyncIterator[Link]:
        """Leaving withdraws a seek, unless its sender is soon back."""
        async with super().connect(ports) as link:
            if self._absence and time.monotonic() - self._left_at < SEEK_GRACE_S / 2:
                self._absence.outcome = Outcome.REFUSED
            try:
                yield link
            finally:
                self._absence, self._left_at = Attempt("leave", 0), time.monotonic()
                if self._open:
                    self.table.ledger.removals[self._open].append(self._absence)


class SeekTaker(Opponent):
    """It looks through the lobby for the seek of the user that its `opening` names, and accepts that by its id."""

    async def begin(self) -> None:
        await self.wait()
        for seek in (await self.link.insist("lobby")).get("seeks", []):
            if seek["from"] == self._opening and self.table.game is None:
                await self.accept(seek["id"])

    async def accept(self, seek_id: str) -> None:
        attempt, ledger = Attempt(f"accept #{seek_id}", 0), self.table.ledger
        ledger.starts[self.user].append(attempt)
        ledger.removals[_seek(seek_id)].append(attempt)
        attempt.stored = code_of(await self.send(attempt, attempt.word)) is None


def _seek(seek_id: str) -> Thing:
    return Thing("seek", int(seek_id, 36))


class Importer(Bot):
    """It uploads each file once, since a file that is sent again is stored again. Now and then it logs out."""

    link: Routes

    def __init__(self, table: Table) -> None:
        super().__init__(table, table.name, Way.ROUTES)

    async def begin(self) -> None:
        await self.upload(in_two_parts=self.chance.random() < 0.3)
        if self.chance.random() < 0.5:
            await self.browser.log_out(self.link)
            raise ConnectionError("logged out")

    async def play(self) -> None:
        raise RuntimeError("an import brings no game to the front")

    async def upload(self, *, in_two_parts: bool = False) -> None:
        ledger = self.table.ledger
        upload, text = new_upload(ledger, self.user, self.chance, in_two_parts=in_two_parts)
        reply = await self.link.request("POST", "/pgn", data=text.encode())
        if (code := code_of(reply)) is None:
            upload.outcome = Outcome.ACKNOWLEDGED
            self.table.progress += 1
            if reply["imported"] != len(upload.games):
                ledger.report(Breach.LOST, f"an upload of {len(upload.games)} games was told {reply['lines']}")
            return
        if code != "storage":
            upload.outcome = Outcome.REFUSED
        await asyncio.sleep(RETRY_S)
