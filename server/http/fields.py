"""What a request says: the fields of its address, and of its body as a form or as JSON."""

import asyncio
import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Self
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.http import HttpProcessingError

from server.decoding import DecodingError, text_encoding
from server.games.refusal import Code, Refusal, quoted
from server.games.text import printable, whole_number
from server.words import tr, trc

LARGEST_BODY = 64 * 1024
_BODY_WITHIN_S = 30


def malformed(message: str) -> Refusal:
    """Only a programmer reads these, so they are not translated."""
    return Refusal(Code.BAD_ARGUMENT, message, "malformed-request")


class Fields:
    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    @classmethod
    async def of(cls, request: web.Request) -> Self:
        with refusing_broken_bodies():
            values: dict[str, object] = {**_read_form(request.rel_url.raw_query_string)}
            if request.method == "POST" and request.body_exists:
                async with asyncio.timeout(_BODY_WITHIN_S):
                    values |= await _read_body(request)
        return cls(values)

    def text(self, name: str, *, or_number: bool = False) -> str:
        """Empty if it is missing."""
        value = self._values.get(name)
        if value is None or (or_number and type(value) is int):
            return "" if value is None else str(value)
        if not isinstance(value, str):
            raise malformed(f"`{name}` must be text")
        try:
            value.encode()
        except UnicodeEncodeError:  # JSON can spell half a character
            raise malformed(f"`{name}` is not Unicode text") from None
        return value

    def word(self, name: str) -> str:
        """As `text`, from a sender that may give a number or a truth value instead."""
        value = self._values.get(name)
        return str(value).lower() if isinstance(value, int | float) else self.text(name).strip()

    def truth(self, name: str) -> bool | None:
        if (word := self.word(name)) not in ("true", "false", ""):
            raise malformed(f"`{name}` must be true or false")
        return word == "true" if word else None

    def required(self, name: str, *, or_number: bool = False) -> str:
        if value := self.text(name, or_number=or_number).strip():
            return value
        raise malformed(f"`{name}` is missing")

    def texts(self, name: str) -> list[str]:
        """Empty if it is missing."""
        if not isinstance(values := self._values.get(name) or [], list):
            raise malformed(f"`{name}` must be a list of texts")
        return [Fields({name: each}).text(name) for each in values]

    def objects(self, name: str) -> list["Fields"]:
        values = self._values.get(name)
        if not (isinstance(values, list) and all(isinstance(each, dict) for each in values)):
            raise malformed(f"`{name}` must be a list of objects")
        return [*map(Fields, values)]

    def number(self, name: str) -> int | None:
        if not (text := self.text(name, or_number=True)):
            return None
        if (number := whole_number(text)) is None:
            raise malformed(f"`{name}` must be a number, not {quoted(printable(text))}")
        return number


def encoding_in(request: web.Request) -> str | None:
    try:
        return text_encoding(name) if (name := request.query.get("encoding")) else None
    except DecodingError as error:
        raise Refusal(Code.BAD_ARGUMENT, error.message, "encoding") from None


async def read_file(request: web.Request, largest: int, within_s: float = _BODY_WITHIN_S) -> bytes:
    """A body that is a file, and fits in memory."""
    with refusing_broken_bodies(largest):
        async with asyncio.timeout(within_s):
            return await request.clone(client_max_size=largest).read()


@contextlib.contextmanager
def refusing_broken_bodies(largest: int = LARGEST_BODY) -> Iterator[None]:
    try:
        yield
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(
            Code.TOO_LONG,
            tr("That is too large: at most {kib} KiB can be sent.", kib=largest // 1024),
            "too-large",
            most=largest,
        ) from None
    except UnicodeError:
        raise malformed("this request is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise malformed(f"the body is not JSON: {error}") from None
    except (TimeoutError, ConnectionError):
        message = trc("said of an upload that stalls or breaks off", "the body did not arrive whole")
        raise Refusal(Code.BAD_ARGUMENT, message, "malformed-request") from None
    # aiohttp's reader of multipart forms raises all of these.
    except (ValueError, LookupError, RuntimeError, AssertionError, HttpProcessingError, web.RequestPayloadError):
        raise malformed("the body cannot be read as its Content-Type says") from None


async def _read_body(request: web.Request) -> Mapping[str, object]:
    if request.content_type == "multipart/form-data":
        return {**await request.post()}
    text = (await request.read()).decode("utf-8-sig")
    # `curl -d '{...}'` calls its JSON a form.
    if not request.content_type.endswith("json") and not text.lstrip().startswith("{"):
        return _read_form(text)
    if not isinstance(values := json.loads(text), dict):
        raise malformed("the body must be a JSON object")
    return values


def _read_form(text: str) -> Mapping[str, str]:
    return dict(parse_qsl(text, errors="strict"))
