"""The line being typed, and printing above it.

One prompt runs from start to end, so the terminal never echoes by itself: not a password typed ahead, nor an
arrow key held down. Finished lines wait in a queue, and are shown and remembered only once their turn has come.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple, Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from client.paint import Line

_ARROWS = {"up": "w", "left": "a", "down": "s", "right": "d"}


class Typed(NamedTuple):
    text: str
    by_arrow: bool = False


class Owner(Protocol):
    def heading(self) -> Line:
        """All that stands before the typing."""

    def masked(self, text: str) -> str:
        """The typing as it may be shown, in as many characters."""

    def wants_arrows(self) -> bool: ...

    def take(self, typed: Typed) -> None: ...

    def interrupt(self) -> None:
        """Ctrl-C on an empty line."""

    def end_input(self) -> None:
        """Ctrl-D on an empty line."""


class Prompt:
    def __init__(self, owner: Owner, completer: Completer) -> None:
        self._owner = owner
        output = create_output()
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # a late report of the cursor's row would scroll what was printed since
        self._session: PromptSession[str] = PromptSession(
            lambda: FormattedText(owner.heading()),
            completer=completer,
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            reserve_space_for_menu=0,
            input_processors=[_Mask(owner.masked)],
            key_bindings=self._keys(),
            enable_suspend=True,
            erase_when_done=True,
            output=output,
        )
        self._app, self._buffer = self._session.app, self._session.default_buffer
        self._buffer.accept_handler = self._accept
        self._buffer.on_text_insert += _compose

    @property
    def text(self) -> str:
        return self._buffer.text

    @property
    def rows(self) -> int:
        return self._app.output.get_size().rows

    @property
    def columns(self) -> int:
        return self._app.output.get_size().columns

    async def run(self) -> None:
        """Until it is cancelled, or the terminal has gone."""
        try:
            await self._session.prompt_async(set_exception_handler=False, handle_sigint=False)
        except EOFError:
            return

    def print(self, lines: list[Line]) -> None:
        """Not through `run_in_terminal`, which turns the terminal's echo on while it prints."""
        if lines:
            self._app.renderer.erase()
            self._app.print_text(FormattedText(joined(lines)))
        self.redraw()

    def redraw(self) -> None:
        self._app.invalidate()

    def remember(self, line: str) -> None:
        history = self._session.history
        if line.strip() and history.get_strings()[-1:] != [line]:
            history.append_string(line)
            self._buffer.reset(self._buffer.document)  # which reads the history anew

    def offer(self, line: str) -> None:
        """Put a line back, for Enter to send."""
        self._buffer.reset(Document(line))

    def _accept(self, buffer: Buffer) -> bool:
        text = buffer.text
        buffer.reset()  # first, or prompt_toolkit would put it in the history
        self._owner.take(Typed(text))
        return False

    def _keys(self) -> KeyBindings:
        keys, owner = KeyBindings(), self._owner
        empty = Condition(lambda: not self.text) & ~is_searching

        @keys.add(Keys.Up, filter=empty & Condition(owner.wants_arrows))
        @keys.add(Keys.Left, filter=empty & Condition(owner.wants_arrows))
        @keys.add(Keys.Down, filter=empty & Condition(owner.wants_arrows))
        @keys.add(Keys.Right, filter=empty & Condition(owner.wants_arrows))
        def step(event: KeyPressEvent) -> None:
            owner.take(Typed(_ARROWS[event.key_sequence[0].key], by_arrow=True))

        @keys.add(Keys.ControlC, filter=~is_searching)
        def interrupt(event: KeyPressEvent) -> None:
            if self.text:
                self._buffer.reset()
            else:
                owner.interrupt()

        @keys.add(Keys.ControlD, filter=empty)
        def end_input(event: KeyPressEvent) -> None:
            owner.end_input()

        @keys.add(Keys.BracketedPaste, filter=~is_searching)
        def paste(event: KeyPressEvent) -> None:
            *whole, rest = re.split(r"\r\n?|\n", event.data)
            for line in whole:
                self._buffer.insert_text(line)
                self._accept(self._buffer)
            self._buffer.insert_text(rest)

        return keys


def _compose(buffer: Buffer) -> None:
    """A Mac may send Hangul letter by letter, and Backspace would then leave part of a syllable."""
    before, after = buffer.document.text_before_cursor, buffer.document.text_after_cursor
    if (composed := unicodedata.normalize("NFC", before)) != before:
        buffer.document = Document(composed + after, len(composed))


def joined(lines: list[Line]) -> Line:
    return [piece for line in lines for piece in (*line, ("", "\n"))]


class _Mask(Processor):
    def __init__(self, masked: Callable[[str], str]) -> None:
        self._masked = masked

    def apply_transformation(self, transformation_input: TransformationInput) -> Transformation:
        fragments = transformation_input.fragments
        text = "".join(fragment[1] for fragment in fragments)
        shown = self._masked(text)
        return Transformation(fragments if shown == text else [("", shown)])
