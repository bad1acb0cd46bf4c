"""Ids without their accents and dots, by which a member is found who cannot type those or forgets them."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from infra.sql import Sql, Transaction, Write, marks

_FILLED_AT_ONCE = 1000
# Unicode does not take a letter with a stroke for a letter and an accent.
_PLAIN = str.maketrans("øłđħı", "oldhi", "".join(map(chr, range(0x300, 0x370))))


def without_accents(folded: str) -> str:
    """What it returns is stored, so a change here needs a migration."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", folded).translate(_PLAIN))


def plain_id(user_id: str) -> str:
    return without_accents(user_id.replace(".", ""))


def read_lookalikes(user_ids: Sequence[str]) -> Transaction[dict[str, str]]:
    """For each of these that just one member's id resembles, that member's. Only those with a password count."""
    rows = yield Sql(
        "SELECT plain_id, id FROM account_keys JOIN users ON id = user_id"
        f" WHERE plain_id IN {marks(len(user_ids))} AND is_member = 1 AND password_hash IS NOT NULL",
        [*map(plain_id, user_ids)],
    )
    members = defaultdict(list)
    for plain, member in rows:
        members[plain].append(member)
    return {user_id: fits[0] for user_id in user_ids if len(fits := members[plain_id(user_id)]) == 1}


def read_unfilled() -> Transaction[list[str]]:
    """Some of the ids that an upgrade has left without a plain one."""
    rows = yield Sql("SELECT user_id FROM account_keys WHERE plain_id IS NULL LIMIT ?", (_FILLED_AT_ONCE,))
    return [user_id for (user_id,) in rows]


def fill(user_ids: Sequence[str]) -> Transaction[None]:
    for user_id in sorted(user_ids):
        yield Write("UPDATE account_keys SET plain_id = ? WHERE user_id = ?", (plain_id(user_id), user_id))
