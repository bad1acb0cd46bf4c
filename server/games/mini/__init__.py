"""Mini-games: a few chess pieces, no check, and a goal that a beginner can reach."""
