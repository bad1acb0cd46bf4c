"""For a write in which one user names another, such as a challenge or a block, and which can race a removal."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from infra.database import Dialect
from infra.sql import Sql, Transaction, marks


class Naming(NamedTuple):
    sender: str
    credential_version: int  # of the sender's login. The id's next owner has a higher one
    named: str  # empty for nobody


class Missing(Enum):
    SENDER = auto()
    NAMED = auto()


def read_missing(dialect: Dialect, namings: Sequence[Naming]) -> Transaction[list[Missing | None]]:
    """Those who are there cannot be removed until the transaction ends, and their removal then finds what it wrote."""
    user_ids = sorted({user_id for each in namings for user_id in (each.sender, each.named)})
    lock = " LOCK IN SHARE MODE" if dialect == "mysql" else ""  # the lock of a foreign key, so it holds up no game
    rows = yield Sql(f"SELECT id, stamp FROM users WHERE id IN {marks(len(user_ids))}{lock}", user_ids)
    versions = {row[0]: row[1] for row in rows}

    def missing(naming: Naming) -> Missing | None:
        if naming.sender not in versions or versions[naming.sender] > naming.credential_version:
            return Missing.SENDER
        return Missing.NAMED if naming.named and naming.named not in versions else None

    return [*map(missing, namings)]
