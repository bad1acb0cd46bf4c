"""Chess puzzles: a pack of positions, each with its solution."""
