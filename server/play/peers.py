"""What the core asks of the other servers. This class is for a lone server, and `cluster.node.Node` overrides it."""

from collections.abc import Sequence

from infra.sql import Transaction
from server.play.events import SharedEvent, Topic


class Peers:
    exist = False  # if so, what this server has in memory may be behind the database

    def follow(self, game: int) -> None:
        """The game has come into memory, and is to hear of steps taken elsewhere."""

    def stepped(self, game: int, stored_steps: int) -> None:
        """This server has stored a step of the game."""

    def deleted(self, game: int) -> None:
        """This server has deleted the game."""

    def changed(self, topic: str) -> None:
        """Have `Changed` published to it on the other servers."""

    async def sides_elsewhere(self, game: int) -> frozenset[int]:
        """Those that attend the game on another server, right now."""
        return (await self.attended_elsewhere([game])).get(game, frozenset())

    async def attended_elsewhere(self, games: Sequence[int]) -> dict[int, frozenset[int]]:
        """The same for several. One that nobody attends may be missing."""
        return {}

    async def waiting_for(self, user_id: str) -> dict[int, int]:
        """The user's unfinished games that only the opponent attends, on another server, each with that side."""
        return {}

    def presence_changed(self, user_id: str) -> None:
        """The user has come, gone, or begun or ceased to attend a game."""

    async def presence_stored(self) -> None:
        """Wait until the others can know of every `presence_changed` so far."""

    async def send(self, topic: Topic, event: SharedEvent) -> None:
        """Have it published on every other server where the user is online, or the game is attended."""

    def write_news(self, news: Sequence[tuple[Topic, SharedEvent]]) -> Transaction[None]:
        """As `send`, but in the commit that the news is of, so that it arrives even if this server then dies."""
        yield from ()

    def news_stored(self) -> None:
        """Call this after the commit with `write_news`. Otherwise the others find the news only at their next poll."""

    async def online_elsewhere(self, user_ids: Sequence[str]) -> set[str]:
        return set()

    async def online(self, most: int) -> tuple[int, Sequence[tuple[str, int | None]]] | None:
        """How many users there are on all servers, and the first of them with their games. None if we are alone."""
        return None
