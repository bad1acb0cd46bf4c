"""What the catalogues that ship say, so that no test repeats a translation."""

import re

from server.languages import Languages, shipped
from server.words import Sentence, reading_in

HANGUL = re.compile("[가-힣]")


def in_language(code, english, /, **values):
    with reading_in(Languages(shipped()).find(code)):
        said = str(Sentence(english, values))
    assert code == "en" or said != english.format_map(values), f"{english!r} is not translated"
    return said
