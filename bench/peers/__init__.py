"""boardgame.io and Colyseus, each with a small chess game on chess.js, installed from npm into this folder."""

import json
import shutil
import subprocess
from pathlib import Path

from harness.ports import free_port
from harness.processes import Daemon

_HERE = Path(__file__).parent
_MANIFEST = _HERE / "package.json"
_INSTALLED = _HERE / "node_modules" / ".installed"


def can_run() -> bool:
    return bool(shutil.which("node") and shutil.which("npm"))


def versions() -> str:
    node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
    pinned = json.loads(_MANIFEST.read_text())["dependencies"]
    return ", ".join([f"Node.js {node.removeprefix('v')}", *(f"{name} {version}" for name, version in pinned.items())])


def start(script: str, folder: Path) -> Daemon:
    _install()
    port = free_port()
    command = ["node", str(_HERE / script), str(port)]
    return Daemon(command, port, folder / f"{script}.log", "The peer is listening", {"NODE_ENV": "production"})


def _install() -> None:
    if _INSTALLED.exists() and _INSTALLED.read_text() == _MANIFEST.read_text():
        return
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
    npm = subprocess.run(["npm", "install", *flags], cwd=_HERE, capture_output=True, text=True)
    if npm.returncode:
        raise SystemExit(f"npm could not install the peers; --contestants can leave them out.\n{npm.stderr}")
    _INSTALLED.write_text(_MANIFEST.read_text())
