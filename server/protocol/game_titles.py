"""What lists call a game and its result, worded from stored facts. A game author's own words fall through."""

import json
from collections.abc import Sequence

from server.games.match.results import NAME_OF_SIDE, SENTENCES, Ending, ending_words
from server.games.match.terms import STANDARD, VARIANT_NAMES, Terms, read_words
from server.store.game_facts import StoredResult, Summary
from server.words import Sentence, Words, tr, trn

_MOST_CARS_NAMED = 6


def title_words(game: Summary, side: int | None = None) -> tuple[Words, Sequence[Words]]:
    """Its heading, as that side sees it, and what else sets it apart."""
    heading, *details = _two_sides(game, side) if len(game.players) == len(NAME_OF_SIDE) else _alone(game)
    return heading or "", [each for each in details if each]


def reason_words(result: StoredResult) -> Words:
    if result.wording:
        return Sentence(*json.loads(result.wording))
    if result.ending in SENTENCES and result.ending != Ending.ON_THE_BOARD:
        return ending_words(result.ending, {"1-0": 0, "0-1": 1}.get(result.outcome), result.outcome)
    return str(result) if result.outcome.isalpha() else result.reason  # as in "finished" and "with b ahead"


def _two_sides(game: Summary, side: int | None) -> Sequence[Words | None]:
    facts, match = game.facts, game.setup.get("match", {})
    names = [
        tr("{name} (bot)", name=name) if seat in match.get("bots", ()) else name
        for seat, name in enumerate(game.players)
    ]
    heading = tr("{white} – {black}", white=names[0], black=names[1])
    if facts.is_imported and facts.event_tag and set(game.players) == {"?"}:  # as in a study's chapter
        return facts.event_tag, tr("imported")
    if facts.is_imported:
        return heading, facts.event_tag, tr("imported")
    if computer := match.get("computer"):
        heading = tr("Against the computer, level {level}", level=computer["level"])
    elif side is not None:
        heading = tr("Against {name}", name=names[1 - side])
    clock = read_words(facts.time_control or "", game.kind, {}).clock
    terms = Terms(
        game.kind, clock, None, facts.is_rated, facts.variant or STANDARD, "set" if facts.has_position else None
    )
    event = match.get("tournament")
    place = tr("{tournament}, round {round}", tournament=event["name"], round=event["round"]) if event else None
    return heading, terms.words, place


def _alone(game: Summary) -> Sequence[Words | None]:
    match game.kind, game.setup:
        case "chess", {"rules": rules}:
            return tr("Chess, both sides"), VARIANT_NAMES.get((game.kind, rules))
        case "mini", {"variant": name}:
            return tr("Mini-game, both sides"), VARIANT_NAMES.get((game.kind, name))
        case "sokoban", {"pack": pack, "level": level}:
            return tr("Sokoban: {pack}", pack=pack), tr("from level {level}", level=level) if level > 1 else None
        case "puzzle", {"mistakes_in": number}:
            return [tr("Your mistakes in game {game}", game=number)]
        case "puzzle", {"pack": pack, "puzzle": first}:
            return tr("Puzzles: {pack}", pack=pack), tr("from puzzle {number}", number=first) if first > 1 else None
        case "learn", {"exercise": first}:
            return tr("Learn chess"), tr("from exercise {number}", number=first) if first > 1 else None
        case "demo", _:
            return [*([] if game.title in ("", game.kind) else [game.title]), tr("Teacher's board")]
        case "race", {"cars": cars, "draws": draws}:
            named = ", ".join(cars[:_MOST_CARS_NAMED]) + "…" * (len(cars) > _MOST_CARS_NAMED)
            return tr("Race: {cars}", cars=named), trn("{rounds} round", "{rounds} rounds", rounds=len(draws))
    return game.title, game.kind
