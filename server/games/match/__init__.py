"""What any game for two needs: terms, clocks, offers, resigning and flags. A game adds only its rules."""
