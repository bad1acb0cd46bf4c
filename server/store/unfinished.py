"""Moved to `unfinished_copy`."""

from server.store.unfinished_copy import *  # noqa: F403
