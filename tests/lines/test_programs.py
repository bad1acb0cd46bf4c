"""The real telnet and netcat."""

import os
import pty
import select
import subprocess

import pytest

from tests.programs import require
from tests.support.lines import PATIENCE_S


class Terminal:
    """A program on a terminal of its own, so that Ctrl-C and backspace are what a person's would be."""

    def __init__(self, *command):
        self._keys, screen = pty.openpty()
        self.process = subprocess.Popen(["setsid", "--ctty", *command], stdin=screen, stdout=screen, stderr=screen)
        os.close(screen)
        self._shown = b""

    def type(self, keys):
        os.write(self._keys, keys.encode())

    def expect(self, text):
        while text.encode() not in self._shown:
            assert select.select([self._keys], [], [], PATIENCE_S)[0], f"no {text!r} in {self._shown!r}"
            self._shown += os.read(self._keys, 65536)
        self._shown = self._shown.partition(text.encode())[2]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keys)


@pytest.fixture
def telnet(start_process):
    terminal = Terminal(require("telnet"), "127.0.0.1", str(start_process().port))
    try:
        terminal.expect("? user id")
        terminal.expect("   \r")  # which follows the request for binary
        terminal.type("박순신영희Наташа\r")
        terminal.expect("Hello, 박순신영희Наташа.")
        terminal.type("start\r")
        terminal.expect("ok chess")
        yield terminal
    finally:
        terminal.close()


def test_telnet_plays_through_backspace_and_ctrl_c_and_leaves_on_ctrl_d(telnet):
    telnet.type("e2e5\x7f4\r")
    telnet.expect("pppp.ppp")
    telnet.expect("ok chess")
    telnet.type("oops\x03")
    telnet.expect("^C")
    telnet.type("e5\r")
    telnet.expect("PPPP.PPP")
    telnet.expect("ok chess")
    telnet.type("\x04")
    telnet.expect("ok bye")
    telnet.process.wait(PATIENCE_S)


def test_telnet_plays_on_after_its_request_for_character_mode_is_declined(telnet):
    telnet.type("\x1d")
    telnet.expect("telnet> ")
    telnet.type("mode character\r")
    telnet.type("e2e5\x7f4\r")
    telnet.expect("pppp.ppp")
    telnet.type("quit\r")
    telnet.expect("ok bye")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_netcat_gets_every_reply_to_a_piped_script(start_process, ending):
    command = [require("nc.openbsd"), "-N", "127.0.0.1", str(start_process().port)]
    script = ending.join(["ann", "start standard", "f3", "e5", "g4", "Qh4"])
    run = subprocess.run(command, input=script.encode(), capture_output=True, timeout=PATIENCE_S, check=True)
    assert run.stdout.count(b"\r\nok chess\r\n") == 5
    assert run.stdout.endswith(b"result: 0-1 Black wins by checkmate\r\nok chess\r\n")
