"""Packs from people's own mistakes."""


class Mistakes:
    def __init__(self, **collaborators: object) -> None:
        pass

    async def watch(self) -> None:
        pass

    def close(self) -> None:
        pass
