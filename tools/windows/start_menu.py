"""What the Start menu runs, with pythonw.exe: a subcommand with no console, whose errors are shown in a message box.

The subcommand gets a process of its own, so that a crash is shown too, and so that the server is always python.exe,
which is the name that the firewall remembers.
"""

import ctypes
import locale
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from infra.folders import data_folder
from server.languages import Languages, shipped
from server.words import ENGLISH, reading_in, tr

assert sys.platform == "win32"

_ERROR, _INFORMATION, _IN_FRONT = 0x10, 0x40, 0x10000
_MOST_LINES = 20  # a taller box would have its button below the screen


def run(subcommand: str) -> int:
    code = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    language = Languages(shipped()).find(code) or ENGLISH
    python = str(Path(sys.executable).with_name("python.exe"))
    command = [python, "-I", "-X", "utf8", "-m", "server", subcommand, "--window-language", language.code]
    # A pipe would stay open for as long as any program that inherits it, such as the browser.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        status = subprocess.call(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, creationflags=subprocess.CREATE_NO_WINDOW
        )
        output.seek(0)
        said = output.read().strip()
    if status:
        crash = tr("Adjourn ended unexpectedly, with the status {status}.", status=f"{status:#x}")
        with reading_in(language):
            _show(said.removeprefix("adjourn: ") or str(crash), _ERROR)
    elif subcommand == "stop" or "://" in said:  # `open` prints its link if it finds no browser
        _show(said, _INFORMATION)
    return status


def _show(text: str, icon: int) -> None:
    text = "\n".join(text.splitlines()[-_MOST_LINES:])
    ctypes.windll.user32.MessageBoxW(None, text[:1].upper() + text[1:], "Adjourn", icon | _IN_FRONT)


if __name__ == "__main__":
    if sys.argv[1] == "folder":
        data_folder().mkdir(parents=True, exist_ok=True)
        os.startfile(data_folder())
    else:
        sys.exit(run(sys.argv[1]))
