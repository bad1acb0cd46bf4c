"""The output view: replies and events as lines of text, or as JSON objects."""

import re
from collections.abc import Mapping, Sequence

import msgspec

from server.console.messages import Reply, WordedEvent
from server.games.views import Picture, Style, View
from server.play.events import GameRef
from server.protocol.game_news import error_fields

_ENCODER = msgspec.json.Encoder(enc_hook=str)  # which words a sentence
# A body line that a program would take for the end of a reply, or for an event.
# It is found by the line break before it, which is many times quicker than `^`.
_LOOKALIKE = re.compile(r"\n(?=ok(?: \w+)? *\r|error: |\? |\* )")


def reply_text(reply: Reply, style: Style) -> str:
    if reply.refusal:
        last = f"error: {reply.refusal} ({reply.refusal.code})"
    elif reply.question:
        last = f"? {reply.question}"
    elif reply.bye:
        last = "ok bye"
    else:
        last = f"ok {reply.front.kind}" if reply.front else "ok"
    body = ""
    for view in reply.views:
        body += view.text(style) if isinstance(view, Picture) else _without_lookalikes(_text(view, style))
    return f"{body}{last}\r\n"


def event_text(event: WordedEvent, style: Style) -> str:
    body = ""
    for view in event.views:
        body += view.text(style) if isinstance(view, Picture) else _text(view, style)
    return "* " + body[:-1].replace("\n", "\n* ") + "\n" if body else ""


def _text(view: View, style: Style) -> str:
    lines = view.lines(style)
    return "\r\n".join(lines) + "\r\n" if lines else ""


def _without_lookalikes(text: str) -> str:
    # These tests are much quicker than the pattern.
    suspect = text[:2] == "ok" or "\nok" in text or "error: " in text or "?" in text or "*" in text
    return _LOOKALIKE.sub("\n ", f"\n{text}")[1:] if suspect else text


def reply_object(reply: Reply, style: Style | None) -> dict[str, object]:
    """With no style it has no `lines`, and neither has an event."""
    kind = "error" if reply.refusal else "question" if reply.question else "ok"
    message = _object(kind, reply.views, reply.front, style)
    if reply.refusal:
        message["error"] = error_fields(reply.refusal)
    if reply.question:
        message["question"] = reply.question
    if reply.secret:
        message["secret"] = True
    if reply.bye:
        message["bye"] = True
    return message


def event_object(event: WordedEvent, style: Style | None) -> dict[str, object]:
    message = _object("event", event.views, event.front, style) | {"event": event.name}
    return message | {"bye": True} if event.bye else message


def json_bytes(message: Mapping[str, object]) -> bytes:
    """The standard library would take half as long over this as the rules do over the move."""
    return _ENCODER.encode(message)


def _object(kind: str, views: Sequence[View], front: GameRef | None, style: Style | None) -> dict[str, object]:
    message: dict[str, object] = (
        {"type": kind, "kind": front.kind, "game": front.number, "step": front.step} if front else {"type": kind}
    )
    for view in views:
        message.update(view.fields())
    if style:
        message["lines"] = _lines(views, style)
    return message


def _lines(views: Sequence[View], style: Style) -> list[str]:
    lines: list[str] = []
    for view in views:
        lines += view.lines(style)
    return lines
