"""Names that have moved to bench/released.py and bench/stores.py."""

from bench.released import FORMAT_1
from bench.stores import driver_for

__all__ = ["ROWS", "driver_for", "load_format_1"]

ROWS, load_format_1 = FORMAT_1.rows, FORMAT_1.load
