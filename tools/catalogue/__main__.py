"""`python -m tools.catalogue`: see docs/translating.md."""

import click
from babel import Locale, UnknownLocaleError

from tools.catalogue.compiling import FOLDER, ROOT, BrokenCatalogue, compile_all
from tools.catalogue.extraction import extract
from tools.catalogue.upkeep import gaps, update


@click.group()
def main() -> None:
    """Start, update, check and compile the translations."""


@main.command("update")
@click.argument("codes", nargs=-1)
def update_files(codes: tuple[str, ...]) -> None:
    """Give these languages' files today's sentences, or all of them. A new code, such as fr or pt_BR, starts one."""
    template = extract()
    for code in [*map(_standard, codes)] or [path.stem for path in sorted(FOLDER.glob("*.po"))]:
        left = update(path := FOLDER / f"{code}.po", template)
        click.echo(f"{path.relative_to(ROOT).as_posix()}: {left} of {len(template)} sentences are left to translate.")


@main.command()
@click.argument("codes", nargs=-1)
def check(codes: tuple[str, ...]) -> None:
    """Fail unless these languages, or all, are sound and have just the sentences of the source."""
    template = extract()
    paths = [FOLDER / f"{_standard(code)}.po" for code in codes] or sorted(FOLDER.glob("*.po"))
    if found := [gap for path in paths for gap in gaps(path, template)]:
        raise BrokenCatalogue("\n".join([*found, "Run `make translate`, and translate what is left."]))


@main.command("compile")
def compile_files() -> None:
    """Make what a server reads when it starts. A build does this too."""
    compile_all()


def _standard(code: str) -> str:
    try:
        locale = Locale.parse(code.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise click.UsageError(f"{code!r} is no language's code. Codes look like fr or pt_BR.") from None
    if locale.language == "en":
        raise click.UsageError("English is written in the source, and has no file.")
    return str(locale)


if __name__ == "__main__":
    try:
        main()
    except (BrokenCatalogue, OSError) as error:
        raise SystemExit(str(error)) from None
