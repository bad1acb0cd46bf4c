"""A translator's file: starting one, keeping it whole, and what may not be built."""

import shutil
import subprocess
import sys

import pytest
from babel.messages import Catalog

from server.languages import load_language
from server.words import reading_in, tr, trn
from tests.programs import require
from tools.catalogue.compiling import FOLDER, ROOT, BrokenCatalogue, compile_all, read
from tools.catalogue.extraction import extract
from tools.catalogue.upkeep import gaps, update, write

MOVES, HELP = ("{name} made one move.", "{name} made {count} moves."), "`help` explains {game}."


def template(*more):
    made = Catalog()
    for english in (MOVES, HELP, *more):
        made.add(english, locations=[("server/web/static/chess/main.js", 0)])
    return made


def french(folder, translations):
    update(path := folder / "fr.po", template())
    catalogue = read(path)
    for english, text in translations.items():
        catalogue[english].string = text
    write(path, catalogue)
    return path


WHOLE = {MOVES: ("{name} a joué un coup.", "{name} a joué {count} coups.", "{name} a joué {count} coups.")}
WHOLE[HELP] = "{game} : voir `help`."


def test_a_new_language_is_one_file_and_what_it_lacks_stays_english(tmp_path):
    path = french(tmp_path, {MOVES: WHOLE[MOVES]})
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))  # as Notepad saves it
    compile_all(tmp_path)
    with reading_in(language := load_language("fr", tmp_path)):
        assert str(trn(*MOVES, name="Zoé", count=2)) == "Zoé a joué 2 coups."
        assert str(tr(HELP, game="chess")) == "`help` explains chess."
    assert [*language.scripts["chess/main.js"]] == [MOVES[0]]
    path.unlink()
    compile_all(tmp_path)
    assert [*tmp_path.iterdir()] == []


@pytest.mark.slow
def test_a_new_file_has_every_sentence_and_its_languages_own_name(tmp_path):
    update(tmp_path / "pt_BR.po", everything := extract())
    compile_all(tmp_path)
    language = load_language("pt_BR", tmp_path)
    assert (language.code, language.name) == ("pt-BR", "Português (Brasil)")
    assert len([*gaps(tmp_path / "pt_BR.po", everything)]) == len(everything) - 1


def test_a_missing_stale_or_reworded_sentence_is_a_gap_and_is_not_shown(tmp_path):
    path = french(tmp_path, WHOLE)
    assert [*gaps(path, template())] == []
    reworded = template("Check!")
    reworded.delete(HELP)
    reworded.add(new := "`help` explains the {game}.")
    assert [gap.rpartition(": ")[2] for gap in gaps(path, reworded)] == [*["it is missing"] * 2, "it is no longer said"]
    assert update(path, reworded) == 2 and read(path)[new].string == WHOLE[HELP]
    assert [gap.rpartition(" ")[2] for gap in gaps(path, reworded)] == ["translated", "work"]
    compile_all(tmp_path)
    assert load_language("fr", tmp_path).catalogue.gettext(new) == new


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{jeu} : voir `help`.", "placeholders"),
        ("Voir `help`.", "placeholders"),
        ("{game.__class__} `help`", "placeholders"),
        ("{game!r} `help`", "placeholders"),
        ("{{game}} {game} `help`", "placeholders"),
        ("{game} } `help`", "placeholders"),
        ("{game} : voir `aide`.", "what is typed"),
        ("{game}\x1b[2J `help`", "control character"),
        ("{game} `help`\rok", "control character"),
        ("{game} `help`\nok chess", "as many lines"),
        ("error: {game} `help`", "last line"),
        ("* {game} `help`", "event"),
        ("? {game} `help`", "last line"),
    ],
)
def test_a_translation_that_could_mislead_is_named_and_nothing_is_compiled(tmp_path, text, cause):
    path = french(tmp_path, WHOLE | {HELP: text})
    with pytest.raises(BrokenCatalogue, match=rf"fr\.po:\d+: '`help` explains {{game}}\.': .*{cause}"):
        compile_all(tmp_path)
    assert [*tmp_path.iterdir()] == [path]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"msgstr[1]", b"msgstring", "cannot be read as a .po"),
        ("é".encode(), b"\xe9", "UTF-8"),
        (b"? 0", b"? 7", "Plural-Forms"),
        (b'[2] "{name} a jou\xc3\xa9 {count}', b'[2] "{name} a jou\xc3\xa9 des', "placeholders"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, cause):
    path = french(tmp_path, WHOLE)
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(BrokenCatalogue, match=cause):
        compile_all(tmp_path)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.po")), ids=lambda path: path.name)
def test_gettexts_own_checker_accepts_each_file_as_poedit_would(path, tmp_path):
    done = subprocess.run([require("msgfmt"), "--check", "-o", tmp_path / "x.mo", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_a_broken_catalogue_cannot_be_built_into_the_package(tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    (folder := tmp_path / "server/locale").mkdir(parents=True)
    french(folder, WHOLE | {HELP: "{jeu} `help`"})
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    done = subprocess.run(build, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "fr.po:" in done.stderr and not [*tmp_path.rglob("*.whl")]
