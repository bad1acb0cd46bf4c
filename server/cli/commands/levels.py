"""`adjourn levels`."""

import json
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a list of {level, title, width, height, boxes}.")
def levels(file: Path, as_json: bool) -> None:
    """Check a Sokoban level file, and list its levels.

    FILE is in the Map.txt, XSB, SOK or SLC form. Broken levels go to standard error, and make the exit status 1.
    """
    from server.cli.shelves import legible, problems_in, read_level_file
    from server.games.sokoban.files.drawing import LevelFileError
    from server.games.sokoban.level import Level
    from server.games.text import counted

    try:
        found = read_level_file(file)
    except LevelFileError as error:
        raise click.ClickException(f"{legible(file)}: {error}") from None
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
        raise click.ClickException(f"{len(problems)} of {counted(len(found), 'level')} cannot be played")
