"""The classes whose pupils get the simple home page."""

STATEMENTS = (
    """
    CREATE TABLE IF NOT EXISTS simple_classes (
        group_key {key} NOT NULL PRIMARY KEY,
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
    ) {options}""",
)
