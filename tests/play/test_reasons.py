"""The core's refusals: each reason is given what its sentences need, and keeps typed commands for its advice."""

import ast
from pathlib import Path
from string import Formatter

import server
from server.play.reasons import Reason

SOURCE = Path(server.__file__).parent


def calls_in(folder):
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in folder.rglob("*.py")]
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]


def places_of(reason):
    sentences = [each.plural or each.english for each in (reason.message, reason._advice) if each]
    return {name for each in sentences for _, name, _, _ in Formatter().parse(each) if name}


def test_each_reason_is_given_the_facts_that_its_sentences_need():
    checked = set()
    for call in calls_in(SOURCE):
        match ast.unparse(call.func).split("."):
            case ["Reason", name, "refusal"]:
                checked.add(reason := Reason[name])
                assert {keyword.arg for keyword in call.keywords} >= places_of(reason), reason
    assert len(checked) > 100


def test_only_the_advice_names_commands_since_pages_show_the_message():
    assert [reason for reason in Reason if "`" in reason.message.english] == []


def test_a_fact_is_whole_for_programs_and_short_and_harmless_in_the_sentence():
    refusal = Reason.NO_OWN_GAME.refusal(wanted=(wanted := "\x1b[2J{x}" + "a" * 500))
    assert (refusal.code, refusal.reason, refusal.facts) == ("no-game", "no-own-game", {"wanted": wanted})
    assert str(refusal) == f'You have no game "{{x}}{"a" * 97}...". `games all` lists yours.'
