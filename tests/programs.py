"""The programs that the tests drive. Run as a module, it installs the missing ones where it may."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGES = {
    "mariadbd": "mariadb-server",
    "telnet": "telnet",
    "nc.openbsd": "netcat-openbsd",
    "tmux": "tmux",
    "git": "git",
    "stockfish": "stockfish",
    "pgn-extract": "pgn-extract",
    "chromium-headless-shell": "chromium-headless-shell",
    "strace": "strace",
    "redis-server": "redis-server",
    "haproxy": "haproxy",
    "msgfmt": "gettext",
}
# Large, and installed only for `make test-windows`.
FOR_WINDOWS = {"wine": "wine", "makensis": "nsis", "rsvg-convert": "librsvg2-bin"}
SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/usr/games"])
SERVICE_POLICY = Path("/usr/sbin/policy-rc.d")


def find(program):
    return shutil.which(program, path=SEARCH_PATH)


def require(program):
    """The program's path, or else the test is skipped."""
    return find(program) or pytest.skip(f"needs {program}: sudo apt-get install {(PACKAGES | FOR_WINDOWS)[program]}")


@contextlib.contextmanager
def services_held_back():
    """Debian starts a server as it installs it, unless this script says no. The tests start their own."""
    if os.path.lexists(SERVICE_POLICY):  # the machine's owner has decided
        yield
        return
    try:
        SERVICE_POLICY.write_text("#!/bin/sh\nexit 101\n")
        SERVICE_POLICY.chmod(0o755)
        yield
    finally:
        SERVICE_POLICY.unlink(missing_ok=True)


def main(packages):
    missing = [package for program, package in packages.items() if not find(program)]
    if not missing:
        return
    if os.geteuid() == 0 and find("apt-get"):
        print("Installing", *missing, flush=True)
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], env=quiet, check=False)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
        with services_held_back():
            if subprocess.run(install, env=quiet, check=False).returncode == 0:
                return
    print("Some tests will be skipped. To run them too: sudo apt-get install", *missing)


if __name__ == "__main__":
    main(FOR_WINDOWS if "windows" in sys.argv else PACKAGES)
