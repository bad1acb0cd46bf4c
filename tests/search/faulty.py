"""Searches for the tests of `Levels`, in a module that a new process can import quickly."""

import os
import signal


def tells_its_seconds(level, seed, most_s):
    return str(most_s)


def fails_once(fault, note, level, seed, most_s):
    if not note.exists():
        note.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.Signals[fault])
    return "e2e4"


def always_dies(level, seed, most_s):
    os._exit(1)
