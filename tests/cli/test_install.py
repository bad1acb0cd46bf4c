"""Installed, Adjourn runs with no checkout. Its dependencies are borrowed from this environment."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from harness.ports import free_port
from harness.processes import ROOT, Daemon
from tests.programs import require
from tests.support.lines import Player

PACKAGES = ("server", "client", "infra")
NOT_SOURCE = shutil.ignore_patterns("__pycache__", "LC_MESSAGES", "scripts.json")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-build-isolation", "--no-index"] if importlib.util.find_spec("hatchling") else []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stderr


def files_of_packages(folder):
    found = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder) for path in found if path.is_file() and "__pycache__" not in path.parts}


@pytest.fixture
def source(tmp_path):
    """A git repository of the working tree, so that changes not yet committed count too."""
    source, git = tmp_path / "source", require("git")
    for package in (*PACKAGES, "tools"):
        shutil.copytree(ROOT / package, source / package, ignore=NOT_SOURCE)
    for name in ("pyproject.toml", "README.md", "LICENSE", "script.sql", ".gitignore"):
        shutil.copy(ROOT / name, source)
    author = ["-c", "user.name=Adjourn", "-c", "user.email=adjourn@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message=Everything"]):
        run(git, *arguments, cwd=source)
    return source


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
async def test_it_installs_whole_and_serves_outside_the_checkout(source, tmp_path, origin):
    wanted = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(*PIP, "wheel", "--no-deps", *OFFLINE, "--wheel-dir", tmp_path, source)
        [wanted] = tmp_path.glob("adjourn-*.whl")
    installed, bare = tmp_path / "installed", tmp_path / "bare"
    run(*PIP, "install", "--no-deps", "--no-compile", *OFFLINE, "--target", installed, wanted)
    assert files_of_packages(installed) == {path for path in files_of_packages(ROOT) if path.suffix != ".po"}
    shutil.rmtree(source)

    # A folder on PYTHONPATH has its .pth files ignored, so this Python knows nothing of the editable install.
    venv.create(bare, symlinks=True)
    port = free_port()
    variables = {"PYTHONPATH": f"{installed}:{sysconfig.get_path('purelib')}", "ADJOURN_HTTP_PORT": "0"}
    adjourn = ["env", "-C", str(tmp_path), str(bare / "bin/python"), str(installed / "bin/adjourn")]
    serve = [*adjourn, "serve", "--port", str(port), "--db", "games.db"]
    with Daemon(serve, port, tmp_path / "log", "Games are stored in", variables):
        player = await Player.connect(port)
        assert (await player.do("ann", "start", "e4")).board[4] == "....p..."
        assert "흑" in (await player.do("language ko", "board")).text
        player.close()


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize(("processor", "tag"), [("aarch64", "macosx_14_0_arm64"), ("x86_64", "macosx_13_0_x86_64")])
def test_a_mac_needs_no_compiler(tmp_path, python, processor, tag):
    """pip would judge the markers by this machine, so uv says what a Mac would choose, with or without a wheel."""
    chosen, mac = tmp_path / "chosen.txt", [f"--python-platform={processor}-apple-darwin", f"--python-version={python}"]
    run(sys.executable, "-m", "uv", "pip", "compile", "--extra=redis", *mac, "-o", chosen, ROOT / "pyproject.toml")
    assert "cryptography==" in chosen.read_text()  # for MySQL's caching_sha2_password
    only_wheels = ["--no-deps", "--only-binary=:all:", f"--platform={tag}", f"--python-version={python}"]
    run(*PIP, "download", *only_wheels, "--dest", tmp_path, "--requirement", chosen)
