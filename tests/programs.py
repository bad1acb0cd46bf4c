"""The programs that the tests drive. Run as a module, it installs the missing ones where it may."""

import os
import shutil
import subprocess

import pytest

PACKAGES = {
    "mariadbd": "mariadb-server",
    "telnet": "telnet",
    "nc.openbsd": "netcat-openbsd",
    "tmux": "tmux",
    "git": "git",
}
SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/usr/games"])


def find(program):
    return shutil.which(program, path=SEARCH_PATH)


def require(program):
    """The program's path, or else the test is skipped."""
    return find(program) or pytest.skip(f"needs {program}: sudo apt-get install {PACKAGES[program]}")


def main():
    missing = [package for program, package in PACKAGES.items() if not find(program)]
    if not missing:
        return
    if os.geteuid() == 0 and find("apt-get"):
        print("Installing", *missing, flush=True)
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], env=quiet, check=False)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
        if subprocess.run(install, env=quiet, check=False).returncode == 0:
            return
    print("Some tests will be skipped. To run them too: sudo apt-get install", *missing)


if __name__ == "__main__":
    main()
