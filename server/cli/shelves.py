"""What the games offer to start from, read once when the server starts."""

import logging
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

from server.cli.files import encoding_note, legible
from server.games.interface import Material, Shelf
from server.games.learn import game as learn_game
from server.games.puzzle import game as puzzle_game
from server.games.refusal import quoted
from server.games.sokoban.files.drawing import LevelFileError
from server.games.sokoban.files.limits import MOST_BYTES
from server.games.sokoban.files.reading import LevelFile, read_levels
from server.games.sokoban.game import SokobanGame
from server.games.sokoban.level import BrokenLevel, Level
from server.games.sokoban.packs import BUILT_IN, pack_of
from server.games.text import fold

log = logging.getLogger(__name__)

_MOST_PROBLEMS_LOGGED = 20  # for one file


def load_shelves(levels: Path | None, encoding: str | None = None) -> dict[str, Shelf]:
    """By kind of game. `levels` is the operator's folder, and `encoding` is for its files that are not Unicode."""
    built_in = resources.files("server.games.sokoban").joinpath(f"{BUILT_IN}.txt").read_bytes()
    packs = {BUILT_IN: pack_of(read_levels(built_in, "utf-8").levels)}
    packs |= _packs_in(levels, encoding) if levels else {}
    # Homework names a pack and not its kind, so levels that have the course's name must keep it.
    course = "Learn chess" if fold(learn_game.BUILT_IN) in map(fold, packs) else learn_game.BUILT_IN
    return {
        SokobanGame.kind: packs,
        puzzle_game.PuzzleGame.kind: {puzzle_game.BUILT_IN: _in_the_box("puzzle", puzzle_game.BUILT_IN)},
        learn_game.LearnGame.kind: {course: _in_the_box("learn", learn_game.BUILT_IN)},
    }


def _in_the_box(folder: str, name: str) -> Material:
    lines = resources.files(f"server.games.{folder}").joinpath(f"{name}.jsonl").read_text("utf-8")
    return Material.of(lines.splitlines())


def read_level_file(path: Path, encoding: str | None = None) -> LevelFile:
    try:
        with path.open("rb") as file:
            return read_levels(file.read(MOST_BYTES + 1), encoding)
    except OSError as error:
        raise LevelFileError(f"It cannot be read: {error.strerror}.") from None


def problems_in(path: Path, levels: Sequence[Level | BrokenLevel]) -> list[str]:
    return [
        f"{legible(path)}: line {level.line}: level {number} ({quoted(level.title)}): {level.problem}"
        for number, level in enumerate(levels, 1)
        if isinstance(level, BrokenLevel)
    ]


def _packs_in(folder: Path, encoding: str | None) -> dict[str, Material]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file())
    except OSError as error:
        log.error("%s: no packs are loaded from it: %s", legible(folder), error.strerror)
        return {}
    packs: dict[str, Material] = {}
    taken: set[str] = set()
    for path in paths:
        if (pack := _read_pack(path, encoding)) is None:
            continue
        stem, full_name = (" ".join(legible(name).split()) for name in (path.stem, path.name))
        name = next((name for name in (stem, full_name) if name and fold(name) not in taken), None)
        if name is None:
            log.error("%s: left out, since another pack has its name", legible(path))
            continue
        if name != stem:
            log.warning("%s: its stem is taken, so this pack is called %s", legible(path), name)
        taken.add(fold(name))
        packs[BUILT_IN if fold(name) == fold(BUILT_IN) else name] = pack
    log.info("Sokoban packs loaded from %s: %d", legible(folder), len(packs))
    return packs


def _read_pack(path: Path, encoding: str | None) -> Material | None:
    try:
        levels, guessed = read_level_file(path)
        if guessed and encoding:
            levels, guessed = read_level_file(path, encoding)
    except LevelFileError as error:
        log.error("%s: left out: %s", legible(path), error)
        return None
    if guessed:
        log.warning("%s: %s", legible(path), encoding_note(guessed))
    problems = problems_in(path, levels)
    for problem in problems[:_MOST_PROBLEMS_LOGGED]:
        log.warning("%s", problem)
    if len(problems) > _MOST_PROBLEMS_LOGGED:
        log.warning("%s: `adjourn levels` lists all %d broken levels", legible(path), len(problems))
    if len(problems) == len(levels):
        log.error("%s: left out: none of its levels can be played", legible(path))
        return None
    return pack_of(levels)
