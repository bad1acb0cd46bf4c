"""The telnet decoder gives the same items however its input is split, and holds on to little."""

from unittest import mock

from server.telnet import decoder
from tests.fuzz.shared import pieces

SEEDS = [
    b"\xff\xfb\x1f\xff\xfd\x01\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0ann\r\nstart\r\0e3\x084\n",
    b"oops\xff\xf4\xff\xfd\x06" + "é한😀\b\x7f\r".encode() + b"a\xff\xff\n\x04",
    b"x" * 255 + b"\n\xff\xfa" + b"y" * 30 + b"\xff\xf0\r\0\n",
]
WORDS = [b"\r\n", b"\r\0", *(bytes([255, command]) for command in range(235, 256))]

# Small, so that short inputs reach them.
_LONGEST_LINE, _LONGEST_SUBNEGOTIATION = 256, 32
_DO_BINARY = b"\xff\xfd\x00"


def check(data):
    with (
        mock.patch.object(decoder, "LONGEST_LINE", _LONGEST_LINE),
        mock.patch.object(decoder, "_LONGEST_SUBNEGOTIATION", _LONGEST_SUBNEGOTIATION),
    ):
        items = _decode([data])
        for size in (1, 2 + len(data) % 7):
            assert _decode(pieces(data, size)) == items
    for item in items:
        if isinstance(item, str):
            assert len(item.encode()) <= _LONGEST_LINE and not set(item) & set("\r\n\0\b\x7f")
        elif isinstance(item, decoder.Negotiation):
            # WONT and DONT ask for no answer, so the one request for binary cannot start a loop.
            assert item.answer.removesuffix(_DO_BINARY)[:2] in (b"\xff\xfc", b"\xff\xfe", b"")
    assert sum(isinstance(item, decoder.Negotiation) and _DO_BINARY in item.answer for item in items) <= 1


def _decode(chunks):
    lines, items = decoder.Decoder(), []
    for chunk in chunks:
        lines.feed(chunk)
        items += iter(lines.next_item, None)
        assert lines.unread < _LONGEST_SUBNEGOTIATION
    lines.feed_end()
    return items + list(iter(lines.next_item, None))
