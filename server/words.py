"""Sentences that are written in English where they are used, and worded at the edge in their reader's language.

`tr` and its kin only note a sentence and its values, so they work anywhere: in a constant, in the rules, on a worker.
`str` words one, in English unless `reading_in` says otherwise. So keep a sentence as it is until it is sent.
"""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from gettext import NullTranslations


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # as in HTML, such as `ko` or `pt-BR`
    catalogue: NullTranslations
    scripts: Mapping[str, Mapping[str, list[str]]] = field(default_factory=dict)  # the sentences of each page script
    plurals: str = ""  # see static/common/words.js
    # By country or time zone, such as `MX` or `America/Lima`. The usual one is under "".
    decimal_marks: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def name(self) -> str:
        with reading_in(self):
            return str(OWN_NAME)

    @cached_property
    def piece_letters(self) -> Mapping[str, str]:
        """Those that differ from English, each with the English one."""
        letters = trc("the letters of king, queen, rook, bishop and knight in your chess books", "K Q R B N")
        with reading_in(self):
            pairs = zip(str(letters).split(), letters.english.split(), strict=False)
        return {own: english for own, english in pairs if own != english}


ENGLISH = Language("en", NullTranslations())

_reader = ContextVar("reader", default=ENGLISH)
readers_language = _reader.get


class reading_in:
    """Never wait inside this: tasks that are started there would inherit the language."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __enter__(self) -> None:
        self._token = _reader.set(self._language)

    def __exit__(self, *_: object) -> None:
        _reader.reset(self._token)


class Sentence:
    __slots__ = ("context", "english", "plural", "values")

    def __init__(self, english: str, values: Mapping[str, object], plural: str = "", context: str = "") -> None:
        self.english = english
        self.values = values
        self.plural = plural
        self.context = context

    def __str__(self) -> str:
        catalogue = readers_language().catalogue
        if self.plural:
            count = next(value for value in self.values.values() if type(value) is int)
            template = catalogue.ngettext(self.english, self.plural, count)
        elif self.context:
            template = catalogue.pgettext(self.context, self.english)
        else:
            template = catalogue.gettext(self.english)
        return template.format_map(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and all(
            getattr(self, name) == getattr(other, name) for name in Sentence.__slots__
        )

    def __hash__(self) -> int:
        return hash((self.english, *self.values.values()))

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def filled(self, **values: object) -> "Sentence":
        """For one that stands in a table, where its values are not yet known."""
        return Sentence(self.english, {**self.values, **values}, self.plural, self.context)


class _Joined(Sentence):
    __slots__ = ()

    def __str__(self) -> str:
        return self.english.format_map(self.values)


Words = str | Sentence  # a plain string is shown as it is: a name, notation, or a game author's own text


def tr(english: str, /, **values: object) -> Sentence:
    """A whole sentence, or a whole label, with a named place such as `{game}` for each value."""
    return Sentence(english, values)


def trn(singular: str, plural: str, /, **values: object) -> Sentence:
    """The first value that is a whole number chooses the form."""
    return Sentence(singular, values, plural)


def trc(context: str, english: str, /, **values: object) -> Sentence:
    """For English that has two meanings, such as "Draw". `context` tells a translator which."""
    return Sentence(english, values, context=context)


OWN_NAME = trc("the name of your own language, as it calls itself", "English")


def joined(separator: str, parts: Iterable[Words]) -> Sentence:
    """Sentences in a row, or the items of a list. Never pieces of one sentence."""
    values = {f"part{index}": part for index, part in enumerate(parts)}
    return _Joined(separator.join(f"{{{name}}}" for name in values), values)
