"""Users, games and their steps."""

_FIRST_TABLES = (
    """
    CREATE TABLE IF NOT EXISTS users (
        id {key} NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        created_ms BIGINT NOT NULL,
        stamp BIGINT NOT NULL,
        password_hash {key},
        is_member SMALLINT NOT NULL DEFAULT 0,
        misses INTEGER NOT NULL DEFAULT 0,
        next_guess_ms BIGINT NOT NULL DEFAULT 0
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS counters (
        name {key} NOT NULL PRIMARY KEY,
        last_used BIGINT NOT NULL
    ) {options}""",
    "{insert_missing} INTO counters (name, last_used) VALUES ('game', 0), ('account changes', 0), ('beat', 0)",
    """
    CREATE TABLE IF NOT EXISTS games (
        number BIGINT NOT NULL PRIMARY KEY,
        kind {key} NOT NULL,
        rules_version INTEGER NOT NULL,
        title {text} NOT NULL,
        setup {text} NOT NULL,
        material {key},
        players {text} NOT NULL,
        started_ms BIGINT NOT NULL,
        result {text}
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS steps (
        game BIGINT NOT NULL,
        number INTEGER NOT NULL,
        step {text} NOT NULL,
        at_ms BIGINT NOT NULL,
        turn SMALLINT,
        clock_ms BIGINT,
        PRIMARY KEY (game, number),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS seats (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        side SMALLINT,
        finished SMALLINT NOT NULL,
        name {key},
        name_key {key},
        rating_before INTEGER,
        rating_after INTEGER,
        PRIMARY KEY (game, user_id),
        UNIQUE (user_id, finished, game),
        UNIQUE (user_id, name_key),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS fronts (
        user_id {key} NOT NULL PRIMARY KEY,
        game BIGINT,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS matches (
        game BIGINT NOT NULL PRIMARY KEY,
        first_turn SMALLINT NOT NULL,
        finished SMALLINT NOT NULL,
        UNIQUE (finished, game),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS challenges (
        token BIGINT NOT NULL PRIMARY KEY,
        challenger {key} NOT NULL,
        opponent {key} NOT NULL,
        terms {key} NOT NULL,
        rematch_of BIGINT,
        expires_ms BIGINT NOT NULL,
        UNIQUE (challenger, opponent),
        UNIQUE (opponent, challenger),
        UNIQUE (expires_ms, token),
        FOREIGN KEY (challenger) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS ratings (
        user_id {key} NOT NULL PRIMARY KEY,
        rating BIGINT NOT NULL,
        deviation BIGINT NOT NULL,
        volatility BIGINT NOT NULL,
        games INTEGER NOT NULL,
        UNIQUE (rating, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS cookies (
        digest {key} NOT NULL PRIMARY KEY,
        user_id {key} NOT NULL,
        stamp BIGINT NOT NULL,
        front BIGINT,
        expires_ms BIGINT NOT NULL,
        UNIQUE (user_id, expires_ms, digest),
        UNIQUE (expires_ms, digest),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS materials (
        digest {key} NOT NULL,
        number INTEGER NOT NULL,
        part {text} NOT NULL,
        PRIMARY KEY (digest, number)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS bests (
        user_id {key} NOT NULL,
        kind {key} NOT NULL,
        task {key} NOT NULL,
        measure {key} NOT NULL,
        title {text} NOT NULL,
        score BIGINT NOT NULL,
        PRIMARY KEY (user_id, kind, task, measure),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# These hold only what several running servers share. They exist on SQLite too, so that both stores are alike.
# They have no foreign keys, through which a stalled write could lock a server out of its own heartbeat.
_SERVER_TABLES = (
    """
    CREATE TABLE IF NOT EXISTS cluster (
        id INTEGER NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        beat_ms BIGINT NOT NULL,
        play_ms BIGINT NOT NULL,
        restarted_ms BIGINT NOT NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS servers (
        id BIGINT NOT NULL PRIMARY KEY,
        seen_ms BIGINT NOT NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS visits (
        server BIGINT NOT NULL,
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        side SMALLINT,
        PRIMARY KEY (server, user_id, game),
        UNIQUE (user_id, server, game),
        UNIQUE (game, server, user_id)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS notices (
        number {serial} NOT NULL PRIMARY KEY,
        server BIGINT NOT NULL,
        body {text} NOT NULL,
        UNIQUE (server, number)
    ) {options}""",
)

STATEMENTS = _FIRST_TABLES + _SERVER_TABLES
