"""The limits that the line and WebSocket adapters share."""

LONGEST_LINE = 64 * 1024  # bytes
# Replies wait for a slow reader, but events cannot. One who falls this many bytes of them behind is dropped.
MOST_EVENT_BACKLOG = 256 * 1024
LISTEN_BACKLOG = 4096  # everyone reconnects at once after a restart
HANDSHAKE_S = 20.0  # for TLS
