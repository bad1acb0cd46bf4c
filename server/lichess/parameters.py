"""A request's parameters. Each route names those that it heeds, and any other is refused, so that none is ignored."""

from collections.abc import Collection, Sequence
from typing import Self

from aiohttp import web

from server.games.refusal import quoted
from server.games.text import printable
from server.http.fields import Fields
from server.lichess.answers import bad

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Parameters(Fields):
    """An empty one, or a JSON null, counts as not given."""

    @classmethod
    async def read(cls, request: web.Request, heeded: Collection[str], *, raw_body: bool = False) -> Self:
        """With `raw_body`, the body holds no parameters, and is left to the route."""
        if not (request.query_string or request.body_exists):
            return cls({})
        if request.body_exists and request.method != "POST":
            request = request.clone(method="POST")  # `of` would pass over the body
        given = cls(request.query) if raw_body else await cls.of(request)
        for name, value in given._values.items():
            if name not in heeded and value not in (None, ""):
                takes = f"; it takes {', '.join(heeded)}" if heeded else ""
                raise bad(f"{quoted(printable(name))} is not served on this route{takes}")
            in_address = request.query.getall(name, [])
            if len(in_address) > 1 or (request.body_exists and any(in_address) and in_address != [value]):
                raise bad(f"{quoted(printable(name))} is given twice")
        return given

    def truth(self, name: str) -> bool | None:
        return read_truth(word, name) if (word := self.word(name)) else None

    def refuse_if_true(self, names: Sequence[str]) -> None:
        """For switches that ask for something which Adjourn does not have. Switched off, they are heeded."""
        for name in names:
            if self.truth(name):
                raise bad(f"{name}=true is not served")

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        """In the spelling of `choices`, though it may be given in any case."""
        return read_choice(word, name, choices) if (word := self.word(name)) else None

    def amount(self, name: str) -> float | None:
        if not (word := self.word(name)):
            return None
        try:
            if 0 <= (number := float(word)) < 2**53:
                return number
        except ValueError:
            pass
        raise bad(f"{name} is a number from 0 on, and not {quoted(printable(word))}")

    def count(self, name: str) -> int | None:
        if (number := self.amount(name)) and not number.is_integer():
            raise bad(f"{name} is a whole number, and not {number}")
        return None if number is None else int(number)


def read_truth(word: str, name: str) -> bool:
    if word.lower() not in (*_YES, *_NO):
        raise bad(f"{name} is true or false, and not {quoted(printable(word))}")
    return word.lower() in _YES


def read_choice(word: str, name: str, choices: Collection[str]) -> str:
    for choice in choices:
        if choice.lower() == word.lower():
            return choice
    *others, last = choices
    raise bad(f"{name} is {', '.join(others)} or {last}, and not {quoted(printable(word))}")
