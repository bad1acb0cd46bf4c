"""Sokoban: its rules, its packs of levels, and the files that they come in."""
