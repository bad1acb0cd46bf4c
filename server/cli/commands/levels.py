"""`adjourn levels`."""

import json
from pathlib import Path

import click

from server.cli.files import encoding_note, encoding_setting, legible


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a list of {level, title, width, height, boxes}.")
@encoding_setting("FILE")
def levels(file: Path, as_json: bool, encoding: str | None) -> None:
    """Check a Sokoban level file, and list its levels.

    FILE is in the Map.txt, XSB, SOK or SLC form. Broken levels go to standard error, and make the exit status 1.
    """
    from server.cli.shelves import problems_in, read_level_file
    from server.games.sokoban.files.drawing import LevelFileError
    from server.games.sokoban.level import Level

    try:
        found, guessed = read_level_file(file, encoding)
    except LevelFileError as error:
        raise click.ClickException(f"{legible(file)}: {error}") from None
    if guessed:
        click.echo(f"{legible(file)}: {encoding_note(guessed)}", err=True)
    rows = [
        {"level": number, "title": level.title, "width": level.width, "height": level.height, "boxes": level.balls}
        for number, level in enumerate(found, 1)
        if isinstance(level, Level)
    ]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif rows:
        lines = ["{level:5}  {width:5}  {height:6}  {boxes:5}  {title}".format_map(row) for row in rows]
        click.echo("\n".join(["level  width  height  balls  title", *lines]))
    if problems := problems_in(file, found):
        click.echo("\n".join(problems), err=True)
        raise click.ClickException(f"{len(problems)} of {len(found)} level{'s' * (len(found) > 1)} cannot be played")
