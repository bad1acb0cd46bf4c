"""The languages that ship, as `tools/catalogue` compiles them, and finding one by its code."""

import gettext
import json
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from server.words import ENGLISH, Language

FOLDER = Path(__file__).parent / "locale"


def load_language(code: str, folder: Path = FOLDER) -> Language:
    for_pages = json.loads((folder / code / "scripts.json").read_bytes())
    with (folder / code / "LC_MESSAGES" / "adjourn.mo").open("rb") as file:
        return Language(code.replace("_", "-"), gettext.GNUTranslations(file), **for_pages)


@cache
def shipped() -> Sequence[Language]:
    return [ENGLISH, *(load_language(path.parent.name) for path in sorted(FOLDER.glob("*/scripts.json")))]


class Languages:
    """Those that a server speaks."""

    def __init__(self, languages: Sequence[Language], default: Language | None = None) -> None:
        self.all = languages
        self.default = default or languages[0]
        self._by_code = {each.code.lower(): each for each in languages}

    def __str__(self) -> str:
        return ", ".join(f"{each.code} ({each.name})" for each in self.all)

    def find(self, code: str | None) -> Language | None:
        """`es-MX` finds `es`, and `pt` finds `pt-BR`, if there is none closer."""
        if not code:
            return None
        if exact := self._by_code.get(code := code.lower().replace("_", "-")):
            return exact
        main = code.partition("-")[0]
        return next((each for each in self.all if each.code.partition("-")[0] == main), None)

    def named(self, text: str) -> Language | None:
        """By its code, or by its own name for itself."""
        return self.find(text) or next((each for each in self.all if _plain(each.name) == _plain(text)), None)

    def with_script_of(self, text: str) -> Language | None:
        """One that is written in these letters, unless they are Latin, which too many languages share."""
        scripts = {_script(letter) for letter in text[:100] if letter.isalpha()} - {"LATIN"}
        return next((each for each in self.all if _script(each.name[0]) in scripts), None) if scripts else None


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _plain(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(each))
