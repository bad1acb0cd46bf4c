"""An organiser's powers. Each begins by asking `Roles`, so no transport can skip that, and ends in the log."""
