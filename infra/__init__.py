"""Threads, database connections and commits. Nothing here knows a game."""
