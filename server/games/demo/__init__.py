"""The teacher's board: a game whose steps are edits, and which a class can be shown."""
