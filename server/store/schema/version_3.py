"""Organisers, groups, kept talk, and what correcting a result needs."""

STATEMENTS = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('log', 0), ('talk', 0)",
    """
    CREATE TABLE IF NOT EXISTS profiles (
        user_id {key} NOT NULL PRIMARY KEY,
        role {key} NOT NULL DEFAULT 'player',
        real_name {key},
        listed_as {key},
        muted_until_ms BIGINT NOT NULL DEFAULT 0,
        suspended_until_ms BIGINT NOT NULL DEFAULT 0,
        UNIQUE (role, user_id),
        UNIQUE (listed_as, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS memberships (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        group_name {key} NOT NULL,
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS blocks (
        user_id {key} NOT NULL,
        blocked {key} NOT NULL,
        PRIMARY KEY (user_id, blocked),
        UNIQUE (blocked, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (blocked) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS talk (
        number BIGINT NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        side SMALLINT,
        text {text} NOT NULL,
        missed_by {key},
        UNIQUE (at_ms, number),
        UNIQUE (game, number),
        UNIQUE (user_id, number),
        UNIQUE (missed_by, number),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (missed_by) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS reports (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        text {text} NOT NULL,
        at_ms BIGINT NOT NULL,
        PRIMARY KEY (game, user_id),
        UNIQUE (user_id, game),
        UNIQUE (at_ms, game, user_id),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS audit_log (
        number BIGINT NOT NULL PRIMARY KEY,
        at_ms BIGINT NOT NULL,
        organiser {key},
        deed {key} NOT NULL,
        subject {key},
        game BIGINT,
        detail {text} NOT NULL,
        UNIQUE (organiser, number),
        UNIQUE (subject, number),
        FOREIGN KEY (organiser) REFERENCES users (id) ON DELETE SET NULL,
        FOREIGN KEY (subject) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS pauses (
        game BIGINT NOT NULL PRIMARY KEY,
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS rating_bases (
        game BIGINT NOT NULL,
        side SMALLINT NOT NULL,
        rating BIGINT NOT NULL,
        deviation BIGINT NOT NULL,
        volatility BIGINT NOT NULL,
        gain BIGINT,
        PRIMARY KEY (game, side),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
)
