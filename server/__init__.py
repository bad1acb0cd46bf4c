"""The Adjourn server."""
