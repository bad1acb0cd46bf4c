"""Lichess's Board and Bot API: a translation to and from `play`, for the bots and clients that are written for it."""
