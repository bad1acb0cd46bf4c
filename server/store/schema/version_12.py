"""The language that an id has chosen, and the one that a class's members get until they choose."""

STATEMENTS = (
    """
    CREATE TABLE IF NOT EXISTS user_languages (
        user_id {key} NOT NULL PRIMARY KEY,
        language {key} NOT NULL,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS class_languages (
        group_key {key} NOT NULL PRIMARY KEY,
        language {key} NOT NULL,
        set_ms BIGINT NOT NULL,
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
    ) {options}""",
)
