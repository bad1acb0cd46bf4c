"""A solo game's result is a whole phrase for a translator, and an outcome and a reason for programs."""

from server.games.views import Result, Style
from server.words import reading_in, trn
from tests.support.made_up import english_in, made_up_language

PHRASE = trn("ended with {n} stage cleared", "ended with {n} stages cleared", n=1)


def test_english_says_the_outcome_once():
    result = Result.of("ended", PHRASE)
    assert str(result) == str(result.words) == "ended with 1 stage cleared"
    assert result.lines(Style.PLAIN) == ("result: ended with 1 stage cleared",)
    assert result.fields() == {"result": "ended", "reason": "with 1 stage cleared"}


def test_another_language_has_the_outcome_and_then_the_whole_phrase(tmp_path):
    with reading_in(made_up_language(tmp_path)):
        result, phrase = Result.of("ended", PHRASE), str(PHRASE)
        assert not english_in(phrase)
        assert result.lines(Style.PLAIN) == (f"result: ended {phrase}",)
        assert str(result) == "ended with 1 stage cleared"
