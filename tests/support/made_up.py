"""A made-up language: English, a third longer and with every letter accented. What is left plain was not translated."""

import re
from functools import cache

from server.languages import load_language
from tools.catalogue.compiling import compile_into
from tools.catalogue.extraction import extract

_ACCENTED = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "áƀçðéƒĝĥíĵķļɱñóþɋŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞɊŔŠŢÚṼŴẊÝŽ"
)
_KEPT = re.compile(r"(\{\w+\}|`[^`]*`)")  # places, and commands to type
_WORD = re.compile(r"(?<![\w/.:#-])[A-Za-z][a-z]{2,}(?![\w/:-])")

template = cache(extract)


def made_up(english):
    parts = _KEPT.split(english)
    parts[::2] = [re.sub("[áéíóú]", r"\g<0>\g<0>", part.translate(_ACCENTED)) for part in parts[::2]]
    return "".join(parts)


def made_up_language(folder):
    catalogue = template()
    for message in catalogue:
        if message.id:
            message.string = tuple(map(made_up, message.id)) if message.pluralizable else made_up(message.id)
    compile_into(folder, "xx", catalogue)
    return load_language("xx", folder)


def english_in(text):
    """The plain words, but for commands to type, keys such as `result:`, and addresses."""
    return set(_WORD.findall(re.sub(r"`[^`]*`", "", text)))
