"""The core says why as a value, and the console has the words."""

import ast
from string import Formatter

from bench.processes import ROOT
from server.console.refusals import MESSAGES
from server.play.denials import Why


def calls_in(folder):
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / folder).rglob("*.py")]
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]


def test_each_reason_has_words_and_is_given_the_facts_that_they_need():
    assert set(MESSAGES) == set(Why)
    checked = set()
    for call in calls_in("server"):
        if ast.unparse(call.func).endswith(("Denial", ".busy")) and ast.unparse(call.args[0]).startswith("Why."):
            checked.add(why := Why[call.args[0].attr])
            needed = {name for _, name, _, _ in Formatter().parse(MESSAGES[why]) if name}
            assert {keyword.arg for keyword in call.keywords} == needed, why
    assert len(checked) > 40


def test_the_core_words_no_refusal_and_no_view():
    assert not {ast.unparse(call.func) for call in calls_in("server/play")} & {"Refusal", "Text"}
