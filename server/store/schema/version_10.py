"""Classes with teachers. What belongs to a class refers to its key, and so follows a new name."""

_CLASSES = (
    """
    CREATE TABLE IF NOT EXISTS classes (
        group_key {key} NOT NULL PRIMARY KEY,
        name {key} NOT NULL
    ) {options}""",
    """
    {insert_missing} INTO classes (group_key, name)
    SELECT group_key, MIN(group_name) FROM memberships GROUP BY group_key""",
    """
    CREATE TABLE IF NOT EXISTS class_teachers (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        shared_by {key},
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        UNIQUE (shared_by, group_key, user_id),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (shared_by) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    # The entries that a class's teachers may read. Earlier ones stay the organisers'.
    """
    CREATE TABLE IF NOT EXISTS class_log (
        group_key {key} NOT NULL,
        number BIGINT NOT NULL,
        PRIMARY KEY (group_key, number),
        UNIQUE (number, group_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (number) REFERENCES audit_log (number) ON DELETE CASCADE
    ) {options}""",
    # When each was last the odd one out in a pairing.
    """
    CREATE TABLE IF NOT EXISTS sat_out (
        user_id {key} NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# What a teacher has made. The rest is the organisers'.
_OWNERS = (
    """
    CREATE TABLE IF NOT EXISTS tournament_owners (
        tournament BIGINT NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        UNIQUE (user_id, tournament),
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # No foreign key to the pack, whose row is replaced with each change.
    """
    CREATE TABLE IF NOT EXISTS pack_owners (
        name_key {key} NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        UNIQUE (user_id, name_key),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# Homework.

# Logins by a class's code.

# Forgetting.

STATEMENTS = (
    *_CLASSES,
    *_OWNERS,
    # homework
    # codes
    # forgetting
)
