"""The output view: replies and events as lines of text, or as JSON objects."""

import re
from collections.abc import Mapping, Sequence

import orjson

from server.games.views import Style, View
from server.play.replies import Event, Place, Reply

# A body line that a program would take for the end of a reply, or for an event.
_LOOKALIKE = re.compile(r"\n(?=ok(?: \w+)? *\r|error: |\? |\* )")


def reply_text(reply: Reply, style: Style) -> str:
    if reply.refusal:
        last = f"error: {reply.refusal.message} ({reply.refusal.code})"
    elif reply.question:
        last = f"? {reply.question}"
    elif reply.bye:
        last = "ok bye"
    else:
        last = f"ok {reply.front.kind}" if reply.front else "ok"
    lines = [""]
    for view in reply.views:
        lines += view.lines(style)
    lines.append("")
    body = "\r\n".join(lines)
    if "\nok" in body or "\nerror: " in body or "?" in body or "*" in body:  # much quicker than the pattern
        body = _LOOKALIKE.sub("\n ", body)
    return f"{body[2:]}{last}\r\n"


def event_text(event: Event, style: Style) -> str:
    lines = _lines(event.views, style)
    return "* " + "\r\n* ".join(lines) + "\r\n" if lines else ""


def reply_object(reply: Reply, style: Style) -> dict[str, object]:
    kind = "error" if reply.refusal else "question" if reply.question else "ok"
    message = _object(kind, reply.views, reply.front, style)
    if reply.refusal:
        message["error"] = {"code": reply.refusal.code.value, "message": reply.refusal.message}
    if reply.question:
        message["question"] = reply.question
    if reply.secret:
        message["secret"] = True
    if reply.bye:
        message["bye"] = True
    return message


def event_object(event: Event, style: Style) -> dict[str, object]:
    message = _object("event", event.views, event.place, style) | {"event": event.name}
    return message | {"bye": True} if event.bye else message


def json_bytes(message: Mapping[str, object]) -> bytes:
    """The standard library would take half as long over this as the rules do over the move."""
    return orjson.dumps(message, default=_as_array, option=orjson.OPT_NON_STR_KEYS)


def _as_array(value: object) -> list[object]:
    if isinstance(value, tuple):  # orjson leaves named tuples to us
        return list(value)
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")


def _object(kind: str, views: Sequence[View], place: Place | None, style: Style) -> dict[str, object]:
    message: dict[str, object] = {"type": kind}
    if place:
        message |= {"kind": place.kind, "game": place.game, "step": place.step}
    for view in views:
        message.update(view.fields())
    message["lines"] = _lines(views, style)
    return message


def _lines(views: Sequence[View], style: Style) -> list[str]:
    lines: list[str] = []
    for view in views:
        lines += view.lines(style)
    return lines
