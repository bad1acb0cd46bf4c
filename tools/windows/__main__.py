"""Builds dist/Adjourn-VERSION-setup.exe: a real Python, Adjourn's wheel and those that it needs, packed by NSIS."""

import io
import shutil
import struct
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from importlib import resources
from pathlib import Path

from server.languages import shipped
from tools.windows import licences, program, wording

ROOT = Path(__file__).parents[2]
NEEDS = {
    "micromamba": "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
    "makensis": "sudo apt-get install nsis",
    "rsvg-convert": "sudo apt-get install librsvg2-bin",
}
_ICON_SIZES = (16, 24, 32, 48, 64, 256)
_COMMAND = "from server.cli.main import main\n\nmain()\n"


def build(folder: Path) -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    folder.mkdir(parents=True, exist_ok=True)
    installer = folder / f"Adjourn-{version}-setup.exe"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        stage = scratch / "stage"
        packages = program.assemble(ROOT, stage / "program", scratch)
        (stage / "program/adjourn.ico").write_bytes(_icon(ROOT / "server/web/static/icon.svg"))
        # Building the wheel has compiled the catalogues.
        (stage / "wording.nsh").write_text(wording.script(shipped(), wording.codes_in_nsis()), "utf-8-sig")
        (stage / "panel.bmp").write_bytes(_panel())
        (stage / "adjourn.exe").write_bytes(_launcher())
        text = licences.collect(packages, stage / "program" / program.SITE_PACKAGES)
        (stage / "Licences.txt").write_text(text, "utf-8-sig", newline="\r\n")
        _list_files(stage / "program")
        size_kb = sum(each.stat().st_size for each in stage.rglob("*") if each.is_file()) // 1024
        defined = {
            "VERSION": version,
            "STAGE": stage,
            "OUTPUT": scratch / installer.name,
            "SIZE_KB": size_kb,
        }
        definitions = [f"-D{key}={value}" for key, value in defined.items()]
        subprocess.run(["makensis", "-V2", "-WX", *definitions, Path(__file__).with_name("installer.nsi")], check=True)
        shutil.move(scratch / installer.name, installer)
    return installer


def _icon(svg: Path) -> bytes:
    """An .ico file is a table of images, which may be PNGs."""
    images = [subprocess.check_output(["rsvg-convert", f"--width={size}", svg]) for size in _ICON_SIZES]
    table, offset = struct.pack("<HHH", 0, 1, len(images)), 6 + 16 * len(images)
    for size, image in zip(_ICON_SIZES, images, strict=True):
        table += struct.pack("<BBBBHHII", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return b"".join([table, *images])


def _panel() -> bytes:
    """The picture at the side of the first and the last page: a chessboard in the icon's green, as a bitmap."""
    width, height, square, greens = 164, 314, 41, (b"\x63\x6e\x2c", b"\x70\x7c\x38")
    pixels = b"".join(greens[(x // square + y // square) % 2] for y in range(height) for x in range(width))
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, width, height, 1, 24)
    return header + pixels


def _launcher() -> bytes:
    """As pip makes a command: distlib's launcher, the Python that it is to run, and a zipped script."""
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", _COMMAND)
    python = b"#!<launcher_dir>\\program\\python.exe -I -X utf8\r\n"
    return resources.files("distlib").joinpath("t64.exe").read_bytes() + python + script.getvalue()


def _list_files(folder: Path) -> None:
    """What an upgrade or the uninstaller may delete. A folder comes after all that is in it."""
    names = ["\\".join(each.relative_to(folder).parts) for each in sorted(folder.rglob("*"), reverse=True)]
    (folder / "installed.txt").write_text("".join(f"{name}\n" for name in names), "ascii", newline="\r\n")


if __name__ == "__main__":
    for needed, advice in NEEDS.items():
        if not shutil.which(needed):
            sys.exit(f"Building the installer needs {needed}: {advice}")
    built = build(Path(sys.argv[1]))
    print(f"{built}: {built.stat().st_size / 1e6:.1f} MB")
