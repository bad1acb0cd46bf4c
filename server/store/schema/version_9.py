"""A game's facts in columns, so that no list or search reads them out of a title, terms or a result.

SQL cannot take accents off a name, so `old_game_facts.py` writes the rows of the games that were there before.
"""

STATEMENTS = (
    # The keys are in lower case, with no accents. The last five columns are NULL until the game is over.
    # `ended_ms` is when the result was last written, and stays NULL for a game that was stored with its result.
    """
    CREATE TABLE IF NOT EXISTS game_facts (
        game BIGINT NOT NULL PRIMARY KEY,
        is_imported SMALLINT NOT NULL,
        variant {text},
        time_control {key},
        is_rated SMALLINT NOT NULL,
        has_position SMALLINT NOT NULL,
        event_tag {key},
        date_tag {key},
        white_key {text} NOT NULL,
        black_key {text} NOT NULL,
        title_key {text} NOT NULL,
        outcome {text},
        reason {text},
        ending {text},
        wording {text},
        ended_ms BIGINT,
        UNIQUE (ended_ms, game),
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS name_keys (
        game BIGINT NOT NULL,
        user_id {key} NOT NULL,
        search_key {text} NOT NULL,
        PRIMARY KEY (game, user_id),
        FOREIGN KEY (game, user_id) REFERENCES seats (game, user_id) ON DELETE CASCADE
    ) {options}""",
    "{insert_missing} INTO counters (name, last_used) VALUES ('own list changes', 0)",
    # The games up to this number may still lack their rows.
    "{insert_missing} INTO counters (name, last_used) SELECT 'facts to fill', COALESCE(MAX(number), 0) FROM games",
)
