"""The input view: bytes from telnet, netcat or a program, turned into lines. There is no socket in here.

Items are taken one at a time, so a flood of lines sent ahead waits as bytes and is decoded only as fast as it is
answered.

Telnet's options are declined, which leaves the client in its plain line mode, but it is asked to send in binary.
Until it does, GNU telnet compares the low seven bits of each byte with its control keys, and so sends a command such as
"break" in place of some bytes of UTF-8.
"""

import re
from dataclasses import dataclass

from server.wire import LONGEST_LINE

# Real subnegotiations are a few bytes. One that never ends must not swallow the whole conversation.
_LONGEST_SUBNEGOTIATION = 4096
_HEAD = 64

_NUL, _CTRL_C, _CTRL_D, _BACKSPACE, _LF, _CR, _CTRL_U, _DEL = 0x00, 0x03, 0x04, 0x08, 0x0A, 0x0D, 0x15, 0x7F
_EOF, _SE, _BREAK, _INTERRUPT, _ERASE_CHARACTER, _ERASE_LINE = 236, 240, 243, 244, 247, 248
_SB, _WILL, _WONT, _DO, _DONT, _IAC = range(250, 256)

_BINARY, _ECHO = 0, 1

_PLAIN_LINE = re.compile(rb"([ -~]{1,200})(\r)?\n")  # nearly every line, read in one step
_SPECIAL = re.compile(rb"[\x00\x03\x04\x08\n\r\x15\x7f\xff]")
_SUBNEGOTIATION = re.compile(rb"\xff\xfa(?:[^\xff]|\xff[^\xf0])*+\xff\xf0")
_PART_OF_A_CHARACTER = re.compile(rb"(?:[\xc0-\xf7]|[\xe0-\xf7][\x80-\xbf]|[\xf0-\xf7][\x80-\xbf]{2})\Z")
# A Mac may send Hangul as two or three letters a syllable, U+1100 to U+11FF, which a terminal shows and erases as one.
_DECOMPOSED_SYLLABLE = re.compile(rb"\xe1\x84[\x80-\x92](?:\xe1[\x85-\x87][\x80-\xbf]){1,2}\Z")
_KEY_FOR_COMMAND = {
    _EOF: _CTRL_D,
    _BREAK: _CTRL_C,
    _INTERRUPT: _CTRL_C,
    _ERASE_CHARACTER: _BACKSPACE,
    _ERASE_LINE: _CTRL_U,
}


@dataclass(frozen=True)
class Negotiation:
    """Send these bytes back."""

    answer: bytes


@dataclass(frozen=True)
class TooLong:
    head: bytes


@dataclass(frozen=True)
class NotUtf8:
    head: bytes


@dataclass(frozen=True)
class Hangup:
    """Ctrl-D on an empty line."""


Item = str | Negotiation | TooLong | NotUtf8 | Hangup


