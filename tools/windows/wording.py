"""What the installer says, as NSIS's `LangString`s in each language that both Adjourn and NSIS have."""

import locale
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from server.languages import Languages
from server.words import ENGLISH, Language, Sentence, reading_in, tr, trc

_IN_THE_MENU = {
    "StopItem": trc("in the Start menu", "Stop Adjourn"),
    "FolderItem": trc("in the Start menu", "Adjourn data folder"),
}
_SAID = {
    "WelcomeTitle": tr("Install Adjourn"),
    "WhatFor": tr("Adjourn lets a class or a club play chess and other games, with this computer as the server."),
    "ForYouAlone": tr("It is installed for you alone, and needs neither an administrator nor the internet."),
    "Upgrading": tr("If you have it already, it is stopped and upgraded. Your classes and games are kept."),
    "FinishTitle": tr("Adjourn is installed"),
    "Finish": tr(
        'In the Start menu, "Adjourn" starts it and opens it in your browser. It keeps running until you choose'
        ' "{stop}" or turn the computer off.',
        stop=_IN_THE_MENU["StopItem"],
    ),
    "OpenNow": tr("Open Adjourn now"),
    "Removing": tr("Adjourn will be stopped and removed. Your classes, games and backups are kept, in {data}."),
    "Stopping": tr("Stopping Adjourn, if it is running"),
    "Twice": tr("Adjourn is already being installed or removed, in another window."),
    "OldWindows": tr("Adjourn needs Windows 10 or later."),
    "AmongData": tr("Adjourn keeps your games in {data}, so it cannot be installed there."),
    "AmongFiles": tr("{folder} holds other files. Choose a new or empty folder for Adjourn."),
    "StillRunning": tr(
        "Adjourn is still running, so nothing was changed. Close its windows, or restart the computer, and try again."
    ),
    "InUse": tr(
        "Another program is using {folder}, so nothing was changed. Close it, or restart the computer, and try again."
    ),
    "NotMoved": tr(
        "The new files could not be put in place, so nothing was changed. A virus scanner may be holding them. Try"
        " again in a minute."
    ),
}
# No translation holds a control character, so these mark the places of NSIS's variables until the rest is escaped.
_PLACES = {"data": "\1", "folder": "\2"}
# NSIS expands `${NAME}` and `$%NAME%` even after `$$`, so a dollar sign becomes its wide twin.
_ESCAPES = str.maketrans({"$": "\uff04", '"': '$\\"', "\1": "${DATA_FOLDER}", "\2": "$INSTDIR"})
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|]')


def script(languages: Sequence[Language], nsis_codes: dict[str, str]) -> str:
    """English comes first, since NSIS falls back to the first. `nsis_codes` is as `codes_in_nsis` gives it."""
    find = Languages(languages).find
    spoken = {"English": ENGLISH} | {name: each for name, code in nsis_codes.items() if (each := find(code))}
    lines = [line for name, language in spoken.items() for line in _strings(name, language)]
    items = sorted({_file_name(item, language) for item in _IN_THE_MENU.values() for language in spoken.values()})
    deletions = [f'Delete "$SMPROGRAMS\\{item}.lnk"' for item in items]
    return "\n".join([*lines, "!macro DeleteMenuItemsOfEveryLanguage", *deletions, "!macroend", ""])


def codes_in_nsis() -> dict[str, str]:
    """Such as `ko_KR` for `Korean`. The first number in a language's file is Windows's for that language."""
    folder = re.findall(r"NSISDIR=([^,\r\n]+)", subprocess.check_output(["makensis", "-HDRINFO"], text=True))[0]
    return {
        path.stem: locale.windows_locale.get(int(re.findall(rb"(?m)^([0-9]+)\s*$", path.read_bytes())[0]), "")
        for path in sorted(Path(folder, "Contrib/Language files").glob("*.nlf"))
    }


def _strings(name: str, language: Language) -> Iterator[str]:
    yield f"!insertmacro MUI_LANGUAGE {name}"
    with reading_in(language):
        texts = {key: str(each.filled(**_PLACES)).translate(_ESCAPES) for key, each in _SAID.items()}
    texts |= {key: _file_name(item, language) for key, item in _IN_THE_MENU.items()}
    yield from (f'LangString {key} ${{LANG_{name.upper()}}} "{text}"' for key, text in texts.items())


def _file_name(item: Sentence, language: Language) -> str:
    with reading_in(language):
        return _NOT_IN_A_FILE_NAME.sub(" ", str(item)).translate(_ESCAPES)
