"""Running a script: lines from standard input, and the protocol's plain text to standard output."""

import asyncio
import queue
import sys
import threading

from client.conversation import Conversation
from client.link import Message

# A script has nobody to press Ctrl-C, so it stops waiting for a lost server.
_PATIENCE_S = 30.0


class PlainScreen:
    def __init__(self) -> None:
        self.broken = False

    def show(self, message: Message) -> None:
        prefix = "* " if message["type"] == "event" else ""
        lines = [prefix + line for line in message["lines"]] + _last_line(message)
        try:
            sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
            sys.stdout.buffer.flush()
        except BrokenPipeError:  # as with `| head`
            self.broken = True

    def note(self, text: str) -> None:
        print(text, file=sys.stderr)


def _last_line(message: Message) -> list[str]:
    match message["type"]:
        case "error":
            return [f"error: {message['error']['message']} ({message['error']['code']})"]
        case "question":
            return [f"? {message['question']}"]
        case "ok":
            return ["ok bye" if message.get("bye") else f"ok {message.get('kind', '')}".rstrip()]
    return []


async def run_script(host: str, port: int, user_id: str | None) -> None:
    screen = PlainScreen()
    conversation = Conversation(host, port, screen, _PATIENCE_S)
    await conversation.open(user_id)
    script = _Script()
    try:
        while not (conversation.over or screen.broken) and (line := await script.next_line()) is not None:
            await conversation.say(line)
    finally:
        conversation.close()


class _Script:
    """Reads on a daemon thread: events keep coming while a slow writer thinks, and an open pipe delays no exit."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._wanted: queue.SimpleQueue[asyncio.Future[str]] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    async def next_line(self) -> str | None:
        wanted: asyncio.Future[str] = self._loop.create_future()
        self._wanted.put(wanted)
        line = await wanted
        return line.removesuffix("\n") if line else None

    def _read(self) -> None:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="surrogateescape", closefd=False) as script:
            while True:
                wanted = self._wanted.get()
                self._loop.call_soon_threadsafe(wanted.set_result, script.readline())
