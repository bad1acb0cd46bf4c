"""The core: it acts on (actor, game number), takes values, and returns and publishes typed values."""
