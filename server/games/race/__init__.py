"""The car race: a game of chance, decided as it is set up."""
