"""Typed requests, replies and events, and one handler for each request, whichever way it came."""
