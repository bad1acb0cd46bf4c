"""Tab completion, from the usages that the server's `help` gives."""

import re
from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from client.words import codes

_KEYWORD = re.compile(r"\b[a-z0-9]+\b")  # in a usage, capitals stand for what the user fills in


class CommandCompleter(Completer):
    def __init__(self) -> None:
        self._keywords = {"language": {*codes()}}  # which can be said before login

    def learn(self, usages: list[str], topics: list[str]) -> None:
        for usage in usages:
            name, _, arguments = usage.partition(" ")
            self._keywords.setdefault(name, set()).update(_KEYWORD.findall(arguments))
        self._keywords["help"] = {*self._keywords, *topics}

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *before, begun = document.text_before_cursor.lstrip().lower().split(" ")
        choices = self._keywords.get(before[0], set()) - set(before[1:]) if before else set(self._keywords)
        for word in sorted(choices):
            if word.startswith(begun):
                yield Completion(word, -len(begun))
