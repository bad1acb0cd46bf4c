"""The client's own sentences, from the server's catalogue: in the user's locale, until a server names a language."""

import gettext
import locale
import sys
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "server" / "locale"


def codes() -> list[str]:
    return ["en", *(path.parent.name.replace("_", "-").lower() for path in FOLDER.glob("*/LC_MESSAGES"))]


def speak(code: str | None) -> None:
    """With no code, gettext reads LANG and its kin. A language that this client lacks is English."""
    global _catalogue
    _catalogue = gettext.translation("adjourn", FOLDER, [code.replace("-", "_")] if code else None, fallback=True)


def tr(english: str, /, **values: object) -> str:
    """It is worded at once, so it cannot stand in a constant."""
    return _catalogue.gettext(english).format_map(values)


def _language_of_windows() -> str | None:
    if sys.platform == "win32":  # which sets no LANG
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    return None


_catalogue = gettext.NullTranslations()
speak(_language_of_windows())
