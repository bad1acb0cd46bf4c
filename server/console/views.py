"""The core's values as lines for people and fields for programs. Lines, the WebSocket and the routes share these."""

from collections.abc import Mapping, Sequence

from server.games.interface import Game
from server.games.match.results import NAME_OF_SIDE
from server.games.refusal import Refusal
from server.games.views import Text, View, seen_by
from server.play.events import Challenge, Stepped
from server.play.games import Snapshot
from server.store.ratings import Change
from server.store.talk import TalkLine


def shown(snapshot: Snapshot) -> Sequence[View]:
    views = [view for view in (*snapshot.views, snapshot.match, snapshot.result) if view is not None]
    if snapshot.match and snapshot.rating_changes:
        views.append(_rating_changes(snapshot.match.info.players, snapshot.rating_changes, "was then"))
    if snapshot.stalled:
        views.append(stalled(snapshot.stalled))
    return seen_by(snapshot.side, views)


def stalled(why: Refusal) -> View:
    return Text(f"The computer cannot move yet: {why}", stalled=why.reason)


def status_of(game: Game) -> Sequence[View]:
    return game.status()


def status(snapshot: Snapshot) -> Sequence[View]:
    game = snapshot.game
    return [Text(f"game: {game.number}", f"kind: {game.kind}", f"step: {game.step}"), *shown(snapshot)]


def step(stepped: Stepped, side: int | None) -> Sequence[View]:
    views, match = stepped.views, stepped.match
    if match:
        views = [*views, match]
    if stepped.result:
        views = [*views, stepped.result]
        if match and stepped.rating_changes:
            views.append(_rating_changes(match.info.players, stepped.rating_changes, "is now"))
    return views if side is None else seen_by(side, views)


def _rating_changes(players: Sequence[str], changes: Mapping[int, Change], when: str) -> View:
    lines = [f"{players[side]} {when} rated {new} ({new - old:+})." for side, (old, new) in changes.items()]
    return Text(*lines, rating_changes={NAME_OF_SIDE[side]: change._asdict() for side, change in changes.items()})


def begins(game: int) -> View:
    return Text(f"Game {game} begins.")


def in_front(game: int) -> View:
    return Text(f"Game {game} is in front.")


def set_aside(game: int) -> View:
    return Text(f"Game {game} is set aside. `load {game}` brings it back.", set_aside=game)


def clock_warning(game: int) -> View:
    return Text(f"warning: game {game} goes on without you, and so does its clock. `load {game}` returns to it")


def saved(game: int, name: str) -> View:
    if name:
        return Text(f"Game {game} is saved. `load {name}` brings it back.", name=name)
    return Text(f"Game {game} is saved, as it is at every step. `save NAME` names it.")


def talk_fields(said: TalkLine) -> dict[str, object]:
    return {**said._asdict(), "side": None if said.side is None else NAME_OF_SIDE[said.side]}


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


def exported(game: str | Refusal) -> str:
    """A damaged game leaves a line that readers of PGN skip."""
    return game if isinstance(game, str) else f"% {game}\n\n"
