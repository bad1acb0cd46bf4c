"""Reading a translation, as `tools/catalogue.py` compiles it."""

import gettext
import json
from pathlib import Path

from server.words import Language

DOMAIN = "adjourn"
FOLDER = Path(__file__).parent / "locale"


def load_language(code: str, folder: Path = FOLDER) -> Language:
    pages = json.loads((folder / code / "pages.json").read_bytes())
    return Language(code, gettext.translation(DOMAIN, folder, [code]), pages)
