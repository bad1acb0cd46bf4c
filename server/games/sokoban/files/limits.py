"""How much a level file may hold."""

# Published levels seldom pass 50 by 50. A reply may hold 21 maps, which at this size is a little over a megabyte.
LONGEST_SIDE = 255
LONGEST_TITLE = 100

# Room for tens of thousands of levels of the usual size. Together they bound the time and memory that a file can take.
MOST_BYTES = 16 * 2**20
MOST_LINES = 1_000_000
MOST_LEVELS = 50_000
MOST_SQUARES = 20_000_000  # run lengths could otherwise make gigabytes of a small file
