"""Teaching from the front: the teacher's board, simuls, and searches for pupils' mistakes."""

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
    # A teacher has one simul, which is their rows here. Those are written before their games, in the same commit, so
    # `game` is no foreign key. A row counts while the teacher has a seat in its game.
    """
    CREATE TABLE IF NOT EXISTS simul_games (
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        PRIMARY KEY (user_id, game),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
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
