"""Stored settings, and the ids that were removed."""

_SETTINGS = (
    """
    CREATE TABLE IF NOT EXISTS settings (
        name {key} NOT NULL PRIMARY KEY,
        value {text} NOT NULL
    ) {options}""",
    # A member in a group means that there has been a class list, and that closes the server to new ids.
    """
    {insert_missing} INTO settings (name, value)
    SELECT 'new-ids', 'closed' FROM memberships JOIN users ON id = user_id WHERE is_member = 1 LIMIT 1""",
)

# So that a class list never gives a new pupil the id of one who has left. SQL cannot fold a name as ids are folded,
# so this keeps the spelling, which is also all that the log and the tournaments have of earlier removals.
_REMOVED_IDS = (
    """
    CREATE TABLE IF NOT EXISTS removed_ids (
        name {key} NOT NULL PRIMARY KEY
    ) {options}""",
    "{insert_missing} INTO removed_ids (name) SELECT DISTINCT detail FROM audit_log WHERE deed = 'remove'",
    "{insert_missing} INTO removed_ids (name) SELECT DISTINCT name FROM entrants WHERE user_id IS NULL",
)

# `serial` tells an account from the id's earlier and later owners. SQL cannot take the accents off an id, so a server
# fills in `plain_id` when it starts.
_ACCOUNTS = (
    """
    CREATE TABLE IF NOT EXISTS account_keys (
        user_id {key} NOT NULL PRIMARY KEY,
        serial BIGINT NOT NULL,
        plain_id {key},
        UNIQUE (plain_id, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    "{insert_missing} INTO account_keys (user_id, serial) SELECT id, 0 FROM users",
    # Digests of the browsers and addresses that have given an account's password, each with its own wrong guesses.
    """
    CREATE TABLE IF NOT EXISTS login_sources (
        user_id {key} NOT NULL,
        source {key} NOT NULL,
        misses INTEGER NOT NULL,
        next_guess_ms BIGINT NOT NULL,
        used_ms BIGINT NOT NULL,
        PRIMARY KEY (user_id, source),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

# The seats of removed players in games that are yet to be ended, which takes a running server.
_VACATED_SEATS = (
    """
    CREATE TABLE IF NOT EXISTS vacated_seats (
        game BIGINT NOT NULL PRIMARY KEY,
        side SMALLINT NOT NULL,
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
)

# It begins with each unfinished game that has a time control, such as 5+3, and is neither paused nor adjourned.
_CLOCKS = (
    """
    CREATE TABLE IF NOT EXISTS clocks (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        state {key} NOT NULL,
        PRIMARY KEY (game, user_id),
        UNIQUE (state, user_id, game),
        FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
    ) {options}""",
    """
    {insert_missing} INTO clocks (game, user_id, state)
    SELECT game, user_id,
        CASE WHEN EXISTS (SELECT 1 FROM matches WHERE matches.game = seats.game) THEN 'runs' ELSE 'runs alone' END
    FROM seats JOIN games ON games.number = seats.game
    WHERE finished = 0
        AND CASE WHEN JSON_VALID(setup) THEN JSON_EXTRACT(setup, '$.match.terms') END LIKE '%+%'
        AND NOT EXISTS (SELECT 1 FROM pauses WHERE pauses.game = seats.game)
        AND COALESCE((
            SELECT step FROM steps WHERE steps.game = seats.game
                AND (step LIKE '~adjourn%' OR step LIKE '~resume%' OR step NOT LIKE '~%' AND step NOT LIKE 'takeback %')
            ORDER BY steps.game DESC, steps.number DESC LIMIT 1
        ), '') NOT LIKE '~adjourn%'""",
)

_CHALLENGES = (
    # The ratings of the opponents that a seek will take.
    """
    CREATE TABLE IF NOT EXISTS rating_ranges (
        token BIGINT NOT NULL PRIMARY KEY,
        least_rating INTEGER NOT NULL,
        most_rating INTEGER NOT NULL,
        FOREIGN KEY (token) REFERENCES challenges (token) ON DELETE CASCADE
    ) {options}""",
    # One that raced its opponent's removal would go to the id's next owner.
    "DELETE FROM challenges WHERE opponent <> '' AND opponent NOT IN (SELECT id FROM users)",
)

# A material goes with its pack unless a game has begun from it. The counter's row is the lock for changes to either.
_MATERIALS_IN_USE = (
    "{insert_missing} INTO counters (name, last_used) VALUES ('pack changes', 0)",
    """
    CREATE TABLE IF NOT EXISTS played_materials (
        digest {key} NOT NULL PRIMARY KEY
    ) {options}""",
    "{insert_missing} INTO played_materials (digest) SELECT DISTINCT material FROM games WHERE material IS NOT NULL",
)

_TOURNAMENTS = (
    # A tournament with no row here is paired by version 1.
    """
    CREATE TABLE IF NOT EXISTS tournament_rules (
        tournament BIGINT NOT NULL PRIMARY KEY,
        rules_version INTEGER NOT NULL,
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
    ) {options}""",
    # Why each was last paused, and the numbers of the entrants whom that pause named.
    """
    CREATE TABLE IF NOT EXISTS tournament_pauses (
        tournament BIGINT NOT NULL PRIMARY KEY,
        cause {key} NOT NULL,
        named {text} NOT NULL,
        FOREIGN KEY (tournament) REFERENCES tournaments (number) ON DELETE CASCADE
    ) {options}""",
    # Who was in a group when it was paused.
    """
    CREATE TABLE IF NOT EXISTS paused_members (
        group_key {key} NOT NULL,
        user_id {key} NOT NULL,
        PRIMARY KEY (group_key, user_id),
        UNIQUE (user_id, group_key),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)

STATEMENTS = (
    _ACCOUNTS + _SETTINGS + _REMOVED_IDS + _VACATED_SEATS + _CLOCKS + _CHALLENGES + _MATERIALS_IN_USE + _TOURNAMENTS
)
