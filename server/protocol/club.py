"""Who is here, players and the ladder."""

from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Code, Refusal
from server.games.text import fold
from server.play import topics
from server.play.events import Topic
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.player_lists import PlayerLists
from server.protocol.caller import Caller
from server.protocol.game_titles import title_words
from server.protocol.lobby import seconds_until
from server.protocol.members import Sanction
from server.protocol.messages import Feed, Number, R
from server.store.player_games import MOST_RATINGS, PlayedGame, RatedGame, Tally
from server.store.users import Profile, Role, User, shown_end
from server.words import Words, tr

_MOST_BOTS_LISTED = 200


class _AboutEveryone(Feed[R], frozen=True):
    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE, topics.MATCHES]

    def is_public(self) -> bool:
        return True


class OnlineUser(Struct):
    name: str
    real_name: str | None
    bot: bool
    playing: int | None  # the game between two that they are at


class Online(Struct):
    online: Sequence[OnlineUser]
    count: int
    more: bool


class ListOnline(_AboutEveryone[Online], frozen=True):
    pass


class OnlineBot(Struct):
    name: str
    rating: int
    provisional: bool


class OnlineBots(Struct):
    online_bots: Sequence[OnlineBot]
    more: bool


class ListBots(_AboutEveryone[OnlineBots], frozen=True):
    pass


class LadderPlace(Struct):
    place: int
    name: str
    real_name: str | None
    bot: bool
    rating: int
    provisional: bool
    games: int


class Ladder(Struct, omit_defaults=True):
    ladder: Sequence[LadderPlace]
    more: bool
    places_after: int | None = None


class ReadLadder(_AboutEveryone[Ladder], frozen=True):
    group: str | None = None
    bots: bool = True
    after: Number = 0
    with_own_place: bool = False  # at the end of everyone's first page, if it is lower

    def is_public(self) -> bool:
        return self.group is None and not self.with_own_place


class LadderGroups(Struct):
    groups: Sequence[str]


class ListLadderGroups(Feed[LadderGroups], frozen=True):
    """Those whose ladders the user may see."""

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE if actor.seems_staff else topics.user(actor.user.id)]


class PlayerProfile(Struct):
    id: str
    real_name: str | None
    role: Role
    online: bool
    rating: int
    provisional: bool
    groups: Sequence[str]
    muted: Sanction | None
    suspended: Sanction | None


class ReadPlayer(Feed[PlayerProfile], frozen=True):
    id: str = ""  # none is the user

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.PEOPLE, topics.user(named_or_own(actor, self.id).id)]

    def audience(self, actor: Actor) -> Hashable:
        """Only organisers, and the player themselves, see more than everyone does."""
        return actor.key if actor.seems_staff or named_or_own(actor, self.id).id == actor.user.id else None

    def lasts_s(self, answer: PlayerProfile) -> float | None:
        ends = [each.until_ms for each in (answer.muted, answer.suspended) if each and each.until_ms]
        return seconds_until(min(ends, default=None))


class RatingPoint(Struct):
    game: int
    at_ms: int
    before: int
    after: int


def rating_history(rating: int, newest_first: Sequence[RatedGame]) -> list[RatingPoint]:
    points = []
    for game in newest_first:  # back from today's rating, so that a corrected result moves all that came after it
        points.append(RatingPoint(game.number, game.started_ms, rating - game.gain, rating))
        rating -= game.gain
    return points[::-1]


class RatingShift(Struct):
    before: int
    after: int


class PlayersGame(Struct):
    game: int
    kind: str
    white: str
    black: str
    side: str
    started_ms: int
    result: str | None  # its outcome
    rating_change: RatingShift | None
    heading: Words
    details: Sequence[Words]

    @classmethod
    def of(cls, played: PlayedGame) -> "PlayersGame":
        game, side, change = played
        white, black = game.players or ("", "")  # none if the row is damaged
        return cls(
            game.number, game.kind, white, black, NAME_OF_SIDE[side], game.started_ms,
            game.result.outcome if game.result else None, RatingShift(*change) if change else None,
            *title_words(game, side),
        )  # fmt: skip


class PlayersGames(Struct):
    record: Tally
    rating_history: Sequence[RatingPoint]  # oldest first
    rating_history_full: bool  # so older games may be missing
    games: Sequence[PlayersGame]
    more: bool


class ListPlayersGames(Feed[PlayersGames], frozen=True):
    """Someone's games against others, which anyone may see."""

    id: str = ""  # none is the user
    before: Number | None = None

    def topics(self, actor: Actor) -> Iterable[Topic]:
        return [topics.user(named_or_own(actor, self.id).id)]

    def is_public(self) -> bool:
        return bool(self.id)


def named_or_own(actor: Actor, name: str) -> User:
    return read_user(name) if name else actor.user


class ClubHandlers:
    def __init__(self, player_lists: PlayerLists) -> None:
        self._player_lists = player_lists

    async def list_online(self, caller: Caller, request: ListOnline) -> Online:
        count, first = await self._player_lists.online()
        people, online = await self._player_lists.people(caller.actor, [fold(name) for name, _ in first]), []
        for name, game in first:
            profile = person.profile if (person := people.get(fold(name))) else Profile()
            online.append(OnlineUser(name, profile.real_name, profile.is_bot, game))
        return Online(online, count, count > len(first))

    async def list_bots(self, caller: Caller, request: ListBots) -> OnlineBots:
        bots, more = await self._player_lists.online_bots(caller.actor, _MOST_BOTS_LISTED)
        return OnlineBots([OnlineBot(b.user.name, round(b.rating.rating), b.rating.provisional) for b in bots], more)

    async def read_ladder(self, caller: Caller, request: ReadLadder) -> Ladder:
        entries, next_after = await self._player_lists.ladder(
            caller.actor, request.group, bots=request.bots, after=request.after, with_own_place=request.with_own_place
        )
        if request.after and not entries:
            message = tr("The ladder has no place after {place}.", place=request.after)
            raise Refusal(Code.BAD_ARGUMENT, message, "no-such-place")
        places = [
            LadderPlace(place, e.name, e.real_name, e.is_bot, round(e.rating.rating), e.rating.provisional, e.games)
            for place, e in entries
        ]
        return Ladder(places, next_after is not None, next_after)

    async def list_ladder_groups(self, caller: Caller, request: ListLadderGroups) -> LadderGroups:
        return LadderGroups([each.name for each in await self._player_lists.groups_seen_by(caller.actor)])

    async def read_player(self, caller: Caller, request: ReadPlayer) -> PlayerProfile:
        person, groups, is_online = await self._player_lists.player(
            caller.actor, named_or_own(caller.actor, request.id)
        )
        profile = person.profile
        return PlayerProfile(
            person.user.name, profile.real_name, profile.role, is_online, round(person.rating.rating),
            person.rating.provisional, [group.name for group in groups],
            Sanction(shown_end(profile.muted_until_ms)) if profile.is_muted else None,
            Sanction(shown_end(profile.suspended_until_ms)) if profile.is_suspended else None,
        )  # fmt: skip

    async def list_players_games(self, caller: Caller, request: ListPlayersGames) -> PlayersGames:
        user = named_or_own(caller.actor, request.id)
        rating, (tally, rated, games), more = await self._player_lists.history(caller.actor, user, request.before)
        points = rating_history(rating, rated)
        return PlayersGames(tally, points, len(rated) == MOST_RATINGS, [*map(PlayersGame.of, games)], more)
