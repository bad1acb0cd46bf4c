import subprocess
import sys

from harness.ports import free_port
from harness.processes import ROOT


def test_two_processes_never_get_the_same_port():
    ours = {free_port() for _ in range(3)}
    program = "from harness.ports import free_port; print(*(free_port() for _ in range(250)))"
    theirs = {*map(int, subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).split())}
    assert (len(ours), len(theirs), ours & theirs) == (3, 250, set())
