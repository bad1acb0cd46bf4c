"""The teacher's board: who is shown it, and what they answer."""

STATEMENTS = (
    # A teacher has one board on show. `seen_ms` is when they were last known to be at it.
    """
    CREATE TABLE IF NOT EXISTS shows (
        game BIGINT NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        is_for_all SMALLINT NOT NULL,
        shown_ms BIGINT NOT NULL,
        seen_ms BIGINT NOT NULL,
        UNIQUE (user_id),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS show_classes (
        game BIGINT NOT NULL,
        group_key {key} NOT NULL,
        PRIMARY KEY (game, group_key),
        FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
        FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS show_people (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        PRIMARY KEY (game, user_id),
        FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    # Answers are no steps, so that a whole class's share one commit, and go when their pupil does.
    """
    CREATE TABLE IF NOT EXISTS answers (
        game BIGINT NOT NULL,
        question INTEGER NOT NULL,
        user_id {key} NOT NULL,
        move {key} NOT NULL,
        PRIMARY KEY (game, question, user_id),
        UNIQUE (user_id, game, question),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)
