"""What the games offer to start from, read once when the server starts."""

from pathlib import Path

from server.games.interface import Shelf


def load_shelves(levels: Path | None) -> dict[str, Shelf]:
    """By kind of game. `levels` is the operator's folder of level files."""
    return {}
