"""The stored format, a module for each version. `migrations.py` runs them, and fills in each `{word}` for its store.

MySQL cannot add a column "if it is not there", which a restarted migration would need, so new facts get new tables.
A UNIQUE key that holds the whole primary key is a plain index, in the one spelling that both stores share.
"""
