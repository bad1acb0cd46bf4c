"""Naming a pack on a shelf."""

from server.games.interface import Shelf
from server.games.refusal import Code, Refusal, shortened
from server.games.text import fold
from server.words import tr

_LONGEST_NAME = 255  # of a file


def find_pack(shelf: Shelf, name: str) -> str | None:
    """As the shelf spells it. It may be in double quotes, with any quote within them written twice."""
    if len(name) > _LONGEST_NAME:
        return None
    bare = name.removeprefix('"').removesuffix('"')
    wanted = {fold(name), fold(bare), fold(bare.replace('""', '"'))}
    return next((each for each in shelf if fold(each) in wanted), None)


def read_choice(shelf: Shelf, arguments: str, default: str, lister: str) -> tuple[str, str]:
    """The pack that `[PACK [NUMBER]]` means, and the number as typed. A name may hold spaces, and end in a number."""
    arguments = " ".join(arguments.split())
    head, _, last = arguments.rpartition(" ")
    if name := find_pack(shelf, arguments or default):
        return name, ""
    if not last.isdigit() and not (head and find_pack(shelf, head)):
        raise no_such_pack(arguments or default, lister)
    if (name := find_pack(shelf, head or default)) is None:
        raise no_such_pack(head or default, lister)
    return name, last


def no_such_pack(name: str, lister: str) -> Refusal:
    message = tr('There is no pack "{name}".', name=shortened(name))
    return Refusal(Code.BAD_ARGUMENT, message, "no-such-pack", advice=tr("`{command}` lists them.", command=lister))
