"""The thin line client. It holds no rules."""
