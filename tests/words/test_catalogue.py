"""The catalogue finds every sentence, and each can be translated as it stands."""

import ast
from string import Formatter

from babel.messages import Catalog

from server.languages import load_language
from server.web.assets import translated
from server.words import joined, reading_in, tr, trc, trn
from tests.support.made_up import template
from tools.catalogue.compiling import ROOT, compile_into

# What only an operator or a programmer reads.
ENGLISH_ONLY = ("server/cli/", "server/lichess/", "server/http/")


def calls_of(*names):
    for path in [*ROOT.glob("server/**/*.py"), *ROOT.glob("client/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names:
                yield f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", node


def places_in(english):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(english) if name is not None}


def test_every_sentence_is_a_literal_that_is_given_its_places_and_every_refusal_has_a_sentence_and_a_reason():
    faults = []
    for where, call in calls_of("tr", "trn", "trc", "Refusal"):
        if call.func.id == "Refusal":
            has_reason = len(call.args) > 2 or any(keyword.arg == "reason" for keyword in call.keywords)
            if not where.startswith(ENGLISH_ONLY) and (
                isinstance(call.args[1], ast.Constant | ast.JoinedStr) or not has_reason
            ):
                faults.append(where)
        elif not all(isinstance(each, ast.Constant) for each in call.args):
            faults.append(where)
        elif (given := {keyword.arg for keyword in call.keywords}) and None not in given:
            faults += [where] * (not given & {name for name, _, _ in places_in(call.args[-1].value)})
    assert faults == []


def test_every_place_is_a_plain_name_and_no_sentence_is_a_piece():
    for message in template():
        for english in message.id if message.pluralizable else [message.id]:
            assert all(name.isidentifier() and not spec and not how for name, spec, how in places_in(english)), english
            assert english == english.strip(" ") or "\n" in english, message.locations


def test_a_language_has_its_own_plurals_order_and_meanings(tmp_path):
    polish = Catalog("pl")
    polish.add(
        ("{name} has {count} game", "{name} has {count} games"),
        ("{count} gra: {name}", "{count} gry: {name}", "{count} gier: {name}"),
    )
    polish.add("Draw", "Remis", context="result")
    compile_into(tmp_path, "pl", polish)
    counted = [trn("{name} has {count} game", "{name} has {count} games", name="{x}", count=n) for n in (1, 22, 112)]
    said = joined("; ", [*counted, trc("result", "Draw"), tr("Draw")])
    with reading_in(load_language("pl", tmp_path)):
        assert str(said) == "1 gra: {x}; 22 gry: {x}; 112 gier: {x}; Remis; Draw"
    assert str(said) == "{x} has 1 game; {x} has 22 games; {x} has 112 games; Draw; Draw"


def test_a_translation_stays_text_in_html():
    markup = '<p title="Hi">\n  Hi </p><b translate="no">Hi</b><i>$place</i>'
    safe = "&lt;&quot;&#36;x"
    assert (
        translated(markup, lambda _: '<"$x')
        == f'<p title="{safe}">\n  {safe} </p><b translate="no">Hi</b><i>$place</i>'
    )
