"""Finding every sentence in the source."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from server.web.assets import translated
from tools.catalogue.compiling import DOMAIN, ROOT

_SOURCES = ("server/**/*.py", "client/*.py", "tools/windows/*.py", "server/web/static/**/*.js", "server/web/pages/*")
_KEYWORDS: Mapping[str, Any] = {"tr": (1,), "trn": (1, 2), "trc": ((1, "c"), 2)}


def extract() -> Catalog:
    """A sentence's locations are files with no lines, so that a catalogue changes only when its sentences do."""
    catalogue = Catalog(project="Adjourn", domain=DOMAIN)
    for path in sorted(path for pattern in _SOURCES for path in ROOT.glob(pattern)):
        for _, english, context in sorted(_sentences_in(path), key=lambda found: found[0]):
            added = catalogue.add(english, locations=[(path.relative_to(ROOT).as_posix(), 0)], context=context)
            added.flags = {"python-brace-format"} if "{" in str(english) else set()  # so that editors check the places
    return catalogue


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
