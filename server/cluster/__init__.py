"""Several servers on one database: MySQL decides, and Redis only says when to look."""
