"""What the tests and the benchmarks share: servers and databases to start, programs to play, and earlier releases."""
