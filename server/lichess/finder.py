"""Finding games, by id or by player, and what their objects need besides a look at them."""

from server.games.chess.match import ChessMatch
from server.games.text import fold
from server.lichess.answers import no_such_game
from server.lichess.games import Seen
from server.lichess.people import UNKNOWN_RATING
from server.play.games import Games
from server.play.library import Library, ListedGame
from server.play.people.actor import Actor
from server.play.player_lists import PlayerLists

_MOST_REMEMBERED = 20_000


class Finder:
    def __init__(self, library: Library, player_lists: PlayerLists, games: Games) -> None:
        self._library = library
        self._player_lists = player_lists
        self._games = games
        self._numbers: dict[str, int] = {}

    async def number(self, game_id: str) -> int:
        """From a game's id of 8 characters, or from its `fullId`, which adds 4 for the player's side."""
        if (number := self._numbers.get(game_id)) is None:
            if (number := await self._library.by_public_id(game_id[:8] if len(game_id) == 12 else game_id)) is None:
                raise no_such_game()
            if len(self._numbers) >= _MOST_REMEMBERED:
                self._numbers.clear()
            self._numbers[game_id] = number
        return number

    async def unfinished(self, actor: Actor) -> list[ListedGame]:
        """The actor's games of chess with two sides, newest first."""
        listed, more = await self._library.newest(actor)
        while more:
            older, more = await self._library.newest(actor, before=listed[-1].number)
            listed += older
        return [each for each in listed if each.side is not None and each.game.kind == ChessMatch.kind]

    async def ratings(self, actor: Actor, game: Seen) -> list[int]:
        """By side: as they stood at the start of a rated game, and otherwise as they stand now."""
        if (info := game.match.info).ratings:
            return [int(each.rstrip("?")) for each in info.ratings]
        known = user_ids = [*map(fold, info.players)]
        if game.match.over and not info.computer:  # a removed player's id may be someone else's by now
            known = [each.id for each in (await self._games.players(game.number)).values()]
        people = await self._player_lists.people(actor, known)
        return [round(people[each].rating.rating) if each in people else UNKNOWN_RATING for each in user_ids]
