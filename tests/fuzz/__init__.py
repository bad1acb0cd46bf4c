"""Fuzzing of the parsers that we wrote. pytest does not collect these, and atheris is no dev dependency:

    .venv/bin/pip install atheris
    nice .venv/bin/python -m tests.fuzz telnet                       # for a minute
    nice .venv/bin/python -m tests.fuzz pgn -max_total_time=600      # with any flag of libFuzzer's
    .venv/bin/python -m tests.fuzz pgn /tmp/adjourn-fuzz-*/crash-*   # one input again

Each harness is a module with `SEEDS`, `WORDS` and `check(data)`, which raises if the parser does anything but
accept the input or refuse it properly. Keep each find as an ordinary test, beside the parser's others.
"""

HARNESSES = ("telnet", "commands", "games", "levels", "class_lists", "pgn")
