"""Who is at the board of a game with two sides, and since when a player has been away. Times are play time."""


class Attendance:
    __slots__ = ("_computer", "_elsewhere", "_here", "left_ms", "missed", "present")

    def __init__(self, now_ms: int, computer: int | None) -> None:
        self._computer = computer  # its side. It is there whenever its opponent is
        self._here: tuple[list[object], list[object]] = ([], [])  # by side, a token for each connection or request
        self._elsewhere: frozenset[int] = frozenset()  # the sides that attend on another server
        self.present: frozenset[int] = frozenset()
        self.left_ms = [now_ms, now_ms]
        self.missed = [False, False]  # whether the opponent has been told of this absence

    def is_here(self, side: int) -> bool:
        """On this server. What is known of the others may be a moment old."""
        return side == self._computer or bool(self._here[side])

    def is_only_elsewhere(self, side: int) -> bool:
        return side in self._elsewhere and not self._here[side]

    def arrive(self, side: int, token: object, now_ms: int) -> None:
        self._here[side].append(token)
        self._count(now_ms)

    def leave(self, side: int, token: object, now_ms: int) -> None:
        if token in self._here[side]:
            self._here[side].remove(token)
            self._count(now_ms)

    def place_elsewhere(self, sides: frozenset[int], now_ms: int) -> None:
        self._elsewhere = sides
        self._count(now_ms)

    def dismiss(self, now_ms: int) -> None:
        """After an adjournment each player has to come anew."""
        self._here = ([], [])
        self.place_elsewhere(frozenset(), now_ms)

    def _count(self, now_ms: int) -> None:
        present = self._elsewhere | {side for side in (0, 1) if self._here[side]}
        if present and self._computer is not None:
            present |= {self._computer}
        for side in self.present - present:
            self.left_ms[side] = now_ms
        self.present = present
