"""Long games that have been deleted, and whose rows are yet to go."""

STATEMENTS = (
    """
    CREATE TABLE IF NOT EXISTS purges (
        game BIGINT NOT NULL PRIMARY KEY,
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
)
