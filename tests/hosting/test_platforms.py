"""Systems other than the one that runs the tests, each played by its one difference."""

import configparser
import re
import socket
import subprocess
import sys

import pytest

from client.link import Address, Link
from harness.ports import free_port
from harness.processes import ADJOURN, ROOT, Daemon, clean_environment
from tests.support.lines import Player

# From Python 3.13 on, `getpass.getuser` raises OSError for such a uid.
WITH_NO_USER_NAME = """
import os, pwd
for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
    os.environ.pop(name, None)
def no_entry(uid):
    raise OSError("No username set in the environment")
pwd.getpwuid = no_entry
from server.cli.main import main
main()
"""


def test_a_uid_with_no_name_can_use_mysql(mariadb):
    command = [sys.executable, "-c", WITH_NO_USER_NAME, "user", "list", "--db", mariadb.empty_schema()]
    run = subprocess.run(command, env=clean_environment(), cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


async def test_keepalive_is_set_under_the_name_that_macos_has(start_local, monkeypatch):
    idle = socket.TCP_KEEPIDLE
    monkeypatch.delattr(socket, "TCP_KEEPIDLE")
    monkeypatch.setattr(socket, "TCP_KEEPALIVE", idle, raising=False)
    server = await start_local()
    link = await Link.open(Address("127.0.0.1", server.port), hear=lambda message: None)
    ends = [*server.sockets(), link._writer.get_extra_info("socket")]
    assert [end.getsockopt(socket.IPPROTO_TCP, idle) for end in ends] == [60, 10]
    link.close()


@pytest.mark.parametrize(("value", "admitted"), [("false", True), ("0", True), ("true", False)])
async def test_a_flag_is_off_when_its_variable_says_so(start_process, value, admitted):
    server = start_process(environment={"ADJOURN_MEMBERS_ONLY": value})
    assert (await (await server.connect()).ask("stranger")).ok == admitted


@pytest.fixture
def unit():
    """The systemd unit of the manual."""
    [text] = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return parser


def test_the_service_waits_for_mysql_and_never_gives_up(unit):
    assert {"mysql.service", "mysqld.service", "mariadb.service"} <= set(unit["Unit"]["After"].split())
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Restart"] == "on-failure" and int(unit["Service"]["RestartSec"]) > 0


async def test_the_environment_file_of_the_service_chooses_the_database(unit, tmp_path):
    _, *arguments = unit["Service"]["ExecStart"].split()
    assert arguments == ["serve"]  # a flag would beat the file
    defaults = dict(each.split("=") for each in unit["Service"]["Environment"].split())
    port, db = free_port(), tmp_path / "chosen.db"
    from_file = {"ADJOURN_HOST": "127.0.0.1", "ADJOURN_DB": str(db)}
    assert defaults.keys() == from_file.keys()
    variables = defaults | from_file | {"ADJOURN_PORT": str(port), "ADJOURN_HTTP_PORT": "0"}
    with Daemon([ADJOURN, *arguments], port, tmp_path / "log", "Games are stored in", variables) as server:
        player = await Player.connect(port)
        await player.do("ann", "start")
        player.close()
    assert f"Games are stored in {db}" in server.output()
