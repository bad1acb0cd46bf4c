"""Simuls."""

STATEMENTS = ()
