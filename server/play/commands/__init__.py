"""What each command does, and the tables that name them."""
