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

STATEMENTS = _SETTINGS + _REMOVED_IDS
