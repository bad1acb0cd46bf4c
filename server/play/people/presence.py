"""Who is logged in, and on which connections."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from infra.token_bucket import TokenBucket
from server.play.replies import Event
from server.store.challenges import Challenge
from server.store.users import User

if TYPE_CHECKING:
    from server.play.session import Session


class Visitor:
    """One user id, for as long as it is logged in anywhere."""

    __slots__ = (
        "challenge",
        "invitations",
        "room_for_challenges",
        "room_for_games",
        "seeking",
        "sessions",
        "talk",
        "user",
    )

    def __init__(self, user: User) -> None:
        self.user = user
        self.sessions: list[Session] = []
        self.talk: TokenBucket | None = None
        self.invitations: dict[str, TokenBucket] | None = None  # by opponent, since the last game began
        self.challenge: Challenge | None = None  # the last one received here, which may have closed since
        self.seeking = False
        self.room_for_games = self.room_for_challenges = 0  # at least


class Presence:
    def __init__(self) -> None:
        self._visitors: dict[str, Visitor] = {}

    def __contains__(self, user_id: str) -> bool:
        return user_id in self._visitors

    def __getitem__(self, user_id: str) -> Visitor:
        return self._visitors[user_id]

    @property
    def visitors(self) -> Collection[Visitor]:
        return self._visitors.values()

    def arrive(self, session: "Session") -> None:
        if session.user.id not in self._visitors:
            self._visitors[session.user.id] = Visitor(session.user)
        self._visitors[session.user.id].sessions.append(session)

    def leave(self, session: "Session") -> Visitor | None:
        """Returns the visitor if that was their last connection."""
        sessions = self._visitors[session.user.id].sessions
        sessions.remove(session)
        return None if sessions else self._visitors.pop(session.user.id)

    def sessions(self, user_id: str) -> Sequence["Session"]:
        visitor = self._visitors.get(user_id)
        return list(visitor.sessions) if visitor else ()

    def tell(self, user_id: str, event: Event) -> None:
        for session in self.sessions(user_id):
            session.tell(event)
