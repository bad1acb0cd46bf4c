"""The line server, for telnet, netcat and the bundled client."""
