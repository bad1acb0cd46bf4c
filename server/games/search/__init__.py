"""The built-in opponent: a small search that plays chess and the mini-games."""
