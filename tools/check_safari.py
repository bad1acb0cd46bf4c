"""Fails if the pages use what Safari 15.4 lacks, which is the last for many schools' iPads.

`python -m tools.check_safari DATA`, where DATA is data.json of MDN's browser-compat-data. What is newer may stand
inside `@supports`, straight after an older value of the same property, or on a line with the comment `/* optional */`.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FLOOR = (15, 4)
STATIC = Path(__file__).parent.parent / "server/web/static"

# What MDN files under a name that does not occur in the source.
_NEWER_CSS = re.compile(r"\dcq(?:[whib]|min|max)\b|\dr?lh\b|content:[^;]*\s/\s|^\s*&|@media[^{]*[<>]")
_NEWER_JS = re.compile(r"\(\?<[=!]|\bstatic \{|\bwith \{ type:")
_CALL = re.compile(r"(?:\.|new |\b(?=[a-z]+[A-Z]))(\w+)\(")  # a bare word in small letters is a parameter
_SUPPORTS_BLOCK = re.compile(r"^( *)@supports .*?^\1\}", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"/\*(?! optional).*?\*/|^\s*//[^\n]*", re.DOTALL | re.MULTILINE)


def is_too_new(feature: Any) -> bool:
    if "__compat" not in feature:
        return False
    support = feature["__compat"]["support"]["safari"]
    for each in support if isinstance(support, list) else [support]:
        is_plain = not each.keys() & {"prefix", "alternative_name", "flags"}
        if is_plain and _by_the_floor(each["version_added"]) and not _by_the_floor(each.get("version_removed")):
            return False
    return True


def _by_the_floor(version: object) -> bool:
    numbers = re.findall(r"\d+", str(version))
    return bool(numbers) and tuple(map(int, numbers[:2])) <= FLOOR


def _features(tree: Any) -> Iterator[tuple[str, Any]]:
    for name, feature in tree.items():
        if name != "__compat":
            yield name.removesuffix("_static"), feature
            yield from _features(feature)


def _only_new(*trees: Any) -> set[str]:
    """The names that no older feature has too."""
    features = [each for tree in trees for each in _features(tree)]
    return {name for name, _ in features} - {name for name, feature in features if not is_too_new(feature)}


def _blanked(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def css_faults(text: str, css: Any) -> Iterator[tuple[int, str]]:
    functions, earlier = _only_new(css["types"]), ""
    for number, line in enumerate(_blanked(_blanked(text, _COMMENT), _SUPPORTS_BLOCK).splitlines(), 1):
        name, value = declaration.groups() if (declaration := re.match(r"\s+([a-z-]+): (.*)", line)) else ("", "")
        known = css["properties"].get(name, {})
        found = [name] if is_too_new(known) and f"-webkit-{name}" != earlier else []
        found += [word for word in re.findall(r"[a-z-]+", value) if is_too_new(known.get(word, {}))]
        found += [word for word in re.findall(r"([a-z-]+)\(", line) if word in functions]
        found += [word for word in re.findall(r":([a-z-]+)", line) if is_too_new(css["selectors"].get(word, {}))]
        found += [word for word in re.findall(r"@([a-z-]+)", line) if is_too_new(css["at-rules"].get(word, {}))]
        has_fallback = name and name == earlier and "var(" not in value  # with that, even an unknown value wins
        if not ("/* optional" in line or has_fallback or name.startswith("-webkit-")):
            yield from ((number, each) for each in [*found, *_NEWER_CSS.findall(line)])
        earlier = name or earlier * (not line.endswith("}"))


def js_faults(text: str, too_new: set[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(_blanked(text, _COMMENT).splitlines(), 1):
        called = [name for name in _CALL.findall(line) if name in too_new]
        if "/* optional" not in line:
            yield from ((number, each) for each in [*called, *_NEWER_JS.findall(line)])


def faults(data: Any, folder: Path) -> Iterator[str]:
    scripts = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.js")}
    defined = r"(?:function|class|const|let|async|^) *(\w+)(?:\(.*\) \{$| = | \{$|\($)|(\w+)[:,]"
    our_own = {"".join(names) for text in scripts.values() for names in re.findall(defined, text, re.MULTILINE)}
    too_new = _only_new(data["api"], data["javascript"]["builtins"]) - our_own
    found = {path: js_faults(text, too_new) for path, text in scripts.items()}
    found |= {path: css_faults(path.read_text(encoding="utf-8"), data["css"]) for path in folder.rglob("*.css")}
    for path, each in found.items():
        yield from (f"{path.relative_to(folder)}:{line}: Safari 15.4 lacks {what}" for line, what in each)


if __name__ == "__main__":
    sys.exit("\n".join(faults(json.loads(Path(sys.argv[1]).read_bytes()), STATIC)) or None)
