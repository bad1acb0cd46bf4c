"""Sessions, commands and live games. Knows no socket and no markup."""
