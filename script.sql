-- Creates Adjourn's schemas on MySQL or MariaDB. It is safe to run again.
-- It leaves a schema that exists at its version: Adjourn upgrades that, once no older server is running.
-- Made by `python -m server.store.migrations`: change the migrations, not this file.

CREATE DATABASE IF NOT EXISTS chess CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

USE chess;

CREATE TABLE IF NOT EXISTS adjourn_migrations (
    version INTEGER NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

SET @is_new = NOT EXISTS (SELECT 1 FROM adjourn_migrations);

CREATE TABLE IF NOT EXISTS users (
    id VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    created_ms BIGINT NOT NULL,
    stamp BIGINT NOT NULL,
    password_hash VARCHAR(191),
    is_member SMALLINT NOT NULL DEFAULT 0,
    misses INTEGER NOT NULL DEFAULT 0,
    next_guess_ms BIGINT NOT NULL DEFAULT 0
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS counters (
    name VARCHAR(191) NOT NULL PRIMARY KEY,
    last_used BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

INSERT IGNORE INTO counters (name, last_used) VALUES ('game', 0), ('account changes', 0), ('beat', 0);

CREATE TABLE IF NOT EXISTS games (
    number BIGINT NOT NULL PRIMARY KEY,
    kind VARCHAR(191) NOT NULL,
    rules_version INTEGER NOT NULL,
    title MEDIUMTEXT NOT NULL,
    setup MEDIUMTEXT NOT NULL,
    material VARCHAR(191),
    players MEDIUMTEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    result MEDIUMTEXT
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS steps (
    game BIGINT NOT NULL,
    number INTEGER NOT NULL,
    step MEDIUMTEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    turn SMALLINT,
    clock_ms BIGINT,
    PRIMARY KEY (game, number),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS seats (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    side SMALLINT,
    finished SMALLINT NOT NULL,
    name VARCHAR(191),
    name_key VARCHAR(191),
    rating_before INTEGER,
    rating_after INTEGER,
    PRIMARY KEY (game, user_id),
    UNIQUE (user_id, finished, game),
    UNIQUE (user_id, name_key),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS fronts (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    game BIGINT,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS matches (
    game BIGINT NOT NULL PRIMARY KEY,
    first_turn SMALLINT NOT NULL,
    finished SMALLINT NOT NULL,
    UNIQUE (finished, game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS challenges (
    token BIGINT NOT NULL PRIMARY KEY,
    challenger VARCHAR(191) NOT NULL,
    opponent VARCHAR(191) NOT NULL,
    terms VARCHAR(191) NOT NULL,
    rematch_of BIGINT,
    expires_ms BIGINT NOT NULL,
    UNIQUE (challenger, opponent),
    UNIQUE (opponent, challenger),
    UNIQUE (expires_ms, token),
    FOREIGN KEY (challenger) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS ratings (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    games INTEGER NOT NULL,
    UNIQUE (rating, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS cookies (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    stamp BIGINT NOT NULL,
    front BIGINT,
    expires_ms BIGINT NOT NULL,
    UNIQUE (user_id, expires_ms, digest),
    UNIQUE (expires_ms, digest),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS materials (
    digest VARCHAR(191) NOT NULL,
    number INTEGER NOT NULL,
    part MEDIUMTEXT NOT NULL,
    PRIMARY KEY (digest, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS bests (
    user_id VARCHAR(191) NOT NULL,
    kind VARCHAR(191) NOT NULL,
    task VARCHAR(191) NOT NULL,
    measure VARCHAR(191) NOT NULL,
    title MEDIUMTEXT NOT NULL,
    score BIGINT NOT NULL,
    PRIMARY KEY (user_id, kind, task, measure),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS cluster (
    id INTEGER NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    beat_ms BIGINT NOT NULL,
    play_ms BIGINT NOT NULL,
    restarted_ms BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS servers (
    id BIGINT NOT NULL PRIMARY KEY,
    seen_ms BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS visits (
    server BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    side SMALLINT,
    PRIMARY KEY (server, user_id, game),
    UNIQUE (user_id, server, game),
    UNIQUE (game, server, user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS notices (
    number BIGINT AUTO_INCREMENT NOT NULL PRIMARY KEY,
    server BIGINT NOT NULL,
    body MEDIUMTEXT NOT NULL,
    UNIQUE (server, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

INSERT IGNORE INTO adjourn_migrations (version) VALUES (1);

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''challenge'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'UPDATE IGNORE challenges SET token = token % 1000000000000 + 1000000000000', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DELETE FROM challenges WHERE token NOT BETWEEN 1000000000000 AND 1999999999999', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS sizes (
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    steps INTEGER NOT NULL,
    bytes BIGINT NOT NULL,
    PRIMARY KEY (user_id, game),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (2)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''log'', 0), (''talk'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS profiles (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    role VARCHAR(191) NOT NULL DEFAULT ''player'',
    real_name VARCHAR(191),
    listed_as VARCHAR(191),
    muted_until_ms BIGINT NOT NULL DEFAULT 0,
    suspended_until_ms BIGINT NOT NULL DEFAULT 0,
    UNIQUE (role, user_id),
    UNIQUE (listed_as, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS memberships (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    group_name VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS blocks (
    user_id VARCHAR(191) NOT NULL,
    blocked VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, blocked),
    UNIQUE (blocked, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (blocked) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS talk (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    side SMALLINT,
    text MEDIUMTEXT NOT NULL,
    missed_by VARCHAR(191),
    UNIQUE (at_ms, number),
    UNIQUE (game, number),
    UNIQUE (user_id, number),
    UNIQUE (missed_by, number),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (missed_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS reports (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    text MEDIUMTEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (game, user_id),
    UNIQUE (user_id, game),
    UNIQUE (at_ms, game, user_id),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS audit_log (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    organiser VARCHAR(191),
    deed VARCHAR(191) NOT NULL,
    subject VARCHAR(191),
    game BIGINT,
    detail MEDIUMTEXT NOT NULL,
    UNIQUE (organiser, number),
    UNIQUE (subject, number),
    FOREIGN KEY (organiser) REFERENCES users (id) ON DELETE SET NULL,
    FOREIGN KEY (subject) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pauses (
    game BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS rating_bases (
    game BIGINT NOT NULL,
    side SMALLINT NOT NULL,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    gain BIGINT,
    PRIMARY KEY (game, side),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (3)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''tournament'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournaments (
    number BIGINT NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    format VARCHAR(191) NOT NULL,
    length INTEGER NOT NULL,
    is_manual SMALLINT NOT NULL,
    break_s INTEGER NOT NULL,
    noshow_s INTEGER NOT NULL,
    terms VARCHAR(191) NOT NULL,
    state VARCHAR(191) NOT NULL,
    last_round INTEGER NOT NULL,
    is_asked SMALLINT NOT NULL,
    is_paused SMALLINT NOT NULL,
    ending VARCHAR(191),
    dated_ms BIGINT NOT NULL,
    epoch BIGINT NOT NULL,
    left_ms BIGINT,
    since_ms BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    version BIGINT NOT NULL,
    UNIQUE (state, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS entrants (
    tournament BIGINT NOT NULL,
    number INTEGER NOT NULL,
    user_id VARCHAR(191),
    name VARCHAR(191) NOT NULL,
    rating INTEGER NOT NULL,
    start_rank INTEGER,
    withdrawn VARCHAR(191),
    joined_after INTEGER NOT NULL,
    bye_round INTEGER NOT NULL,
    is_bot SMALLINT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (tournament, number),
    UNIQUE (user_id, tournament),
    UNIQUE (tournament, version, number),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pairings (
    tournament BIGINT NOT NULL,
    round INTEGER NOT NULL,
    board INTEGER NOT NULL,
    white INTEGER NOT NULL,
    black INTEGER,
    game BIGINT,
    result VARCHAR(191),
    is_late SMALLINT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (tournament, round, board),
    UNIQUE (game),
    UNIQUE (tournament, version, round, board),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (4)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''token'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tokens (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    number BIGINT NOT NULL,
    name VARCHAR(191) NOT NULL,
    stamp BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    UNIQUE (user_id, number),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS accepted_challenges (
    token BIGINT NOT NULL PRIMARY KEY,
    game BIGINT NOT NULL,
    UNIQUE (game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (5)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS packs (
    name_key VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    kind VARCHAR(191) NOT NULL,
    digest VARCHAR(191) NOT NULL,
    size INTEGER NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, pack),
    UNIQUE (pack, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS progress (
    user_id VARCHAR(191) NOT NULL,
    task VARCHAR(191) NOT NULL,
    solved SMALLINT NOT NULL,
    wrong INTEGER NOT NULL,
    hints INTEGER NOT NULL,
    skips INTEGER NOT NULL,
    tried MEDIUMTEXT NOT NULL,
    PRIMARY KEY (user_id, task),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO progress (user_id, task, solved, wrong, hints, skips, tried)
SELECT user_id, task, 1, 0, 0, 0, '''' FROM bests WHERE kind = ''sokoban'' AND measure = ''turns''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS analyses (
    game BIGINT NOT NULL PRIMARY KEY,
    body MEDIUMTEXT NOT NULL,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (6)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS purges (
    game BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (7)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS account_keys (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    serial BIGINT NOT NULL,
    plain_id VARCHAR(191),
    UNIQUE (plain_id, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO account_keys (user_id, serial) SELECT id, 0 FROM users', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS login_sources (
    user_id VARCHAR(191) NOT NULL,
    source VARCHAR(191) NOT NULL,
    misses INTEGER NOT NULL,
    next_guess_ms BIGINT NOT NULL,
    used_ms BIGINT NOT NULL,
    PRIMARY KEY (user_id, source),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS settings (
    name VARCHAR(191) NOT NULL PRIMARY KEY,
    value MEDIUMTEXT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO settings (name, value)
SELECT ''new-ids'', ''closed'' FROM memberships JOIN users ON id = user_id WHERE is_member = 1 LIMIT 1', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS removed_ids (
    name VARCHAR(191) NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO removed_ids (name) SELECT DISTINCT detail FROM audit_log WHERE deed = ''remove''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO removed_ids (name) SELECT DISTINCT name FROM entrants WHERE user_id IS NULL', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS vacated_seats (
    game BIGINT NOT NULL PRIMARY KEY,
    side SMALLINT NOT NULL,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS clocks (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    state VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, user_id),
    UNIQUE (state, user_id, game),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO clocks (game, user_id, state)
SELECT game, user_id,
    CASE WHEN EXISTS (SELECT 1 FROM matches WHERE matches.game = seats.game) THEN ''runs'' ELSE ''runs alone'' END
FROM seats JOIN games ON games.number = seats.game
WHERE finished = 0
    AND CASE WHEN JSON_VALID(setup) THEN JSON_EXTRACT(setup, ''$.match.terms'') END LIKE ''%+%''
    AND NOT EXISTS (SELECT 1 FROM pauses WHERE pauses.game = seats.game)
    AND COALESCE((
        SELECT step FROM steps WHERE steps.game = seats.game
            AND (step LIKE ''~adjourn%'' OR step LIKE ''~resume%'' OR step NOT LIKE ''~%'' AND step NOT LIKE ''takeback %'')
        ORDER BY steps.game DESC, steps.number DESC LIMIT 1
    ), '''') NOT LIKE ''~adjourn%''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS rating_ranges (
    token BIGINT NOT NULL PRIMARY KEY,
    least_rating INTEGER NOT NULL,
    most_rating INTEGER NOT NULL,
    FOREIGN KEY (token) REFERENCES challenges (token) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DELETE FROM challenges WHERE opponent <> '''' AND opponent NOT IN (SELECT id FROM users)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''pack changes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS played_materials (
    digest VARCHAR(191) NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO played_materials (digest) SELECT DISTINCT material FROM games WHERE material IS NOT NULL', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_rules (
    tournament BIGINT NOT NULL PRIMARY KEY,
    rules_version INTEGER NOT NULL,
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_pauses (
    tournament BIGINT NOT NULL PRIMARY KEY,
    cause VARCHAR(191) NOT NULL,
    named MEDIUMTEXT NOT NULL,
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS paused_members (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (8)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS game_facts (
    game BIGINT NOT NULL PRIMARY KEY,
    is_imported SMALLINT NOT NULL,
    variant MEDIUMTEXT,
    time_control VARCHAR(191),
    is_rated SMALLINT NOT NULL,
    has_position SMALLINT NOT NULL,
    event_tag VARCHAR(191),
    date_tag VARCHAR(191),
    white_key MEDIUMTEXT NOT NULL,
    black_key MEDIUMTEXT NOT NULL,
    title_key MEDIUMTEXT NOT NULL,
    outcome MEDIUMTEXT,
    reason MEDIUMTEXT,
    ending MEDIUMTEXT,
    wording MEDIUMTEXT,
    ended_ms BIGINT,
    UNIQUE (ended_ms, game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS name_keys (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    search_key MEDIUMTEXT NOT NULL,
    PRIMARY KEY (game, user_id),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''own list changes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) SELECT ''facts to fill'', COALESCE(MAX(number), 0) FROM games', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (9)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS classes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO classes (group_key, name)
SELECT group_key, MIN(group_name) FROM memberships GROUP BY group_key', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_teachers (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    shared_by VARCHAR(191),
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    UNIQUE (shared_by, group_key, user_id),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (shared_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_log (
    group_key VARCHAR(191) NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (group_key, number),
    UNIQUE (number, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (number) REFERENCES audit_log (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS sat_out (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_owners (
    tournament BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    UNIQUE (user_id, tournament),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pack_owners (
    name_key VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    UNIQUE (user_id, name_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_assignments (
    group_key VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (group_key, pack),
    UNIQUE (pack, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS homework_exceptions (
    group_key VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    is_excused SMALLINT NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (group_key, pack, user_id),
    UNIQUE (user_id, group_key, pack),
    FOREIGN KEY (group_key, pack) REFERENCES class_assignments (group_key, pack)
        ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS past_homework (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (user_id, pack),
    UNIQUE (pack, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS earlier_packs (
    pack VARCHAR(191) NOT NULL,
    until_ms BIGINT NOT NULL,
    digest VARCHAR(191),
    PRIMARY KEY (pack, until_ms)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pupil_assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    number INTEGER NOT NULL,
    set_by VARCHAR(191),
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (user_id, pack, number),
    UNIQUE (pack, user_id, number),
    UNIQUE (set_by, user_id, pack),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (set_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, pack)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO pupil_assignments (user_id, pack, number) SELECT user_id, pack, 1 FROM assignments', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DROP TABLE assignments', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'ALTER TABLE progress ADD COLUMN solved_ms BIGINT', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS days_here (
    user_id VARCHAR(191) NOT NULL,
    day_ms BIGINT NOT NULL,
    first_ms BIGINT NOT NULL,
    last_ms BIGINT NOT NULL,
    PRIMARY KEY (user_id, day_ms),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO days_here (user_id, day_ms, first_ms, last_ms)
SELECT user_id, at_ms - at_ms % 86400000 AS day_ms, MIN(at_ms), MAX(at_ms)
FROM seats CROSS JOIN steps ON steps.game = seats.game AND number IN (1, 2)
WHERE turn IS NULL OR (turn <> side AND SUBSTR(step, 2, 1) BETWEEN ''1'' AND ''8'')
GROUP BY user_id, day_ms', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''class codes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_codes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    code VARCHAR(191) NOT NULL UNIQUE,
    code_key VARCHAR(191) NOT NULL UNIQUE,
    expires_ms BIGINT NOT NULL,
    opened_by VARCHAR(191) NOT NULL,
    UNIQUE (opened_by, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (opened_by) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_uses (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (group_key) REFERENCES class_codes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_cookies (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    group_key VARCHAR(191),
    pupil_id VARCHAR(191),
    UNIQUE (group_key, pupil_id, digest),
    FOREIGN KEY (digest) REFERENCES cookies (digest) ON DELETE CASCADE,
    FOREIGN KEY (group_key, pupil_id) REFERENCES memberships (group_key, user_id)
        ON DELETE SET NULL ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_keys (
    code_key VARCHAR(191) NOT NULL PRIMARY KEY,
    group_key VARCHAR(191) NOT NULL,
    expires_ms BIGINT NOT NULL,
    UNIQUE (group_key, code_key),
    UNIQUE (expires_ms, code_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS wrong_codes (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    code_key VARCHAR(191) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS forgettings (
    label VARCHAR(191) NOT NULL PRIMARY KEY,
    id VARCHAR(191) NOT NULL,
    real_name VARCHAR(191),
    user_id VARCHAR(191),
    since_ms BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    was_removed SMALLINT NOT NULL,
    UNIQUE (user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''forgotten'', 0), (''last forgetting'', 0), (''rebuilt'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (10)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS simple_classes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (11)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS user_languages (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    language VARCHAR(191) NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_languages (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    language VARCHAR(191) NOT NULL,
    set_ms BIGINT NOT NULL,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (12)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS shows (
    game BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    is_for_all SMALLINT NOT NULL,
    shown_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL,
    UNIQUE (user_id),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS show_classes (
    game BIGINT NOT NULL,
    group_key VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, group_key),
    FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS show_people (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, user_id),
    FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS answers (
    game BIGINT NOT NULL,
    question INTEGER NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    move VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, question, user_id),
    UNIQUE (user_id, game, question),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS simul_games (
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    PRIMARY KEY (user_id, game),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''mistake searches'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS mistake_searches (
    number BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    name VARCHAR(191) NOT NULL,
    games INTEGER NOT NULL,
    held_by BIGINT,
    held_until_ms BIGINT NOT NULL DEFAULT 0,
    puzzles MEDIUMTEXT,
    ended_ms BIGINT,
    size INTEGER NOT NULL DEFAULT 0,
    has_no_room SMALLINT NOT NULL DEFAULT 0,
    is_told SMALLINT NOT NULL DEFAULT 0,
    UNIQUE (user_id, number),
    UNIQUE (ended_ms, number),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS mistake_sources (
    search BIGINT NOT NULL,
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    found MEDIUMTEXT,
    PRIMARY KEY (search, game, user_id),
    UNIQUE (game, user_id, search),
    FOREIGN KEY (search) REFERENCES mistake_searches (number) ON DELETE CASCADE,
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (13)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

CREATE DATABASE IF NOT EXISTS chess_test CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

USE chess_test;

CREATE TABLE IF NOT EXISTS adjourn_migrations (
    version INTEGER NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

SET @is_new = NOT EXISTS (SELECT 1 FROM adjourn_migrations);

CREATE TABLE IF NOT EXISTS users (
    id VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    created_ms BIGINT NOT NULL,
    stamp BIGINT NOT NULL,
    password_hash VARCHAR(191),
    is_member SMALLINT NOT NULL DEFAULT 0,
    misses INTEGER NOT NULL DEFAULT 0,
    next_guess_ms BIGINT NOT NULL DEFAULT 0
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS counters (
    name VARCHAR(191) NOT NULL PRIMARY KEY,
    last_used BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

INSERT IGNORE INTO counters (name, last_used) VALUES ('game', 0), ('account changes', 0), ('beat', 0);

CREATE TABLE IF NOT EXISTS games (
    number BIGINT NOT NULL PRIMARY KEY,
    kind VARCHAR(191) NOT NULL,
    rules_version INTEGER NOT NULL,
    title MEDIUMTEXT NOT NULL,
    setup MEDIUMTEXT NOT NULL,
    material VARCHAR(191),
    players MEDIUMTEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    result MEDIUMTEXT
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS steps (
    game BIGINT NOT NULL,
    number INTEGER NOT NULL,
    step MEDIUMTEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    turn SMALLINT,
    clock_ms BIGINT,
    PRIMARY KEY (game, number),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS seats (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    side SMALLINT,
    finished SMALLINT NOT NULL,
    name VARCHAR(191),
    name_key VARCHAR(191),
    rating_before INTEGER,
    rating_after INTEGER,
    PRIMARY KEY (game, user_id),
    UNIQUE (user_id, finished, game),
    UNIQUE (user_id, name_key),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS fronts (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    game BIGINT,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS matches (
    game BIGINT NOT NULL PRIMARY KEY,
    first_turn SMALLINT NOT NULL,
    finished SMALLINT NOT NULL,
    UNIQUE (finished, game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS challenges (
    token BIGINT NOT NULL PRIMARY KEY,
    challenger VARCHAR(191) NOT NULL,
    opponent VARCHAR(191) NOT NULL,
    terms VARCHAR(191) NOT NULL,
    rematch_of BIGINT,
    expires_ms BIGINT NOT NULL,
    UNIQUE (challenger, opponent),
    UNIQUE (opponent, challenger),
    UNIQUE (expires_ms, token),
    FOREIGN KEY (challenger) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS ratings (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    games INTEGER NOT NULL,
    UNIQUE (rating, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS cookies (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    stamp BIGINT NOT NULL,
    front BIGINT,
    expires_ms BIGINT NOT NULL,
    UNIQUE (user_id, expires_ms, digest),
    UNIQUE (expires_ms, digest),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS materials (
    digest VARCHAR(191) NOT NULL,
    number INTEGER NOT NULL,
    part MEDIUMTEXT NOT NULL,
    PRIMARY KEY (digest, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS bests (
    user_id VARCHAR(191) NOT NULL,
    kind VARCHAR(191) NOT NULL,
    task VARCHAR(191) NOT NULL,
    measure VARCHAR(191) NOT NULL,
    title MEDIUMTEXT NOT NULL,
    score BIGINT NOT NULL,
    PRIMARY KEY (user_id, kind, task, measure),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS cluster (
    id INTEGER NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    beat_ms BIGINT NOT NULL,
    play_ms BIGINT NOT NULL,
    restarted_ms BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS servers (
    id BIGINT NOT NULL PRIMARY KEY,
    seen_ms BIGINT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS visits (
    server BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    side SMALLINT,
    PRIMARY KEY (server, user_id, game),
    UNIQUE (user_id, server, game),
    UNIQUE (game, server, user_id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

CREATE TABLE IF NOT EXISTS notices (
    number BIGINT AUTO_INCREMENT NOT NULL PRIMARY KEY,
    server BIGINT NOT NULL,
    body MEDIUMTEXT NOT NULL,
    UNIQUE (server, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;

INSERT IGNORE INTO adjourn_migrations (version) VALUES (1);

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''challenge'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'UPDATE IGNORE challenges SET token = token % 1000000000000 + 1000000000000', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DELETE FROM challenges WHERE token NOT BETWEEN 1000000000000 AND 1999999999999', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS sizes (
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    steps INTEGER NOT NULL,
    bytes BIGINT NOT NULL,
    PRIMARY KEY (user_id, game),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (2)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''log'', 0), (''talk'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS profiles (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    role VARCHAR(191) NOT NULL DEFAULT ''player'',
    real_name VARCHAR(191),
    listed_as VARCHAR(191),
    muted_until_ms BIGINT NOT NULL DEFAULT 0,
    suspended_until_ms BIGINT NOT NULL DEFAULT 0,
    UNIQUE (role, user_id),
    UNIQUE (listed_as, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS memberships (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    group_name VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS blocks (
    user_id VARCHAR(191) NOT NULL,
    blocked VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, blocked),
    UNIQUE (blocked, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (blocked) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS talk (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    side SMALLINT,
    text MEDIUMTEXT NOT NULL,
    missed_by VARCHAR(191),
    UNIQUE (at_ms, number),
    UNIQUE (game, number),
    UNIQUE (user_id, number),
    UNIQUE (missed_by, number),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (missed_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS reports (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    text MEDIUMTEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (game, user_id),
    UNIQUE (user_id, game),
    UNIQUE (at_ms, game, user_id),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS audit_log (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    organiser VARCHAR(191),
    deed VARCHAR(191) NOT NULL,
    subject VARCHAR(191),
    game BIGINT,
    detail MEDIUMTEXT NOT NULL,
    UNIQUE (organiser, number),
    UNIQUE (subject, number),
    FOREIGN KEY (organiser) REFERENCES users (id) ON DELETE SET NULL,
    FOREIGN KEY (subject) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pauses (
    game BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS rating_bases (
    game BIGINT NOT NULL,
    side SMALLINT NOT NULL,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    gain BIGINT,
    PRIMARY KEY (game, side),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (3)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''tournament'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournaments (
    number BIGINT NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    format VARCHAR(191) NOT NULL,
    length INTEGER NOT NULL,
    is_manual SMALLINT NOT NULL,
    break_s INTEGER NOT NULL,
    noshow_s INTEGER NOT NULL,
    terms VARCHAR(191) NOT NULL,
    state VARCHAR(191) NOT NULL,
    last_round INTEGER NOT NULL,
    is_asked SMALLINT NOT NULL,
    is_paused SMALLINT NOT NULL,
    ending VARCHAR(191),
    dated_ms BIGINT NOT NULL,
    epoch BIGINT NOT NULL,
    left_ms BIGINT,
    since_ms BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    version BIGINT NOT NULL,
    UNIQUE (state, number)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS entrants (
    tournament BIGINT NOT NULL,
    number INTEGER NOT NULL,
    user_id VARCHAR(191),
    name VARCHAR(191) NOT NULL,
    rating INTEGER NOT NULL,
    start_rank INTEGER,
    withdrawn VARCHAR(191),
    joined_after INTEGER NOT NULL,
    bye_round INTEGER NOT NULL,
    is_bot SMALLINT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (tournament, number),
    UNIQUE (user_id, tournament),
    UNIQUE (tournament, version, number),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pairings (
    tournament BIGINT NOT NULL,
    round INTEGER NOT NULL,
    board INTEGER NOT NULL,
    white INTEGER NOT NULL,
    black INTEGER,
    game BIGINT,
    result VARCHAR(191),
    is_late SMALLINT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (tournament, round, board),
    UNIQUE (game),
    UNIQUE (tournament, version, round, board),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (4)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''token'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tokens (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    number BIGINT NOT NULL,
    name VARCHAR(191) NOT NULL,
    stamp BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    UNIQUE (user_id, number),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS accepted_challenges (
    token BIGINT NOT NULL PRIMARY KEY,
    game BIGINT NOT NULL,
    UNIQUE (game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (5)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS packs (
    name_key VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL,
    kind VARCHAR(191) NOT NULL,
    digest VARCHAR(191) NOT NULL,
    size INTEGER NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, pack),
    UNIQUE (pack, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS progress (
    user_id VARCHAR(191) NOT NULL,
    task VARCHAR(191) NOT NULL,
    solved SMALLINT NOT NULL,
    wrong INTEGER NOT NULL,
    hints INTEGER NOT NULL,
    skips INTEGER NOT NULL,
    tried MEDIUMTEXT NOT NULL,
    PRIMARY KEY (user_id, task),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO progress (user_id, task, solved, wrong, hints, skips, tried)
SELECT user_id, task, 1, 0, 0, 0, '''' FROM bests WHERE kind = ''sokoban'' AND measure = ''turns''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS analyses (
    game BIGINT NOT NULL PRIMARY KEY,
    body MEDIUMTEXT NOT NULL,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (6)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS purges (
    game BIGINT NOT NULL PRIMARY KEY,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (7)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS account_keys (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    serial BIGINT NOT NULL,
    plain_id VARCHAR(191),
    UNIQUE (plain_id, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO account_keys (user_id, serial) SELECT id, 0 FROM users', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS login_sources (
    user_id VARCHAR(191) NOT NULL,
    source VARCHAR(191) NOT NULL,
    misses INTEGER NOT NULL,
    next_guess_ms BIGINT NOT NULL,
    used_ms BIGINT NOT NULL,
    PRIMARY KEY (user_id, source),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS settings (
    name VARCHAR(191) NOT NULL PRIMARY KEY,
    value MEDIUMTEXT NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO settings (name, value)
SELECT ''new-ids'', ''closed'' FROM memberships JOIN users ON id = user_id WHERE is_member = 1 LIMIT 1', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS removed_ids (
    name VARCHAR(191) NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO removed_ids (name) SELECT DISTINCT detail FROM audit_log WHERE deed = ''remove''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO removed_ids (name) SELECT DISTINCT name FROM entrants WHERE user_id IS NULL', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS vacated_seats (
    game BIGINT NOT NULL PRIMARY KEY,
    side SMALLINT NOT NULL,
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS clocks (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    state VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, user_id),
    UNIQUE (state, user_id, game),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO clocks (game, user_id, state)
SELECT game, user_id,
    CASE WHEN EXISTS (SELECT 1 FROM matches WHERE matches.game = seats.game) THEN ''runs'' ELSE ''runs alone'' END
FROM seats JOIN games ON games.number = seats.game
WHERE finished = 0
    AND CASE WHEN JSON_VALID(setup) THEN JSON_EXTRACT(setup, ''$.match.terms'') END LIKE ''%+%''
    AND NOT EXISTS (SELECT 1 FROM pauses WHERE pauses.game = seats.game)
    AND COALESCE((
        SELECT step FROM steps WHERE steps.game = seats.game
            AND (step LIKE ''~adjourn%'' OR step LIKE ''~resume%'' OR step NOT LIKE ''~%'' AND step NOT LIKE ''takeback %'')
        ORDER BY steps.game DESC, steps.number DESC LIMIT 1
    ), '''') NOT LIKE ''~adjourn%''', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS rating_ranges (
    token BIGINT NOT NULL PRIMARY KEY,
    least_rating INTEGER NOT NULL,
    most_rating INTEGER NOT NULL,
    FOREIGN KEY (token) REFERENCES challenges (token) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DELETE FROM challenges WHERE opponent <> '''' AND opponent NOT IN (SELECT id FROM users)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''pack changes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS played_materials (
    digest VARCHAR(191) NOT NULL PRIMARY KEY
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO played_materials (digest) SELECT DISTINCT material FROM games WHERE material IS NOT NULL', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_rules (
    tournament BIGINT NOT NULL PRIMARY KEY,
    rules_version INTEGER NOT NULL,
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_pauses (
    tournament BIGINT NOT NULL PRIMARY KEY,
    cause VARCHAR(191) NOT NULL,
    named MEDIUMTEXT NOT NULL,
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS paused_members (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (8)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS game_facts (
    game BIGINT NOT NULL PRIMARY KEY,
    is_imported SMALLINT NOT NULL,
    variant MEDIUMTEXT,
    time_control VARCHAR(191),
    is_rated SMALLINT NOT NULL,
    has_position SMALLINT NOT NULL,
    event_tag VARCHAR(191),
    date_tag VARCHAR(191),
    white_key MEDIUMTEXT NOT NULL,
    black_key MEDIUMTEXT NOT NULL,
    title_key MEDIUMTEXT NOT NULL,
    outcome MEDIUMTEXT,
    reason MEDIUMTEXT,
    ending MEDIUMTEXT,
    wording MEDIUMTEXT,
    ended_ms BIGINT,
    UNIQUE (ended_ms, game),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS name_keys (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    search_key MEDIUMTEXT NOT NULL,
    PRIMARY KEY (game, user_id),
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''own list changes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) SELECT ''facts to fill'', COALESCE(MAX(number), 0) FROM games', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (9)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS classes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    name VARCHAR(191) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO classes (group_key, name)
SELECT group_key, MIN(group_name) FROM memberships GROUP BY group_key', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_teachers (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    shared_by VARCHAR(191),
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    UNIQUE (shared_by, group_key, user_id),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (shared_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_log (
    group_key VARCHAR(191) NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (group_key, number),
    UNIQUE (number, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (number) REFERENCES audit_log (number) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS sat_out (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS tournament_owners (
    tournament BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    UNIQUE (user_id, tournament),
    FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pack_owners (
    name_key VARCHAR(191) NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    UNIQUE (user_id, name_key),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_assignments (
    group_key VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (group_key, pack),
    UNIQUE (pack, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS homework_exceptions (
    group_key VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    is_excused SMALLINT NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (group_key, pack, user_id),
    UNIQUE (user_id, group_key, pack),
    FOREIGN KEY (group_key, pack) REFERENCES class_assignments (group_key, pack)
        ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS past_homework (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (user_id, pack),
    UNIQUE (pack, user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS earlier_packs (
    pack VARCHAR(191) NOT NULL,
    until_ms BIGINT NOT NULL,
    digest VARCHAR(191),
    PRIMARY KEY (pack, until_ms)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS pupil_assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    number INTEGER NOT NULL,
    set_by VARCHAR(191),
    due VARCHAR(191),
    due_ms BIGINT,
    PRIMARY KEY (user_id, pack, number),
    UNIQUE (pack, user_id, number),
    UNIQUE (set_by, user_id, pack),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE,
    FOREIGN KEY (set_by) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS assignments (
    user_id VARCHAR(191) NOT NULL,
    pack VARCHAR(191) NOT NULL,
    PRIMARY KEY (user_id, pack)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO pupil_assignments (user_id, pack, number) SELECT user_id, pack, 1 FROM assignments', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'DROP TABLE assignments', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'ALTER TABLE progress ADD COLUMN solved_ms BIGINT', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS days_here (
    user_id VARCHAR(191) NOT NULL,
    day_ms BIGINT NOT NULL,
    first_ms BIGINT NOT NULL,
    last_ms BIGINT NOT NULL,
    PRIMARY KEY (user_id, day_ms),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO days_here (user_id, day_ms, first_ms, last_ms)
SELECT user_id, at_ms - at_ms % 86400000 AS day_ms, MIN(at_ms), MAX(at_ms)
FROM seats CROSS JOIN steps ON steps.game = seats.game AND number IN (1, 2)
WHERE turn IS NULL OR (turn <> side AND SUBSTR(step, 2, 1) BETWEEN ''1'' AND ''8'')
GROUP BY user_id, day_ms', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''class codes'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_codes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    code VARCHAR(191) NOT NULL UNIQUE,
    code_key VARCHAR(191) NOT NULL UNIQUE,
    expires_ms BIGINT NOT NULL,
    opened_by VARCHAR(191) NOT NULL,
    UNIQUE (opened_by, group_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (opened_by) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_uses (
    group_key VARCHAR(191) NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (group_key, user_id),
    UNIQUE (user_id, group_key),
    FOREIGN KEY (group_key) REFERENCES class_codes (group_key) ON DELETE CASCADE ON UPDATE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_cookies (
    digest VARCHAR(191) NOT NULL PRIMARY KEY,
    group_key VARCHAR(191),
    pupil_id VARCHAR(191),
    UNIQUE (group_key, pupil_id, digest),
    FOREIGN KEY (digest) REFERENCES cookies (digest) ON DELETE CASCADE,
    FOREIGN KEY (group_key, pupil_id) REFERENCES memberships (group_key, user_id)
        ON DELETE SET NULL ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS code_keys (
    code_key VARCHAR(191) NOT NULL PRIMARY KEY,
    group_key VARCHAR(191) NOT NULL,
    expires_ms BIGINT NOT NULL,
    UNIQUE (group_key, code_key),
    UNIQUE (expires_ms, code_key),
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS wrong_codes (
    number BIGINT NOT NULL PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    code_key VARCHAR(191) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS forgettings (
    label VARCHAR(191) NOT NULL PRIMARY KEY,
    id VARCHAR(191) NOT NULL,
    real_name VARCHAR(191),
    user_id VARCHAR(191),
    since_ms BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    was_removed SMALLINT NOT NULL,
    UNIQUE (user_id),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''forgotten'', 0), (''last forgetting'', 0), (''rebuilt'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (10)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS simple_classes (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (11)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS user_languages (
    user_id VARCHAR(191) NOT NULL PRIMARY KEY,
    language VARCHAR(191) NOT NULL,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS class_languages (
    group_key VARCHAR(191) NOT NULL PRIMARY KEY,
    language VARCHAR(191) NOT NULL,
    set_ms BIGINT NOT NULL,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (12)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS shows (
    game BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    is_for_all SMALLINT NOT NULL,
    shown_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL,
    UNIQUE (user_id),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS show_classes (
    game BIGINT NOT NULL,
    group_key VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, group_key),
    FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
    FOREIGN KEY (group_key) REFERENCES classes (group_key) ON DELETE CASCADE ON UPDATE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS show_people (
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, user_id),
    FOREIGN KEY (game) REFERENCES shows (game) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS answers (
    game BIGINT NOT NULL,
    question INTEGER NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    move VARCHAR(191) NOT NULL,
    PRIMARY KEY (game, question, user_id),
    UNIQUE (user_id, game, question),
    FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS simul_games (
    user_id VARCHAR(191) NOT NULL,
    game BIGINT NOT NULL,
    PRIMARY KEY (user_id, game),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO counters (name, last_used) VALUES (''mistake searches'', 0)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS mistake_searches (
    number BIGINT NOT NULL PRIMARY KEY,
    user_id VARCHAR(191) NOT NULL,
    name VARCHAR(191) NOT NULL,
    games INTEGER NOT NULL,
    held_by BIGINT,
    held_until_ms BIGINT NOT NULL DEFAULT 0,
    puzzles MEDIUMTEXT,
    ended_ms BIGINT,
    size INTEGER NOT NULL DEFAULT 0,
    has_no_room SMALLINT NOT NULL DEFAULT 0,
    is_told SMALLINT NOT NULL DEFAULT 0,
    UNIQUE (user_id, number),
    UNIQUE (ended_ms, number),
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'CREATE TABLE IF NOT EXISTS mistake_sources (
    search BIGINT NOT NULL,
    game BIGINT NOT NULL,
    user_id VARCHAR(191) NOT NULL,
    found MEDIUMTEXT,
    PRIMARY KEY (search, game, user_id),
    UNIQUE (game, user_id, search),
    FOREIGN KEY (search) REFERENCES mistake_searches (number) ON DELETE CASCADE,
    FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;

SET @statement = IF(@is_new, 'INSERT IGNORE INTO adjourn_migrations (version) VALUES (13)', 'DO 0');
PREPARE statement FROM @statement;
EXECUTE statement;
