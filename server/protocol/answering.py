"""A message comes in on a session, waits its turn, and gets exactly one reply."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable
from typing import Generic, TypeVar

from server.games.refusal import Refusal
from server.play.people.limits import COMMANDS_OF_AN_ID, AdmissionControl
from server.protocol.failures import Failures
from server.protocol.fronts import Fronts
from server.protocol.session import Session

S = TypeVar("S", bound=Session)
A = TypeVar("A")


class Answerer(ABC, Generic[S, A]):
    """A protocol says how its messages are read, and how a reply, of the type `A`, is made and sent."""

    def __init__(self, admission: AdmissionControl, fronts: Fronts) -> None:
        self._admission = admission
        self._fronts = fronts
        self._failures = Failures()

    @abstractmethod
    def _serve(self, session: S, message: str, is_overtaken: bool) -> Awaitable[A]:
        """`is_overtaken` if another game has come to the front while the message waited."""

    @abstractmethod
    def _refused(self, session: S, refusal: Refusal) -> A: ...

    @abstractmethod
    def _send(self, session: S, reply: A) -> None: ...

    def answer(self, session: S, message: str) -> Awaitable[None]:
        """A session's messages must be answered one at a time, and this must not be cancelled."""
        # Each connection has one request at a time, so an id with few connections need not queue for a turn.
        if len(session.siblings) <= COMMANDS_OF_AN_ID and session.login:
            return self._answer(session, message)
        return self._answer_in_turn(session, message)

    def refusal(self, session: S, error: Exception) -> A:
        refusal = self._failures.refusal_for(error)
        self._admission.refusals[refusal.code] += 1
        return self._refused(session, refusal)

    def refuse(self, session: S, error: Exception) -> None:
        self.reply(session, self.refusal(session, error))

    def reply(self, session: S, reply: A) -> None:
        session.before_reply()
        self._send(session, reply)
        session.after_reply()
        session.answering = False
        if session.started:
            self._fronts.catch_up_soon(session)

    async def _answer_in_turn(self, session: S, message: str) -> None:
        if session.login:
            async with self._admission.turn_of(session.actor.user.id):
                if session.connected:
                    await self._answer(session, message)
        else:
            await self._admission.pace(session.address)
            if session.connected:
                await self._answer(session, message)

    async def _answer(self, session: S, message: str) -> None:
        meant = session.front
        while session.switching:
            await session.switching
        front, session.answering = session.front, True
        try:
            if session.bucket and not session.bucket.take():
                raise self._admission.too_fast()
            reply = await self._serve(session, message, front is not meant)
            if session.front is not front:
                await self._fronts.store(session)
        except Exception as error:
            reply = self.refusal(session, error)
        self.reply(session, reply)
