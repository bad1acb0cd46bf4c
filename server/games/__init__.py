"""The rules of each game, behind one interface. No I/O, clock or global randomness."""
