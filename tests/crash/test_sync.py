"""A killed process leaves its writes with the kernel, and a power cut does not. So watch for the sync itself."""

import contextlib
import os
import re
import signal
from pathlib import Path

from bench.crash.ledger import Ledger
from bench.crash.link import logged_in
from bench.crash.site import Server
from harness.processes import ADJOURN
from tests.programs import require

MOVES = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5a4", "g8f6"]
CALLS = "pwrite64,pwritev,write,writev,sendto,sendmsg,fsync,fdatasync"


def calls_in(trace):
    """Each call as (the line where it began, the line where it returned, its text). Threads interleave."""
    begun = {}
    for number, line in enumerate(trace.splitlines()):
        thread, text = line.split(maxsplit=1)
        if text.endswith("<unfinished ...>"):
            begun[thread] = number, text
        else:
            first, head = begun.pop(thread, (number, ""))
            yield first, number, head + text


async def test_sqlite_writes_and_syncs_each_move_before_its_reply(tmp_path):
    trace = tmp_path / "trace"
    strace = [require("strace"), "-f", "--seccomp-bpf", "-y", "-s", "8192", "-e", f"trace={CALLS}", "-o", str(trace)]
    with Server(tmp_path, str(tmp_path / "games.db"), program=[*strace, ADJOURN]) as server:
        pid = server.process.pid
        traced = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
        try:
            async with logged_in(server.port, "ann", Ledger()) as link:
                for line in ["start", *MOVES]:
                    assert (await link.ask(line))["type"] == "ok"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.kill(traced, signal.SIGKILL)
        server.process.wait()
    calls = list(calls_in(trace.read_text()))
    writes = [(ended, text) for _, ended, text in calls if re.match(r"p?write\w*\(\d+<[^>]*-wal>", text)]
    syncs = [(began, ended) for began, ended, text in calls if re.match(r"f\w*sync\(\d+<[^>]*-wal>.*= 0$", text)]
    for move in MOVES:
        [replied] = [began for began, _, text in calls if re.match(rf"\w+\(\d+<(socket|TCP):.*{move}", text)]
        before = [(ended, text) for ended, text in writes if ended < replied]
        assert any(move in text for _, text in before), f"{move} was not in the log before its reply"
        assert any(before[-1][0] < began and ended < replied for began, ended in syncs), f"{move} was not synced"
