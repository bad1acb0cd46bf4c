"""Packs, homework, progress, and analyses of games."""

STATEMENTS = (
    """
    CREATE TABLE IF NOT EXISTS packs (
        name_key {key} NOT NULL PRIMARY KEY,
        name {key} NOT NULL,
        kind {key} NOT NULL,
        digest {key} NOT NULL,
        size INTEGER NOT NULL
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS assignments (
        user_id {key} NOT NULL,
        pack {key} NOT NULL,
        PRIMARY KEY (user_id, pack),
        UNIQUE (pack, user_id),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    CREATE TABLE IF NOT EXISTS progress (
        user_id {key} NOT NULL,
        task {key} NOT NULL,
        solved SMALLINT NOT NULL,
        wrong INTEGER NOT NULL,
        hints INTEGER NOT NULL,
        skips INTEGER NOT NULL,
        tried {text} NOT NULL,
        PRIMARY KEY (user_id, task),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
    """
    {insert_missing} INTO progress (user_id, task, solved, wrong, hints, skips, tried)
    SELECT user_id, task, 1, 0, 0, 0, '' FROM bests WHERE kind = 'sokoban' AND measure = 'turns'""",
    """
    CREATE TABLE IF NOT EXISTS analyses (
        game BIGINT NOT NULL PRIMARY KEY,
        body {text} NOT NULL,
        FOREIGN KEY (game) REFERENCES games (number) ON DELETE CASCADE
    ) {options}""",
)
