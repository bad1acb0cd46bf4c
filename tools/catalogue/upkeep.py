"""Keeping a translator's file in step with the source."""

import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from server.words import OWN_NAME
from tools.catalogue.compiling import DOMAIN, naming, read, read_sound
from tools.catalogue.faults import forms_of, is_translated


def update(path: Path, template: Catalog) -> int:
    """Starts the file if there is none. Returns how many sentences are left to translate."""
    if path.exists():
        catalogue = read(path)
    else:
        catalogue = Catalog(
            path.stem, DOMAIN, "# Adjourn's sentences. See docs/translating.md.", "Adjourn", fuzzy=False
        )
    # A sentence that was reworded keeps its old translation, marked as one that needs work.
    catalogue.update(template, update_creation_date=False)
    if (name := catalogue.get(OWN_NAME.english, OWN_NAME.context)) and not name.string and catalogue.locale:
        name.string = str(catalogue.locale.display_name).title()  # so that it can be chosen from the first day
    write(path, catalogue)
    return sum(not is_translated(message) for message in catalogue if message.id)


def write(path: Path, catalogue: Catalog) -> None:
    text = io.BytesIO()
    write_po(text, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    path.write_bytes(text.getvalue().rstrip() + b"\n")


def gaps(path: Path, template: Catalog) -> Iterator[str]:
    """What keeps a sound catalogue from being whole."""
    catalogue = read_sound(path)
    for wanted in template:
        if not wanted.id:
            continue
        found = catalogue.get(wanted.id, wanted.context)
        if found is None or forms_of(found.id) != forms_of(wanted.id):
            yield naming(path, wanted, "it is missing")
        elif not is_translated(found):
            yield naming(path, found, "it is marked as needing work" if found.fuzzy else "it is not translated")
        elif {name for name, _ in found.locations} != {name for name, _ in wanted.locations}:
            yield naming(path, found, "it has moved to another file")  # which decides the pages that get it
    for found in catalogue:
        if found.id and template.get(found.id, found.context) is None:
            yield naming(path, found, "it is no longer said")
