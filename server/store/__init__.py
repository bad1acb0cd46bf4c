"""DAOs and migrations: all of the SQL."""
