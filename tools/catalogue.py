"""The one catalogue of all that is said over telnet, by the client and on the pages.

`python -m tools.catalogue` writes its template to build/adjourn.pot, and compiles each server/locale/CODE.po.
"""

import ast
import gettext
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from server.languages import DOMAIN, FOLDER
from server.web.assets import translated

ROOT = Path(__file__).parent.parent
_PAGES, _STATIC = ROOT / "server/web/pages", ROOT / "server/web/static"
_IMPORT = re.compile(r'(?:from |import\(?\s*)"(\.[^"]+\.js)"')
_KEYWORDS: Mapping[str, Any] = {"tr": (1,), "trn": (1, 2), "trc": ((1, "c"), 2)}
_COUNTS_TABULATED = 200  # see static/common/words.js


def extract() -> Catalog:
    catalogue = Catalog(project="Adjourn", domain=DOMAIN)
    sources = [*ROOT.glob("server/**/*.py"), *ROOT.glob("client/*.py"), *_STATIC.rglob("*.js"), *_PAGES.iterdir()]
    for path in sorted(sources):
        for line, english, context in _sentences_in(path):
            place = (path.relative_to(ROOT).as_posix(), line)
            added = catalogue.add(english, locations=[place], context=context)
            added.flags = {"python-brace-format"} if "{" in str(english) else set()  # so that editors check the places
    return catalogue


def compile_into(folder: Path, code: str, catalogue: Catalog) -> None:
    """As `load_language` reads it."""
    (folder / code / "LC_MESSAGES").mkdir(parents=True, exist_ok=True)
    with (folder / code / "LC_MESSAGES" / f"{DOMAIN}.mo").open("wb") as file:
        write_mo(file, catalogue)
    form_for = gettext.c2py(catalogue.plural_expr)
    plurals = "".join(str(form_for(count)) for count in range(_COUNTS_TABULATED))
    pages = {}
    for main in _STATIC.glob("*/main.js"):
        scripts = {path.relative_to(ROOT).as_posix() for path in _imported_by(main, set())}
        used = [each for each in catalogue if any(path in scripts for path, _ in each.locations)]
        sentences = {_key(each): _forms(each.string) for each in used if all(_forms(each.string)) and not each.fuzzy}
        pages[main.parent.name] = {"sentences": sentences, "plurals": plurals}
    (folder / code / "pages.json").write_text(json.dumps(pages, ensure_ascii=False), encoding="utf-8")


def _sentences_in(path: Path) -> Iterator[tuple[int, str | tuple[str, ...], str | None]]:
    if path.suffix == ".html":
        found: dict[str, str] = {}
        translated(path.read_text(encoding="utf-8"), lambda english: found.setdefault(english, english))
        yield from ((0, english, None) for english in found)
        return
    if path.suffix == ".js":
        options = {"template_string": True, "parse_template_string": True, "jsx": False}
        for line, english, _, context in extract_from_file("javascript", path, _KEYWORDS, options=options):
            yield line, english, context
        return
    # Before Python 3.12 Babel's own reader does not look inside an f-string, where lines are laid out.
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _KEYWORDS:
            texts = tuple(map(ast.literal_eval, node.args))
            yield (
                node.lineno,
                texts if node.func.id == "trn" else texts[-1],
                texts[0] if node.func.id == "trc" else None,
            )


def _imported_by(script: Path, seen: set[Path]) -> set[Path]:
    """With itself, and all that they import."""
    if script not in seen:
        seen.add(script)
        for name in _IMPORT.findall(script.read_text(encoding="utf-8")):
            _imported_by((script.parent / name).resolve(), seen)
    return seen


def _key(message: Message) -> str:
    english = _forms(message.id)[0]
    return f"{message.context}\x04{english}" if message.context else english


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if isinstance(text, str | None) else [*text]


def main() -> None:
    (ROOT / "build").mkdir(exist_ok=True)
    with (ROOT / "build" / f"{DOMAIN}.pot").open("wb") as file:
        write_po(file, template := extract())
    for path in FOLDER.glob("*.po"):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(template, no_fuzzy_matching=True)
        compile_into(FOLDER, path.stem, catalogue)


if __name__ == "__main__":
    main()