class Decoder:
    __slots__ = ("_asked_for_binary", "_at", "_ended", "_hiding", "_input", "_line", "_rest_of_ending", "_too_long")

    def __init__(self) -> None:
        self._input = b""
        self._at = 0
        self._line = bytearray()
        self._too_long = False
        self._rest_of_ending: int | None = None  # LF after a CR that ended a line, and CR after such an LF
        self._ended = False
        self._hiding = False
        self._asked_for_binary = False

    @property
    def unread(self) -> int:
        return len(self._input) - self._at

    @property
    def is_empty(self) -> bool:
        return not (self.unread or self._line)

    def feed(self, data: bytes) -> int:
        """Returns how many bytes are now unread."""
        self._input = self._input[self._at :] + data
        self._at = 0
        return len(self._input)

    def take_whole_line(self, data: bytes) -> str | None:
        """In place of `feed` and `next_item`, if `data` is just one plain line and nothing is before it."""
        if self._input or self._line or not _PLAIN_LINE.fullmatch(data):
            return None
        self._rest_of_ending = None if data[-2] == _CR else _CR
        return data.decode().rstrip("\r\n")

    def feed_end(self) -> None:
        """No more will come, so a last line needs no line ending."""
        self._ended = True

    def hide_typing(self, hide: bool) -> bytes:
        """What to send so that telnet stops showing what is typed, or starts again: we offer to echo, and do not."""
        if hide == self._hiding:
            return b""
        self._hiding = hide
        return bytes([_IAC, _WILL if hide else _WONT, _ECHO])

    def ask_for_binary(self) -> bytes:
        """What to send for that, if it has not been sent."""
        asked, self._asked_for_binary = self._asked_for_binary, True
        return b"" if asked else bytes([_IAC, _DO, _BINARY])

    def next_item(self) -> Item | None:
        """The next complete item, or None until more is fed."""
        data = self._input
        if self._at == len(data) and not self._ended:
            self._input, self._at = b"", 0
            return None
        if not self._line and (whole := _PLAIN_LINE.match(data, self._at)):
            self._at, self._rest_of_ending = whole.end(), None if whole[2] else _CR
            return whole[1].decode()
        while self._at < len(data):
            special = _SPECIAL.search(data, self._at)
            stop = special.start() if special else len(data)
            if stop > self._at:
                self._type(data[self._at : stop])
                self._at = stop
            if not special:
                break
            item = self._command() if data[stop] == _IAC else self._key(data[stop], 1)
            if item is not None:
                return item
            if self._at == stop:  # the rest of a telnet command has yet to come
                break
        self.feed(b"")  # lets go of what has been read
        return self._finish_line() if self._ended and self._line else None

    def _type(self, text: bytes) -> None:
        self._rest_of_ending = None
        if not self._too_long:
            self._line += text
            if len(self._line) > LONGEST_LINE:
                self._too_long = True
                self._line = self._line[:_HEAD]

    def _key(self, key: int, length: int) -> Item | None:
        self._at += length
        rest, self._rest_of_ending = self._rest_of_ending, None
        if key == rest:
            return None
        if key in (_CR, _LF):
            self._rest_of_ending = _LF if key == _CR else _CR
            if self._input[self._at : self._at + 1] == bytes([self._rest_of_ending]):  # or it would count as unread
                self._at, self._rest_of_ending = self._at + 1, None
            return self._finish_line()
        if key == _NUL:
            self._rest_of_ending = rest  # telnet sends a piped CR LF as CR NUL LF
        elif key in (_BACKSPACE, _DEL):
            self._erase_character()
        elif key in (_CTRL_C, _CTRL_U):
            self._line.clear()
            self._too_long = False
        elif key == _CTRL_D and not self._line:
            return Hangup()
        return None

    def _command(self) -> Item | None:
        head = self._input[self._at : self._at + 3]
        if len(head) < 2:
            return None
        command = head[1]
        # In the middle of a character, it stands for one of that character's bytes and not for a key. It is passed
        # over, and the line is refused for the missing byte. Of a line that is too long, the end is not known.
        if command in _KEY_FOR_COMMAND and not (self._too_long or _PART_OF_A_CHARACTER.search(self._line[-3:])):
            return self._key(_KEY_FOR_COMMAND[command], 2)
        if command == _IAC or command < _EOF:
            # The byte FF itself. It is never UTF-8, so its line will be refused.
            self._type(b"\xff")
            self._at += 2 if command == _IAC else 1
        elif command == _SB:
            self._skip_subnegotiation()
        elif command < _SB:
            self._at += 2
        elif len(head) == 3:
            self._at += 3
            if command in (_WILL, _DO):  # answering WONT or DONT could loop forever
                return self._negotiate(command, head[2])
        return None

    def _negotiate(self, command: int, option: int) -> Negotiation | None:
        """GNU telnet shows nothing after Ctrl-C until its DO is answered."""
        is_agreed = option == _BINARY if command == _WILL else option == _ECHO and self._hiding
        refusal = b"" if is_agreed else bytes([_IAC, _WONT if command == _DO else _DONT, option])
        answer = refusal + self.ask_for_binary()  # whoever negotiates speaks telnet, and can be asked at once
        return Negotiation(answer) if answer else None

    def _skip_subnegotiation(self) -> None:
        if match := _SUBNEGOTIATION.match(self._input, self._at, self._at + _LONGEST_SUBNEGOTIATION):
            self._at = match.end()
        elif self.unread >= _LONGEST_SUBNEGOTIATION:
            self._at += _LONGEST_SUBNEGOTIATION

    def _erase_character(self) -> None:
        line = self._line
        if self._too_long or not line:
            return
        if syllable := _DECOMPOSED_SYLLABLE.search(line, max(0, len(line) - 9)):
            del line[syllable.start() :]
            return
        start = len(line) - 1
        while start > max(0, len(line) - 4) and line[start] & 0xC0 == 0x80:  # UTF-8's continuation bytes
            start -= 1
        del line[start if line[start] >= 0xC0 else -1 :]

    def _finish_line(self) -> Item:
        line, too_long = self._line, self._too_long
        self._line, self._too_long = bytearray(), False
        if too_long:
            return TooLong(bytes(line))
        try:
            return line.decode()
        except UnicodeDecodeError:
            return NotUtf8(bytes(line[:_HEAD]))
