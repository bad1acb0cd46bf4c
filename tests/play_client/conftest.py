import asyncio
from asyncio.subprocess import PIPE

import pytest

from harness.processes import ADJOURN, clean_environment
from server.cli.shelves import load_shelves
from tests.play_client.relay import Relay
from tests.support.lines import PATIENCE_S
from tests.support.tmux import Pane


class Script:
    """`adjourn play` on pipes."""

    def __init__(self, process):
        self.process = process
        self.out = self.err = ""

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def prints(self, text):
        """Read on to the next line that holds `text`."""
        while True:
            line = (await asyncio.wait_for(self.process.stdout.readline(), PATIENCE_S)).decode()
            assert line, f"no {text!r} in {self.out!r}"
            self.out += line
            if text in line:
                return

    async def finish(self, *lines):
        """Returns the exit status."""
        self.send(*lines)
        self.process.stdin.close()
        return await self.ended()

    async def ended(self):
        async with asyncio.timeout(PATIENCE_S):
            self.out += (await self.process.stdout.read()).decode()
            self.err = (await self.process.stderr.read()).decode()
            return await self.process.wait()


@pytest.fixture
async def piped():
    processes = []

    async def start(port, *flags):
        command = ADJOURN, "play", "--port", str(port), *flags
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        processes.append(await asyncio.create_subprocess_exec(*command, **pipes, env=clean_environment()))
        return Script(processes[-1])

    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
        await process.communicate()


@pytest.fixture
def terminal():
    panes = []

    def start(port, *flags, size=(100, 40), **environment):
        panes.append(Pane([ADJOURN, "play", "--port", port, *flags], environment, size))
        return panes[-1]

    yield start
    for pane in panes:
        pane.close()


@pytest.fixture
async def server(start_local):
    return await start_local(shelves=load_shelves(None))


@pytest.fixture
async def relay(server):
    async with Relay(server.port) as relay:
        yield relay
