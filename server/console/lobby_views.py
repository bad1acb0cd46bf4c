"""Lists of challenges and seeks, as lines for people and fields for programs."""

from collections.abc import Sequence

from server.console.messages import WordedEvent
from server.games.match.results import NAME_OF_SIDE
from server.games.views import Text, View
from server.play import events
from server.play.events import Challenge
from server.play.lobby import Page


def lobby(sent: Sequence[Challenge], received: Page, open_seeks: Page) -> Sequence[View]:
    lines = [f"You {f'challenge {c.opponent.name}' if c.opponent else 'seek a game'}: {terms_of(c)}." for c in sent]
    more = bool(received.next_after or open_seeks.next_after)
    if not (sent or received or open_seeks or more):
        lines = ["No challenge or seek is open. `challenge ID` or `seek 5+3` makes one."]
    return [challenges(received), Text(*lines, sent=[*map(challenge_fields, sent)], more=more), seeks(open_seeks)]


def challenges(page: Page, *if_none: str) -> View:
    lines = [*map(invitation, page), *_how_to_go_on("challenges", page)]
    return Text(*lines or if_none, challenges=[*map(challenge_fields, page)], challenges_after=page.next_after)


def seeks(page: Page, *if_none: str) -> View:
    lines = [
        f"{each.challenger.name} seeks a game: {terms_of(each)}. `accept {each.challenger.name}` takes it."
        for each in page
    ] + _how_to_go_on("seeks", page)
    return Text(*lines or if_none, seeks=[*map(challenge_fields, page)], seeks_after=page.next_after)


def _how_to_go_on(what: str, page: Page) -> list[str]:
    return [f"`{what} after {page.next_after}` lists more {what}."] if page.next_after else []


def terms_of(challenge: Challenge) -> str:
    terms = challenge.terms
    colour = "" if terms.side is None else f", {challenge.challenger.name} has {NAME_OF_SIDE[terms.side].title()}"
    return terms.summary + colour + (f", fen {terms.position}" if terms.position else "")


def invitation(challenge: Challenge) -> str:
    name = challenge.challenger.name
    what = "offers a rematch" if challenge.rematch_of else "challenges you"
    return f"{name} {what}: {terms_of(challenge)}. Say `accept {name}` or `decline {name}`."


def replaced(challenge: Challenge, whose: str) -> Sequence[View]:
    old = challenge.replaces
    return [Text(f"This replaces {whose}: {terms_of(old)}.", replaces=old.id)] if old else []


def challenge_fields(challenge: Challenge) -> dict[str, object]:
    return {
        "id": challenge.id,
        "kind": challenge.terms.kind,
        "from": challenge.challenger.name,
        "to": challenge.opponent and challenge.opponent.name,
        "terms": terms_of(challenge),
        **challenge.terms.fields,
        "colour": None if challenge.terms.side is None else NAME_OF_SIDE[challenge.terms.side],
        "rematch_of": challenge.rematch_of,
    }


def event(event: events.Event) -> WordedEvent | None:
    match event:
        case events.ChallengeOpened(challenge):
            line, fields = invitation(challenge), challenge_fields(challenge)
            return WordedEvent("challenge", [Text(line, challenge=fields), *replaced(challenge, "their earlier one")])
        case events.ChallengeClosed(challenge, declined):
            by = (challenge.opponent if declined and challenge.opponent else challenge.challenger).name
            line = f"{by} declines your challenge." if declined else f"{by} withdraws the challenge."
            return WordedEvent("declined" if declined else "withdrawn", [Text(line, by=by, id=challenge.id)])
    return None
