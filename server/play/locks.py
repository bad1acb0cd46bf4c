"""A queue for each key, kept only while it is in use."""

from weakref import WeakValueDictionary

from server.play.turns import Turns


class Locks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, Turns] = WeakValueDictionary()

    def __getitem__(self, key: str) -> Turns:
        return self._locks.setdefault(key, Turns())
