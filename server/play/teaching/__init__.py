"""Packs of exercises, and homework, for every game that has `PackRules`."""
