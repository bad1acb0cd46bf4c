"""Chess on python-chess: the capture, standard and 960 rule sets."""
