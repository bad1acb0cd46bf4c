"""Turning a translator's file into what the server reads. A build runs this, so it imports nothing of the server."""

import gettext
import json
import shutil
from collections import defaultdict
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.localedata import locale_identifiers
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import get_decimal_symbol

from tools.catalogue.faults import faults_of, forms_of, is_translated

DOMAIN = "adjourn"
ROOT = Path(__file__).parent.parent.parent
FOLDER = ROOT / "server" / "locale"

_STATIC = "server/web/static/"
_COUNTS_TABULATED = 200  # see static/common/words.js


class BrokenCatalogue(Exception):
    pass


def read(path: Path) -> Catalog:
    try:
        return read_po(path.read_text(encoding="utf-8-sig").split("\n"), abort_invalid=True)
    except (PoFileError, ValueError, UnknownLocaleError) as error:
        raise BrokenCatalogue(f"{path.name} cannot be read as a .po file in UTF-8: {error}") from None


def naming(path: Path, message: Message, fault: str) -> str:
    return f"{path.name}:{message.lineno or 1}: {forms_of(message.id)[0]!r}: {fault}"


def read_sound(path: Path) -> Catalog:
    """It may lack sentences, which then stay English."""
    catalogue = read(path)
    faults = [naming(path, each, fault) for each in _translated(catalogue) for fault in dict.fromkeys(faults_of(each))]
    if not all(0 <= form < catalogue.num_plurals for form in _plural_forms(path.name, catalogue)):
        faults.append(f"{path.name}: its Plural-Forms chooses a form that it does not have")
    if faults:
        raise BrokenCatalogue("\n".join(faults))
    return catalogue


def compile_all(folder: Path = FOLDER) -> None:
    catalogues = {path.stem: read_sound(path) for path in sorted(folder.glob("*.po"))}
    for compiled in folder.glob("*/scripts.json"):
        if compiled.parent.name not in catalogues:
            shutil.rmtree(compiled.parent)
    for code, catalogue in catalogues.items():
        compile_into(folder, code, catalogue)


def compile_into(folder: Path, code: str, catalogue: Catalog) -> None:
    """As `server/languages.py` reads it."""
    whole = Catalog(catalogue.locale, creation_date=catalogue.creation_date, revision_date=catalogue.revision_date)
    whole.mime_headers = [("Plural-Forms", catalogue.plural_forms)]
    scripts: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for message in _translated(catalogue):
        whole[message.id] = message
        english = forms_of(message.id)[0]
        for path, _ in message.locations:
            if path.startswith(_STATIC):
                key = f"{message.context}\x04{english}" if message.context else english
                scripts[path.removeprefix(_STATIC)][key] = forms_of(message.string)
    (folder / code / "LC_MESSAGES").mkdir(parents=True, exist_ok=True)
    with (folder / code / "LC_MESSAGES" / f"{DOMAIN}.mo").open("wb") as file:
        write_mo(file, whole)
    for_pages = {"scripts": scripts, "plurals": "".join(map(str, _plural_forms(code, catalogue)))}
    beside = for_pages | {"decimal_marks": _decimal_marks(code)}
    (folder / code / "scripts.json").write_text(json.dumps(beside, ensure_ascii=False), encoding="utf-8")


def _decimal_marks(code: str) -> dict[str, str]:
    """In each country where the language is spoken, and in each of its time zones, from CLDR."""
    spoken = [Locale.parse(each) for each in sorted(locale_identifiers()) if each.split("_")[0] == code.split("_")[0]]
    marks = {each.territory or "": get_decimal_symbol(each) for each in spoken}
    marks |= {zone: marks[country] for zone, country in get_global("zone_territories").items() if country in marks}
    return marks | {alias: marks[zone] for alias, zone in get_global("zone_aliases").items() if zone in marks}


def _translated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and is_translated(message)]


def _plural_forms(name: str, catalogue: Catalog) -> list[int]:
    try:
        return [*map(gettext.c2py(catalogue.plural_expr), range(_COUNTS_TABULATED))]
    except (ValueError, ZeroDivisionError) as error:
        raise BrokenCatalogue(f"{name}: its Plural-Forms cannot be read: {error}") from None
