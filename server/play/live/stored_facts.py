"""A game's terms and result, as they are stored for lists."""

import json

from server.games.interface import Game
from server.games.match.match import Match
from server.games.match.results import MatchResult
from server.games.views import Result
from server.store.game_facts import Facts, StoredResult


def stored_facts(game: Game) -> Facts:
    if not isinstance(game, Match):
        return Facts()
    terms = game.info.terms
    return Facts(False, terms.variant, str(terms.clock) if terms.clock else None, terms.rated, bool(terms.position))


def stored_result(result: Result) -> StoredResult:
    ending = str(result.ending) if isinstance(result, MatchResult) else None
    says_more = result.sentence and (ending is None or result.sentence[1])
    return StoredResult(result.outcome, result.reason, ending, json.dumps(result.sentence) if says_more else None)
