"""How much a level file may hold."""

# Published levels seldom pass 50 by 50. A reply may hold 21 maps, which at this size is a little over a megabyte.
LONGEST_SIDE = 255
LONGEST_TITLE = 100

# Room for 20,000 small levels, as in the largest pack. Together they bound the time and memory that a file can take.
MOST_BYTES = 16 * 2**20
MOST_LINES = 250_000
MOST_LEVELS = 50_000
MOST_SQUARES = 4_000_000  # run lengths could otherwise make gigabytes of a small file
