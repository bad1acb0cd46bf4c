"""The other servers on the same database, as a server with none sees them. `server.cluster` has the rest."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from server.games.views import Text
from server.play.replies import Event, Place

if TYPE_CHECKING:
    from server.play.live import LiveGame

Notice = Mapping[str, Any]  # what JSON can hold


def user_notice(user_id: str, event: str, line: str, **fields: object) -> Notice:
    return {"user": user_id, "event": event, "line": line, "fields": fields}


def event_of(notice: Notice, place: Place | None = None) -> Event:
    return Event(notice["event"], [Text(notice["line"], **notice["fields"])], place)


class Peers:
    exist = False  # if so, what this server has in memory may be behind the database

    def follow(self, live: "LiveGame") -> None:
        """A game has come into memory, and is to hear of steps taken elsewhere."""

    def stepped(self, live: "LiveGame") -> None:
        """This server has stored a step of the game."""

    def deleted(self, live: "LiveGame") -> None:
        """This server has deleted the game."""

    async def find_players(self, live: "LiveGame") -> None:
        """Tell its referee right now which sides are present on other servers."""

    def moved(self, user_id: str) -> None:
        """The user has come, gone, or changed the game in front."""

    async def published(self) -> None:
        """Wait until the others can know of every `moved` so far."""

    async def send(self, notice: Notice, user_id_or_game: str | int) -> None:
        """Have `notices.deliver` called on every other server that has the user, or the game in front."""

    async def elsewhere(self, user_ids: Sequence[str]) -> set[str]:
        """Those of these users who are connected to another server."""
        return set()

    async def online(self, most: int) -> tuple[int, Sequence[tuple[str, int | None]]] | None:
        """How many users there are on all servers, and the first of them with their games. None if we are alone."""
        return None
