"""The subcommands of `adjourn`. Each module holds a click command of its own name."""
