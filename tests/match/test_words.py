"""Results are stored in English, whatever language they are read in."""

from gettext import NullTranslations

import msgspec
import pytest

from server.games.actions import ClaimWin, Resign
from server.games.chess.endings import on_points
from server.games.chess.match import ChessMatch
from server.games.match.match import Context
from server.games.match.results import RULINGS, Ending, MatchResult, ending_words, lost, spared, won
from server.games.views import Style
from server.words import Language, reading_in
from tests.match.boards import act, match_of


class Marked(NullTranslations):
    def gettext(self, message):
        return f"<{message}>"


MARKED = Language("xx", Marked())


@pytest.mark.parametrize(
    ("make", "stored"),
    [
        (lambda: lost(0, Ending.ABANDONMENT), "0-1 Black wins as White left the game"),
        (lambda: spared(1, Ending.TIME, "mate"), "1/2-1/2 Draw as Black ran out of time and White cannot mate"),
        (lambda: spared(0, Ending.RESIGNATION, "win"), "1/2-1/2 Draw as White resigned and Black cannot win"),
        (lambda: on_points(2.5, 3), "0-1 Black wins on points, 3 to 2.5"),
        (lambda: RULINGS["void"], "* Void by an organiser's ruling"),
        (lambda: act(match_of(moves="e4 e5"), Resign()), "0-1 Black wins by resignation"),
    ],
)
def test_a_result_is_stored_in_english_and_translated_on_any_server(make, stored):
    outcome, _, reason = stored.partition(" ")
    with reading_in(MARKED):
        result = msgspec.json.decode(msgspec.json.encode(make()), type=MatchResult)
        assert (str(result), result.lines(Style.PLAIN)) == (stored, (f"result: {outcome} <{reason}>",))


def test_a_game_authors_plain_words_are_shown_as_they_are():
    with reading_in(MARKED):
        assert won(1, "with {four} in a row").words == "Black wins with {four} in a row"
        assert spared(0, Ending.RESIGNATION, "score").words == "Draw as White resigned and Black cannot score"


@pytest.mark.parametrize(
    ("ending", "winner", "outcome", "words"),
    [
        ("checkmate", 1, "0-1", "Black wins by checkmate"),
        ("four-in-a-row", 0, "1-0", "White wins"),
        ("ruling", None, "1/2-1/2", "Draw by an organiser's ruling"),
        ("ruling", None, "*", "Void by an organiser's ruling"),
        ("forfeit", None, "*", "Both sides forfeit"),
        ("recorded", None, "*", "No result"),
    ],
)
def test_a_list_words_an_ending_without_its_game(ending, winner, outcome, words):
    assert str(ending_words(ending, winner, outcome)) == words


def test_terms_are_translated_but_not_in_a_title():
    terms = ChessMatch.read_terms("5+3 960")
    with reading_in(MARKED):
        assert (str(terms.words), terms.title(["ann", "bob"])) == ("5+3, <Chess960>", "ann - bob, 5+3, 960 rules")


@pytest.mark.parametrize(("only_a_draw", "step"), [(False, "forfeit 1"), (True, "abandon 1")])
def test_abandonment_keeps_its_stored_spelling(only_a_draw, step):
    assert match_of(moves="e4 e5").apply(ClaimWin(only_a_draw), Context(0)).step == step
