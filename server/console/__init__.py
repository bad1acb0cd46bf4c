"""The console: it reads command lines, keeps a game in front, and words all that the core returns and publishes."""
