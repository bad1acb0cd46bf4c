"""Users and challenges as Lichess's objects."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from aiohttp import web

from server.games.match.results import NAME_OF_SIDE
from server.lichess import terms
from server.play.events import Challenge
from server.play.people.actor import Actor
from server.play.player_lists import Person, PlayerLists

UNKNOWN_RATING = 1500  # for someone who has been removed, since clients expect a rating
DECLINE_REASONS = {
    "generic": "No challenge is accepted just now.",
    "later": "Please ask again later.",
    "toofast": "That clock is too fast.",
    "tooslow": "That clock is too slow.",
    "timecontrol": "That time control is not accepted.",
    "rated": "Please send a rated challenge.",
    "casual": "Please send a casual challenge.",
    "standard": "Only standard chess is accepted.",
    "variant": "That variant is not accepted.",
    "nobot": "Challenges from bots are not accepted.",
    "onlybot": "Only challenges from bots are accepted.",
}


def light_user(user_id: str, name: str, *, is_bot: bool) -> dict[str, object]:
    return {"id": user_id, "name": name, **({"title": "BOT"} if is_bot else {})}


class People:
    def __init__(self, player_lists: PlayerLists, public_url: str | None) -> None:
        self._player_lists = player_lists
        self._public_url = public_url

    def user(self, request: web.Request, person: Person) -> dict[str, object]:
        """There is one rating here, which stands for every speed."""
        rating = person.rating
        perf = {"games": person.rated_games, "rating": round(rating.rating), "rd": round(rating.deviation), "prog": 0}
        return {
            "id": person.user.id,
            "username": person.user.name,
            **({"title": "BOT"} if person.profile.is_bot else {}),
            "perfs": dict.fromkeys(terms.PERFS, perf | {"prov": rating.provisional}),
            "url": f"{self._site(request)}/player?{urlencode({'id': person.user.name})}",
        }

    async def challenges(
        self, request: web.Request, actor: Actor, found: Sequence[Challenge]
    ) -> list[dict[str, object]]:
        """Without seeks, and those to games that Lichess's clients cannot play."""
        served = [each for each in found if each.opponent and terms.is_served(each.terms)]
        user_ids = {user.id for each in served for user in (each.challenger, each.opponent) if user}
        people, site = await self._player_lists.people(actor, [*user_ids]), self._site(request)
        return [_challenge(each, people, actor.user.id) | {"url": f"{site}/{each.id}"} for each in served]

    def _site(self, request: web.Request) -> str:
        return (self._public_url or f"{request.scheme}://{request.host}").rstrip("/")


def _challenge(challenge: Challenge, people: Mapping[str, Person], own_id: str) -> dict[str, object]:
    wanted = challenge.terms
    sides: dict[str, object] = {}
    for key, who in (("challenger", challenge.challenger), ("destUser", challenge.opponent)):
        assert who
        person = people.get(who.id)
        rating = {"rating": round(person.rating.rating), "provisional": person.rating.provisional} if person else {}
        sides[key] = (
            light_user(*who, is_bot=bool(person and person.profile.is_bot)) | {"rating": UNKNOWN_RATING} | rating
        )
    return {
        "id": challenge.id,
        "status": "created",
        **sides,
        "variant": terms.variant(wanted),
        "rated": wanted.rated,
        "speed": terms.speed(wanted),
        "timeControl": terms.time_control(wanted),
        "color": "random" if wanted.side is None else NAME_OF_SIDE[wanted.side],
        "finalColor": NAME_OF_SIDE[challenge.challengers_side],
        "perf": {"icon": "", "name": terms.perf_name(wanted)},
        "direction": "out" if challenge.challenger.id == own_id else "in",
        **({"initialFen": wanted.position} if wanted.position else {}),
    }
