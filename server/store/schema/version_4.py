"""Tournaments. A pairing has no foreign key to its game, since it outlives the games of removed users."""

STATEMENTS = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('tournament', 0)",
    """
    CREATE TABLE IF NOT EXISTS tournaments (
        number BIGINT NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        format {key} NOT NULL,
        length INTEGER NOT NULL,
        is_manual SMALLINT NOT NULL,
        break_s INTEGER NOT NULL,
        noshow_s INTEGER NOT NULL,
        terms {key} NOT NULL,
        state {key} NOT NULL,
        last_round INTEGER NOT NULL,
        is_asked SMALLINT NOT NULL,
        is_paused SMALLINT NOT NULL,
        ending {key},
        dated_ms BIGINT NOT NULL,
        epoch BIGINT NOT NULL,
        left_ms BIGINT,
        since_ms BIGINT NOT NULL,
        revision BIGINT NOT NULL,
        version BIGINT NOT NULL,
        UNIQUE (state, number)
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS entrants (
        tournament BIGINT NOT NULL,
        number INTEGER NOT NULL,
        user_id {key},
        name {key} NOT NULL,
        rating INTEGER NOT NULL,
        start_rank INTEGER,
        withdrawn {key},
        joined_after INTEGER NOT NULL,
        bye_round INTEGER NOT NULL,
        is_bot SMALLINT NOT NULL,
        version BIGINT NOT NULL,
        PRIMARY KEY (tournament, number),
        UNIQUE (user_id, tournament),
        UNIQUE (tournament, version, number),
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS pairings (
        tournament BIGINT NOT NULL,
        round INTEGER NOT NULL,
        board INTEGER NOT NULL,
        white INTEGER NOT NULL,
        black INTEGER,
        game BIGINT,
        result {key},
        is_late SMALLINT NOT NULL,
        version BIGINT NOT NULL,
        PRIMARY KEY (tournament, round, board),
        UNIQUE (game),
        UNIQUE (tournament, version, round, board),
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
    ) {options}""",
)
