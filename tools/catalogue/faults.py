"""What makes a translation unfit to be shown."""

import re
from collections.abc import Iterator
from string import Formatter

from babel.messages import Message

_COMMAND = re.compile(r"`[^`]*`")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_LOOKALIKE = re.compile(r"^(?:ok(?: \S+)? *$|error:|\? |\* )", re.MULTILINE)


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if isinstance(text, str | None) else [*text]


def is_translated(message: Message) -> bool:
    return all(forms_of(message.string)) and not message.fuzzy


def faults_of(message: Message) -> Iterator[str]:
    english, forms = forms_of(message.id), forms_of(message.string)
    for index, text in enumerate(forms):
        # English may spell a count of one out. So may any form of a plural but the last, which is the general one.
        models = english if index < len(forms) - 1 else english[-1:]
        if _places(text) not in [_places(each) for each in models]:
            wanted = " ".join(f"{{{name}}}" for name, _, _ in sorted(_places(english[-1]) or ()))
            yield f"its placeholders must be those of the English: {wanted or 'none'}"
        if _commands(text) not in [_commands(each) for each in models]:
            yield f"what is typed must stay as it is: {' '.join(sorted(_commands(english[-1]))) or 'no `…`'}"
        if _CONTROL.search(text):
            yield "it holds a control character"
        if text.count("\n") != english[-1].count("\n"):
            yield "it must have as many lines as the English"
        if _LOOKALIKE.search(text):
            yield "a program would take it for the last line of a reply, or for an event"


def _places(text: str) -> set[tuple[str, str | None, str | None]] | None:
    """None for braces that Python and the pages would read differently, or not at all."""
    try:
        pieces = [*Formatter().parse(text)]
    except ValueError:
        return None
    if any("{" in literal or "}" in literal for literal, *_ in pieces):
        return None
    return {(name, spec, conversion) for _, name, spec, conversion in pieces if name is not None}


def _commands(text: str) -> set[str]:
    return set(_COMMAND.findall(text))
