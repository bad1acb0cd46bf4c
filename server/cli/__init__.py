"""The `adjourn` command: settings, wiring and subcommands."""
