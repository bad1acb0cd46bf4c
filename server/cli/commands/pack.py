"""`adjourn pack`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from infra.database import Driver
from server.cli.files import encoding_note, encoding_setting, legible
from server.cli.progress import Meter
from server.cli.running import run_with_store
from server.cli.settings import WholeNumber, database_setting
from server.cli.shelves import load_shelves
from server.console.arguments import as_word
from server.games.pack_files import LARGEST_PACK, Filters, PackFile, read_pack, read_ratings
from server.games.refusal import Refusal, quoted
from server.games.sokoban.game import SokobanGame
from server.games.text import counted, fold
from server.play.teaching.packs import key_of, read_pack_name, store_pack
from server.store.packs import Removal
from server.store.store import Store

_SHOWN_EVERY_BYTES = 2**22


@click.group()
def pack() -> None:
    """Manage packs of puzzles and Sokoban levels, also while the server runs."""


@pack.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--name", show_default="the file's stem", help="It replaces a pack of that name and kind.")
@click.option("--theme", "themes", multiple=True, metavar="THEME", help="Only Lichess's puzzles with it, such as fork.")
@click.option("--rating", metavar="LOW-HIGH", help="Only Lichess's puzzles that are rated so.")
@click.option("--limit", type=WholeNumber(1, LARGEST_PACK), metavar="N", help="Only the first so many.")
@encoding_setting("FILE")
@database_setting
def add(
    file: Path,
    name: str | None,
    themes: Sequence[str],
    rating: str | None,
    limit: int | None,
    encoding: str | None,
    driver: Driver,
) -> None:
    """Store a pack from a file.

    FILE is Lichess's puzzle CSV (packed or not), PGN such as a Lichess study, EPD, or Sokoban levels. An entry that
    cannot be used is named on standard error and makes the exit status 1; the others are kept.
    """
    path = legible(file)
    try:
        stem = Path(file.name.removesuffix(".zst")).stem
        name = read_pack_name(legible(stem if name is None else name))
        found = _read(file, Filters(themes, read_ratings(legible(rating)) if rating else None, limit), encoding)
    except OSError as error:
        raise click.ClickException(f"{path}: it cannot be read: {error.strerror}") from None
    except Refusal as refusal:
        flags = " The options are --theme, --rating and --limit." if refusal.reason == "pack-too-large" else ""
        raise click.ClickException(f"{path}: {refusal}{flags}") from None
    if found.guessed_encoding:
        click.echo(f"{path}: {encoding_note(found.guessed_encoding)}", err=True)
    for note in found.notes:
        click.echo(f"{path}: note: {note}", err=True)
    for each in found.problems:
        click.echo(f"{path}: line {each.line}: {each.why}", err=True)
    if not found.usable:
        why = "no puzzle in it passes the filters" if themes or rating else "it holds no puzzle"
        why = "none of its entries can be used" if found.problems else why
        raise click.ClickException(f"{path}: {why}, so nothing is stored")

    async def work(store: Store) -> bool:
        offered = await _offered(store)
        return await store_pack(store.packs, offered, name, found.kind, found.parts)

    replaces = run_with_store(driver, work, may_create=True)
    how = f"{'Replaced' if replaces else 'Added'} the pack {name}, with {counted(found.usable, 'exercise')}"
    click.echo(f"{how}. `start {found.kind} {as_word(name)}` plays it.")
    if found.problems:
        raise click.ClickException(f"{counted(len(found.problems), 'entry', 'entries')} could not be used")


@pack.command("list")
@database_setting
def list_packs(driver: Driver) -> None:
    """List the packs that were added."""
    click.echo("kind      size  name")
    for each in run_with_store(driver, lambda store: store.packs.all()):
        click.echo(f"{each.kind:7}  {each.size:5}  {each.name}")


@pack.command()
@click.argument("name")
@database_setting
def remove(name: str, driver: Driver) -> None:
    """Remove a pack, also as homework. Games that began from it, and everyone's progress, stay."""

    async def work(store: Store) -> None:
        if await store.packs.remove(key_of(read_pack_name(legible(name))), []) is not Removal.DONE:
            raise click.ClickException(f"no pack {quoted(legible(name))} was added; `adjourn pack list` shows them")
        click.echo(f"The pack {legible(name)} is removed.")

    run_with_store(driver, work)


async def _offered(store: Store) -> dict[str, str]:
    """The kinds of the packs that a server has of its own, by key.

    The shell does not know its folder of levels, but homework that is neither stored nor built in comes from there.
    """
    built_in = {fold(name): kind for kind, shelf in load_shelves(None).items() for name in shelf}
    return dict.fromkeys(await store.assignments.counts(), SokobanGame.kind) | built_in


def _read(path: Path, filters: Filters, encoding: str | None) -> PackFile:
    with path.open("rb") as file, Meter() as meter:
        size, shown = os.fstat(file.fileno()).st_size if file.seekable() else None, 0

        def show(unpacked: int) -> None:
            nonlocal shown
            if unpacked >= shown + _SHOWN_EVERY_BYTES:
                done = file.tell() if size else unpacked
                meter.show(done, size, f"{(shown := unpacked) >> 20} MiB read")

        return read_pack(file, filters, encoding, show)
