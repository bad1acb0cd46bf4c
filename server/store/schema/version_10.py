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
_CODES = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('class codes', 0)",
    # Each class's last, which may have expired.
    """
    CREATE TABLE IF NOT EXISTS class_codes (
        group_key {key} NOT NULL PRIMARY KEY,
        code {key} NOT NULL UNIQUE,
        code_key {key} NOT NULL UNIQUE,
        expires_ms BIGINT NOT NULL,
        opened_by {key} NOT NULL,
        UNIQUE (opened_by, group_key),
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (opened_by) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS code_uses (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        FOREIGN KEY (group_key) REFERENCES class_codes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # A row must outlive its membership, or the cookie would pass for one that a password gave. With NULL it is void.
    """
    CREATE TABLE IF NOT EXISTS code_cookies (
        digest {key} NOT NULL PRIMARY KEY,
        group_key {key},
        pupil_id {key},
        UNIQUE (group_key, pupil_id, digest),
        FOREIGN KEY (digest) REFERENCES cookies (digest) ON DELETE CASCADE,
        FOREIGN KEY (group_key, pupil_id) REFERENCES memberships (group_key, user_id)
            ON DELETE SET NULL ON UPDATE CASCADE
    ) {options}""",
    # The keys of all recent codes, by which a browser shows that it has given a right one.
    """
    CREATE TABLE IF NOT EXISTS code_keys (
        code_key {key} NOT NULL PRIMARY KEY,
        expires_ms BIGINT NOT NULL,
        UNIQUE (expires_ms, code_key)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS wrong_codes (
        number BIGINT NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        code_key {key} NOT NULL
    ) {options}""",
)

# Forgetting.

STATEMENTS = (
    *_CLASSES,
    *_OWNERS,
    # homework
    *_CODES,
    # forgetting
)
