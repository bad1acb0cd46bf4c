"""Lists of games as lines for people and fields for programs."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from server.games.match.results import NAME_OF_SIDE
from server.games.text import counted
from server.games.views import Text, View
from server.play.library import RunningPage
from server.store.listings import ListedGame, RunningGame
from server.store.pauses import ADJOURNED, ORGANISER

# What a list tells of a game's setup, so that a page can word its title. The rest may be a game's secret.
_LISTED_FACTS = {"chess": ("rules",), "sokoban": ("pack", "level"), "race": ("cars",), "puzzle": ("pack", "puzzle")}
_PAUSES: Mapping[str | None, str] = {ADJOURNED: "adjourned", ORGANISER: "paused by an organiser"}


def own_games(games: Sequence[ListedGame], more: bool, front: int | None, *, finished_too: bool = False) -> View:
    which = "games" if finished_too else "unfinished games"
    heading = f"Your {which}; `load NUMBER` brings one to the front:" if games else f"You have no {which}."
    return _page(heading, games, more, front, "games all" if finished_too else "games")


def found_games(games: Sequence[ListedGame], more: bool, front: int | None, filters: str) -> View:
    heading = (
        "Your games that match; `load NUMBER` brings one to the front:" if games else "None of your games matches."
    )
    return _page(heading, games, more, front, f"games {filters}")


def running_games(page: RunningPage) -> View:
    games, more, left_out = page
    lines = ["Games between two; `watch NUMBER` follows one:" if games else "No game between two players is running."]
    lines += [f"  {game.number}  {game.title}{f', {_PAUSES[game.paused]}' if game.paused else ''}" for game in games]
    lines += [f"{name} has more games, which `player {name}` lists." for name in left_out]
    if more:
        lines.append(f"`watch before {games[-1].number}` lists older ones.")
    return Text(*lines, running_games=[*map(_shared_fields, games)], more=more, left_out=left_out)


def _page(heading: str, games: Sequence[ListedGame], more: bool, front: int | None, command: str) -> View:
    lines = [heading, *(_line(game, game.number == front) for game in games)]
    if more:
        lines.append(f"`{command} before {games[-1].number}` lists older ones.")
    return Text(*lines, games=[*map(_own_fields, games)], more=more)


def _line(game: ListedGame, is_in_front: bool) -> str:
    parts = [
        game.name and f'"{game.name}"',
        f"{game.kind} ({game.title})",
        game.steps is not None and counted(game.steps, "step"),
        _PAUSES.get(game.paused)
        or (game.my_turn is not None and ("your turn" if game.my_turn else "waiting for the other side")),
        f"begun {datetime.fromtimestamp(game.started_ms / 1000, UTC):%Y-%m-%d}",
        game.result,
        is_in_front and "in front",
    ]
    return f"  {game.number}  {', '.join(str(part) for part in parts if part)}"


def _own_fields(game: ListedGame) -> dict[str, object]:
    outcome, reason = game.outcome_and_reason or (None, None)
    return {
        **_shared_fields(game),
        "name": game.name,
        "steps": game.steps,
        "started_ms": game.started_ms,
        "result": game.result,
        "outcome": outcome,
        "reason": reason,
        "my_turn": game.my_turn,
        "side": None if game.side is None else NAME_OF_SIDE[game.side],
        "imported": game.setup is None,
        "event": _event(game) if game.setup is None else None,
        "date": game.date_tag,
    }


def _event(imported: ListedGame) -> str | None:
    """From its title, which is `WHITE - BLACK[, EVENT][, DATE], imported`."""
    rest = imported.title.removeprefix(" - ".join(imported.players)).removesuffix(", imported")
    if imported.date_tag:
        rest = rest.removesuffix(f", {imported.date_tag.replace('.??', '')}")
    return rest.removeprefix(", ") or None


def _shared_fields(game: ListedGame | RunningGame) -> dict[str, object]:
    return {
        "number": game.number,
        "kind": game.kind,
        "title": game.title,
        "paused": game.paused,
        "players": game.players,
        "setup": _listed_setup(game.kind, game.setup) if game.setup else {},
    }


def _listed_setup(kind: str, setup: Mapping[str, Any]) -> dict[str, object]:
    facts = {name: setup.get(name) for name in _LISTED_FACTS.get(kind, ())}
    if match := setup.get("match"):
        words = match["terms"].split()
        facts["clock"] = next((word for word in words if "+" in word), None)
        facts["rated"] = "rated" in words
        facts["bots"] = [NAME_OF_SIDE[side] for side in match.get("bots", ())]
        facts["computer"] = match.get("computer", {}).get("level")
    return facts
