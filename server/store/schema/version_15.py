"""Searches for mistakes."""

STATEMENTS = ()
