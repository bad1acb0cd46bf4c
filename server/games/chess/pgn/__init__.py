"""Reading PGN: from bytes to text, to games as they are written, to games that the rules allow."""
