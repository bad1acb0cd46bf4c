"""Games in memory: their locks, steps, replay and clocks."""
