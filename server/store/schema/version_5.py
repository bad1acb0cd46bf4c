"""Programs' tokens, and the games that challenges became."""

STATEMENTS = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('token', 0)",
    """
    CREATE TABLE IF NOT EXISTS tokens (
        digest {key} NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        number BIGINT NOT NULL,
        name {key} NOT NULL,
        stamp BIGINT NOT NULL,
        created_ms BIGINT NOT NULL,
        UNIQUE (user_id, number),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS accepted_challenges (
        token BIGINT NOT NULL PRIMARY KEY,
        game BIGINT NOT NULL,
        UNIQUE (game),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
)
