"""The crash rig: real clients, real servers, injected faults, and an audit of what the database then holds."""
