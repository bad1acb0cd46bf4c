"""FIDE's reference program, run as anyone would run it on a report file, with none of the server's code."""

import subprocess
import sys


def gacrux(program: str, report: str, *arguments: object) -> str:
    command = [sys.executable, "-m", f"gacrux.{program}", "-b", "utf8", "-dT", *map(str, arguments)]
    return subprocess.run(command, input=report, capture_output=True, encoding="utf-8", check=True).stdout


def player_lines(report: str) -> dict[str, str]:
    """By name, in the order of start ranks."""
    return {line[14:47].strip(): line for line in report.splitlines() if line.startswith("001")}
