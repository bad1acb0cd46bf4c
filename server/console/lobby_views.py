"""Nothing is left here: see `invitations`."""
