"""What a game with two sides needs besides its rules: clocks, absences and the computer."""
