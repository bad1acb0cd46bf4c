"""Challenges' public ids, and the bound on storage."""

# A challenge's public id is its token in eight base-36 digits. New tokens count up from this counter, so that no id is
# used twice. The older ones were 62 random bits: they move to a range that fits those digits and that the counter will
# not reach. Should two land on the same token, one of the challenges is dropped, or the upgrade could never succeed.
_COUNTED_CHALLENGES = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('challenge', 0)",
    "{update_unless_taken} challenges SET token = token % 1000000000000 + 1000000000000",
    "DELETE FROM challenges WHERE token NOT BETWEEN 1000000000000 AND 1999999999999",
)

# How much of each game has been measured, for the bound on an id's storage. It starts empty, since measuring a whole
# database could outlast the upgrade's deadline: an id's older games are measured when its total is first needed.
_SIZES = (
    """
    CREATE TABLE IF NOT EXISTS sizes (
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        steps INTEGER NOT NULL,
        bytes BIGINT NOT NULL,
        PRIMARY KEY (user_id, game),
        FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
    ) {options}""",
)

STATEMENTS = _COUNTED_CHALLENGES + _SIZES
