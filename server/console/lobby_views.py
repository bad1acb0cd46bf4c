"""Lists of challenges and seeks, as lines for people and fields for programs."""

from collections.abc import Sequence

from server.console.views import challenge_fields, invitation, terms_of
from server.games.views import Text, View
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
