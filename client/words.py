"""The client's own sentences, from the server's catalogue, in the language that the environment names."""

import gettext
from pathlib import Path

catalogue = gettext.translation("adjourn", Path(__file__).parent.parent / "server" / "locale", fallback=True)


def tr(english: str, /, **values: object) -> str:
    return catalogue.gettext(english).format_map(values)
