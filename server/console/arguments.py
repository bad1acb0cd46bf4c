"""Reading the arguments that many commands share: numbers, names in quotes, and people."""

import re
from collections.abc import Iterable

from server.games.refusal import Code, Refusal, shortened
from server.games.text import whole_number
from server.protocol.messages import Named
from server.words import tr

# Within quotes a quote is written twice, so that any text can be given. They may follow a prefix: group:"4 b".
_WORD = re.compile(r'(\w+:)?"((?:[^"]|"")*)"(?: +|$)')
_OPENS_QUOTES = re.compile(r'(\w+:)?"')


def first_word(text: str) -> tuple[str, str]:
    """A word, or words in double quotes, and the rest of the text."""
    if match := _WORD.match(text):
        return (match[1] or "") + match[2].replace('""', '"'), text[match.end() :]
    if _OPENS_QUOTES.match(text):
        raise Refusal(Code.BAD_ARGUMENT, tr("A double quote is not closed, or no space follows it."), "usage")
    word, _, rest = text.partition(" ")
    return word, rest.strip()


def words_in(text: str) -> list[str]:
    if '"' not in text:
        return text.split()
    words = []
    while text:
        word, text = first_word(text)
        words.append(word)
    return words


def as_word(name: str) -> str:
    """As it would be typed."""
    return '"' + name.replace('"', '""') + '"' if " " in name or '"' in name else name


def group_named(word: str) -> str | None:
    return word[6:] if word[:6].lower() == "group:" else None


def without_prefix(word: str) -> str:
    """`id:` marks an id that could be taken for a game's number, or for `all`."""
    return word[3:] if word[:3].lower() == "id:" else word


def read_number(word: str, usage: str) -> int:
    if (number := whole_number(word)) is None:
        message = tr('"{word}" is no number. Say `{usage}`.', word=shortened(word), usage=usage)
        raise Refusal(Code.BAD_ARGUMENT, message, "usage") if word else misuse(usage)
    return number


def read_page(text: str, usage: str) -> int | None:
    """`before NUMBER`, which goes on with a long list, or nothing."""
    match text.lower().split():
        case []:
            return None
        case ["before", word] if (number := whole_number(word)) is not None:
            return number
    raise misuse(usage)


def read_group_or_all(text: str, usage: str) -> str | None:
    """A group's name, with or without `group:`. None is everyone."""
    word, rest = first_word(text)
    if rest:
        message = tr("Say `{usage}`, with a name of several words in double quotes.", usage=usage)
        raise Refusal(Code.BAD_ARGUMENT, message, "usage")
    return None if word.lower() in ("", "all") else group_named(word) or word


def misuse(usage: str) -> Refusal:
    message = tr("Say `{usage}`. `help {command}` explains it.", usage=usage, command=usage.partition(" ")[0])
    return Refusal(Code.BAD_ARGUMENT, message, "usage")


def read_named(words: Iterable[str]) -> Named:
    ids, groups = [], []
    for word in words:
        if (group := group_named(word)) is not None:
            groups.append(group)
        else:
            ids += [without_prefix(each) for each in word.split(",") if each]
    return Named(ids, groups)
