"""Stored settings, and the ids that were removed."""

_SETTINGS = (
    """
    CREATE TABLE IF NOT EXISTS settings (
        name {key} NOT NULL PRIMARY KEY,
        value {text} NOT NULL
    ) {options}""",
    # A member in a group means that there has been a class list, and that closes the server to new ids.
    """
    {insert_missing} INTO settings (name, value)
    SELECT 'new-ids', 'closed' FROM memberships JOIN users ON id = user_id WHERE is_member = 1 LIMIT 1""",
)

# So that a class list never gives a new pupil the id of one who has left. SQL cannot fold a name as ids are folded,
# so this keeps the spelling, which is also all that the log and the tournaments have of earlier removals.
_REMOVED_IDS = (
    """
    CREATE TABLE IF NOT EXISTS removed_ids (
        name {key} NOT NULL PRIMARY KEY
    ) {options}""",
    "{insert_missing} INTO removed_ids (name) SELECT DISTINCT detail FROM audit_log WHERE deed = 'remove'",
    "{insert_missing} INTO removed_ids (name) SELECT DISTINCT name FROM entrants WHERE user_id IS NULL",
)

# `serial` tells an account from the id's earlier and later owners. SQL cannot take the accents off an id, so a server
# fills in `plain_id` when it starts.
_ACCOUNTS = (
    """
    CREATE TABLE IF NOT EXISTS account_keys (
        user_id {key} NOT NULL PRIMARY KEY,
        serial BIGINT NOT NULL,
        plain_id {key},
        UNIQUE (plain_id, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    "{insert_missing} INTO account_keys (user_id, serial) SELECT id, 0 FROM users",
    # Digests of the browsers and addresses that have given an account's password, each with its own wrong guesses.
    """
    CREATE TABLE IF NOT EXISTS login_sources (
        user_id {key} NOT NULL,
        source {key} NOT NULL,
        misses INTEGER NOT NULL,
        next_guess_ms BIGINT NOT NULL,
        used_ms BIGINT NOT NULL,
        PRIMARY KEY (user_id, source),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

STATEMENTS = _ACCOUNTS + _SETTINGS + _REMOVED_IDS
