"""Searches for pupils' mistakes."""

STATEMENTS = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('mistake searches', 0)",
    # A server works on one until `held_until_ms`. `puzzles` is set once all its games are searched, and from then on
    # it cannot be cancelled. The row stays after `ended_ms`, to tell the outcome.
    """
    CREATE TABLE IF NOT EXISTS mistake_searches (
        number BIGINT NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        name {key} NOT NULL,
        games INTEGER NOT NULL,
        held_by BIGINT,
        held_until_ms BIGINT NOT NULL DEFAULT 0,
        puzzles {text},
        ended_ms BIGINT,
        size INTEGER NOT NULL DEFAULT 0,
        has_no_room SMALLINT NOT NULL DEFAULT 0,
        is_told SMALLINT NOT NULL DEFAULT 0,
        UNIQUE (user_id, number),
        UNIQUE (ended_ms, number),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # One pupil's side of one game, so what was `found` there goes when either does.
    """
    CREATE TABLE IF NOT EXISTS mistake_sources (
        search BIGINT NOT NULL,
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        found {text},
        PRIMARY KEY (search, game, user_id),
        UNIQUE (game, user_id, search),
        FOREIGN KEY (search) REFERENCES mistake_searches (number) ON DELETE CASCADE,
        FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
    ) {options}""",
)
