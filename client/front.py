"""What the server has said of the game in front. Not every message repeats all of it."""

import time

from client.link import Message


class Front:
    game: int | None
    kind: str | None
    step: int
    over: bool
    looking_back: bool  # the last board shown was an earlier position
    in_audience: bool  # of a teacher's board
    side: str | None
    players: dict[str, str]
    computer: int | None  # its level, if it has the other side
    running: str | None  # the side whose clock runs
    _clocks: dict[str, int]
    _clocks_at: float

    def __init__(self) -> None:
        self.newest = 0  # the highest game number seen
        self.own: int | None = None  # the last game that was not merely watched, which is what a login brings
        self._turn_to(None, None)

    def hear(self, message: Message) -> None:
        if message["type"] == "event" and "game" not in message and message["event"] != "gone":
            return
        if message.get("game") != self.game:
            self._turn_to(message.get("game"), message.get("kind"))
        self.step = message.get("step", 0)
        self.over = self.over or bool(message.get("result"))
        self.in_audience = self.in_audience or "in_audience" in message
        if "board" in message:
            self.looking_back = "looking_at" in message
        if "side" in message:
            self.side, self.players = message["side"], message.get("players") or {}
            self._clocks, self._clocks_at = message.get("clocks") or {}, time.monotonic()
            self.running, self.computer = message.get("running"), message.get("computer")
        if self.over:
            self.stop_clocks()
        if not self.watching:
            self.own = self.game

    @property
    def watching(self) -> bool:
        return self.in_audience or (bool(self.players) and self.side is None)

    @property
    def guard(self) -> str:
        return f"@{self.game}:{self.step}" if self.game else "@0"

    def clocks_ms(self) -> dict[str, int]:
        """Counted down since the server last gave them. Only the server lets a flag fall."""
        spent_ms = int(1000 * (time.monotonic() - self._clocks_at))
        return {side: max(0, ms - spent_ms * (side == self.running)) for side, ms in self._clocks.items()}

    def stop_clocks(self) -> None:
        self._clocks, self.running = self.clocks_ms(), None

    def _turn_to(self, game: int | None, kind: str | None) -> None:
        self.game, self.kind, self.step = game, kind, 0
        self.newest = max(self.newest, game or 0)
        self.over = self.looking_back = self.in_audience = False
        self.side = self.running = self.computer = None
        self.players, self._clocks, self._clocks_at = {}, {}, 0.0
