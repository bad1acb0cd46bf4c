"""Simuls."""

STATEMENTS = (
    # A teacher has one simul, which is their rows here. Those are written before their games, in the same commit, so
    # `game` is no foreign key. A row counts while the teacher has a seat in its game.
    """
    CREATE TABLE IF NOT EXISTS simul_games (
        user_id {key} NOT NULL,
        game BIGINT NOT NULL,
        PRIMARY KEY (user_id, game),
        FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE
    ) {options}""",
)
