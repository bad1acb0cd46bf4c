"""A program in tmux, which keeps the screen as a person would see it."""

import itertools
import os
import re
import shlex
import subprocess
import termios
from pathlib import Path

from harness.processes import clean_environment
from tests.programs import require
from tests.support.lines import eventually

_numbers = itertools.count()


class Pane:
    def __init__(self, command, environment=None, size=(100, 40)):
        """`command` is for the shell. When it ends, the screen says `exit status N`."""
        self._tmux = [require("tmux"), "-u", "-f", os.devnull, "-L", f"adjourn-{os.getpid()}-{next(_numbers)}"]
        self._environment = clean_environment({"NO_COLOR": "", "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"})
        self._environment |= environment or {}
        command = command if isinstance(command, str) else shlex.join(map(str, command))
        columns, rows = map(str, size)
        self._run("new-session", "-d", "-x", columns, "-y", rows, f'{command}; echo "exit status $?"; sleep 300')

    def type(self, text):
        self._run("send-keys", "-l", text)

    def enter(self, *lines):
        self.type("".join(f"{line}\r" for line in lines))

    def press(self, *keys):
        self._run("send-keys", *keys)

    def paste(self, text):
        self._run("set-buffer", text, ";", "paste-buffer", "-p")

    def screen(self, *, colours=False):
        """With all that has scrolled off its top."""
        return self._run("capture-pane", "-p", "-S", "-", *["-e"] * colours).rstrip()

    async def shows(self, text):
        return await self.matches(re.escape(text))

    async def ends_with(self, text):
        return await self.matches(re.escape(text) + r"\Z")

    async def matches(self, pattern):
        try:
            return await eventually(lambda: re.search(pattern, self.screen()))
        except TimeoutError:
            raise AssertionError(f"no {pattern!r} in:\n{self.screen()}") from None

    async def hides_typing(self):
        """Wait until the terminal's own echo is off."""
        tty = os.open(self._run("display-message", "-p", "#{pane_tty}").strip(), os.O_RDONLY | os.O_NOCTTY)
        try:
            await eventually(lambda: not termios.tcgetattr(tty)[3] & termios.ECHO)
        finally:
            os.close(tty)

    def close(self):
        socket = self._run("display-message", "-p", "#{socket_path}").strip()
        self._run("kill-server")
        Path(socket).unlink(missing_ok=True)

    def _run(self, *arguments):
        command = [*self._tmux, *arguments]
        return subprocess.run(command, env=self._environment, capture_output=True, encoding="utf-8", check=True).stdout
